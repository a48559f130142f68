#include "driver/views/figures.hpp"

#include <fmt/format.h>

namespace tilelife::driver {

std::string figure_columns(bool with_digest) {
  return fmt::format("generation,population,min_x,min_y,max_x,max_y{}", with_digest ? ",digest" : "");
}

void add_figure_fields(const Figures& figures, Record& record) {
  record.number("generation", figures.generation);
  record.number("population", figures.summary.population);
  const Box& box = figures.summary.bounds;
  const auto add_bound = [&](std::string_view key, Coord value) {
    record.number(key, box.empty() ? std::nullopt : std::optional(value));
  };
  add_bound("min_x", box.left);
  add_bound("min_y", box.top);
  add_bound("max_x", box.right);
  add_bound("max_y", box.bottom);
  if (figures.digest) record.digest("digest", *figures.digest);
}

}  // namespace tilelife::driver
