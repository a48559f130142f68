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

 private:
  std::unique_ptr<ByteSource> source_;
  TextDecoder decoder_;
  std::string buffer_;
  std::size_t position_ = 0;
  bool more_ = true;
  std::uint64_t line_;
  std::uint64_t column_ = 1;
};

}  // namespace tilelife::driver
