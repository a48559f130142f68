// The binary samples of an image or an array, streamed into tiles.

#include <fmt/format.h>

#include <atomic>

#include "driver/patterns/readers/images/images.hpp"
#include "driver/patterns/readers/text/readers.hpp"
#include "driver/support/row_scan.hpp"

namespace tilelife::driver {
namespace {

constexpr std::size_t kRasterChunk = std::size_t{128} << 10;

struct SampledWord {
  Word cells = 0;
  bool has_excess = false;
};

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
    if constexpr (kBigEndian)
      sample = sizeof sample == 2 ? sample << 8 | sample >> 8
                                  : __builtin_bswap64(sample) >> (64 - 8 * sizeof sample);
    sample &= value_bits;
    alive[i] = sample != 0 ? 1 : 0;
    excess |= sample > largest ? 1 : 0;
  }
  return {word_of_bytes(alive.data()), excess != 0};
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

// What the threads have seen of the samples. Several values besides 0 are looked for only while that matters.
struct ValuesSeen {
  std::atomic<bool> has_dead_cell = false;
  std::atomic<Word> first_live = 0;
  std::atomic<bool> has_several_live = false;
};

// A line is a row, or a column if those come first. Each 64 lines are gathered in a band of tiles.
class BandReader {
 public:
  BandReader(ByteSource& source, const Raster& raster, ValuesSeen& seen)
      : source_(source), raster_(raster), seen_(seen) {}

  void read(Coord first_band, Coord end_band, TileMap& map, int thread) {
    const Coord end = std::min(end_band * kTileSide, lines_);
    std::vector<TileRows> band;
    for (Coord line = first_band * kTileSide; line < end && length_ > 0; ++line) {
      for (Coord first = 0; first < length_; first += kTileSide) {
        // The band grows only as samples come, whatever the header has promised.
        if (line == first_band * kTileSide) band.emplace_back();
        band[first / kTileSide][line % kTileSide] = take_word(line, first);
      }
      if (line % kTileSide != kTileSide - 1 && line != end - 1) continue;
      for (Coord along = 0; TileRows & rows : band) {
        Orientation{.transposed = raster_.column_major}.apply(rows);
        map.add_tile(cell_at(line / kTileSide, along++), rows, thread);
        rows = {};
      }
    }
  }

 private:
  [[nodiscard]] Point cell_at(Coord line, Coord along) const {
    return raster_.column_major ? Point{line, along} : Point{along, line};
  }

  // Chunks start small, so that a small board is cheap to read.
  void refill() {
    const std::size_t kept = unread_.size();
    if (kept != 0) std::memmove(chunk_.data(), unread_.data(), kept);
    chunk_.resize(std::clamp<std::size_t>(4 * chunk_.size(), 2048, kRasterChunk));
    const std::size_t count =
        source_.read(std::span(chunk_).subspan(kept, std::min(chunk_.size() - kept, bytes_to_come_)));
    bytes_to_come_ -= count;
    unread_ = {chunk_.data(), kept + count};
  }

  [[gnu::always_inline]] Word take_word(Coord line, Coord first) {
    const Coord count = std::min<Coord>(kTileSide, length_ - first);
    const auto bytes = static_cast<std::size_t>((count * raster_.sample_bits + 7) / 8);
    if (unread_.size() < bytes) refill();
    if (unread_.size() < bytes) {
      const Point end = cell_at(line, first + std::ssize(unread_) * 8 / raster_.sample_bits);
      throw InputError({source_.name()}, data_ends_at(end, raster_.size));
    }
    const std::string_view samples = unread_.substr(0, bytes);
    unread_.remove_prefix(bytes);
    const SampledWord word = count == kTileSide ? sampler_(samples.data(), raster_) : sample_few(samples);
    if (word.has_excess) refuse_excess(samples, line, first);
    const Word all = tiles::bit_range(0, count - 1);
    if (!seen_.has_dead_cell && (word.cells & all) != all) seen_.has_dead_cell = true;
    if ((!seen_.has_dead_cell || raster_.may_be_list) && !seen_.has_several_live && each_ > 0)
      compare_values(samples, word.cells);
    return word.cells & all;
  }

  void compare_values(std::string_view samples, Word cells) {
    const bool are_alike = samples.substr(each_) == samples.substr(0, samples.size() - each_);
    for_each_bit(are_alike ? cells & 1 : cells, [&](int i) {
      Word value = 0;
      std::memcpy(&value, samples.data() + i * each_, each_);
      Word first = seen_.first_live;
      if (first == 0 && seen_.first_live.compare_exchange_strong(first, value)) return;
      if (first != value) seen_.has_several_live = true;
    });
  }

  [[nodiscard]] SampledWord sample_few(std::string_view samples) const {
    std::array<char, kTileSide * sizeof(Word)> padded{};
    samples.copy(padded.data(), padded.size());
    return sampler_(padded.data(), raster_);
  }

