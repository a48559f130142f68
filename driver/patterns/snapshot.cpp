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
constexpr std::uint32_t kSnapshotVersion = 1;
constexpr std::size_t kTilesPerChunk = 256;
constexpr std::uint32_t kLongestText = std::uint32_t{64} << 20;

struct TileRecord {
  Point tile;
  TileRows rows;
};
static_assert(sizeof(TileRecord) == 528);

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

 private:
  Output& output_;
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
    if (number<std::uint32_t>() != before) fail_damaged("a wrong checksum");
    checksum_ = before;
  }

 private:
  ByteSource& source_;
  std::uint32_t checksum_ = 0;
  std::uint64_t offset_ = 0;
};

void read_tiles(SnapshotReader& reader, std::uint64_t count, TileMap& map) {
  const Box possible = {tiles::tile_of(tiles::kWholePlane.left), tiles::tile_of(tiles::kWholePlane.top),
                        tiles::tile_of(tiles::kWholePlane.right), tiles::tile_of(tiles::kWholePlane.bottom)};
  for (std::vector<TileRecord> chunk; count > 0; count -= chunk.size()) {
    chunk.resize(std::min<std::uint64_t>(count, kTilesPerChunk));
    reader.bytes(chunk.data(), chunk.size() * sizeof(TileRecord));
    reader.check();
    for (const TileRecord& record : chunk) {
      if (!possible.contains(record.tile)) reader.fail_damaged("a tile out of range");
      map.add_tile(record.tile, record.rows);
    }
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
  if (version != kSnapshotVersion) {
    reader.fail(fmt::format("the snapshot has version {}, from a newer tilelife; this one reads version {}",
                            version, kSnapshotVersion));
  }
  const auto generation = reader.number<Generation>();
  const auto tile_count = reader.number<std::uint64_t>();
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
  builder.set_rule(rule, place);
  builder.map().set_generation(generation);
  const auto tiles = static_cast<double>(tile_count);
  parse_at(place, [&] { require_room(builder.map().options(), tiles, tiles / tiles::kTilesPerGroup); });
  read_tiles(reader, tile_count, builder.map());
  if (!source.peek(1).empty()) reader.fail_damaged("more data after its end");
}

void write_snapshot(const CellSource& pattern, const PatternInfo& info, Output& output) {
  const std::vector<TileView> views = pattern.tiles();
  SnapshotWriter writer(output);
  writer.bytes(kSnapshotMagic.data(), kSnapshotMagic.size());
  writer.number(kSnapshotVersion);
  writer.check();
  writer.number(pattern.generation());
  writer.number(std::uint64_t{views.size()});
  writer.text(rule_name(pattern.rule()));
  writer.text(info.name);
  writer.text(info.author);
  writer.text(join(info.comments, "\n") + (info.comments.empty() ? "" : "\n"));
  writer.check();

  std::vector<TileRecord> chunk;
  for (const TileView& view : views) {
    chunk.push_back({view.tile, *view.rows});
    if (chunk.size() < kTilesPerChunk && &view != &views.back()) continue;
    writer.bytes(chunk.data(), chunk.size() * sizeof(TileRecord));
    writer.check();
    chunk.clear();
  }
}

}  // namespace tilelife::driver
