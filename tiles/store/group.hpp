// How cells are stored; docs/internals.md draws it.
#pragma once

#include <array>
#include <atomic>

#include "tiles/model/tile.hpp"

namespace tilelife::tiles {

struct Tally {
  Summary summary;
  std::uint64_t digest = 0;

  constexpr void include(const Tally& other) {
    summary.include(other.summary);
    digest += other.digest;
  }
};

// One for each generation of a pass that is tallied. Only sheets take so many at a time.
using PassTallies = std::array<Tally, 15>;

// One generation of a tile, 576 bytes.
struct alignas(64) Tile {
  TileRows rows{};
  mutable Tally memo;  // kept until the cells are next written
};
static_assert(sizeof(Tile) == 576);

// What every absent tile points to, so that readers need no test. Never written.
inline constinit Tile empty_tile;

// Which blocks of a group hold a cell that is not just repeating with period 2. Bit x of strips[y]
// is block (x, y). `rows` has a bit for each strip that is not zero and `columns` is their OR.
struct ChangeBoard {
  Word rows = 0;
  Word columns = 0;
  std::array<Word, kBlocksPerGroupSide> strips{};

  [[nodiscard]] bool any() const { return rows != 0; }

  void mark(int strip, Word blocks) {
    strips[strip] |= blocks;
    rows |= static_cast<Word>(blocks != 0) << strip;
    columns |= blocks;
  }

  void clear() {
    // The first two go without a test: a loop that runs once or twice is hard to predict.
    for (int i = 0; i < 2; ++i, rows &= rows - 1) strips[lowest_bit(rows | Word{1} << 63)] = 0;
    for_each_bit(rows, [this](int strip) { strips[strip] = 0; });
    rows = columns = 0;
  }
};

// A group's tiles for the generations of one parity. In the bitboards, bit 8y + x is tile (x, y).
struct alignas(64) Buffer {
  Word present = 0;
  // The tiles whose own memo holds a valid summary, or digest.
  mutable Word summarised = 0;
  mutable Word digested = 0;
  // What the buffer's memo holds: the summary of these tiles, and perhaps the digest of all.
  mutable Word summed = 0;
  mutable bool all_digested = false;
  ChangeBoard changes;
  std::array<Tile*, kTilesPerGroup> tiles{};
  mutable Tally memo;  // kept until the cells are next written

  constexpr Buffer() { tiles.fill(&empty_tile); }

  void forget_memos(Word written_tiles) {
    summarised &= ~written_tiles;
    digested &= ~written_tiles;
    if ((summed & written_tiles) != 0) summed = 0;
    all_digested = false;
  }

  // Marks some of a tile's eight strips and block columns as changed; the next pass narrows that down.
  void mark_edited(int tile, Word strips, Word blocks = 0xff) {
    for_each_bit(strips, [&](int strip) { changes.mark((tile & ~7) + strip, blocks << (tile % 8 * 8)); });
    forget_memos(Word{1} << tile);
  }
};

struct Group;
// What every absent neighbour points to. Never written.
extern Group empty_group;

// Neighbours are numbered in reading order around the group itself.
enum Direction : int { kNorthWest, kNorth, kNorthEast, kWest, kSelf, kEast, kSouthWest, kSouth, kSouthEast };
inline constexpr int kDirections = 9;
constexpr Point offset_of(int direction) { return {direction % 3 - 1, direction / 3 - 1}; }
constexpr int opposite(int direction) { return kDirections - 1 - direction; }

constexpr Box group_box(Point key) {
  return Box::at({key.x * kGroupSide, key.y * kGroupSide}, kGroupSide, kGroupSide);
}

// A new group may be linked in during a pass, since it reads the same as empty_group.
class Link {
 public:
  void set(Group* group) { group_.store(group, std::memory_order_release); }
  operator Group*() const {
    return group_.load(std::memory_order_acquire);
  }  // NOLINT(google-explicit-constructor)
  Group* operator->() const { return *this; }

 private:
  std::atomic<Group*> group_ = &empty_group;
};

// 512x512 cells: the unit of scheduling. During a pass everybody reads one buffer, and only the
// worker that took the group writes the other.
struct alignas(64) Group {
  Point key;
  std::array<Link, kDirections> neighbours;
  // The latest pass whose work lists hold the group.
  std::atomic<std::uint64_t> listed_for = 0;
  bool edited = false;    // in the list of groups whose surroundings are yet to be woken
  bool idle = false;      // in a list of groups to consider for retirement
  bool in_sheet = false;  // its cells are a sheet's, and its tiles may be out of date
  bool retiring = false;  // so that neighbours that go with it must not write its links
  std::array<Buffer, 2> buffers;

  [[nodiscard]] Box box() const { return group_box(key); }
  [[nodiscard]] Point tile_at(int index) const { return {key.x * 8 + index % 8, key.y * 8 + index / 8}; }
  [[nodiscard]] bool has_tiles() const { return (buffers[0].present | buffers[1].present) != 0; }
};

inline constinit Group empty_group;

// The blocks of a group that meet a box: a mask of block columns and a mask of strips.
struct BlockMasks {
  Word columns;
  Word rows;

  static BlockMasks of(const Group& group, const Box& box) { return of(group.key, box); }
  static BlockMasks of(Point key, const Box& box) {
    const Point corner = group_box(key).corner();
    return {bit_range((box.left - corner.x) >> 3, (box.right - corner.x) >> 3),
            bit_range((box.top - corner.y) >> 3, (box.bottom - corner.y) >> 3)};
  }
};

// The bitboard of the tiles that meet both a mask of block columns and a mask of strips.
constexpr Word tiles_under(Word columns, Word rows) {
  return occupied_bytes(rows) * occupied_eighths(columns);
}

constexpr Point group_of_tile(Point tile) { return {tile.x >> 3, tile.y >> 3}; }
constexpr int index_in_group(Point tile) { return static_cast<int>((tile.y & 7) * 8 + (tile.x & 7)); }

}  // namespace tilelife::tiles
