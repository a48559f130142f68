// Reads the rows of a large RLE side by side. Threads first count the rows in their stretches of the file, to
// learn where each begins. If anything goes wrong, all is undone, and reading on alone finds the error and
// its place.
#include <cstring>

#include "driver/patterns/readers/text/readers.hpp"

namespace tilelife::driver {
namespace {

// What a first look finds in a stretch of the items, up to any character but b, o, $, a digit or a line
// break.
struct Stretch {
  std::int64_t end = 0;  // just after the last $, or 0 if there is none
  Coord rows = 0;
  bool is_all_plain = false;
};

// The start of a row.
struct RowCut {
  std::int64_t offset;
  Coord y;
  std::optional<Place> place;  // counted from the start of the share that ends here
};

Stretch find_rows(const TextReader& reader, std::int64_t first, std::int64_t end) {
  // Each block comes with so much before it, to hold the count of its first $.
  constexpr std::int64_t kLead = 16;
  constexpr std::int64_t kBlock = 65536;
  constexpr Coord kMostRows = Coord{1} << 50;
  std::string block(kLead + kBlock, '\0');
  const std::unique_ptr<ByteSource> source = reader.part(first - kLead, end - first + kLead);
  source->read({block.data(), kLead});
  Stretch found;
  for (; first < end; first += kBlock) {
    block.resize(kLead + source->read({block.data() + kLead, block.size() - kLead}));
    const std::string_view text(block.data(), kLead + std::strspn(block.c_str() + kLead, "bo$\n0123456789"));
    for (std::size_t at = kLead; (at = text.find('$', at)) != std::string_view::npos; ++at) {
      const std::string_view before = text.substr(at - kLead, kLead);
      const std::size_t tag = before.find_last_of("bo$");
      if (tag == std::string_view::npos || found.rows > kMostRows) return found;
      Coord count = 0;
      for (const char c : before.substr(tag + 1)) count = c == '\n' ? count : count * 10 + (c - '0');
      found.rows += std::max<Coord>(count, 1);
      found.end = first + static_cast<std::int64_t>(at) - kLead + 1;
    }
    if (text.size() < block.size()) return found;
    std::memmove(block.data(), block.data() + block.size() - kLead, kLead);
  }
  return {found.end, found.rows, true};
}

std::vector<RowCut> cut_at_rows(const TextReader& reader, Coord y, int threads, tiles::ThreadPool& pool) {
  std::vector<Stretch> stretches(threads);
  pool.for_each_share(threads, reader.bytes_left_in_file(),
                      [&](int thread, std::int64_t first, std::int64_t end) {
                        stretches[thread] = find_rows(reader, first, end);
                      });
  std::vector<RowCut> cuts = {{0, y}};
  for (const Stretch& stretch : stretches) {
    if (stretch.end != 0) cuts.push_back({stretch.end, cuts.back().y + stretch.rows});
    if (!stretch.is_all_plain || cuts.back().y > tiles::kCoordinateLimit) break;
  }
  return cuts;
}

}  // namespace

Coord share_rle_rows(TextReader& reader, Point start, PatternBuilder& builder) {
  TileMap& map = builder.map();
  const std::uint64_t bytes = reader.bytes_left_in_file();
  const int threads = std::min<std::uint64_t>(map.threads_to_draw(tiles::Nanoseconds(2 * bytes)),
                                              bytes / kRleBytesReadAlone + 1);
  std::vector<RowCut> cuts =
      threads > 1 ? cut_at_rows(reader, start.y, threads, map.threads()) : std::vector<RowCut>();
  if (cuts.size() < 3) return start.y;

  std::vector<TileRecord> before;
  for (const auto& [tile, rows] : map.tiles()) before.push_back({tile, *rows});
  // A thread draws on a map of its own, which holds a row of tiles or more if there is room, and is emptied
  // into the shared one whenever it is full.
  const double room =
      static_cast<double>(map.options().memory_limit) / threads / 4 / TileMap::bytes_to_step(1, 1);
  const LoadOptions options = {.engine = {map.options().kernel, 1, map.options().memory_limit}};
  const auto draw_rows = [&](int thread, std::size_t first, std::size_t end) {
    PatternBuilder own(options);
    const auto pass_on = [&] {
      for (const auto& [tile, rows] : own.map().tiles()) map.add_tile(tile, *rows, thread);
      own.map().clear();
    };
    own.map().empty_when_holding(std::min(static_cast<std::size_t>(room), 1024 + before.size()), pass_on);
    TextReader part(reader.part(cuts[first].offset, cuts[end].offset - cuts[first].offset));
    if (read_rle_items(part, {start.x, cuts[first].y}, own).next.y != cuts[end].y)
      throw InputError(part.place(), "the file has changed");
    static_cast<void>(own.cells());  // with its long runs
    pass_on();
    cuts[end].place = part.place();
  };
  try {
    map.draw_shares(tiles::Nanoseconds(2 * bytes / threads), cuts.size() - 1, draw_rows);
  } catch (const std::exception&) {
    map.clear();
    for (const TileRecord& record : before) map.add_tile(record.tile, record.rows);
    return start.y;
  }
  for (std::int64_t done = 0; const RowCut& cut : cuts) {
    if (cut.place) reader.skip_part(cut.offset - std::exchange(done, cut.offset), *cut.place);
  }
  return cuts.back().y;
}

}  // namespace tilelife::driver
