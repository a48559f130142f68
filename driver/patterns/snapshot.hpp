// `.tiles` snapshots. docs/formats.md gives the layout; what has been released must stay readable.
#pragma once

#include "driver/patterns/readers/pattern_builder.hpp"
#include "driver/support/io/byte_source.hpp"
#include "driver/support/io/output.hpp"

namespace tilelife::driver {

bool is_snapshot(ByteSource& source);
void read_snapshot(ByteSource& source, PatternBuilder& builder);
void write_snapshot(const CellSource& pattern, const PatternInfo& info, Output& output);

}  // namespace tilelife::driver
