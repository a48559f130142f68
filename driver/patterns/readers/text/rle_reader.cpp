#include <fmt/format.h>

#include <array>
#include <numeric>

#include "driver/patterns/readers/detect/line_kinds.hpp"
#include "driver/patterns/readers/text/readers.hpp"
#include "driver/patterns/readers/text/rle_burst.hpp"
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

// What a first look finds in a stretch of the body, up to any character but b, o, $, a digit or a line break.
struct RowsFound {
  std::int64_t end = 0;  // just after the last $, or 0 if there is none
  Coord rows = 0;
  bool is_all_plain = false;
};

// The inner loop has a fixed length and no branch, so the compiler takes many bytes at a time.
std::size_t length_of_plain_items(std::string_view text) {
  constexpr std::size_t kBlock = 128;
  std::size_t length = 0;
  for (; length + kBlock <= text.size(); length += kBlock) {
    std::uint8_t plain = 0;
    for (std::size_t i = 0; i < kBlock; ++i) {
      const char c = text[length + i];
      plain += (c == 'b' ? 1 : 0) + (c == 'o' ? 1 : 0) + (c == '$' ? 1 : 0) + (c == '\n' ? 1 : 0) +
               (static_cast<std::uint8_t>(c - '0') <= 9 ? 1 : 0);
    }
    if (plain != kBlock) break;
  }
  return std::min(text.find_first_not_of("bo$\n0123456789", length), text.size());
}

RowsFound find_rows(const TextReader& reader, std::int64_t first, std::int64_t end) {
  // Each block comes with so much before it, to hold the count of its first $.
  constexpr std::int64_t kLead = 16;
  constexpr std::int64_t kBlock = 65536;
  constexpr Coord kMostRows = Coord{1} << 50;
  std::string block(kLead + kBlock, '\0');
  const std::unique_ptr<ByteSource> source = reader.part(first - kLead, end - first + kLead);
  source->read({block.data(), kLead});
  RowsFound found;
  for (; first < end; first += kBlock) {
    const std::string_view read(block.data() + kLead, source->read({block.data() + kLead, kBlock}));
    const std::string_view text(block.data(), kLead + length_of_plain_items(read));
    for (std::size_t at = kLead; (at = text.find('$', at)) != std::string_view::npos; ++at) {
      const std::string_view before = text.substr(at - kLead, kLead);
      const std::size_t tag = before.find_last_of("bo$");
      if (tag == std::string_view::npos || found.rows > kMostRows) return found;
      Coord count = 0;
      for (const char c : before.substr(tag + 1)) count = c == '\n' ? count : count * 10 + (c - '0');
      found.rows += std::max<Coord>(count, 1);
      found.end = first + static_cast<std::int64_t>(at) - kLead + 1;
    }
    if (text.size() < kLead + read.size()) return found;
    std::copy(block.end() - kLead, block.end(), block.begin());
  }
  found.is_all_plain = true;
  return found;
}

class BodyReader {
 public:
  BodyReader(TextReader& reader, PatternBuilder& builder, Point origin)
      : reader_(reader), builder_(builder), origin_(origin), y_(origin.y) {
    move_to(origin.x);
  }

