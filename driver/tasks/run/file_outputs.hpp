// What `-o` writes.
#pragma once

#include "driver/support/io/file_identity.hpp"
#include "driver/tasks/run/run_plan.hpp"
#include "driver/views/pictures/bitmap.hpp"

namespace tilelife::driver {

enum class FileKind { kLastGeneration, kNumbered, kAnimation, kPlot };

// Throws BadValue if the name fits none.
FileKind kind_of_file(const std::string& path);

// One generation as a pattern file or a picture, by the path's suffix, which must have been checked.
void save_generation(const std::string& path, const CellSource& pattern, const PatternInfo& info,
                     const Framing& framing, Console& console);

// For those of the files that cover many generations. `plot_samples` are from before the engine's. Throws
// BadValue if any is already known to be too large, or a numbered one would replace an input.
void add_file_reports(RunPlan& plan, const std::vector<std::string>& paths, const InputLog& inputs,
                      const std::string& plot_samples);

}  // namespace tilelife::driver
