#include "driver/pictures/png_writer.hpp"

#include <png.h>

#include "driver/base/errors.hpp"
#include "driver/io/output.hpp"
#include "driver/pictures/bitmap.hpp"

namespace tilelife::driver {

void save_png(const Universe& universe, const std::optional<Box>& window, const std::string& path) {
  // Cells are drawn one by one up to the larger size, and magnified up to the smaller.
  constexpr Coord kLargestSide = 1600;
  constexpr Coord kMagnifiedSide = 1024;
  const Box box = window.value_or(picture_box(universe.summary().bounds, universe.rule().grid()));
  const Coord bin = bin_to_fit(box, kLargestSide);
  DensityMap map(box, {bin, bin});
  map.add(universe.tiles());
  const Bitmap bitmap = render(map, kMagnifiedSide);

  png_image image{};
  image.version = PNG_IMAGE_VERSION;
  image.width = static_cast<png_uint_32>(bitmap.width);
  image.height = static_cast<png_uint_32>(bitmap.height);
  image.format = PNG_FORMAT_RGB_COLORMAP;
  image.colormap_entries = kPaletteSize;
  png_alloc_size_t size = PNG_IMAGE_PNG_SIZE_MAX(image);
  std::string bytes(size, '\0');
  if (png_image_write_to_memory(&image, bytes.data(), &size, 0, bitmap.pixels.data(), 0, palette().data()) ==
      0) {
    throw Failure(kIoFailed, "cannot make the picture " + path + ": " + image.message);
  }
  bytes.resize(size);
  write_file(path, bytes);
}

}  // namespace tilelife::driver
