#include "driver/patterns/snapshot.hpp"

#include <fmt/format.h>

#include "driver/patterns/rules/rule_text.hpp"
#include "driver/support/escape.hpp"
#include "driver/support/io/checksum.hpp"
#include "driver/support/text.hpp"

namespace tilelife::driver {
namespace {

static_assert(std::endian::native == std::endian::little,
              "snapshots are little-endian, and words are copied as they are");

// The first byte and the line end show up a transfer in text mode.
constexpr std::string_view kSnapshotMagic = "\x89TILES\r\n";
constexpr std::uint32_t kVersionForTiles = 1;
constexpr std::uint32_t kVersionForTree = 2;
// Laid out as for tiles. The rule's grid is a board.
constexpr std::uint32_t kVersionForBoard = 3;
constexpr std::size_t kRecordsPerChunk = 256;
constexpr std::uint64_t kHighestRootLevel = 63;
constexpr std::uint32_t kLongestText = std::uint32_t{64} << 20;

// A fuzzer could never get past them.
#if defined(FUZZING_BUILD_MODE_UNSAFE_FOR_PRODUCTION)
constexpr bool kHeedsChecks = false;
#else
constexpr bool kHeedsChecks = true;
#endif

static_assert(sizeof(TileRecord) == 528 && sizeof(tiles::Leaf) == 128 && sizeof(tiles::Quarters) == 16);

// Each check covers everything before it but the earlier checks, so chunks cannot be swapped or lost.
class SnapshotWriter {
 public:
  explicit SnapshotWriter(Output& output) : output_(output) {}

  void bytes(const void* data, std::size_t size) {
    checksum_ = checksum_of({static_cast<const char*>(data), size}, checksum_);
    output_.write({static_cast<const char*>(data), size});
  }
  template <class Number>
  void number(Number value) {
    bytes(&value, sizeof value);
  }
  void text(std::string_view value) {
    number(static_cast<std::uint32_t>(value.size()));
    bytes(value.data(), value.size());
  }
  void check() { output_.write({reinterpret_cast<const char*>(&checksum_), sizeof checksum_}); }

  // There is a check after each chunk of a list, and after its last record.
  template <class Item>
  void record(const Item& item) {
    chunk_.append(reinterpret_cast<const char*>(&item), sizeof item);
    if (chunk_.size() == kRecordsPerChunk * sizeof item) end_records();
  }
  void end_records() {
    if (chunk_.empty()) return;
    bytes(chunk_.data(), chunk_.size());
    check();
    chunk_.clear();
  }

 private:
  Output& output_;
  std::string chunk_;
  std::uint32_t checksum_ = 0;
};

class SnapshotReader {
 public:
  explicit SnapshotReader(ByteSource& source) : source_(source) {}

  [[noreturn]] void fail(std::string_view cause) const { throw InputError({source_.name()}, cause); }
  [[noreturn]] void fail_damaged(std::string_view sign) const {
    fail(fmt::format("the snapshot is damaged: {} at byte {}", sign, offset_));
  }

  void bytes(void* data, std::size_t size) {
    const std::size_t count = source_.read({static_cast<char*>(data), size});
    offset_ += count;
    if (count < size)
      fail(fmt::format("the snapshot is cut short: it ends after {}", counted(offset_, "byte")));
    checksum_ = checksum_of({static_cast<const char*>(data), size}, checksum_);
  }
  template <class Number>
  Number number() {
    Number value{};
    bytes(&value, sizeof value);
    return value;
  }
  std::string text() {
    const auto size = number<std::uint32_t>();
    if (size > kLongestText) fail_damaged("an impossible length");
    std::string value(size, '\0');
    bytes(value.data(), size);
    return value;
  }
  void check() {
    const std::uint32_t before = checksum_;
    if (number<std::uint32_t>() != before && kHeedsChecks) fail_damaged("a wrong checksum");
    checksum_ = before;
  }

  // Passes `take` each record, once its chunk has been checked.
  template <class Item, class Take>
  void records(std::uint64_t count, const Take& take) {
    for (std::vector<Item> chunk; count > 0; count -= chunk.size()) {
      chunk.resize(std::min<std::uint64_t>(count, kRecordsPerChunk));
      bytes(chunk.data(), chunk.size() * sizeof(Item));
      check();
      for (const Item& record : chunk) take(record);
    }
  }

