// Bare pictures, plaintext (.cells) and Life 1.05: a character for each cell.
#include <fmt/format.h>

#include "driver/base/escape.hpp"
#include "driver/base/text.hpp"
#include "driver/formats/readers.hpp"

namespace tilelife::driver {
namespace {

// As in ". o ." where each cell is followed by a blank.
bool looks_spaced_out(std::string_view row) {
  row = trim(row);
  for (std::size_t i = 0; i < row.size(); ++i) {
    if ((row[i] == ' ') != (i % 2 == 1)) return false;
  }
  return row.size() > 1 && has_any_of(row, ".");
}

}  // namespace

void PictureRows::add(const Line& line, std::string_view row) {
  const Point start = next_;
  ++next_.y;
  row = trim_end(row);
  if (row.empty()) return;
  // Nobody can tell how many cells a tab stands for, unless it indents every row alike.
  const std::size_t tabs = row.find_first_not_of('\t');
  if (tab_indent_.value_or(tabs) != tabs)
    line.fail(row, "rows are indented by different numbers of tabs; use blanks or '.'");
  tab_indent_ = tabs;
  row.remove_prefix(tabs);
  if (!tiles::kWholePlane.contains(Box::at(start, std::ssize(row), 1)))
    line.fail(row, "this row passes the largest coordinate, 2^61 - 1");

  Word cells = 0;
  for (std::size_t x = 0; x < row.size(); ++x) {
    if (const char mark = row[x]; mark != '.' && mark != ' ') {
      const bool hash = mark == '#';
      const bool known = mark == 'O' || hash || is_one_of(mark, kLiveMarks);
      if (!known || hash != hash_is_live_.value_or(hash)) {
        line.fail(
            row.substr(x),
            fmt::format("{} does not belong in this picture, where '.' and blanks are dead and '{}' is alive",
                        describe_character(row.substr(x)), hash_is_live_.value_or(false) ? '#' : 'o'));
      }
      hash_is_live_ = hash;
      cells |= Word{1} << x % kTileSide;
    }
    if (x % kTileSide == kTileSide - 1 || x + 1 == row.size()) {
      add_bits(universe_, start + Point{static_cast<Coord>(x - x % kTileSide), 0}, std::exchange(cells, 0));
    }
  }
}

void read_picture(TextReader& reader, const Layout& layout, Canvas& canvas) {
  PictureRows rows(canvas.universe(), {}, layout.draws_with_hash);
  const Place start = reader.place();
  bool warned = false;
  bool has_x = false;
  bool has_o = false;
  bool has_dead_mark = false;
  while (const std::optional<Line> line = reader.next_line()) {
    const std::string_view text = trim(line->text);
    const bool hash_comment = text.starts_with('#') && !has_only(text, kPictureCharacters);
    if (text.starts_with('!') || hash_comment) {
      canvas.add_comment(text.substr(1), line->place_of(text));
      continue;
    }
    if (looks_spaced_out(text) && !std::exchange(warned, true)) {
      canvas.warn(line->place_of(text), "the blanks between these marks count as dead cells");
    }
    rows.add(*line, line->text);
    has_dead_mark = has_dead_mark || has_any_of(text, ". ");
    if (has_dead_mark) continue;
    has_x = has_x || has_any_of(text, "xX");
    has_o = has_o || has_any_of(text, "oO");
  }
  if (has_x && has_o && !has_dead_mark)
    throw InputError(start, "either X or O could be the dead mark here; draw dead cells as '.'");
}

void read_blocks(TextReader& reader, Canvas& canvas) {
  canvas.fix_position();
  std::optional<PictureRows> rows(std::in_place, canvas.universe(), Point{}, false);
  while (const std::optional<Line> line = reader.next_line()) {
    const std::string_view text = trim(line->text);
    if (text.starts_with('#')) {
      Preamble block;
      read_hash_line(*line, TextFormat::kBlocks, canvas, block);
      if (block.position) rows.emplace(canvas.universe(), *block.position, false);
    } else if (!text.empty()) {
      rows->add(*line, text);
    }
  }
}

}  // namespace tilelife::driver
