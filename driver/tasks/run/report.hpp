#pragma once

#include <memory>
#include <optional>

#include "driver/patterns/pattern_info.hpp"
#include "driver/support/io/output.hpp"
#include "driver/views/figures.hpp"
#include "driver/views/pages/page_printer.hpp"

namespace tilelife::driver {

// One generation that is shown.
struct Frame : Figures {
  // Null unless some report needs the cells.
  const CellSource* pattern = nullptr;
  const EarlierCells* earlier = nullptr;
};

// Somewhere that the generations shown go.
class Report {
 public:
  Report() = default;
  Report(const Report&) = delete;
  Report& operator=(const Report&) = delete;
  virtual ~Report() = default;

  // Reports that need only a summary let the engine keep taking several generations at a time.
  [[nodiscard]] virtual bool needs_cells() const { return true; }
  virtual void show(const Frame& frame) = 0;
  // Called only if the run reaches its goal.
  virtual void finish() {}
};

std::unique_ptr<Report> page_report(const PageOptions& options, Output& output);
std::unique_ptr<Report> row_report(RowFormat format, bool with_digest, Output& output);
std::unique_ptr<Report> rle_report(const PatternInfo& info, Output& output);

}  // namespace tilelife::driver
