#include "driver/views/pictures/caption.hpp"

#include <fmt/format.h>

#include "driver/support/numbers.hpp"
#include "driver/support/text.hpp"
#include "driver/views/figures.hpp"

namespace tilelife::driver {
namespace {

constexpr std::size_t kSentencesOnTheView = 2;
constexpr std::string_view kCompassPoints[] = {"north-west", "north",      "north-east", "west",      "",
                                               "east",       "south-west", "south",      "south-east"};

// A triangle on the middle of a side or on a corner, which points away.
void draw_arrow(const Box& frame, int ninth, Coord length, Bitmap& bitmap) {
  const Point way = {ninth % 3 - 1, ninth / 3 - 1};
  const Point base = {std::array{frame.left - 2, frame.left + frame.width() / 2, frame.right + 2}[ninth % 3],
                      std::array{frame.top - 2, frame.top + frame.height() / 2, frame.bottom + 2}[ninth / 3]};
  const Coord reach = length * (std::abs(way.x) + std::abs(way.y));
  for (Coord y = -length; y <= length; ++y) {
    for (Coord x = -length; x <= length; ++x) {
      const Coord along = x * way.x + y * way.y;
      if (along >= 0 && along + std::abs(x * way.y - y * way.x) <= reach)
        bitmap.fill(Box::at(base + Point{x, y}, 1, 1), kAccent);
    }
  }
}

}  // namespace

Caption::Caption(const CellSource& pattern, const Box& shown)
    : generation(pattern.generation()), summary(pattern.summary()) {
  // Where each third of an axis starts, and where the last ends.
  const Coord xs[] = {-tiles::kCoordinateLimit, shown.left, shown.right + 1, tiles::kCoordinateLimit};
  const Coord ys[] = {-tiles::kCoordinateLimit, shown.top, shown.bottom + 1, tiles::kCoordinateLimit};
  for (int ninth = 0; ninth < 9; ++ninth) {
    const Box box =
        summary.bounds.overlap({xs[ninth % 3], ys[ninth / 3], xs[ninth % 3 + 1] - 1, ys[ninth / 3 + 1] - 1});
    if (box.empty() || kCompassPoints[ninth].empty()) continue;
    DensityMap map(box, {box.width(), box.height()});
    pattern.count_cells(map);
    outside[ninth] = map.largest_count();
  }
}

std::vector<std::string> Caption::sentences(const View& view) const {
  const std::string scale = view.bin > 1    ? fmt::format("1 pixel = {0}x{0} cells", view.bin)
                            : view.zoom > 1 ? fmt::format("1 cell = {0}x{0} pixels", view.zoom)
                                            : "1 cell = 1 pixel";
  std::vector<std::string> said = {
      fmt::format("generation {}: {}", grouped(generation), counted(summary.population, "cell")),
      fmt::format("{}; {}", extent_text(view.box), scale)};
  if (!has_cells_outside()) return said;
  std::vector<std::string> sides;
  for (std::size_t ninth = 0; ninth < outside.size(); ++ninth) {
    if (outside[ninth] == 0) continue;
    const bool is_full = outside[ninth] == ~std::uint64_t{0};
    sides.push_back(
        fmt::format("{}{} {}", grouped(outside[ninth]), is_full ? "+" : "", kCompassPoints[ninth]));
  }
  said.push_back("cells outside: " + join(sides, ", "));
  said.push_back("all lie in " + extent_text(summary.bounds));
  return said;
}

Card::Card(Size room_for_cells, Coord most_pixels)
    : room_(room_for_cells),
      dot_(most_pixels < 600 ? 1 : std::clamp<Coord>(room_.width / 400, 2, 3)),
      margin_(12 * dot_),
      width_(std::max(room_.width + 2 * margin_, std::min(most_pixels, 340 * dot_))) {}

std::vector<Card::Line> Card::lines_of(const Caption& caption, const View& view) const {
  const Coord columns = std::max<Coord>((width_ - 2 * margin_) / (kLetterSize.width * dot_), 8);
  std::vector<Line> lines;
  std::vector<std::string> sentences = caption.sentences(view);
  for (std::size_t number = 0; number < sentences.size(); ++number) {
    std::string& sentence = sentences[number];
    // Lines break only after punctuation. Other blanks become a character that has no glyph.
    for (std::size_t i = 1; i < sentence.size(); ++i) {
      if (sentence[i] == ' ' && !has_only(sentence.substr(i - 1, 1), ",:;")) sentence[i] = '_';
    }
    for (std::string& text : wrap(sentence, columns, "  "))
      lines.emplace_back(std::move(text), number < kSentencesOnTheView ? kDarkestInk : kAccent);
  }
  return lines;
}

void Card::make_room_for(const Caption& caption, const View& view) {
  lines_ = std::max<Coord>(lines_, std::ssize(lines_of(caption, view)));
}

Size Card::size() const {
  return {width_, room_.height + 2 * margin_ + lines_ * kLetterSize.height * dot_ + margin_ / 2};
}

Box Card::frame(const View& view) const {
  const auto [width, height] = view.pixels();
  return Box::at({(width_ - width) / 2, margin_ + (room_.height - height) / 2}, width, height);
}

Bitmap Card::draw(const Caption& caption, const View& view) const {
  Bitmap card(size(), kPaper);
  card.fill(frame(view).grown(1), kFrameLine);
  for (int ninth = 0; ninth < 9; ++ninth) {
    if (caption.outside[ninth] != 0) draw_arrow(frame(view), ninth, margin_ / 2, card);
  }
  Point corner = {margin_, room_.height + 2 * margin_};
  for (const auto& [text, colour] : lines_of(caption, view)) {
    draw_text(text, corner, dot_, colour, card);
    corner.y += kLetterSize.height * dot_;
  }
  return card;
}

}  // namespace tilelife::driver
