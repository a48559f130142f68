#include "tiles/sheets/sheet.hpp"

#include <numeric>

#include "tiles/store/joins.hpp"
#include "tiles/store/measure.hpp"

namespace tilelife::tiles {
namespace {

// A smaller band would spend more on waiting for its neighbours than a thread of its own could save.
constexpr Coord kLeastCellsOfBand = 1 << 17;
constexpr Coord kLeastRowsOfBand = 32;
// A thread with this many rows to spare has several bands, so that a faster one can take some over.
constexpr Coord kRowsForAnotherBand = 1024;
constexpr Coord kMostBandsPerThread = 4;
// Copied rows are stepped twice, and fewer mean more stages.
constexpr Coord kRowsPerCopiedRow = 48;
constexpr Coord kLeastDepth = 4;

constexpr Nanoseconds kTimeToConvertTile = 100ns;

constexpr Coord kRowsPerSampledStrip = 128;
constexpr Coord kFewestSampledStrips = 3;
constexpr Coord kMostSampledStrips = 16;

Coord band_count(const Box& extent, int threads) {
  const Coord for_each =
      std::clamp<Coord>(extent.height() / threads / kRowsForAnotherBand, 1, kMostBandsPerThread);
  return std::max<Coord>(1,
                         std::min({threads == 1 ? 1 : threads * for_each, extent.height() / kLeastRowsOfBand,
                                   extent.width() * extent.height() / kLeastCellsOfBand}));
}

// A band has two rows in each lane for every step of its height, so the rest of the last step is free.
Coord depth_for(Coord rows, Coord lanes) {
  const Coord height =
      divide_up(rows + 2 * std::max(rows / kRowsPerCopiedRow, kLeastDepth), 2 * lanes) * 2 * lanes;
  return std::min<Coord>((height - rows) / 2, kernel::kMaxBandGenerations);
}

Word tiles_meeting(const Group& group, const Box& box) {
  if (box.empty()) return 0;
  const BlockMasks blocks = BlockMasks::of(group, box);
  return tiles_under(blocks.columns, blocks.rows);
}

// The bits of a tile's rows that a part of it has.
Word columns_of(const Box& part) { return bit_range(within_tile(part.left), within_tile(part.right)); }

void move_tile(Buffer& from, Buffer& to, int index) {
  std::swap(from.tiles[index], to.tiles[index]);
  from.present ^= Word{1} << index;
  to.present ^= Word{1} << index;
}

}  // namespace

SheetShape shape_of(const Box& box, const Topology& grid) {
  const Box all = grid.box();
  const Box cells = box.overlap(all);
  const bool is_plain = grid.wraps && !grid.is_twisted_or_shifted();
  SheetShape shape = {cells, cells.grown(kernel::kHalo), is_plain && cells.width() == grid.width,
                      is_plain && cells.height() == grid.height};
  if (!grid.wraps) shape.extent = shape.extent.overlap(all);
  if (shape.wraps_across) shape.extent.left = all.left, shape.extent.right = all.right;
  if (shape.wraps_down) shape.extent.top = all.top, shape.extent.bottom = all.bottom;
  return shape;
}

Sheet::Sheet(TileMap& map, const SheetShape& shape, int threads, Interrupt interrupt)
    : map_(map), store_(map.store()), shape_(shape) {
  const auto& [cells, extent, wraps_across, wraps_down] = shape_;
  const Coord count = band_count(extent, threads);
  const Coord rows = extent.height() / count;
  const Coord depth =
      std::min(rows, depth_for(divide_up(extent.height(), count), map.options().kernel->lanes));
  const auto cut = [&](Coord i) { return shape_.extent.top + shape_.extent.height() * i / count; };
  for (Coord i = 0; i < count; ++i)
    bands_.emplace_back(*map.options().kernel, shape_, cut(i), cut(i + 1) - 1, static_cast<int>(depth));
  for (Coord i = wraps_down ? 0 : 1; i < count; ++i) bands_[(i + count - 1) % count].stand_on(bands_[i]);
  const Coord strips =
      std::clamp(cells.height() / kRowsPerSampledStrip, kFewestSampledStrips, kMostSampledStrips);
  sample_.resize(strips * shape_.columns() * kStripRows);

  keys_ = {group_of(cells.left), group_of(cells.top), group_of(cells.right), group_of(cells.bottom)};
  const std::array<Box, 4> rim = rims();
  for (Coord y = keys_.top; y <= keys_.bottom; ++y) {
    for (Coord x = keys_.left; x <= keys_.right; ++x) {
      Group& group = *groups_.emplace_back(&store_.obtain({x, y}));
      Word rim_tiles = 0;
      for (const Box& side : rim) rim_tiles |= tiles_meeting(group, side);
      if (rim_tiles != 0) outer_groups_.push_back(&group), rim_tiles_.push_back(rim_tiles);
    }
  }
  share_groups([&](int thread, Group& group) {
    const Word present = group.buffers[store_.front()].present;
    Buffer& back = group.buffers[store_.front() ^ 1];
    for_each_bit(back.present & present, [&](int index) { store_.retire_tile(thread, back, index); });
    for_each_bit(tiles_meeting(group, shape_.cells) & ~(present | back.present),
                 [&](int index) { store_.add_tile(thread, back, index); });
  });
  share_bands(1, [&](Band& band) {
    band.allocate();
    read_cells(band, shape_.cells, Band::Access::kFill, interrupt);
    band.end_stage();
  });

  share_groups([&](int, Group& group) {
    group.in_sheet = true;
    const BlockMasks blocks = BlockMasks::of(group, shape_.cells);
    for (Buffer& buffer : group.buffers)
      for_each_bit(blocks.rows, [&](int strip) { buffer.changes.mark(strip, blocks.columns); });
  });
}

std::size_t Sheet::bytes() const {
  std::size_t total = 0;
  for (const Band& band : bands_) total += band.bytes();
  return total;
}

TileRows& Sheet::rows_at(Point cell, int buffer) const {
  const Group& group = *groups_[(group_of(cell.y) - keys_.top) * (keys_.right - keys_.left + 1) +
                                group_of(cell.x) - keys_.left];
  return group.buffers[buffer].tiles[index_in_group({tile_of(cell.x), tile_of(cell.y)})]->rows;
}

// The top, bottom, left and right. One is empty where the sheet is not open.
std::array<Box, 4> Sheet::rims() const {
  const Coord depth = kernel::kHalo;
  const auto [left, top, right, bottom] = shape_.cells;
  const auto rim = [&](Coord Box::*side, const Box& box) {
    return shape_.cells.*side == shape_.extent.*side ? Box{} : box.overlap(shape_.cells);
  };
  return {rim(&Box::top, {left, top, right, top + depth - 1}),
          rim(&Box::bottom, {left, bottom - depth + 1, right, bottom}),
          rim(&Box::left, {left, top, left + depth - 1, bottom}),
          rim(&Box::right, {right - depth + 1, top, right, bottom})};
}

// For work on a share of the cells. Each thread takes the bands that it would step.
template <class Visit>
void Sheet::share_bands(double share, const Visit& visit) {
  ThreadPool& threads = map_.threads();
  const Coord tiles = shape_.columns() * shape_.cells.height() / kTileSide;
  threads.for_each_share(threads.threads_for(share * kTimeToConvertTile * tiles), bands_.size(),
                         [&](int, std::size_t first, std::size_t end) {
                           std::for_each(bands_.begin() + first, bands_.begin() + end, visit);
                         });
}

// For a look at each of their tiles.
template <class Visit>
void Sheet::share_groups(const Visit& visit) {
  ThreadPool& threads = map_.threads();
  threads.for_each_share(threads.threads_for(groups_.size() * kTilesPerGroup * kTimeToTallyTile),
                         groups_.size(), [&](int thread, std::size_t first, std::size_t end) {
                           for (std::size_t i = first; i < end; ++i) visit(thread, *groups_[i]);
                         });
}

void Sheet::write_tiles(const Box& rows) {
  const int front = store_.front();
  const Box box = rows.overlap(shape_.cells);
  share_groups([&](int, Group& group) {
    Buffer& buffer = group.buffers[front];
    Buffer& back = group.buffers[front ^ 1];
    const Word tiles = tiles_meeting(group, box);
    for_each_bit(tiles & back.present & ~buffer.present, [&](int index) { move_tile(back, buffer, index); });
    buffer.forget_memos(tiles);
  });
  share_bands(1, [&](Band& band) { write_cells(band, box, front); });
  share_groups([&](int thread, Group& group) {
    Buffer& buffer = group.buffers[front];
    Buffer& back = group.buffers[front ^ 1];
    for_each_bit(tiles_meeting(group, box) & buffer.present, [&](int index) {
      if (buffer.tiles[index]->rows != kBlankTile) return;
      back.tiles[index] == &empty_tile ? move_tile(buffer, back, index)
                                       : store_.retire_tile(thread, buffer, index);
    });
  });
}

void Sheet::make_back_tiles(const Box& rows) {
  for (Group* group : groups_) {
    Buffer& back = group->buffers[store_.front() ^ 1];
    for_each_bit(tiles_meeting(*group, rows.overlap(shape_.cells)) & ~back.present,
                 [&](int index) { store_.add_tile(0, back, index); });
  }
}

// It takes a stage, as the neighbours must be sent the rows that have changed.
void Sheet::read_tiles(std::span<const Box> rows) {
  share_bands(1, [&](Band& band) {
    for (const Box& box : rows) read_cells(band, box.overlap(shape_.cells), Band::Access::kEdit, {});
    band.end_stage();
  });
}

Summary Sheet::summary() {
  Summary total;
  std::mutex mutex;
  share_bands(0.2, [&](Band& band) {
    const Tally tally = band.tally();
    const std::scoped_lock lock(mutex);
    total.include(tally.summary);
  });
  return total;
}

void Sheet::release() {
  for (Group* group : groups_) store_.note_edit(*group);
  share_groups([&](int thread, Group& group) {
    store_.empty_buffer(thread, group.buffers[store_.front() ^ 1]);
    group.in_sheet = false;
  });
}

void Sheet::make_rim_tiles() {
  for (std::size_t i = 0; i < outer_groups_.size(); ++i) {
    Buffer& back = outer_groups_[i]->buffers[store_.front() ^ 1];
    for_each_bit(rim_tiles_[i] & ~back.present, [&](int index) { store_.add_tile(0, back, index); });
  }
}

// A halo is read in a stage of its own, as the neighbours must be sent the rows that hold it.
std::uint64_t Sheet::stages_of(const SheetRun& run) const {
  return divide_up(run.generations, bands_[0].depth()) + (run.halo != 0 && !outer_groups_.empty() ? 1 : 0);
}

void Sheet::run_stage(Band& band, const SheetRun& run, std::uint64_t stage, std::span<Tally> tallies) {
  const bool is_open = !outer_groups_.empty();
  if (run.halo != 0 && is_open && stage-- == 0) return read_halo(band, run.halo);
  const int done = static_cast<int>(stage) * band.depth();
  const int generations = std::min(band.depth(), run.generations - done);
  band.step(map_.rule(), run.from + done, generations,
            run.tallied ? tallies.subspan(done, generations) : tallies, run.digested);
  if (run.ends_pass && is_open && done + generations == run.generations) write_rim(band);
}

void Sheet::read_cells(Band& band, const Box& box, Band::Access access, Interrupt interrupt) const {
  band.for_each_piece(box, access, [&](const Box& part, Word* words, long stride) {
    interrupt.throw_if_raised();
    const Word* from = &rows_at(part.corner(), store_.front())[within_tile(part.top)];
    for (Coord i = 0, height = part.height(); i < height; ++i) words[i * stride] = from[i];
  });
}

void Sheet::read_halo(Band& band, Coord depth) const {
  WrappedReader reader(store_, map_.rule().topology(), store_.front());
  const auto [left, top, right, bottom] = shape_.cells;
  const Box halo = shape_.cells.grown(depth).overlap(shape_.extent);
  const auto read = [&](Coord first_x, const Box& part, Word* words, long stride) {
    TileRows rows;
    reader.read(part, first_x, rows.data());
    for (Coord i = 0, height = part.height(); i < height; ++i) words[i * stride] = rows[i];
  };
  for (const Box& end : {Box{left, halo.top, right, top - 1}, Box{left, bottom + 1, right, halo.bottom}}) {
    band.for_each_piece(end, Band::Access::kEdit, [&](const Box& part, Word* words, long stride) {
      read(part.left - within_tile(part.left), part, words, stride);
    });
  }
  for (const Box& side : {Box{halo.left, shape_.extent.top, left - 1, shape_.extent.bottom},
                          Box{right + 1, shape_.extent.top, halo.right, shape_.extent.bottom}})
    band.for_each_side_piece(side, Band::Access::kFill, std::bind_front(read, side.left));
}

void Sheet::write_cells(Band& band, const Box& box, int buffer) const {
  band.for_each_piece(box, Band::Access::kRead, [&](const Box& part, const Word* words, long stride) {
    Word* to = &rows_at(part.corner(), buffer)[within_tile(part.top)];
    const Word columns = columns_of(part);
    for (Coord i = 0, height = part.height(); i < height; ++i) to[i] = words[i * stride] & columns;
  });
}

void Sheet::write_rim(Band& band) const {
  const int back = store_.front() ^ 1;
  const auto [top, bottom, left, right] = rims();
  for (const Box& end : {top, bottom}) write_cells(band, end, back);
  for (const Box& side : {left, right}) {
    band.for_each_side_piece(side, Band::Access::kRead, [&](const Box& part, const Word* words, long stride) {
      for (Coord x = part.left; x <= part.right; x += kTileSide - within_tile(x)) {
        Word* to = &rows_at({x, part.top}, back)[within_tile(part.top)];
        const Word kept = ~bit_range(within_tile(x), within_tile(x) + part.right - x);
        for (Coord i = 0, height = part.height(); i < height; ++i)
          to[i] = (to[i] & kept) | (words[i * stride] >> (x - part.left) << within_tile(x));
      }
    });
  }
}

// Calls visit(kept word, present word) for some strips, evenly spaced.
template <class Visit>
void Sheet::for_each_sampled_word(const Visit& visit) {
  const Box& cells = shape_.cells;
  const long columns = shape_.columns();
  const Coord strips = std::ssize(sample_) / columns / kStripRows;
  // A row is converted with all the others in its vectors.
  const Coord rows = strips * kStripRows * map_.options().kernel->lanes;
  share_bands(static_cast<double>(rows) / static_cast<double>(cells.height()), [&](Band& band) {
    for (Coord i = 0; i < strips; ++i) {
      const Coord top =
          cells.top + std::max<Coord>(cells.height() - kStripRows, 0) * (2 * i + 1) / (2 * strips);
      const Box strip = Box::at({cells.left, top}, cells.width(), kStripRows).overlap(cells);
      band.for_each_piece(strip, Band::Access::kRead, [&](const Box& part, const Word* words, long stride) {
        Word* kept = &sample_[(i * columns + tile_of(part.left) - tile_of(cells.left)) * kStripRows];
        for (Coord y = part.top; y <= part.bottom; ++y)
          visit(kept[y - top], words[(y - part.top) * stride] & columns_of(part));
      });
    }
  });
}

void Sheet::take_sample() {
  for_each_sampled_word([](Word& kept, Word word) { kept = word; });
}

double Sheet::compare_sample() {
  for_each_sampled_word([](Word& kept, Word word) { kept ^= word; });
  int wanted = 0;
  for (auto rows = sample_.begin(); rows != sample_.end(); rows += kStripRows)
    wanted += std::popcount(
        dilate(occupied_eighths(std::reduce(rows, rows + kStripRows, Word{0}, std::bit_or()))) & 0xff);
  const Coord strips = std::ssize(sample_) / shape_.columns() / kStripRows;
  return wanted / static_cast<double>(strips * divide_up(shape_.cells.width(), kBlockSide));
}

}  // namespace tilelife::tiles
