#pragma once

#include <memory>
#include <optional>

#include "driver/base/record.hpp"
#include "driver/formats/pattern_info.hpp"
#include "driver/io/output.hpp"
#include "driver/pages/page_printer.hpp"

namespace tilelife::driver {

// One generation that is shown.
struct Frame {
  Generation generation = 0;
  tiles::Summary summary;
  std::optional<std::uint64_t> digest;
  // Null unless some report needs the cells.
  const Universe* universe = nullptr;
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

// The fields of a row; batches use them too.
std::string frame_columns(bool with_digest);
void add_frame_fields(const Frame& frame, Record& record);

}  // namespace tilelife::driver
