// The formats of standard output.
#include <fmt/format.h>

#include "driver/patterns/writers/save.hpp"
#include "driver/tasks/run/report.hpp"

namespace tilelife::driver {

Report page_report(const PageOptions& options, Output& output) {
  const auto printer = std::make_shared<PagePrinter>(options, output);
  return {[printer](const Frame& frame) { printer->print(*frame.pattern, frame.digest, frame.earlier); },
          [printer] { printer->finish(); }};
}

Report row_report(RowFormat format, bool with_digest, Output& output) {
  if (format == RowFormat::kCsv) output.write_line(figure_columns(with_digest));
  const auto show = [format, &output, row = std::string()](const Frame& frame) mutable {
    row.clear();
    Record record(format, row);
    add_figure_fields(frame, record);
    record.end();
    output.write(row);
  };
  return {.show = show, .needs_cells = false};
}

// The comments are written once; the name goes with every frame.
Report rle_report(PatternInfo info, Output& output, Console& console) {
  return {[info = std::move(info), &output, &console](const Frame& frame) mutable {
    if (frame.digest) info.comments.push_back(fmt::format("digest {:016x}", *frame.digest));
    write_rle(*frame.pattern, info, output);
    PatternFormat{write_rle, false}.tell_caveats(*frame.pattern, info, "-", console);
    info.comments.clear();
  }};
}

}  // namespace tilelife::driver
