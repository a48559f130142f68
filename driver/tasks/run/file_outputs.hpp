// What `-o` writes.
#pragma once

#include "driver/support/io/file_identity.hpp"
#include "driver/support/system/console.hpp"
#include "driver/tasks/run/population_plot.hpp"
#include "driver/tasks/run/report.hpp"
#include "driver/views/pictures/bitmap.hpp"

namespace tilelife::driver {

// One generation as a pattern file or a picture, by the path's suffix, which must have been checked.
void save_generation(const std::string& path, const CellSource& pattern, const PatternInfo& info,
                     const Framing& framing, Console& console);

// The files named by the options, sorted by what they cover. Making this checks that all can be written.
class FileOutputs {
 public:
  explicit FileOutputs(const std::vector<std::string>& paths);

  // Throws BadValue if a numbered file would replace an input. That of the first generation is just left out.
  void spare_inputs(const InputLog& inputs, const Schedule& schedule, Console& console);

  // Throws BadValue if a picture or array is already known to be too large, or if there is none for a scale.
  void check_framing(const CellSource& pattern, const Framing& framing) const;

  // Whether a picture of the whole run needs generations of which only these samples for a plot are left.
  [[nodiscard]] bool needs_more_than(const std::string& plot_samples) const {
    return !animations_.empty() || (!plots_.empty() && plot_samples.empty());
  }

  // Those that cover many generations: numbered files, animations and plots. They refer to this. The engine
  // is at generation `present`, and `plot_samples` are from before that.
  [[nodiscard]] std::vector<Report> reports(const Schedule& schedule, Generation present,
                                            const std::string& plot_samples, const PatternInfo& info,
                                            const Framing& framing, Console& console);
  // Null if no plot is drawn.
  [[nodiscard]] const PopulationPlot* plot() const { return plot_.get(); }
  [[nodiscard]] const std::vector<std::string>& last_generation_files() const { return last_generation_; }

 private:
  std::vector<std::string> last_generation_;
  std::vector<std::string> numbered_;
  std::vector<std::string> spared_;
  std::vector<std::string> animations_;
  std::vector<std::string> plots_;
  std::unique_ptr<PopulationPlot> plot_;
};

}  // namespace tilelife::driver
