// The items of an RLE: counts, and the tags b, o and $.
#include <fmt/format.h>

#include <array>
#include <cstring>

#include "driver/patterns/readers/text/readers.hpp"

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

// Decodes eight characters of RLE at once, as the bytes of one word. It takes only what most of a
// dense pattern is made of: b and o, each with at most one digit, and line breaks between items.
struct RleBurst {
  static constexpr std::size_t kCharacters = 8;

  Word cells;   // the first is bit 0
  Word length;  // at most 37
  Word count;   // a last digit that awaits its tag, or 0

  // `count` is what the burst before left, and must be below 10.
  static std::optional<RleBurst> decode(const char* text, Word count) {
    static_assert(std::endian::native == std::endian::little);
    Bytes bytes = 0;
    std::memcpy(&bytes, text, kCharacters);
    const Bytes live = equal(bytes, 'o');
    const Bytes tags = live | equal(bytes, 'b');
    const Bytes digits = at_least(bytes, '1') & ~at_least(bytes, '9' + 1);
    const Bytes counted = (digits << 8) | static_cast<Bytes>(count != 0);
    const bool usual = (bytes & (kOnes * 0x80)) == 0 && (tags | digits | equal(bytes, '\n')) == kOnes;
    if (!usual || (counted & ~tags) != 0) return std::nullopt;

    const Bytes values = bytes & (digits * 0x0f);
    const Bytes lengths = (values << 8) | count | (tags & ~counted);
    const Bytes ends = lengths * kOnes;
    const Bytes starts = ends << 8;
    // The live cells of two neighbouring characters are one run, of ten at most.
    const Bytes live_lengths = lengths & (live * 0x0f);
    const Bytes run_lengths = live_lengths + (live_lengths >> 8);
    const Bytes run_starts = starts + (lengths ^ live_lengths);
    Word cells = 0;
#pragma GCC unroll 4
    for (int pair = 0; pair < 64; pair += 16)
      cells |= ((Word{1} << ((run_lengths >> pair) & 0x0f)) - 1) << ((run_starts >> pair) & 0x3f);
    return RleBurst{cells, ends >> 56, values >> 56};
  }

 private:
  using Bytes = std::uint64_t;
  static constexpr Bytes kOnes = 0x0101010101010101;

  // Each gives 1 in every byte that passes, provided that all are ASCII.
  static constexpr Bytes at_least(Bytes bytes, Bytes least) {
    return ((bytes + kOnes * (0x80 - least)) >> 7) & kOnes;
  }
  static constexpr Bytes equal(Bytes bytes, Bytes value) {
    return at_least(bytes ^ (kOnes * value), 1) ^ kOnes;
  }
};

class ItemReader {
 public:
  ItemReader(TextReader& reader, PatternBuilder& builder, Point origin)
      : reader_(reader), builder_(builder), left_(origin.x), y_(origin.y) {
    move_to(origin.x);
  }

  RleEnd read() {
    while (!(text_ = reader_.peek(kLookahead)).empty()) {
      // Stop short of the end of a chunk, so that a character can always see the next few.
      const std::size_t end = text_.size() < kLookahead ? text_.size() : text_.size() - kLookahead + 1;
      Next next = Next::kMore;
      bool dense = false;
      for (at_ = 0; next == Next::kMore; ++at_) {
        if (dense) read_bursts(end);
        const std::size_t start = std::exchange(at_, read_usual(end));
        if (at_ >= end) break;
        dense = at_ - start >= kCharactersOfDenseWord;
        next = read_unusual();
      }
      bytes_read_ += at_;
      reader_.consume(next == Next::kNextPattern ? at_ - 1 : at_);
      if (next == Next::kEnd) return {{x(), y_}, true};
      if (next == Next::kNextPattern) break;
      if (next == Next::kComment) skip_comment();
      if (next == Next::kShareRows) y_ = share_rle_rows(reader_, {left_, y_}, builder_);
    }
    at_ = 0;
    if (count_ != 0) fail("the pattern ends in the middle of an item; the file is cut short");
    flush();
    return {{x(), y_}, false};
  }

 private:
  enum class Next { kMore, kComment, kEnd, kNextPattern, kShareRows };
  static constexpr std::size_t kLookahead = 8;
  static constexpr std::size_t kCharactersOfDenseWord = 24;

  [[nodiscard]] Coord x() const { return tile_ * kTileSide + static_cast<Coord>(bit_); }
  [[noreturn]] void fail(std::string_view message) const { throw InputError(reader_.place(at_), message); }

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
      const Word next_bit = bit + (std::max<Word>(count, 1) & effect.moves);
      if ((next_bit | count | effect.unusual) >= kTileSide) break;
      cells |= ((Word{1} << next_bit) - (Word{1} << bit)) & static_cast<Word>(effect.live);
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
    if (c == '\n' || c == ' ' || c == '\t') return Next::kMore;
    if (has_prefix(text_.substr(at_), "#cxrle") || (c == 'x' && is_rle_header(text_.substr(at_))))
      return Next::kNextPattern;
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
      move_to(left_);
      if (bytes_read_ + at_ > kRleBytesReadAlone && std::exchange(may_share_, false)) return Next::kShareRows;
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
    const auto is_state_letter = [](char c) { return c >= 'A' && c <= 'X'; };
    if (tag >= 'p' && tag <= 'z') {
      // Before a capital these count on from X, the 24th state.
      if (at_ + 1 == text_.size() || !is_state_letter(text_[at_ + 1])) return true;
      const bool is_live = is_live_state((tag - 'p' + 1) * 24 + (text_[at_ + 1] - 'A' + 1));
      ++at_;
      return is_live;
    }
    if (builder_.has_marked_states() && is_state_letter(tag))
      return tag == 'A' || is_live_state(tag - 'A' + 1);
    // Capital B and O can only mean dead and alive, unless the text also numbers its states from `.` and A.
    if (is_one_of(tag, ".ABO")) {
      (tag == '.' || tag == 'A' ? numbers_states_ : uses_capitals_) = true;
      if (numbers_states_ && uses_capitals_) return is_live_state(2);
      return tag == 'A' || tag == 'O';
    }
    if (is_state_letter(tag)) return is_live_state(tag - 'A' + 1);
    fail(fmt::format("{} does not belong in RLE, which has counts, b, o, $ and a closing !",
                     describe_character(text_.substr(at_))));
  }

  bool is_live_state(std::uint64_t state) {
    return builder_.is_live_state(state, [this] { return reader_.place(at_); });
  }

  // The place after a run may be the limit itself.
  [[nodiscard]] Coord beyond(Coord start, Coord length) const {
    if (length > kCoordinateLimit - start) fail("the pattern passes the largest coordinate, 2^61 - 1");
    return start + length;
  }

  void add_run(Coord length, bool live) {
    const Coord start = x();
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
    if (has_prefix(line->text, "r ") && !is_no_rule(line->text.substr(2)))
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
  Coord left_;
  Coord y_;
  Coord tile_ = 0;
  Word bit_ = 0;
  Word cells_ = 0;
  Word count_ = 0;
  bool numbers_states_ = false;
  bool uses_capitals_ = false;
  std::size_t bytes_read_ = 0;
  bool may_share_ = true;
};

}  // namespace

RleEnd read_rle_items(TextReader& reader, Point corner, PatternBuilder& builder) {
  return ItemReader(reader, builder, corner).read();
}

}  // namespace tilelife::driver
