// The way in for patterns of every format. Each function replaces the universe's contents.
#pragma once

#include "driver/formats/pattern_info.hpp"
#include "driver/io/text_reader.hpp"
#include "tiles/rule.hpp"

namespace tilelife::driver {

struct LoadOptions {
  std::optional<tiles::Rule> rule;  // overrides the file's
  std::uint64_t pick = 1;           // which of several RLEs in a row
  bool places_files = true;         // whether a job's PLACE may name a file
};

// A file, "-" for standard input, a built-in name, an RLE or an apgcode, in that order.
PatternInfo load_pattern(const std::string& pattern, const LoadOptions& options, Universe& universe);

PatternInfo read_pattern(std::unique_ptr<ByteSource> source, const LoadOptions& options, Universe& universe);
PatternInfo read_text_pattern(TextReader& reader, const LoadOptions& options, Universe& universe);

// The text of a built-in name, an RLE or an apgcode; null if `name` is none of these.
std::unique_ptr<ByteSource> open_built_in(std::string_view name);
// Whatever load_pattern would read.
std::unique_ptr<ByteSource> open_pattern(const std::string& pattern);

}  // namespace tilelife::driver
