#pragma once

#include <optional>

#include "driver/support/errors.hpp"
#include "driver/support/io/text_decoder.hpp"

namespace tilelife::driver {

// One line without its line feed, valid until the reader is next used.
struct Line {
  std::string_view text;
  const std::string* file;
  std::uint64_t number;
  std::uint64_t first_column;

  // `part` must be a view into `text`.
  [[nodiscard]] Place place_of(std::string_view part) const;
  [[noreturn]] void fail(std::string_view part, std::string_view message) const {
    throw InputError(place_of(part), message);
  }
  // Calls parser(part), and reports a BadValue at that part.
  template <class Parser>
  [[nodiscard]] auto parse(std::string_view part, const Parser& parser) const {
    try {
      return parser(part);
    } catch (const BadValue& error) {
      fail(part, error.what());
    }
  }
  // The same, with parse_count.
  [[nodiscard]] std::uint64_t count(std::string_view part, std::uint64_t least = 0,
                                    std::uint64_t most = ~std::uint64_t{0}) const;
};

// Decoded text, by lines or in bulk, with the place of each character.
class TextReader {
 public:
  static constexpr std::size_t kLongestLine = std::size_t{64} << 20;

  explicit TextReader(std::unique_ptr<ByteSource> source, std::uint64_t first_line = 1);

  [[nodiscard]] ByteSource& source() { return *source_; }

  // The unread text in hand: at least `bytes` of it, unless it ends first.
  std::string_view peek(std::size_t bytes = 1);
  void consume(std::size_t bytes);
  // The place of the unread byte at `offset`.
  [[nodiscard]] Place place(std::size_t offset = 0) const;

  // The rest of the current line, or nothing at the end of the text. A Markdown fence reads as blank.
  std::optional<Line> next_line();
  // Takes back the line that next_line has just given.
  void unread(const Line& line);
  // Consumes up to and including `mark` or a line feed, however far that is. Returns whether it was `mark`.
  bool skip_past(char mark);

  // As for a ByteSource, but counted from the unread text, and only while that is just as it is in the file.
  [[nodiscard]] std::uint64_t bytes_left_in_file() const;
  [[nodiscard]] std::unique_ptr<ByteSource> part(std::int64_t offset, std::uint64_t count) const;
  // Passes over such a part, given the place at which a reader of it ended.
  void skip_part(std::int64_t count, const Place& end);

  // Keeps a copy of what is consumed from now on, unless that comes to more than `most_bytes`.
  void start_copy(std::size_t most_bytes);
  std::optional<std::string> take_copy();

 private:
  void extend_copy();
  [[nodiscard]] std::int64_t bytes_in_hand() const;

  std::unique_ptr<ByteSource> source_;
  TextDecoder decoder_;
  std::string buffer_;
  std::size_t position_ = 0;
  bool more_ = true;
  std::uint64_t line_;
  std::uint64_t column_ = 1;
  std::optional<std::string> copy_;
  std::size_t copied_up_to_ = 0;  // in the buffer
  std::size_t longest_copy_ = 0;
};

}  // namespace tilelife::driver
