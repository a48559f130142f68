#pragma once

#include <map>
#include <string>

#include "driver/tasks/run/schedule.hpp"

namespace tilelife::driver {

// Keeps the lowest and highest point of each narrow span of a run, so memory is bounded and no peak is lost.
class PopulationPlot {
 public:
  // `samples` are those of the part of the run that is already done.
  PopulationPlot(const Schedule& schedule, const std::string& samples);

  void add(Generation generation, double population);
  // Generations and their populations, with blanks between.
  [[nodiscard]] std::string samples() const;
  [[nodiscard]] std::string svg(const std::string& name) const;

 private:
  using Sample = std::pair<Generation, double>;

  [[nodiscard]] std::map<Generation, double> points() const;

  Generation first_;
  Generation span_;
  std::map<Generation, std::pair<Sample, Sample>> extremes_;
};

}  // namespace tilelife::driver
