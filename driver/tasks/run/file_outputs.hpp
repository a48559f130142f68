// What `-o` writes.
#pragma once

#include "driver/support/io/file_identity.hpp"
#include "driver/support/system/console.hpp"
#include "driver/tasks/run/report.hpp"
#include "driver/tasks/run/schedule.hpp"

namespace tilelife::driver {

// A pattern file or a PNG, to be written later.
class GenerationFile {
 public:
  // Throws BadValue for an unknown suffix.
  explicit GenerationFile(std::string path);

  [[nodiscard]] const std::string& path() const { return path_; }
  void save(const CellSource& pattern, const PatternInfo& info, const std::optional<Box>& window,
            Console& console) const;

 private:
  std::string path_;
};

// The files named by the options, sorted by what they cover. Making this checks that all can be written.
class FileOutputs {
 public:
  explicit FileOutputs(const std::vector<std::string>& paths);

  // Throws BadValue if a numbered file would replace an input. That of the first generation is just left out.
  void spare_inputs(const InputLog& inputs, const Schedule& schedule, Console& console);

  // Those that cover every generation shown: numbered files, animations and plots.
  [[nodiscard]] std::vector<std::unique_ptr<Report>> reports(const Schedule& schedule,
                                                             const PatternInfo& info,
                                                             const std::optional<Box>& window,
                                                             Console& console) const;
  [[nodiscard]] const std::vector<GenerationFile>& last_generation_files() const { return last_generation_; }

 private:
  std::vector<GenerationFile> last_generation_;
  std::vector<std::string> numbered_;
  std::vector<std::string> spared_;
  std::vector<std::string> animations_;
  std::vector<std::string> plots_;
};

}  // namespace tilelife::driver
