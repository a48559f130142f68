#pragma once

#include "driver/support/record.hpp"
#include "driver/support/types.hpp"

namespace tilelife::driver {

// What a row of CSV or JSON says of one generation.
struct Figures {
  Generation generation = 0;
  tiles::Summary summary;
  std::optional<std::uint64_t> digest;
};

// "x 0..2, y -1..1"
std::string extent_text(const Box& box);

std::string figure_columns(bool with_digest);
void add_figure_fields(const Figures& figures, Record& record);

}  // namespace tilelife::driver
