// `.tiles` snapshots. docs/formats.md gives the layout; what has been released must stay readable.
#pragma once

#include "driver/formats/canvas.hpp"
#include "driver/io/byte_source.hpp"
#include "driver/io/output.hpp"

namespace tilelife::driver {

bool is_snapshot(ByteSource& source);
void read_snapshot(ByteSource& source, Canvas& canvas);
void write_snapshot(const Universe& universe, const PatternInfo& info, Output& output);

}  // namespace tilelife::driver
