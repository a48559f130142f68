// The words and arrows that say what a picture shows.
#pragma once

#include <string>

#include "driver/views/pictures/bitmap.hpp"

namespace tilelife::driver {

struct Caption {
  Caption() = default;
  Caption(const CellSource& pattern, const Box& shown);

  // The generation, the place and the scale, and then what lies outside if anything does.
  [[nodiscard]] std::vector<std::string> sentences(const View& view) const;
  [[nodiscard]] bool has_cells_outside() const { return outside != decltype(outside){}; }

  Generation generation = 0;
  tiles::Summary summary;
  // The cells in each ninth of the plane around what is shown, in reading order. The middle one is 0.
  std::array<std::uint64_t, 9> outside{};
};

// In dots, with the space to the next letter and line.
inline constexpr Size kLetterSize = {6, 11};

// With `dot` pixels to a dot. There are only the characters that captions need; any other is left blank.
void draw_text(std::string_view text, Point corner, Coord dot, std::uint8_t colour, Bitmap& bitmap);

// A card that has room for cells at the top, arrows around them, and a caption below.
class Card {
 public:
  // Text is small and narrow if `most_pixels`, the side that the whole should keep within, calls for that.
  Card(Size room_for_cells, Coord most_pixels);

  // Call this for every caption before the first is drawn.
  void make_room_for(const Caption& caption, const View& view);
  [[nodiscard]] Size size() const;
  // Where the cells go.
  [[nodiscard]] Box frame(const View& view) const;
  // All but the cells.
  [[nodiscard]] Bitmap draw(const Caption& caption, const View& view) const;

 private:
  using Line = std::pair<std::string, std::uint8_t>;  // with its colour
  [[nodiscard]] std::vector<Line> lines_of(const Caption& caption, const View& view) const;

  Size room_;
  Coord dot_;  // the pixels to a dot of the font
  Coord margin_;
  Coord width_;
  Coord lines_ = 0;
};

}  // namespace tilelife::driver
