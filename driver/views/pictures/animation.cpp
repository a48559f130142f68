#include "driver/views/pictures/animation.hpp"

#include <gif_lib.h>

#include <cerrno>

#include "driver/support/errors.hpp"
#include "driver/support/io/output.hpp"
#include "driver/support/io/part_file.hpp"
#include "driver/support/pinned.hpp"

namespace tilelife::driver {
namespace {

constexpr Coord kGifSide = 640;
constexpr int kFrameHundredths = 8;
constexpr int kLastFrameHundredths = 100;
constexpr std::string_view kSpoolName = "the animation's temporary file";

struct SpooledFrame {
  Box box;
  Coord bin;
  Coord columns;
  std::size_t bins;
};

struct SpooledBin {
  std::uint32_t index;
  float count;
};

// Collects what giflib makes, since no exception may pass through it.
class GifEncoder : Pinned {
 public:
  GifEncoder() : gif_(EGifOpen(this, append, nullptr)) { check(gif_ != nullptr ? GIF_OK : GIF_ERROR); }
  ~GifEncoder() {
    if (gif_ != nullptr) EGifCloseFile(gif_, nullptr);
  }

  void begin(int width, int height) {
    std::array<GifColorType, kPaletteSize> colours{};
    std::ranges::transform(kPalette, colours.begin(), [](Colour c) {
      return GifColorType{c.red, c.green, c.blue};
    });
    const ColorMapObject map = {kPaletteSize, GifBitSize(kPaletteSize), false, colours.data()};
    EGifSetGifVersion(gif_, true);
    check(EGifPutScreenDesc(gif_, width, height, 8, 0, &map));
    constexpr std::string_view kApplication = "NETSCAPE2.0";
    constexpr GifByteType kLoopForever[] = {1, 0, 0};
    check(EGifPutExtensionLeader(gif_, APPLICATION_EXT_FUNC_CODE));
    check(EGifPutExtensionBlock(gif_, kApplication.size(), kApplication.data()));
    check(EGifPutExtensionBlock(gif_, sizeof kLoopForever, kLoopForever));
    check(EGifPutExtensionTrailer(gif_));
  }

  void add(Bitmap bitmap, int hundredths) {
    const GraphicsControlBlock control = {DISPOSE_DO_NOT, false, hundredths, NO_TRANSPARENT_COLOR};
    GifByteType bytes[4];
    check(EGifPutExtension(gif_, GRAPHICS_EXT_FUNC_CODE,
                           static_cast<int>(EGifGCBToExtension(&control, bytes)), bytes));
    check(EGifPutImageDesc(gif_, 0, 0, bitmap.width, bitmap.height, false, nullptr));
    check(EGifPutLine(gif_, bitmap.pixels.data(), static_cast<int>(bitmap.pixels.size())));
  }

  void end() { check(EGifCloseFile(std::exchange(gif_, nullptr), nullptr)); }
  std::string take_bytes() { return std::exchange(bytes_, ""); }

 private:
  static void check(int result) {
    if (result != GIF_OK) throw Failure(kIoFailed, "cannot encode the animation");
  }
  static int append(GifFileType* gif, const GifByteType* bytes, int count) noexcept try {
    static_cast<GifEncoder*>(gif->UserData)->bytes_.append(reinterpret_cast<const char*>(bytes), count);
    return count;
  } catch (const std::bad_alloc&) {
    return 0;
  }

  std::string bytes_;
  GifFileType* gif_;
};

}  // namespace

// Bins are powers of two counted from one origin, so each small one lies wholly in a larger one.
DensityMap Animation::empty_map(const Box& box) const {
  const Point origin = framing_.window ? framing_.window->corner() : Point{};
  const Coord bin = framing_.scale ? 1 : bin_to_fit(box, kGifSide);
  return {{origin.x + ((box.left - origin.x) & -bin), origin.y + ((box.top - origin.y) & -bin), box.right,
           box.bottom},
          {bin, bin}};
}

Animation::Animation(const Framing& framing)
    : framing_(framing), spool_(fdopen(open_scratch_file(), "w+"), std::fclose) {
  if (!spool_) throw IoError("write", kSpoolName, errno);
}

void Animation::add_frame(const CellSource& pattern) {
  const Box cells = pattern.summary().bounds;
  // An empty frame must not widen the view.
  const Box box = cells.empty() && !view_.empty()
                      ? Box::at(view_.corner(), 1, 1)
                      : framing_.window.value_or(picture_box(cells, pattern.rule().topology()));
  view_.include(box);
  if (framing_.scale) require_drawable(view_, *framing_.scale, kMostPixels);
  DensityMap map = empty_map(box);
  pattern.count_cells(map);
  const auto write = [&]<class Record>(const Record& record) {
    if (std::fwrite(&record, sizeof record, 1, spool_.get()) != 1) throw IoError("write", kSpoolName, errno);
  };
  const std::span<const std::uint64_t> counts = map.counts();
  write(
      SpooledFrame{map.box(), map.bin().width, map.columns(), counts.size() - std::ranges::count(counts, 0)});
  for (std::uint32_t index = 0; index < counts.size(); ++index) {
    if (counts[index] != 0) write(SpooledBin{index, static_cast<float>(counts[index])});
  }
  ++frames_;
}

void Animation::save(const std::string& path) {
  if (std::fseek(spool_.get(), 0, SEEK_SET) != 0) throw IoError("write", kSpoolName, errno);
  const auto read = [&]<class Record>(Record& record) {
    if (std::fread(&record, sizeof record, 1, spool_.get()) != 1) throw IoError("read", kSpoolName, errno);
  };
  const std::unique_ptr<Output> file = create_file(path);
  GifEncoder encoder;
  for (std::uint64_t number = 1; number <= frames_; ++number) {
    DensityMap map = empty_map(view_);
    SpooledFrame frame{};
    read(frame);
    for (SpooledBin bin{}; frame.bins > 0; --frame.bins) {
      read(bin);
      const Point offset = {bin.index % frame.columns * frame.bin, bin.index / frame.columns * frame.bin};
      map.add(frame.box.corner() + offset, static_cast<Population>(bin.count));
    }
    Bitmap bitmap;
    const Coord zoom = framing_.scale.value_or(zoom_to_fill(std::max(map.columns(), map.rows()), kGifSide));
    render(map, zoom, !framing_.scale, map.largest_count(), bitmap);
    if (number == 1) encoder.begin(bitmap.width, bitmap.height);
    encoder.add(std::move(bitmap), number == frames_ ? kLastFrameHundredths : kFrameHundredths);
    if (number == frames_) encoder.end();
    file->write(encoder.take_bytes());
  }
  file->finish();
}

}  // namespace tilelife::driver
