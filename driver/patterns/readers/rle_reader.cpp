#include <fmt/format.h>

#include <array>
#include <numeric>

#include "driver/patterns/readers/readers.hpp"
#include "driver/patterns/readers/rle_burst.hpp"
#include "driver/support/escape.hpp"
#include "driver/support/text.hpp"

namespace tilelife::driver {
namespace {

using tiles::kCoordinateLimit;

// What a character of the usual kinds does, as masks, so that it is read without a branch that
// depends on the cells.
struct Effect {
  std::uint8_t next_count_factor;  // 10 for a digit, 0 for a tag, 1 for a line break
  std::uint8_t digit;
  std::uint8_t moves;    // all ones for a tag
  std::uint8_t unusual;  // 64 for anything but b, o, a line break and the digits 1 to 9
  std::int32_t live;     // all ones for o
};

constexpr auto kEffects = [] {
  std::array<Effect, 256> effects{};
  effects.fill({0, 0, 0, 64, 0});
  effects['b'] = {0, 0, 0xff, 0, 0};
  effects['o'] = {0, 0, 0xff, 0, -1};
  effects['\n'] = {1, 0, 0, 0, 0};
  for (std::uint8_t digit = 1; digit <= 9; ++digit) effects['0' + digit] = {10, digit, 0, 0, 0};
  return effects;
}();

// For each count below 64, the length of its run: no count means 1. Then, the bits below each bit.
constexpr auto kRunLengths = [] {
  std::array<std::uint8_t, kTileSide> lengths{1};
  std::iota(lengths.begin() + 1, lengths.end(), 1);
  return lengths;
}();
constexpr auto kBitsBelow = [] {
  std::array<Word, kTileSide> masks{};
  for (int bit = 0; bit < kTileSide; ++bit) masks[bit] = (Word{1} << bit) - 1;
  return masks;
}();

class BodyReader {
 public:
  BodyReader(TextReader& reader, PatternBuilder& builder, Point origin)
      : reader_(reader), builder_(builder), origin_(origin), y_(origin.y) {
    move_to(origin.x);
  }

  void read() {
    while (!(text_ = reader_.peek(kLookahead)).empty()) {
      // Stop short of the end of a chunk, so that a character can always see the next few.
      const std::size_t end = text_.size() < kLookahead ? text_.size() : text_.size() - kLookahead + 1;
      Next next = Next::kMore;
      bool dense = false;
      for (at_ = 0; next == Next::kMore; ++at_) {
        if (dense) read_bursts(end);
        const std::size_t start = std::exchange(at_, read_usual(end));
        if (at_ == end) break;
        dense = at_ - start >= kCharactersOfDenseWord;
        next = read_unusual();
      }
      reader_.consume(at_);
      if (next == Next::kEnd) return;
      if (next == Next::kComment) skip_comment();
    }
    at_ = 0;
    if (count_ != 0) fail("the pattern ends in the middle of an item; the file is cut short");
    flush();
    builder_.warn(reader_.place(), "the pattern has no closing '!'; the file may be cut short");
  }

 private:
  enum class Next { kMore, kComment, kEnd };
  static constexpr std::size_t kLookahead = 8;
  static constexpr std::size_t kCharactersOfDenseWord = 24;

  [[noreturn]] void fail(std::string_view message) const { throw InputError(reader_.place(at_), message); }

  // Finding a place means counting lines, so it is not done again.
  void warn_once(std::string_view message, bool& warned) {
    if (!std::exchange(warned, true)) builder_.warn_once(reader_.place(at_), message);
  }

  // The fastest way, for as long as it applies. Near the limit, the slower ones find the place of an error.
  void read_bursts(std::size_t end) {
    if (count_ > 9 || std::max(y_, tile_ * kTileSide) >= kCoordinateLimit / 2) return;
    std::array<Word, 256> words;
    std::size_t at = at_;
    std::size_t full = 0;
    Word count = count_;
    Word bit = bit_;
    Word cells = cells_;
    for (; at + RleBurst::kCharacters <= end && full < words.size(); at += RleBurst::kCharacters) {
      const std::optional<RleBurst> burst = RleBurst::decode(text_.data() + at, count);
      if (!burst) break;
      words[full] = cells |= burst->cells << bit;
      const Word fills = (bit + burst->length) / kTileSide;
      cells = (cells & (fills - 1)) | (burst->cells >> 1 >> (kTileSide - 1 - bit));
      full += fills;
      bit = (bit + burst->length) % kTileSide;
      count = burst->count;
    }
    at_ = at;
    count_ = count;
    bit_ = bit;
    cells_ = cells;
    for (const Word word : std::span(words).first(full)) builder_.map().add_word(tile_++, y_, word);
  }

  // Takes items for as long as they end inside the present word, and returns where it stopped.
  [[gnu::noinline]] std::size_t read_usual(std::size_t end) {
    const char* text = text_.data();
    std::size_t at = at_;
    Word count = count_;
    Word bit = bit_;
    Word cells = cells_;
    for (; at < end; ++at) {
      const Effect& effect = kEffects[static_cast<unsigned char>(text[at])];
      const Word next_bit = bit + (kRunLengths[count % kTileSide] & effect.moves);
      if ((next_bit | count | effect.unusual) >= kTileSide) break;
      cells |= (kBitsBelow[next_bit] ^ kBitsBelow[bit]) & static_cast<Word>(effect.live);
      bit = next_bit;
      count = count * effect.next_count_factor + effect.digit;
    }
    count_ = count;
    bit_ = bit;
    cells_ = cells;
    return at;
  }