  [[noreturn]] void refuse_excess(std::string_view samples, Coord line, Coord along) const {
    for (; !sample_few(samples.substr(0, each_)).has_excess; ++along) samples.remove_prefix(each_);
    const auto [x, y] = cell_at(line, along);
    throw InputError({source_.name()}, fmt::format("the cell at x = {}, y = {} is {}", x, y, raster_.excess));
  }

  ByteSource& source_;
  const Raster& raster_;
  ValuesSeen& seen_;
  WordSampler sampler_ = (raster_.big_endian ? sampler_for<true> : sampler_for<false>)(raster_.sample_bits);
  std::size_t each_ = raster_.sample_bits / 8;  // bytes in a sample
  Coord length_ = raster_.column_major ? raster_.size.height : raster_.size.width;
  Coord lines_ = raster_.column_major ? raster_.size.width : raster_.size.height;
  std::vector<char> chunk_;
  std::string_view unread_;
  std::uint64_t bytes_to_come_ = bytes_of_samples(raster_);
};

void read_samples(ByteSource& source, const Raster& raster, ValuesSeen& seen, TileMap& map) {
  const Coord lines = raster.column_major ? raster.size.width : raster.size.height;
  const Coord bands = divide_up(lines, kTileSide);
  const std::uint64_t bytes = bytes_of_samples(raster);
  if (bands < 2 || source.bytes_left_in_file() < std::max<std::uint64_t>(bytes, 1))
    return BandReader(source, raster, seen).read(0, bands, map, 0);
  const Coord band_bytes = bytes / lines * kTileSide;
  map.draw_shares(tiles::Nanoseconds(band_bytes) / 2, bands, [&](int thread, Coord first, Coord end) {
    BandReader(*source.part(first * band_bytes, (end - first) * band_bytes), raster, seen)
        .read(first, end, map, thread);
  });
  source.skip(static_cast<std::int64_t>(bytes));
}

}  // namespace

std::string more_data_follows(Size size) {
  return fmt::format("more data follows the {}x{} cells that the header promises", size.width, size.height);
}

std::string data_ends_at(Point cell, Size size) {
  return fmt::format("the data ends at x = {}, y = {} of {}x{} cells; the file is cut short", cell.x, cell.y,
                     size.width, size.height);
}

std::uint64_t bytes_of_samples(const Raster& raster) {
  const Population row =
      (static_cast<Population>(raster.size.width) * static_cast<unsigned>(raster.sample_bits) + 7) / 8;
  return static_cast<std::uint64_t>(
      std::min(row * static_cast<Population>(raster.size.height), Population{1} << 63));
}

Raster peek_raster(ByteSource& source) {
  return parse_at({source.name()},
                  [&] { return is_npy(source) ? peek_npy_header(source) : peek_netpbm_header(source); });
}

std::optional<Raster> peek_sound_raster(ByteSource& source) try {
  return is_raster(source) ? std::optional(peek_raster(source)) : std::nullopt;
} catch (const InputError&) {
  return std::nullopt;
}

void begin_image(const Raster& raster, const Place& place, PatternBuilder& builder) {
  const Box box = Box::at({}, raster.size.width, raster.size.height);
  parse_at(place, [&] { require_room_to_fill(builder.map().options(), box); });
  builder.set_extent(raster.size);
  for (const std::string& comment : raster.comments) {
    const std::string text = "#" + comment;
    read_remark({text, &place.file, place.line, 1}, {.format = &kRows, .is_bare = true}, builder);
  }
}

void read_raster(ByteSource& source, PatternBuilder& builder) {
  const Raster raster = peek_raster(source);
  if (raster.boards != 1) {
    throw InputError(
        {source.name()},
        fmt::format("this array is a stack of {}, and a board's shape is (height, width); choose "
                    "one with --pick, or run them all with 'tilelife batch'; if it is a colour picture, "
                    "save one channel",
                    counted(raster.boards, "board")));
  }
  begin_image(raster, {source.name()}, builder);
  source.pass(raster.header_bytes);
  ValuesSeen seen;
  read_samples(source, raster, seen, builder.map());
  for (std::array<char, 256> rest; !is_raster(source) && !source.peek(1).empty();) {
    if (!has_only({rest.data(), source.read(rest)}, " \t\r\n"))
      throw InputError({source.name()}, more_data_follows(raster.size));
  }
  if (!seen.has_several_live || builder.options().from == Reading::kMatrix) return;
  if (raster.may_be_list) {
    throw TwoReadings({source.name()},
                      "this array could list the x and y of cells; save such a list as text, as np.savetxt "
                      "does, or give --from matrix if every value but 0 is a live cell");
  }
  if (!seen.has_dead_cell) throw TwoReadings({source.name()}, kNoDeadValue);
}

}  // namespace tilelife::driver
