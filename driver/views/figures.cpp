#include "driver/views/figures.hpp"

#include <fmt/format.h>

namespace tilelife::driver {

std::string extent_text(const Box& box) {
  return fmt::format("x {}..{}, y {}..{}", box.left, box.right, box.top, box.bottom);
}

std::string figure_columns(bool with_digest) {
  return fmt::format("generation,population,min_x,min_y,max_x,max_y{}", with_digest ? ",digest" : "");
}

void add_figure_fields(const Figures& figures, Record& record) {
  record.number("generation", figures.generation);
  record.number("population", figures.summary.population);
  const Box& box = figures.summary.bounds;
  for (const auto& [key, value] :
       {std::pair("min_x", box.left), {"min_y", box.top}, {"max_x", box.right}, {"max_y", box.bottom}})
    box.empty() ? record.null(key) : record.number(key, value);
  if (figures.digest) record.digest("digest", *figures.digest);
}

}  // namespace tilelife::driver
