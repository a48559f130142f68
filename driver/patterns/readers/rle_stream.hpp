#pragma once

#include "driver/patterns/readers/load.hpp"

namespace tilelife::driver {

// The bytes of one pattern out of a file, with its comments.
struct PatternText {
  std::string file;
  std::uint64_t first_line = 1;
  std::string text;

  [[nodiscard]] PatternFile read(const LoadOptions& options) const;
};

// Whether the text begins with an RLE, even a damaged one, and so may hold more.
bool holds_rle_stream(TextReader& reader);

// Cuts a text into RLEs without reading their cells, so that a bad one spoils no other.
class RleStream {
 public:
  explicit RleStream(TextReader& reader) : reader_(reader) {}

  // Prose after the last pattern is passed over.
  std::optional<PatternText> next();

 private:
  TextReader& reader_;
  // A line already read that belongs to the next pattern.
  std::optional<PatternText> begun_;
};

}  // namespace tilelife::driver
