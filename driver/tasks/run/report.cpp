// The formats of standard output.
#include <fmt/format.h>

#include "driver/patterns/board.hpp"
#include "driver/patterns/canvas.hpp"
#include "driver/tasks/run/report.hpp"

namespace tilelife::driver {

Report page_report(const PageOptions& options, Output& output) {
  const auto printer = std::make_shared<PagePrinter>(options, output);
  return {[printer](const Frame& frame) { printer->print(*frame.pattern, frame.digest, frame.earlier); },
          [printer] { printer->finish(); }};
}

Report row_report(RowFormat format, bool with_digest, bool with_header, Output& output) {
  if (with_header && format == RowFormat::kCsv) output.write_line(figure_columns(with_digest));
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
Report pattern_report(PatternFormat format, PatternInfo info, const std::optional<Box>& window,
                      Output& output, Console& console) {
  return {[format, info = std::move(info), window, &output, &console,
           is_first = true](const Frame& frame) mutable {
    const CellSource& pattern = *frame.pattern;
    // A matrix has no heading to part it from the one before.
    if (!std::exchange(is_first, false) && format.write == nullptr) {
      // Single rows with one blank line between would be one board, spaced out.
      const bool is_fixed = window || pattern.rule().topology().is_board;
      output.write(is_fixed && array_box(pattern, window).height() == 1 ? "\n\n" : "\n");
    }
    if (frame.digest) info.comments.push_back(fmt::format("digest {:016x}", *frame.digest));
    const bool is_cut = window && !pattern.rule().topology().is_board;
    if (is_cut && format.write == write_plaintext) {
      write_plaintext_array(pattern, info, window, output);
    } else if (is_cut && format.write == write_life_106) {
      const auto part = part_of(pattern, *window);
      part->set_rule(pattern.rule());
      part->set_generation(pattern.generation());
      write_life_106(*part, info, output);
    } else {
      format.write_to(pattern, info, window, output);
    }
    format.tell_caveats(pattern, info, "-", console);
    info.comments.clear();
  }};
}

}  // namespace tilelife::driver
