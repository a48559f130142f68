// The way in for patterns of every format.
#pragma once

#include "driver/patterns/readers/pattern_file.hpp"
#include "driver/support/io/byte_source.hpp"

namespace tilelife::driver {

// A file, "-" for standard input, a built-in name, an RLE or an apgcode, in that order.
PatternFile load_pattern(const std::string& pattern, const LoadOptions& options);

// `first_line` is for a part of a file.
PatternFile read_pattern(std::unique_ptr<ByteSource> source, const LoadOptions& options,
                         std::uint64_t first_line = 1);

// Whether the source surely holds a pattern, and not a table that looks like one.
bool is_surely_a_pattern(std::unique_ptr<ByteSource> source);

// The text of a built-in name, an RLE or an apgcode; null if `name` is none of these.
std::unique_ptr<ByteSource> open_built_in(std::string_view name);
// Whatever load_pattern would read.
std::unique_ptr<ByteSource> open_pattern(const std::string& pattern);

}  // namespace tilelife::driver
