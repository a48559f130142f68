// Bare pictures, plaintext (.cells) and Life 1.05: a character for each cell.
#include <fmt/format.h>

#include "driver/patterns/readers/readers.hpp"
#include "driver/support/escape.hpp"
#include "driver/support/text.hpp"

namespace tilelife::driver {
namespace {

constexpr std::string_view kBullet = "•";

bool has_only_marks(std::string_view row, char live) {
  return std::ranges::all_of(row, [live](char mark) { return mark == '.' || mark == live; });
}

// As in ". o ." where each cell is followed by a blank.
bool looks_spaced_out(std::string_view row) {
  row = trim(row);
  for (std::size_t i = 0; i < row.size(); ++i) {
    if ((row[i] == ' ') != (i % 2 == 1)) return false;
  }
  return row.size() > 1 && has_any_of(row, ".");
}

// The rectangle that a picture's rows cover. Blanks at their ends, and rows of blanks below, are part
// of it only if it has no dots, and so is drawn with blanks.
class PictureExtent {
 public:
  void add_row(std::string_view row, Coord width) {
    ++rows_;
    has_dots_ = has_dots_ || has_any_of(row, ".");
    if (width > 0) marked_ = {std::max(marked_.width, width), rows_};
    width += std::ssize(row) - std::ssize(trim_end(row, " "));
    if (width > 0) padded_ = {std::max(padded_.width, width), rows_};
  }

  [[nodiscard]] Size size() const { return has_dots_ ? marked_ : padded_; }

 private:
  Coord rows_ = 0;
  bool has_dots_ = false;
  Size marked_;
  Size padded_;
};

}  // namespace

std::size_t find_non_picture(std::string_view text) {
  constexpr std::string_view kPictureCharacters = ". \t#oO*xX@";
  std::size_t at = text.find_first_not_of(kPictureCharacters);
  while (at != std::string_view::npos && text.substr(at).starts_with(kBullet))
    at = text.find_first_not_of(kPictureCharacters, at + kBullet.size());
  return at;
}

bool has_live_mark(std::string_view text) {
  return has_any_of(text, kLiveMarks) || text.find(kBullet) != std::string_view::npos;
}

Coord PictureRows::add(const Line& line, std::string_view row) {
  const Point start = next_;
  ++next_.y;
  row = trim_end(row);
  if (row.empty()) return 0;
  // Nobody can tell how many cells a tab stands for, unless it indents every row alike.
  const std::size_t tabs = row.find_first_not_of('\t');
  if (tab_indent_.value_or(tabs) != tabs)
    line.fail(row, "rows are indented by different numbers of tabs; use blanks or '.'");
  tab_indent_ = tabs;
  row.remove_prefix(tabs);
  if (!tiles::kWholePlane.contains(Box::at(start, std::ssize(row), 1)))
    line.fail(row, "this row passes the largest coordinate, 2^61 - 1");

  Word cells = 0;
  std::size_t x = 0;
  for (std::size_t at = 0; at < row.size(); ++x, ++at) {
    if (const char mark = row[at]; mark != '.' && mark != ' ') {
      const bool hash = mark == '#';
      const bool bullet = mark == kBullet[0] && row.substr(at).starts_with(kBullet);
      const bool known = mark == 'O' || hash || bullet || is_one_of(mark, kLiveMarks);
      if (!known || hash != hash_is_live_.value_or(hash)) {
        line.fail(
            row.substr(at),
            fmt::format("{} does not belong in this picture, where '.' and blanks are dead and '{}' is alive",
                        describe_character(row.substr(at)), hash_is_live_.value_or(false) ? '#' : 'o'));
      }
      hash_is_live_ = hash;
      if (bullet) at += kBullet.size() - 1;
      cells |= Word{1} << x % kTileSide;
    }
    if (x % kTileSide == kTileSide - 1 || at + 1 == row.size()) {
      map_.add_bits(start + Point{static_cast<Coord>(x - x % kTileSide), 0}, std::exchange(cells, 0));
    }
  }
  return static_cast<Coord>(x);
}

void read_picture(TextReader& reader, const Layout& layout, const Preamble& preamble,
                  PatternBuilder& builder) {
  PictureRows rows(builder.map(), {}, layout.draws_with_hash);
  const Place start = reader.place();
  if (layout.may_lack_rows)
    builder.warn(start, "the picture is taken to begin here; --from picture reads the line above as a row");
  PictureExtent extent;
  bool warned = false;
  bool has_x = false;
  bool has_o = false;
  bool has_dead_mark = false;
  while (const std::optional<Line> line = reader.next_line()) {
    const std::string_view text = trim(line->text);
    const bool hash_comment = text.starts_with('#') && !is_picture_row(text);
    if (text.starts_with('!') || hash_comment) {
      builder.add_comment(text.substr(1), line->place_of(text));
      if (hash_comment || layout.format == TextFormat::kPicture)
        builder.warn_once(line->place_of(text), "Golly reads this comment as a row of cells");
      continue;
    }
    if (layout.format == TextFormat::kPlaintext && is_dblife_row(text)) {
      extent.add_row(text, draw_dblife_row(*line, text, rows.skip(), builder));
      continue;
    }
    if (looks_spaced_out(text) && !std::exchange(warned, true)) {
      builder.warn(line->place_of(text), "the blanks between these marks count as dead cells");
    }
    extent.add_row(line->text, rows.add(*line, line->text));
    if (layout.format == TextFormat::kPlaintext && !has_only_marks(trim_end(line->text), 'O'))
      builder.warn_once(line->place_of(text), "Golly reads only '.' and 'O' as cells in plaintext");
    if (layout.format == TextFormat::kPicture && text.find(kBullet) != std::string_view::npos)
      builder.warn_once(line->place_of(text), "Golly reads each bullet as three cells");
    has_dead_mark = has_dead_mark || has_any_of(text, ". ");
    if (has_dead_mark) continue;
    has_x = has_x || has_any_of(text, "xX");
    has_o = has_o || has_any_of(text, "oO");
  }
  if (has_x && has_o && !has_dead_mark)
    throw InputError(start, "either X or O could be the dead mark here; draw dead cells as '.'");
  preamble.sizes.fit_rows(extent.size(), builder);
}

void read_blocks(TextReader& reader, PatternBuilder& builder) {
  builder.fix_position();
  std::optional<PictureRows> rows(std::in_place, builder.map(), Point{}, false);
  while (const std::optional<Line> line = reader.next_line()) {
    const std::string_view text = trim(line->text);
    if (text.starts_with('#')) {
      Preamble block;
      read_hash_line(*line, TextFormat::kBlocks, builder, block);
      if (block.position) rows.emplace(builder.map(), *block.position, false);
    } else if (!text.empty()) {
      rows->add(*line, text);
      if (!has_only_marks(trim_end(line->text), '*'))
        builder.warn_once(line->place_of(text), "Golly reads only '.' and '*', with no indent, in Life 1.05");
    }
  }
}

}  // namespace tilelife::driver
