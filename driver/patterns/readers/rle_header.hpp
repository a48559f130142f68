#pragma once

#include "driver/patterns/readers/pattern_builder.hpp"
#include "driver/support/io/text_reader.hpp"

namespace tilelife::driver {

// Reads "x = 3, y = 3, rule = B3/S23", and leaves the reader at the first item of the body.
void read_rle_header(TextReader& reader, PatternBuilder& builder);

}  // namespace tilelife::driver
