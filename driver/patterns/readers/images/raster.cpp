// The binary samples of an image or an array, streamed into tiles.
#include <fmt/format.h>

#include <array>
#include <cstring>
#include <mutex>

#include "driver/patterns/readers/images/images.hpp"
#include "driver/patterns/readers/text/readers.hpp"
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
    const std::size_t bands = divide_up(lines_, kTileSide);
    const bool can_share = bands > 1 && source_.bytes_left_in_file() >= bytes_to_come_;
    const Coord band_bytes = can_share ? (length_ * raster_.sample_bits + 7) / 8 * kTileSide : 0;
    std::mutex noting;
    map_.draw_shares(tiles::Nanoseconds(band_bytes) / 2, bands, [&](int thread, Coord first, Coord end) {
      if (static_cast<std::size_t>(end - first) == bands) return read_bands(first, end, thread);
      const std::unique_ptr<ByteSource> part = source_.part(first * band_bytes, (end - first) * band_bytes);
      RasterReader reader(*part, raster_, map_);
      reader.read_bands(first, end, thread);
      const std::scoped_lock lock(noting);
      has_dead_cell_ = has_dead_cell_ || reader.has_dead_cell_;
      has_several_values_ = has_several_values_ || reader.has_several_values_;
      if (!reader.live_value_.empty()) note_value(reader.live_value_);
    });
    if (bytes_to_come_ != 0) source_.skip(static_cast<std::int64_t>(bytes_to_come_));
    for (std::array<char, 256> rest; !is_raster(source_);) {
      const std::size_t count = source_.read(rest);
      if (count == 0) break;
      if (!has_only({rest.data(), count}, " \t\r\n")) fail(more_data_follows(raster_.size));
    }
  }

  // Whether it has several values besides 0. That is looked for only while it matters.
  [[nodiscard]] bool has_several_values() const { return has_several_values_; }
  [[nodiscard]] bool has_dead_cell() const { return has_dead_cell_; }

 private:
  [[noreturn]] void fail(std::string_view message) const { throw InputError({source_.name()}, message); }

  [[nodiscard]] Point cell_at(Coord line, Coord along) const {
    return raster_.column_major ? Point{line, along} : Point{along, line};
  }

  void read_bands(Coord first_band, Coord end, int thread) {
    for (Coord line = first_band * kTileSide; line < std::min(end * kTileSide, lines_) && length_ > 0;
         ++line) {
      for (Coord first = 0; first < length_; first += kTileSide) {
        const Word cells = take_word(line, first);
        // The band grows only as samples come, whatever the header has promised.
        if (line == first_band * kTileSide) band_.emplace_back();
        band_[static_cast<std::size_t>(first / kTileSide)][line % kTileSide] = cells;
      }
      if (line % kTileSide == kTileSide - 1 || line == lines_ - 1) put_band(line / kTileSide, thread);
    }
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

  Word take_word(Coord line, Coord first) {
    const Coord count = std::min<Coord>(kTileSide, length_ - first);
    const auto bytes = static_cast<std::size_t>((count * raster_.sample_bits + 7) / 8);
    if (unread_.size() < bytes) refill();
    if (unread_.size() < bytes)
      fail(data_ends_at(cell_at(line, first + std::ssize(unread_) * 8 / raster_.sample_bits), raster_.size));
    const std::string_view samples = unread_.substr(0, bytes);
    unread_.remove_prefix(bytes);
    const SampledWord word = count == kTileSide ? sampler_(samples.data(), raster_) : sample_few(samples);
    if (word.has_excess) refuse_excess(samples, line, first);
    const Word all = tiles::bit_range(0, count - 1);
    has_dead_cell_ = has_dead_cell_ || (word.cells & all) != all;
    if ((!has_dead_cell_ || raster_.may_be_list) && !has_several_values_ && raster_.sample_bits > 1)
      compare_values(samples, word.cells);
    return word.cells & all;
  }

  void compare_values(std::string_view samples, Word cells) {
    const auto each = static_cast<std::size_t>(raster_.sample_bits / 8);
    const bool are_alike = samples.substr(each) == samples.substr(0, samples.size() - each);
    for_each_bit(are_alike ? cells & 1 : cells, [&](int i) { note_value(samples.substr(i * each, each)); });
  }

  void note_value(std::string_view value) {
    if (live_value_.empty()) live_value_ = value;
    has_several_values_ = has_several_values_ || value != live_value_;
  }

  [[nodiscard]] SampledWord sample_few(std::string_view samples) const {
    std::array<char, kTileSide * sizeof(Word)> padded{};
    samples.copy(padded.data(), padded.size());
    return sampler_(padded.data(), raster_);
  }

  [[noreturn]] void refuse_excess(std::string_view samples, Coord line, Coord along) const {
    const auto each = static_cast<std::size_t>(raster_.sample_bits / 8);
    for (; !sample_few(samples.substr(0, each)).has_excess; ++along) samples.remove_prefix(each);
    const auto [x, y] = cell_at(line, along);
    fail(fmt::format("the cell at x = {}, y = {} is {}", x, y, raster_.excess));
  }

  void put_band(Coord across, int thread) {
    for (Coord along = 0; TileRows & rows : band_) {
      Orientation{.transposed = raster_.column_major}.apply(rows);
      map_.add_tile(cell_at(across, along), rows, thread);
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
  std::uint64_t bytes_to_come_ = bytes_of_samples(raster_);
  std::vector<TileRows> band_;
  std::string live_value_;
  bool has_several_values_ = false;
  bool has_dead_cell_ = false;
};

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
  const auto [width, height] = raster.size;
  parse_at(place,
           [&, box = Box::at({}, width, height)] { require_room_to_fill(builder.map().options(), box); });
  builder.set_extent(raster.size);
  for (const std::string& comment : raster.comments) {
    const std::string text = "#" + comment;
    read_remark({text, &place.file, place.line, 1}, {.format = TextFormat::kRows, .is_bare = true}, builder);
  }
}

void read_raster(ByteSource& source, PatternBuilder& builder) {
  const Raster raster = peek_raster(source);
  if (raster.boards != 1) {
    throw InputError(
        {source.name()},
        fmt::format("this array is a stack of {}, and a board's shape is (height, width); choose "
                    "one with --pick, or run them all with 'tilelife batch'",
                    counted(raster.boards, "board")));
  }
  begin_image(raster, {source.name()}, builder);
  source.pass(raster.header_bytes);
  RasterReader reader(source, raster, builder.map());
  reader.read();
  if (!reader.has_several_values() || builder.options().from == Reading::kMatrix) return;
  if (raster.may_be_list) {
    throw TwoReadings({source.name()},
                      "this array could list the x and y of cells; save such a list as text, as np.savetxt "
                      "does, or give --from matrix if every value but 0 is a live cell");
  }
  if (!reader.has_dead_cell()) throw TwoReadings({source.name()}, kNoDeadValue);
}

}  // namespace tilelife::driver