  // Returns whether there was a closing `!`.
  bool read() {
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
      if (next == Next::kEnd) return true;
      if (next == Next::kNextPattern) break;
      if (next == Next::kComment) skip_comment();
      if (next == Next::kShareRows) share_rows();
    }
    at_ = 0;
    if (count_ != 0) fail("the pattern ends in the middle of an item; the file is cut short");
    flush();
    return false;
  }

  [[nodiscard]] Coord x() const { return tile_ * kTileSide + static_cast<Coord>(bit_); }

  // Whether the items have reached the last column of a rectangle of this size, and may be all of its last
  // row.
  [[nodiscard]] bool has_filled(Size size) const {
    const Coord whole_rows = y_ - origin_.y;
    if (std::max(builder_.bounds().right + 1, x()) - origin_.x < size.width || whole_rows + 1 < size.height)
      return false;
    return has_ended_last_row(size) || (x() > origin_.x && builder_.cells().cell({x() - 1, y_}));
  }
  [[nodiscard]] bool has_ended_last_row(Size size) const {
    return y_ - origin_.y >= size.height || x() - origin_.x >= size.width;
  }

 private:
  enum class Next { kMore, kComment, kEnd, kNextPattern, kShareRows };
  // The start of a row.
  struct Cut {
    std::int64_t offset;
    Coord y;
    std::optional<Place> place;  // counted from the start of the share that ends here
  };
  static constexpr std::size_t kLookahead = 8;
  // A small pattern at the head of a large file is read before any thread looks at the rest.
  static constexpr std::size_t kBytesReadAlone = std::size_t{16} << 10;
  static constexpr std::size_t kCharactersOfDenseWord = 24;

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
      move_to(origin_.x);
      if (may_share_ && bytes_read_ + at_ > kBytesReadAlone && is_worth_sharing()) return Next::kShareRows;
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

  [[nodiscard]] int threads_for_rest() const {
    return builder_.map().threads_to_draw(tiles::Nanoseconds(2 * reader_.bytes_left_in_file()));
  }
  bool is_worth_sharing() {
    may_share_ = false;
    return threads_for_rest() > 1;
  }

  // At the start of a row: reads side by side as many whole rows as are plain. Threads first count the rows
  // in their stretches of the file, to learn where each begins. If anything goes wrong, all that is undone,
  // and reading on from here finds the error and its place.
  void share_rows() {
    TileMap& map = builder_.map();
    const std::uint64_t bytes = reader_.bytes_left_in_file();
    const auto threads =
        static_cast<int>(std::min<std::uint64_t>(threads_for_rest(), bytes / kBytesReadAlone + 1));
    std::vector<RowsFound> stretches(threads);
    map.threads().for_each_share(threads, bytes, [&](int thread, std::size_t first, std::size_t end) {
      stretches[thread] =
          find_rows(reader_, static_cast<std::int64_t>(first), static_cast<std::int64_t>(end));
    });
    std::vector<Cut> cuts = {{0, y_}};
    for (const RowsFound& found : stretches) {
      if (found.end != 0) cuts.push_back({found.end, cuts.back().y + found.rows});
      if (!found.is_all_plain || cuts.back().y > kCoordinateLimit) break;
    }
    if (cuts.size() < 3) return;

    std::vector<TileRecord> before;
    for (const auto& [tile, rows] : map.tiles()) before.push_back({tile, *rows});
    // A thread holds a row of tiles or more, if there is room.
    const double room =
        static_cast<double>(map.options().memory_limit) / threads / 4 / TileMap::bytes_to_step(1, 1);
    const std::size_t most_tiles = std::min(static_cast<std::size_t>(room), 1024 + before.size());
    try {
      map.draw_shares(tiles::Nanoseconds(2 * bytes / threads), cuts.size() - 1,
                      [&](int thread, std::size_t first, std::size_t end) {
                        draw_rows(cuts[first], cuts[end], thread, most_tiles);
                      });
    } catch (const std::exception&) {
      map.clear();
      for (const TileRecord& record : before) map.add_tile(record.tile, record.rows);
      return;
    }
    for (std::int64_t done = 0; const Cut& cut : cuts) {
      if (cut.place) reader_.skip_part(cut.offset - std::exchange(done, cut.offset), *cut.place);
    }
    y_ = cuts.back().y;
  }

  // On a small map of its own, which is emptied into the shared one whenever it is full.
  void draw_rows(const Cut& first, Cut& end, int thread, std::size_t most_tiles) const {
    TileMap& shared = builder_.map();
    const LoadOptions options = {.engine = {shared.options().kernel, 1, shared.options().memory_limit}};
    PatternBuilder own(options);
    const auto pass_on = [&] {
      for (const auto& [tile, rows] : own.map().tiles()) shared.add_tile(tile, *rows, thread);
      own.map().clear();
    };
    own.map().empty_when_holding(most_tiles, pass_on);
    TextReader reader(reader_.part(first.offset, end.offset - first.offset));
    BodyReader body(reader, own, {origin_.x, first.y});
    body.read();
    if (body.y_ != end.y) throw InputError(reader.place(), "the file has changed");
    static_cast<void>(own.cells());  // with its long runs
    pass_on();
    end.place = reader.place();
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
  Point origin_;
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

Coord read_rle_body(TextReader& reader, Point corner, PatternBuilder& builder) {
  BodyReader body(reader, builder, corner);
  body.read();
  return body.x() - corner.x;
}

void read_rle(TextReader& reader, PatternBuilder& builder) {
  const Size size = read_rle_header(reader, builder);
  BodyReader body(reader, builder, builder.corner());
  if (body.read()) return;
  if (size.height != 0 && !body.has_filled(size)) {
    throw InputError(reader.place(),
                     fmt::format("the pattern ends with no '!', short of the {}x{} cells that its header "
                                 "gives; the file is cut short",
                                 size.width, size.height));
  }
  // A text that is cut seldom ends just where a line does.
  if (size.height == 0 || (!body.has_ended_last_row(size) && reader.place().column != 1))
    builder.warn(reader.place(), "with no '!', nothing shows that the pattern is whole");
}

}  // namespace tilelife::driver