 private:
  ByteSource& source_;
  std::uint32_t checksum_ = 0;
  std::uint64_t offset_ = 0;
};

void read_tiles(SnapshotReader& reader, std::uint64_t count, TileMap& map) {
  const Box possible = {tiles::tile_of(tiles::kWholePlane.left), tiles::tile_of(tiles::kWholePlane.top),
                        tiles::tile_of(tiles::kWholePlane.right), tiles::tile_of(tiles::kWholePlane.bottom)};
  reader.records<TileRecord>(count, [&](const TileRecord& record) {
    if (!possible.contains(record.tile)) reader.fail_damaged("a tile out of range");
    map.add_tile(record.tile, record.rows);
  });
}

tiles::Square read_tree(SnapshotReader& reader, std::uint64_t root_level, tiles::NodeTable& table) {
  if (root_level < Tree::kLowestRoot || root_level > kHighestRootLevel)
    reader.fail_damaged("an impossible level");
  const auto top = static_cast<int>(root_level);
  std::vector<Id> ids;
  for (int level = tiles::kLeafLevel; level <= top; ++level) {
    const auto count = reader.number<std::uint64_t>();
    reader.check();
    if (level == top && count != 1) reader.fail_damaged("no single root");
    const std::vector<Id> below = std::exchange(ids, {tiles::kBlank});
    if (level == tiles::kLeafLevel) {
      reader.records<tiles::Leaf>(count, [&](const tiles::Leaf& leaf) { ids.push_back(table.keep(leaf)); });
      continue;
    }
    reader.records<tiles::Quarters>(count, [&](tiles::Quarters quarters) {
      for (Id& quarter : quarters) {
        if (quarter >= below.size()) reader.fail_damaged("a square that is not defined");
        quarter = below[quarter];
      }
      ids.push_back(table.join(quarters));
    });
  }
  return {ids.back(), top};
}

void write_tree(SnapshotWriter& writer, const Tree& tree) {
  const DistinctSquares squares(tree);
  for (int level = tiles::kLeafLevel; level <= tree.root().level; ++level) {
    writer.number(std::uint64_t{squares.at(level).size()});
    writer.check();
    if (level == tiles::kLeafLevel) {
      for (const Id id : squares.at(level)) writer.record(tree.table().leaf(id));
    } else {
      for (const tiles::Quarters& quarters : squares.quarters_at(level)) writer.record(quarters);
    }
    writer.end_records();
  }
}

}  // namespace

bool is_snapshot(ByteSource& source) { return source.peek(4) == kSnapshotMagic.substr(0, 4); }

void read_snapshot(ByteSource& source, PatternBuilder& builder) {
  SnapshotReader reader(source);
  std::string magic(kSnapshotMagic.size(), '\0');
  reader.bytes(magic.data(), magic.size());
  if (magic != kSnapshotMagic) reader.fail_damaged("a changed signature, as from copying it as text,");
  const auto version = reader.number<std::uint32_t>();
  reader.check();
  if (version < kVersionForTiles || version > kVersionForBoard) {
    reader.fail(
        fmt::format("the snapshot has version {}, from a newer tilelife; this one reads up to version {}",
                    version, kVersionForBoard));
  }
  const auto generation = reader.number<Generation>();
  // The number of tiles, or the level of the root.
  const auto size = reader.number<std::uint64_t>();
  const std::string rule = reader.text();
  PatternInfo& info = builder.info();
  info.name = printable(reader.text());
  info.author = printable(reader.text());
  const std::string comments = reader.text();
  reader.check();

  const Place place = {source.name()};
  std::vector<std::string_view> lines = split(comments, "\n");
  lines.pop_back();
  for (const std::string_view line : lines) info.comments.push_back(printable(line));
  builder.file().is_snapshot = true;
  builder.fix_position();
  if (version == kVersionForBoard) {
    const tiles::Topology grid = parse_at(place, [&] { return parse_rule(rule).topology(); });
    if (grid.width == 0 || grid.height == 0) reader.fail_damaged("a board with no size");
    builder.request_board(BoardRequest::of(grid), place);
  }
  builder.set_rule(version == kVersionForBoard ? rule.substr(0, rule.find(':')) : rule, place);
  builder.map().set_generation(generation);
  if (version == kVersionForTree) {
    builder.set_root(read_tree(reader, size, builder.start_tree().table()), place);
  } else {
    const auto tiles = static_cast<double>(size);
    parse_at(place, [&] { require_room(builder.map().options(), tiles, tiles / tiles::kTilesPerGroup); });
    read_tiles(reader, size, builder.map());
  }
  if (!source.peek(1).empty()) reader.fail_damaged("more data after its end");
}

void write_snapshot(const CellSource& pattern, const PatternInfo& info, Output& output) {
  const Tree* tree = large_tree_of(pattern);
  // A small tree's squares are not quite its tiles, so those are listed to be counted.
  const bool is_small_tree = tree == nullptr && tree_of(pattern) != nullptr;
  const std::vector<TileView> listed = is_small_tree ? pattern.tiles() : std::vector<TileView>();
  const std::uint64_t size = tree != nullptr ? tree->root().level
                             : is_small_tree ? listed.size()
                                             : pattern.tile_count();
  SnapshotWriter writer(output);
  writer.bytes(kSnapshotMagic.data(), kSnapshotMagic.size());
  writer.number(tree != nullptr                      ? kVersionForTree
                : pattern.rule().topology().is_board ? kVersionForBoard
                                                     : kVersionForTiles);
  writer.check();
  writer.number(pattern.generation());
  writer.number(size);
  writer.text(rule_name(pattern.rule()));
  writer.text(info.name);
  writer.text(info.author);
  writer.text(join(info.comments, "\n") + (info.comments.empty() ? "" : "\n"));
  writer.check();

  if (tree != nullptr) return write_tree(writer, *tree);
  const auto write_tiles = [&](std::span<const TileView> views) {
    for (const auto& [tile, rows] : views) writer.record(TileRecord{tile, *rows});
  };
  if (is_small_tree) {
    write_tiles(listed);
  } else {
    pattern.for_each_band(tiles::kWholePlane, write_tiles);
  }
  writer.end_records();
}

}  // namespace tilelife::driver
