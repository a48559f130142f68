#include "driver/patterns/readers/raster.hpp"

#include <fmt/format.h>

#include <array>
#include <cstring>

#include "driver/support/row_scan.hpp"
#include "driver/support/text.hpp"

namespace tilelife::driver {
namespace {

constexpr std::size_t kRasterChunk = std::size_t{128} << 10;

struct SampledWord {
  Word cells = 0;
  bool has_excess = false;
};

template <class Sample>
Sample with_bytes_reversed(Sample sample) {
  if constexpr (sizeof(Sample) == 2) return static_cast<Sample>(sample << 8 | sample >> 8);
  if constexpr (sizeof(Sample) == 4) return __builtin_bswap32(sample);
  if constexpr (sizeof(Sample) == 8) return __builtin_bswap64(sample);
  return sample;
}

// Of 64 samples. The first loop has a fixed length and no branch, so the compiler takes many at a time.
template <class Sample, bool kBigEndian>
SampledWord word_of_samples(const char* bytes, const Raster& raster) {
  const auto value_bits = static_cast<Sample>(raster.value_bits);
  const auto largest = static_cast<Sample>(raster.largest);
  std::array<std::uint8_t, kTileSide> alive;
  std::uint8_t excess = 0;
  for (std::size_t i = 0; i < alive.size(); ++i) {
    Sample sample = 0;
    std::memcpy(&sample, bytes + i * sizeof sample, sizeof sample);
    if constexpr (kBigEndian) sample = with_bytes_reversed(sample);
    sample &= value_bits;
    alive[i] = sample != 0 ? 1 : 0;
    excess |= sample > largest ? 1 : 0;
  }
  Word cells = 0;
  for (std::size_t first = 0; first < alive.size(); first += 8) {
    Word eight = 0;
    std::memcpy(&eight, &alive[first], sizeof eight);
    cells |= tiles::occupied_eighths(eight) << first;
  }
  return {cells, excess != 0};
}

SampledWord word_of_bits(const char* bytes, const Raster& /*raster*/) {
  Word cells = 0;
  std::memcpy(&cells, bytes, sizeof cells);
  return {mirror_each_byte(cells)};
}

using WordSampler = SampledWord (*)(const char* bytes, const Raster& raster);

template <bool kBigEndian>
WordSampler sampler_for(int bits) {
  if (bits == 1) return word_of_bits;
  if (bits == 8) return word_of_samples<std::uint8_t, false>;
  if (bits == 16) return word_of_samples<std::uint16_t, kBigEndian>;
  return bits == 32 ? word_of_samples<std::uint32_t, kBigEndian> : word_of_samples<std::uint64_t, kBigEndian>;
}

// A line is a row, or a column if those come first. Each 64 lines are gathered in a band of tiles.
class RasterReader {
 public:
  RasterReader(ByteSource& source, const Raster& raster, TileMap& map)
      : source_(source),
        raster_(raster),
        map_(map),
        sampler_(raster.big_endian ? sampler_for<true>(raster.sample_bits)
                                   : sampler_for<false>(raster.sample_bits)),
        length_(raster.column_major ? raster.size.height : raster.size.width),
        lines_(raster.column_major ? raster.size.width : raster.size.height) {}

  void read() {
    for (Coord line = 0; line < lines_ && length_ > 0; ++line) {
      for (Coord first = 0; first < length_; first += kTileSide) {
        const Word cells = take_word(line, first);
        // The band grows only as samples come, whatever the header has promised.
        if (line == 0) band_.emplace_back();
        band_[static_cast<std::size_t>(first / kTileSide)][line % kTileSide] = cells;
      }
      if (line % kTileSide == kTileSide - 1 || line == lines_ - 1) put_band(line / kTileSide);
    }
    do {
      if (!has_only(unread_, " \t\r\n"))
        fail(fmt::format("more data follows the {} that the header promises", size_text()));
      unread_ = {};
    } while (refill());
  }

 private:
  [[noreturn]] void fail(std::string_view message) const { throw InputError({source_.name()}, message); }

  [[nodiscard]] std::string size_text() const {
    return fmt::format("{}x{} cells", raster_.size.width, raster_.size.height);
  }

  [[nodiscard]] std::string cell_text(Coord line, Coord along) const {
    if (raster_.column_major) std::swap(line, along);
    return fmt::format("x = {}, y = {}", along, line);
  }

  // Chunks start small, so that a small board is cheap to read.
  bool refill() {
    const std::size_t kept = unread_.size();
    if (kept != 0) std::memmove(chunk_.data(), unread_.data(), kept);
    chunk_.resize(std::clamp<std::size_t>(4 * chunk_.size(), 2048, kRasterChunk));
    unread_ = {chunk_.data(), kept + source_.read(std::span(chunk_).subspan(kept))};
    return unread_.size() > kept;
  }

  Word take_word(Coord line, Coord first) {
    const Coord count = std::min<Coord>(kTileSide, length_ - first);
    const auto bytes = static_cast<std::size_t>((count * raster_.sample_bits + 7) / 8);
    if (unread_.size() < bytes) refill();
    if (unread_.size() < bytes) {
      fail(fmt::format("the data ends at {} of {}; the file is cut short",
                       cell_text(line, first + std::ssize(unread_) * 8 / raster_.sample_bits), size_text()));
    }
    const std::string_view samples = unread_.substr(0, bytes);
    unread_.remove_prefix(bytes);
    const SampledWord word = count == kTileSide ? sampler_(samples.data(), raster_) : sample_few(samples);
    if (word.has_excess) refuse_excess(samples, line, first);
    return word.cells & tiles::bit_range(0, count - 1);
  }

  [[nodiscard]] SampledWord sample_few(std::string_view samples) const {
    std::array<char, kTileSide * sizeof(Word)> padded{};
    samples.copy(padded.data(), padded.size());
    return sampler_(padded.data(), raster_);
  }

  [[noreturn]] void refuse_excess(std::string_view samples, Coord line, Coord along) const {
    const auto each = static_cast<std::size_t>(raster_.sample_bits / 8);
    for (; !sample_few(samples.substr(0, each)).has_excess; ++along) samples.remove_prefix(each);
    fail(fmt::format("the cell at {} is {}", cell_text(line, along), raster_.excess));
  }

  void put_band(Coord across) {
    for (Coord along = 0; TileRows & rows : band_) {
      Orientation{.transposed = raster_.column_major}.apply(rows);
      map_.add_tile(raster_.column_major ? Point{across, along} : Point{along, across}, rows);
      rows = {};
      ++along;
    }
  }

  ByteSource& source_;
  const Raster& raster_;
  TileMap& map_;
  WordSampler sampler_;
  Coord length_;
  Coord lines_;
  std::vector<char> chunk_;
  std::string_view unread_;
  std::vector<TileRows> band_;
};

}  // namespace

void require_room_for_board(Size size, const Place& place, PatternBuilder& builder) {
  parse_at(place,
           [&] { require_room_to_fill(builder.map().options(), Box::at({}, size.width, size.height)); });
}

void read_raster(ByteSource& source, const Raster& raster, PatternBuilder& builder) {
  require_room_for_board(raster.size, {source.name()}, builder);
  RasterReader(source, raster, builder.map()).read();
  builder.set_extent(raster.size);
}

}  // namespace tilelife::driver