  Next read_unusual() {
    const char c = text_[at_];
    if (count_ != 0 && (c == ' ' || c == '\t'))
      warn_once("Golly drops a count that a blank follows", split_count_);
    if (c == '\n' || c == ' ' || c == '\t') return Next::kMore;
    if (c == '#') return Next::kComment;
    if (is_digit(c)) {
      add_digit(c);
      return Next::kMore;
    }
    if (c == '!') {
      if (count_ != 0) fail("a count must be followed by b, o or $");
      flush();
      return Next::kEnd;
    }
    const Coord length = std::max<Coord>(1, static_cast<Coord>(std::exchange(count_, 0)));
    if (c == '$') {
      flush();
      y_ = beyond(y_, length);
      move_to(origin_.x);
    } else {
      add_run(length, is_live_tag(c));
    }
    return Next::kMore;
  }

  void add_digit(char digit) {
    constexpr Word kLongestCount = 2 * kCoordinateLimit;
    if (count_ > kLongestCount / 10) fail("this count is larger than the whole range of coordinates, 2^62");
    count_ = count_ * 10 + static_cast<Word>(digit - '0');
    if (count_ == 0 && !has_any_of(text_.substr(at_ + 1, 1), kDigits))
      fail("a count of 0 has no agreed meaning; remove the item");
  }

  bool is_live_tag(char tag) {
    if (tag == 'b' || tag == 'o') return tag == 'o';
    const std::string_view next = text_.substr(at_ + 1, 1);
    if (tag >= 'p' && tag <= 'z') {
      if (!next.empty() && next[0] >= 'A' && next[0] <= 'X') refuse_state();
      if (is_rle_header(text_.substr(at_)))
        fail("a second header begins before the pattern has ended with '!'");
      if (tag == 'z') warn_once("'z' is read as a live cell, but Golly passes over it", uses_z_);
      return true;
    }
    if (builder_.has_history_states() && tag >= 'A' && tag <= 'F') {
      if (tag == 'F')
        fail("state 6 (F) of a History rule kills its neighbours, which two states cannot express");
      return (tag - 'A') % 2 == 0;
    }
    // Capital B and O can only mean dead and alive, unless the text also numbers its states from `.` and A.
    if (is_one_of(tag, ".ABO")) {
      (tag == '.' || tag == 'A' ? numbers_states_ : uses_capitals_) = true;
      if (numbers_states_ && uses_capitals_) refuse_state();
      return tag == 'A' || tag == 'O';
    }
    if (tag >= 'A' && tag <= 'X') refuse_state();
    fail(fmt::format("{} does not belong in RLE, which has counts, b, o, $ and a closing !",
                     describe_character(text_.substr(at_))));
  }

  [[noreturn]] void refuse_state() const {
    fail("the pattern has more than two states, which tilelife does not run");
  }

  // The place after a run may be the limit itself.
  [[nodiscard]] Coord beyond(Coord start, Coord length) const {
    if (length > kCoordinateLimit - start) fail("the pattern passes the largest coordinate, 2^61 - 1");
    return start + length;
  }

  void add_run(Coord length, bool live) {
    const Coord start = tile_ * kTileSide + static_cast<Coord>(bit_);
    const Coord end = beyond(start, length);
    if (live && length >= PatternBuilder::kLongRun) {
      static_cast<void>(beyond(y_, 1));
      builder_.add_long_run({start, y_}, length, [this] { return reader_.place(at_); });
    } else if (live) {
      for (; tile_ < tiles::tile_of(end); ++tile_, bit_ = 0) {
        cells_ |= ~Word{0} << bit_;
        flush();
      }
      cells_ |= tiles::bit_range(static_cast<Coord>(bit_), tiles::within_tile(end) - 1);
    }
    if (tile_ != tiles::tile_of(end)) flush();
    move_to(end);
  }

  void move_to(Coord x) {
    tile_ = tiles::tile_of(x);
    bit_ = static_cast<Word>(tiles::within_tile(x));
  }

  void flush() {
    if (cells_ == 0) return;
    static_cast<void>(beyond(std::max(y_, tile_ * kTileSide), 1));
    builder_.map().add_word(tile_, y_, std::exchange(cells_, 0));
  }

  void skip_comment() {
    const Place place = reader_.place();
    const std::optional<Line> line = reader_.next_line();
    if (!line) return;
    if (has_prefix(line->text, "r ") && !is_remark(line->text.substr(2)))
      throw InputError(place, "a rule must be given before the pattern");
    const std::string_view ending = line->text.substr(line->text.find_last_of(kBlanks) + 1);
    if (is_rle_body(ending) && has_any_of(ending, "$")) {
      line->fail(ending,
                 "this looks like part of the pattern, but is inside a comment; put a line break before it");
    }
  }

  TextReader& reader_;
  PatternBuilder& builder_;
  std::string_view text_;
  std::size_t at_ = 0;
  Point origin_;
  Coord y_;
  Coord tile_ = 0;
  Word bit_ = 0;
  Word cells_ = 0;
  Word count_ = 0;
  bool numbers_states_ = false;
  bool uses_capitals_ = false;
  bool uses_z_ = false;
  bool split_count_ = false;
};

}  // namespace

void read_rle(TextReader& reader, const Preamble& preamble, PatternBuilder& builder) {
  const bool has_header = is_rle_header(trim_start(reader.peek()));
  read_rle_header(reader, builder);
  if (has_header && !has_only(reader.peek().substr(0, 1), "\n#"))
    builder.warn_once(reader.place(), "Golly loses cells that are on the header's line");
  builder.place_rle(preamble.position);
  BodyReader(reader, builder, preamble.position.value_or(Point{})).read();
}

}  // namespace tilelife::driver
