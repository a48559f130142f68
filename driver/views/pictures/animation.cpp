#include "driver/views/pictures/animation.hpp"

#include <gif_lib.h>

#include <cerrno>

#include "driver/support/errors.hpp"
#include "driver/support/io/output.hpp"
#include "driver/support/io/part_file.hpp"

namespace tilelife::driver {
namespace {

constexpr Coord kGifSide = 640;
constexpr int kFrameHundredths = 8;
constexpr int kLastFrameHundredths = 100;
constexpr std::string_view kSpoolName = "the animation's temporary file";

struct SpooledBin {
  std::uint32_t index;
  float count;
};

void check_gif(int result) {
  if (result != GIF_OK) throw Failure(kIoFailed, "cannot encode the animation");
}

// giflib's bytes are collected in a string, since no exception may pass through it.
int collect_gif_bytes(GifFileType* gif, const GifByteType* bytes, int count) noexcept try {
  static_cast<std::string*>(gif->UserData)->append(reinterpret_cast<const char*>(bytes), count);
  return count;
} catch (const std::bad_alloc&) {
  return 0;
}

void put_gif_head(GifFileType* gif, Size size) {
  auto colours = std::bit_cast<std::array<GifColorType, kPaletteSize>>(kPalette);
  const ColorMapObject map = {kPaletteSize, GifBitSize(kPaletteSize), false, colours.data()};
  EGifSetGifVersion(gif, true);
  check_gif(EGifPutScreenDesc(gif, static_cast<int>(size.width), static_cast<int>(size.height), 8, 0, &map));
  constexpr std::string_view kApplication = "NETSCAPE2.0";
  constexpr GifByteType kLoopForever[] = {1, 0, 0};
  check_gif(EGifPutExtensionLeader(gif, APPLICATION_EXT_FUNC_CODE));
  check_gif(EGifPutExtensionBlock(gif, kApplication.size(), kApplication.data()));
  check_gif(EGifPutExtensionBlock(gif, sizeof kLoopForever, kLoopForever));
  check_gif(EGifPutExtensionTrailer(gif));
}

// It has the size that the head gave.
void put_gif_frame(GifFileType* gif, Bitmap& bitmap, int hundredths) {
  const GraphicsControlBlock control = {DISPOSE_DO_NOT, false, hundredths, NO_TRANSPARENT_COLOR};
  GifByteType bytes[4];
  EGifGCBToExtension(&control, bytes);
  check_gif(EGifPutExtension(gif, GRAPHICS_EXT_FUNC_CODE, sizeof bytes, bytes));
  check_gif(EGifPutImageDesc(gif, 0, 0, gif->SWidth, gif->SHeight, false, nullptr));
  check_gif(EGifPutLine(gif, bitmap.pixels.data(), static_cast<int>(bitmap.pixels.size())));
}

}  // namespace

// Bins are powers of two counted from one origin, so each small one lies wholly in a larger one.
View Animation::view_of(const Box& box) const {
  if (framing_.scale) return {box, 1, *framing_.scale};
  View view = View::fitting(box, kGifSide);
  if (!framing_.window) view.box = aligned(box, view.bin);
  return view;
}

Animation::Animation(const Framing& framing)
    : framing_(framing), spool_(fdopen(open_scratch_file(), "w+"), std::fclose) {
  if (!spool_) throw IoError("write", kSpoolName, errno);
}

Box Animation::widen_bare_shot(const CellSource& pattern) {
  Box& shot = shots_.back();
  const Box cells = pattern.summary().bounds;
  // An empty frame must not widen the view.
  const Box box = cells.empty() && !shot.empty()
                      ? Box::at(shot.corner(), 1, 1)
                      : framing_.window.value_or(picture_box(cells, pattern.rule().topology()));
  shot.include(box);
  if (framing_.scale) require_drawable(shot, *framing_.scale, kMostPixels);
  return box;
}

Box Animation::follow_body(const CellSource& pattern) {
  if (pattern.summary().population == 0 && !frames_.empty()) return shots_.back();
  const Box body = frame_body(pattern, kGifSide);
  Box both = shots_.back();
  both.include(body);
  // In a view of all its way, a ship would be a dot.
  const bool has_left = longer_side(both) > kGifSide && longer_side(both) / 8 > longer_side(body);
  // Frames that kept only what was in view cannot be shown in a wider one.
  if (has_left || (shot_leaves_cells_out_ && both != shots_.back())) {
    both.include(body.grown(longer_side(body) / 16).overlap(pattern.rule().topology().box()));
    shots_.push_back(has_left ? body : both);
    shot_leaves_cells_out_ = false;
  } else {
    shots_.back() = both;
  }
  return shots_.back();
}

void Animation::add_frame(const CellSource& pattern) {
  const View view = view_of(framing_.is_bare() ? widen_bare_shot(pattern) : follow_body(pattern));
  DensityMap map(view.box, {view.bin, view.bin});
  pattern.count_cells(map);
  const std::span<const std::uint64_t> counts = map.counts();
  for (std::uint32_t index = 0; index < counts.size(); ++index) {
    const SpooledBin bin = {index, static_cast<float>(counts[index])};
    if (counts[index] != 0 && std::fwrite(&bin, sizeof bin, 1, spool_.get()) != 1)
      throw IoError("write", kSpoolName, errno);
  }
  frames_.push_back({shots_.size() - 1, view, counts.size() - std::ranges::count(counts, 0),
                     framing_.is_bare() ? Caption() : Caption(pattern, view.box)});
  shot_leaves_cells_out_ = shot_leaves_cells_out_ || frames_.back().caption.has_cells_outside();
}

void Animation::save(const std::string& path) {
  if (std::fseek(spool_.get(), 0, SEEK_SET) != 0) throw IoError("write", kSpoolName, errno);
  Box room;
  for (const Box& shot : shots_)
    room.include(Box::at({}, view_of(shot).pixels().width, view_of(shot).pixels().height));
  Card card({room.width(), room.height()}, kGifSide);
  for (const SpooledFrame& frame : frames_) card.make_room_for(frame.caption, view_of(shots_[frame.shot]));

  const std::unique_ptr<Output> file = create_file(path);
  std::string bytes;
  const auto close_gif = [](GifFileType* open) { return EGifCloseFile(open, nullptr); };
  std::unique_ptr<GifFileType, decltype(close_gif)> gif(EGifOpen(&bytes, collect_gif_bytes, nullptr));
  if (!gif) throw std::bad_alloc();
  const bool is_bare = framing_.is_bare();
  put_gif_head(gif.get(), is_bare ? Size{room.width(), room.height()} : card.size());
  for (const SpooledFrame& frame : frames_) {
    const View view = view_of(shots_[frame.shot]);
    DensityMap map(view.box, {view.bin, view.bin});
    const Coord columns = divide_up(frame.counted.box.width(), frame.counted.bin);
    for (std::size_t left = frame.bins; left > 0; --left) {
      SpooledBin bin{};
      if (std::fread(&bin, sizeof bin, 1, spool_.get()) != 1) throw IoError("read", kSpoolName, errno);
      const Point offset = {bin.index % columns * frame.counted.bin, bin.index / columns * frame.counted.bin};
      map.add(frame.counted.box.corner() + offset, static_cast<Population>(bin.count));
    }
    Bitmap bitmap = is_bare ? Bitmap(view.pixels(), kPaper) : card.draw(frame.caption, view);
    render(map, view.zoom, !framing_.scale, map.largest_count(),
           is_bare ? Point() : card.frame(view).corner(), bitmap);
    put_gif_frame(gif.get(), bitmap, &frame == &frames_.back() ? kLastFrameHundredths : kFrameHundredths);
    file->write(std::exchange(bytes, ""));
  }
  check_gif(close_gif(gif.release()));
  file->write(bytes);
  file->finish();
}

}  // namespace tilelife::driver
