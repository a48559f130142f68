#include "driver/views/pictures/png_writer.hpp"

#include <png.h>

#include "driver/support/errors.hpp"
#include "driver/support/io/output.hpp"
#include "driver/support/listing.hpp"
#include "driver/views/pictures/caption.hpp"

namespace tilelife::driver {
namespace {

Bitmap draw_cells(const CellSource& pattern, const View& view, bool allows_lines, Bitmap bitmap,
                  Point corner) {
  // The counts of all pixels at once would take 20 MB, so they are made in bands, twice.
  const Coord band = std::min<Coord>(64, divide_up(view.box.height(), view.bin)) * view.bin;
  const auto for_each_band = [&](const auto& use) {
    for (Coord top = view.box.top; top <= view.box.bottom; top += band) {
      DensityMap map(view.box.overlap(Box::at({view.box.left, top}, view.box.width(), band)),
                     {view.bin, view.bin});
      pattern.count_cells(map);
      use(map);
    }
  };
  std::uint64_t fullest = 0;
  for_each_band([&](const DensityMap& map) { fullest = std::max(fullest, map.largest_count()); });
  for_each_band([&](const DensityMap& map) {
    render(map, view.zoom, allows_lines, fullest, corner, bitmap);
    corner.y += map.rows() * view.zoom;
  });
  return bitmap;
}

Bitmap draw_cells(const CellSource& pattern, const View& view, bool allows_lines) {
  return draw_cells(pattern, view, allows_lines, Bitmap(view.pixels(), kPaper), {});
}

Bitmap draw_bare(const CellSource& pattern, const Framing& framing, Coord side) {
  Box box = framing.window.value_or(picture_box(pattern.summary().bounds, pattern.rule().topology()));
  if (framing.scale) {
    require_drawable(box, *framing.scale, kMostPngPixels);
    return draw_cells(pattern, {box, 1, *framing.scale}, false);
  }
  // A vast pattern is counted far sooner in bins that are squares of its tree.
  for (Coord bin = kTileSide; bin < bin_to_fit(box, side) && !is_listable(pattern);) {
    bin = bin_to_fit(box, side);
    box = {box.left & -bin, box.top & -bin, box.right, box.bottom};
  }
  return draw_cells(pattern, View::fitting(box, side), true);
}

Bitmap draw_with_caption(const CellSource& pattern, Coord side) {
  const Box box = frame_body(pattern, side);
  const Caption caption(pattern, box);
  for (Coord room = side; room > side / 4; room -= divide_up(side, 16)) {
    const View view = View::fitting(box, room);
    Card card(view.pixels(), side);
    card.make_room_for(caption, view);
    if (std::max(card.size().width, card.size().height) <= side)
      return draw_cells(pattern, view, true, card.draw(caption, view), card.frame(view).corner());
  }
  // A thumbnail has no room for words.
  return draw_cells(pattern, View::fitting(box, side), true);
}

}  // namespace

std::string encode_png(const Bitmap& bitmap) {
  png_image image = {.version = PNG_IMAGE_VERSION,
                     .width = static_cast<png_uint_32>(bitmap.size.width),
                     .height = static_cast<png_uint_32>(bitmap.size.height),
                     .format = PNG_FORMAT_RGB_COLORMAP,
                     .colormap_entries = kPaletteSize};
  png_alloc_size_t size = PNG_IMAGE_PNG_SIZE_MAX(image);
  std::string bytes(size, '\0');
  if (png_image_write_to_memory(&image, bytes.data(), &size, 0, bitmap.pixels.data(), 0, kPalette.data()) ==
      0)
    throw Failure(kIoFailed, std::string("cannot make the picture: ") + image.message);
  bytes.resize(size);
  return bytes;
}

std::string png_of(const CellSource& pattern, const Framing& framing, Coord side) {
  return encode_png(framing.is_bare() ? draw_bare(pattern, framing, side) : draw_with_caption(pattern, side));
}

void save_png(const CellSource& pattern, const Framing& framing, const std::string& path) {
  write_file(path, png_of(pattern, framing));
}

}  // namespace tilelife::driver
