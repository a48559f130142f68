#include "driver/patterns/readers/rle_stream.hpp"

#include <utility>

#include "driver/patterns/readers/detect.hpp"
#include "driver/support/text.hpp"

namespace tilelife::driver {

PatternFile PatternText::read(const LoadOptions& options) const {
  if (first_line == 1) return read_pattern(open_memory(file, text), options);
  TextReader reader(open_memory(file, text), first_line);
  return read_text_pattern(reader, options);
}

bool holds_rle_stream(TextReader& reader) {
  try {
    const Layout layout = detect_layout(reader);
    return layout.format == TextFormat::kRle && layout.header_offset == 0;
  } catch (const InputError&) {
    return has_any_of(reader.peek(), "$!");
  }
}

std::optional<PatternText> RleStream::next() {
  PatternText piece = {reader_.source().name(), reader_.place().line, ""};
  std::string carried;
  if (begun_) {
    piece.first_line = begun_->first_line;
    carried = std::exchange(begun_, std::nullopt)->text;
  }
  bool has_data = false;
  for (std::uint64_t number = piece.first_line;; ++number) {
    const std::string own = std::exchange(carried, "");
    const std::optional<Line> line = own.empty() ? reader_.next_line() : Line{own, &piece.file, number, 1};
    if (!line) return has_data ? std::optional(std::move(piece)) : std::nullopt;
    const std::string_view text = trim(line->text);
    // Either of these begins a new pattern, even if the one before has lost its `!`.
    if (has_data && (find_rle_header(text) == 0 || has_prefix(text, "#cxrle"))) {
      begun_ = {piece.file, number, std::string(text)};
      return piece;
    }
    piece.text.append(line->text).append("\n");
    if (text.starts_with('#')) continue;
    // A damaged body may have no header to give it away, but unlike prose it is one word with counts or row
    // ends.
    has_data =
        has_data || is_rle_header(text) || is_rle_body(text) ||
        (!text.empty() && has_any_of(words(text)[0], "$!") && has_any_of(words(text)[0], "$123456789"));
    const std::size_t end = text.find('!');
    if (!has_data || end == std::string_view::npos) continue;
    const std::string_view rest = trim(text.substr(end + 1));
    if (is_rle_header(rest) || (is_rle_body(rest) && has_any_of(rest, "!")))
      begun_ = {piece.file, number, std::string(rest)};
    return piece;
  }
}

}  // namespace tilelife::driver
