// `.tiles` snapshots. docs/formats.md gives the layout; what has been released must stay readable.
#pragma once

#include "driver/patterns/readers/pattern_builder.hpp"
#include "driver/support/io/byte_source.hpp"
#include "driver/support/io/output.hpp"

namespace tilelife::driver {

// All that comes before the cells.
struct SnapshotHead {
  Generation generation = 0;
  std::string rule;
  bool is_board = false;
  bool is_tree = false;
  std::uint64_t size = 0;  // the number of tiles, or the level of the root
  PatternInfo info;
  std::string note;  // one line, which follows the comments and is no part of the pattern
};

bool is_snapshot(ByteSource& source);
SnapshotHead read_snapshot_head(ByteSource& source);
void read_snapshot(ByteSource& source, PatternBuilder& builder);
void write_snapshot(const CellSource& pattern, const PatternInfo& info, Output& output);
void write_snapshot_with_note(const CellSource& pattern, const PatternInfo& info, const std::string& note,
                              Output& output);

}  // namespace tilelife::driver
