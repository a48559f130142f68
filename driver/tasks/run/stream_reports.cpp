// The formats of standard output.
#include <fmt/format.h>

#include "driver/patterns/writers/save.hpp"
#include "driver/tasks/run/report.hpp"

namespace tilelife::driver {
namespace {

class PageReport final : public Report {
 public:
  PageReport(const PageOptions& options, Output& output) : printer_(options, output) {}

  void show(const Frame& frame) override { printer_.print(*frame.pattern, frame.digest, frame.earlier); }
  void finish() override { printer_.finish(); }

 private:
  PagePrinter printer_;
};

class RowReport final : public Report {
 public:
  RowReport(RowFormat format, bool with_digest, Output& output) : format_(format), output_(output) {
    if (format == RowFormat::kCsv) output.write_line(figure_columns(with_digest));
  }

  [[nodiscard]] bool needs_cells() const override { return false; }

  void show(const Frame& frame) override {
    row_.clear();
    Record record(format_, row_);
    add_figure_fields(frame, record);
    record.end();
    output_.write(row_);
  }

 private:
  RowFormat format_;
  Output& output_;
  std::string row_;
};

class RleReport final : public Report {
 public:
  RleReport(PatternInfo info, Output& output) : info_(std::move(info)), output_(output) {}

  // The comments are written once; the name goes with every frame.
  void show(const Frame& frame) override {
    if (frame.digest) info_.comments.push_back(fmt::format("digest {:016x}", *frame.digest));
    write_rle(*frame.pattern, info_, output_);
    PatternFormat{write_rle, false}.tell_caveats(*frame.pattern, info_, "-", console_);
    info_.comments.clear();
  }

 private:
  PatternInfo info_;
  Console console_{false};
  Output& output_;
};

}  // namespace

std::unique_ptr<Report> page_report(const PageOptions& options, Output& output) {
  return std::make_unique<PageReport>(options, output);
}

std::unique_ptr<Report> row_report(RowFormat format, bool with_digest, Output& output) {
  return std::make_unique<RowReport>(format, with_digest, output);
}

std::unique_ptr<Report> rle_report(const PatternInfo& info, Output& output) {
  return std::make_unique<RleReport>(info, output);
}

}  // namespace tilelife::driver
