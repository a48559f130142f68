#pragma once

#include "driver/patterns/readers/detect/layout.hpp"
#include "driver/patterns/readers/images/images.hpp"

namespace tilelife::driver {

// The bytes of one pattern out of a file, with its comments.
struct PatternText {
  std::string file;
  std::uint64_t first_line = 1;
  std::optional<std::string> bytes;  // empty if they are too many

  // Throws MemoryLimitError if the bytes were too many.
  [[nodiscard]] PatternFile read(const LoadOptions& options) const;
};

// Cuts a file of any format into its patterns without reading their cells, so that a bad one spoils no other.
class PatternCutter {
 public:
  PatternCutter(std::unique_ptr<ByteSource> source, const LoadOptions& options);

  // A file has at least one, if only to say what is wrong with it. Remarks after the last are passed over.
  std::optional<PatternText> next(std::size_t most_bytes);
  // The stack whose next board comes next, or null.
  [[nodiscard]] const Raster* stack() const { return raster_ && boards_left_ != 0 ? &*raster_ : nullptr; }

 private:
  PatternText next_binary(std::size_t most_bytes);
  bool pass_text();

  LoadOptions options_;
  std::unique_ptr<ByteSource> binary_;
  std::optional<Raster> raster_;
  Coord boards_left_ = 0;
  std::unique_ptr<TextReader> text_;
  bool holds_rles_ = false;
  bool has_more_ = true;
  Layout next_;
};

}  // namespace tilelife::driver
