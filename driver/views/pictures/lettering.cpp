#include "driver/views/pictures/caption.hpp"

namespace tilelife::driver {
namespace {

struct GlyphStrip {
  std::string_view characters;
  std::array<std::string_view, 9> rows;
};

// clang-format off
constexpr GlyphStrip kGlyphStrips[] = {
{"0123456789.,:;-+=", {
" ###    #    ###  ####  #  #  #####  ###  #####  ###   ###                                           ",
"#   #  ##   #   #     # #  #  #     #         # #   # #   #                                 #        ",
"#   # # #       #     # #  #  #     #        #  #   # #   #                                 #   #####",
"#   #   #     ##   ###  ##### ####  ####     #   ###   ####               #     #    ###  #####      ",
"#   #   #    #        #    #      # #   #   #   #   #     #                                 #   #####",
"#   #   #   #         #    #      # #   #   #   #   #     #                                 #        ",
" ###  ##### ##### ####     #  ####   ###    #    ###   ###    #     #     #     #                    ",
"                                                                    #           #                    ",
"                                                                   #           #                     "}},
{"acdeghilnoprstuwxy", {
"                #             #       #    ##                                  #                           ",
"                #             #             #                                  #                           ",
" ###   ####  ####  ###   #### ####   ##     #   ####   ###  ####  # ###  #### ####  #   # #   # #   # #   #",
"    # #     #   # #   # #   # #   #   #     #   #   # #   # #   # ##    #      #    #   # #   #  # #  #   #",
" #### #     #   # ##### #   # #   #   #     #   #   # #   # #   # #      ###   #    #   # # # #   #   #   #",
"#   # #     #   # #     #   # #   #   #     #   #   # #   # #   # #         #  #    #   # # # #  # #  #   #",
" ####  ####  ####  ####  #### #   #  ###     ## #   #  ###  ####  #     ####    ###  ####  # #  #   #  ####",
"                            #                               #                                             #",
"                         ###                                #                                          ### "}},
};
// clang-format on

void draw_glyph(const GlyphStrip& strip, std::size_t index, Point corner, Coord dot, std::uint8_t colour,
                Bitmap& bitmap) {
  for (Coord y = 0; y < std::ssize(strip.rows); ++y) {
    for (Coord x = 0; const char mark : strip.rows[y].substr(index * kLetterSize.width, kLetterSize.width)) {
      if (mark == '#') bitmap.fill(Box::at(corner + Point{x * dot, y * dot}, dot, dot), colour);
      ++x;
    }
  }
}

}  // namespace

void draw_text(std::string_view text, Point corner, Coord dot, std::uint8_t colour, Bitmap& bitmap) {
  for (const char character : text) {
    for (const GlyphStrip& strip : kGlyphStrips) {
      if (const std::size_t index = strip.characters.find(character); index != std::string_view::npos)
        draw_glyph(strip, index, corner, dot, colour, bitmap);
    }
    corner.x += kLetterSize.width * dot;
  }
}

}  // namespace tilelife::driver
