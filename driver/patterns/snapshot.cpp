#include "driver/patterns/snapshot.hpp"

#include <fmt/format.h>

#include "driver/patterns/rules/rule_text.hpp"
#include "driver/support/escape.hpp"
#include "driver/support/io/hashes.hpp"
#include "driver/support/io/pieces.hpp"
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

// Of tiles, with its check.
constexpr std::size_t kBytesPerChunk = kRecordsPerChunk * sizeof(TileRecord) + sizeof(std::uint32_t);

std::string_view bytes_of(const auto& value) { return {reinterpret_cast<const char*>(&value), sizeof value}; }

// Each check covers everything before it but the earlier checks, so chunks cannot be swapped or lost.
class SnapshotWriter {
 public:
  explicit SnapshotWriter(Output& output) : output_(output) {}

  void bytes(std::string_view data) {
    checksum_ = checksum_of(data, checksum_);
    output_.write(data);
  }
  void number(auto value) { bytes(bytes_of(value)); }
  void text(std::string_view value) {
    number(static_cast<std::uint32_t>(value.size()));
    bytes(value);
  }
  void check() { output_.write(bytes_of(checksum_)); }

  // There is a check after each chunk of a list, and after its last record.
  void record(const auto& item) {
    if (chunk_.append(bytes_of(item)).size() == kRecordsPerChunk * sizeof item) end_records();
  }
  void end_records() {
    if (chunk_.empty()) return;
    bytes(chunk_);
    check();
    chunk_.clear();
  }

  // The same for a list of `total` tiles, which may come in several bands.
  void tile_records(std::span<const TileView> views, std::uint64_t total, tiles::ThreadPool& pool) {
    struct Chunk {
      std::string bytes;
      std::uint32_t checksum = 0;
    };
    const std::size_t begun = tiles_written_ % kRecordsPerChunk;
    const auto fill = [&](std::size_t number, Chunk& chunk) {
      const std::size_t end = std::min((number + 1) * kRecordsPerChunk - begun, views.size());
      const std::size_t first = std::max(number * kRecordsPerChunk, begun) - begun;
      chunk.bytes.clear();
      chunk.bytes.reserve((end - first) * sizeof(TileRecord) + sizeof checksum_);
      for (const auto& [tile, rows] : views.subspan(first, end - first))
        chunk.bytes.append(bytes_of(tile)).append(bytes_of(*rows));
      chunk.checksum = checksum_of(chunk.bytes);
    };
    const auto take = [&](Chunk& chunk) {
      checksum_ = joined_checksum(checksum_, chunk.checksum, chunk.bytes.size());
      tiles_written_ += chunk.bytes.size() / sizeof(TileRecord);
      if (tiles_written_ % kRecordsPerChunk == 0 || tiles_written_ == total)
        chunk.bytes.append(bytes_of(checksum_));
      output_.write(chunk.bytes);
    };
    const std::size_t chunks = views.empty() ? 0 : divide_up(begun + views.size(), kRecordsPerChunk);
    encode_in_order<Chunk>(pool, threads_to_encode(pool, chunks, kBytesPerChunk), chunks, fill, take);
  }

 private:
  std::uint64_t tiles_written_ = 0;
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

  // The checksum before a chunk is the check that it follows, so a file's chunks can be read side by side.
  void tile_records(std::uint64_t count, TileMap& map) {
    constexpr std::int64_t kCheck = sizeof checksum_;
    if (count <= kRecordsPerChunk || source_.bytes_left_in_file() / sizeof(TileRecord) < count)
      return draw_tiles(count, map, 0);
    const std::uint64_t chunks = divide_up(count, kRecordsPerChunk);
    const std::uint64_t size = count * sizeof(TileRecord) + chunks * kCheck;
    map.draw_shares(
        tiles::Nanoseconds(kBytesPerChunk), chunks, [&](int thread, std::size_t first, std::size_t end) {
          const auto start = static_cast<std::int64_t>(first * kBytesPerChunk) - kCheck;
          const std::unique_ptr<ByteSource> part = source_.part(start, size + kCheck);
          SnapshotReader reader(*part);
          reader.offset_ = offset_ + start;
          reader.checksum_ = reader.number<std::uint32_t>();
          reader.draw_tiles(std::min(count, end * kRecordsPerChunk) - first * kRecordsPerChunk, map, thread);
        });
    source_.skip(static_cast<std::int64_t>(size));
    offset_ += size;
  }

 private:
  void draw_tiles(std::uint64_t count, TileMap& map, int thread) {
    constexpr Coord kSide = tiles::kCoordinateLimit / kTileSide;
    const Box possible = {-kSide, -kSide, kSide - 1, kSide - 1};
    records<TileRecord>(count, [&](const TileRecord& record) {
      if (!possible.contains(record.tile)) fail_damaged("a tile out of range");
      map.add_tile(record.tile, record.rows, thread);
    });
  }

