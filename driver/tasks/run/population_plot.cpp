#include "driver/tasks/run/population_plot.hpp"

#include <fmt/format.h>

#include <sstream>

#include "driver/views/pictures/chart.hpp"

namespace tilelife::driver {

PopulationPlot::PopulationPlot(const Schedule& schedule, const std::string& samples)
    : first_(schedule.first) {
  constexpr Generation kSpans = 1500;
  if (!samples.empty()) std::istringstream(samples) >> first_;
  span_ = (schedule.last - first_) / kSpans + 1;
  std::istringstream text(samples);
  for (Sample sample; text >> sample.first >> sample.second;) add(sample.first, sample.second);
}

void PopulationPlot::add(Generation generation, double population) {
  const Sample sample = {generation, population};
  auto& [lowest, highest] =
      extremes_.try_emplace((generation - first_) / span_, sample, sample).first->second;
  if (population < lowest.second) lowest = sample;
  if (population > highest.second) highest = sample;
}

std::map<Generation, double> PopulationPlot::points() const {
  std::map<Generation, double> all;
  for (const auto& [number, pair] : extremes_) all.insert({pair.first, pair.second});
  return all;
}

std::string PopulationPlot::samples() const {
  std::string text;
  for (const auto& [generation, population] : points()) text += fmt::format("{} {} ", generation, population);
  return text;
}

std::string PopulationPlot::svg(const std::string& name) const {
  Series series;
  for (const auto& [generation, population] : points())
    series.points.push_back({static_cast<double>(generation), population});
  return chart_svg(
      {name.empty() ? "Population" : "Population of " + name, {"generation"}, {"live cells"}, {series}});
}

}  // namespace tilelife::driver