  ByteSource& source_;
  std::uint32_t checksum_ = 0;
  std::uint64_t offset_ = 0;
};

std::shared_ptr<Tree> read_tree(SnapshotReader& reader, std::uint64_t root_level,
                                const tiles::EngineOptions& options) {
  if (root_level < Tree::kLowestRoot || root_level > kHighestRootLevel)
    reader.fail_damaged("an impossible level");
  const auto top = static_cast<int>(root_level);
  auto tree = std::make_shared<Tree>(options);
  tiles::NodeTable& table = tree->table();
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
  tree->set_root({ids.back(), top});
  return tree;
}

void write_tree(SnapshotWriter& writer, const CellSource& pattern) {
  const auto begin_level = [&](int, std::uint64_t squares) {
    writer.end_records();
    writer.number(squares);
    writer.check();
  };
  const auto write = [&](const auto& square) { writer.record(square); };
  pattern.visit_quadtree({begin_level, write, write});
  writer.end_records();
}

SnapshotHead read_head(SnapshotReader& reader) {
  if (bytes_of(reader.number<std::uint64_t>()) != kSnapshotMagic)
    reader.fail_damaged("a changed signature, as from copying it as text,");
  const auto version = reader.number<std::uint32_t>();
  reader.check();
  if (version < kVersionForTiles || version > kVersionForBoard) {
    reader.fail(
        fmt::format("the snapshot has version {}, from a newer tilelife; this one reads up to version {}",
                    version, kVersionForBoard));
  }
  SnapshotHead head = {.is_board = version == kVersionForBoard, .is_tree = version == kVersionForTree};
  head.generation = reader.number<Generation>();
  head.size = reader.number<std::uint64_t>();
  head.rule = reader.text();
  head.info.name = printable(reader.text());
  head.info.author = printable(reader.text());
  const std::string comments = reader.text();
  reader.check();
  std::vector<std::string_view> lines = split(comments, "\n");
  head.note = lines.back();
  lines.pop_back();
  for (const std::string_view line : lines) head.info.comments.push_back(printable(line));
  return head;
}

}  // namespace

bool is_snapshot(ByteSource& source) { return source.peek(4) == kSnapshotMagic.substr(0, 4); }

SnapshotHead read_snapshot_head(ByteSource& source) {
  SnapshotReader reader(source);
  return read_head(reader);
}

void read_snapshot(ByteSource& source, PatternBuilder& builder) {
  SnapshotReader reader(source);
  const SnapshotHead head = read_head(reader);
  const std::string& rule = head.rule;
  const Place place = {source.name()};
  builder.info() = head.info;
  builder.file().is_snapshot = true;
  builder.set_corner({});
  if (head.is_board) {
    const tiles::Topology grid = parse_at(place, [&] { return parse_rule(rule).topology(); });
    if (grid.width == 0 || grid.height == 0) reader.fail_damaged("a board with no size");
    builder.request_board(BoardRequest::of(grid), place);
  }
  builder.set_rule(head.is_board ? rule.substr(0, rule.find(':')) : rule, place);
  builder.map().set_generation(head.generation);
  if (head.is_tree) {
    builder.set_tree(read_tree(reader, head.size, builder.map().options()), place);
  } else {
    const auto tiles = static_cast<double>(head.size);
    parse_at(place, [&] { require_room(builder.map().options(), tiles, tiles / tiles::kTilesPerGroup); });
    reader.tile_records(head.size, builder.map());
  }
  if (!source.peek(1).empty()) reader.fail_damaged("more data after its end");
}

void write_snapshot(const CellSource& pattern, const PatternInfo& info, Output& output) {
  write_snapshot_with_note(pattern, info, "", output);
}

void write_snapshot_with_note(const CellSource& pattern, const PatternInfo& info, const std::string& note,
                              Output& output) {
  const bool is_tree = pattern.quadtree_level() != 0;
  const std::uint64_t size = is_tree ? pattern.quadtree_level() : pattern.tile_count();
  SnapshotWriter writer(output);
  writer.bytes(kSnapshotMagic);
  const bool is_board = pattern.rule().topology().is_board;
  writer.number(is_tree ? kVersionForTree : (is_board ? kVersionForBoard : kVersionForTiles));
  writer.check();
  writer.number(pattern.generation());
  writer.number(size);
  writer.text(rule_name(pattern.rule()));
  writer.text(info.name);
  writer.text(info.author);
  writer.text(join(info.comments, "\n") + (info.comments.empty() ? "" : "\n") + note);
  writer.check();

  if (is_tree) return write_tree(writer, pattern);
  pattern.for_each_band(tiles::kWholePlane, [&](std::span<const TileView> views) {
    writer.tile_records(views, size, pattern.threads());
  });
}

}  // namespace tilelife::driver
