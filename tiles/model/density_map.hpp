#pragma once

#include <span>
#include <vector>

#include "tiles/model/tile.hpp"

namespace tilelife::tiles {

class ThreadPool;

// How many live cells lie in each bin of a grid laid over a box. The cost follows the live tiles
// and the number of bins, never the area.
class DensityMap {
 public:
  DensityMap(const Box& box, Size bin);

  // In reading order.
  void add(std::span<const TileView> views, ThreadPool& pool);
  void add(Point corner, const TileRows& rows) { add_within(box_, corner, rows); }
  // A bin stops counting at the largest number that it can hold.
  void add(Point cell, Population count) {
    std::uint64_t& total = counts_[index_of(cell)];
    total += static_cast<std::uint64_t>(std::min<Population>(count, ~total));
  }

  [[nodiscard]] const Box& box() const { return box_; }
  [[nodiscard]] Size bin() const { return bin_; }
  [[nodiscard]] Coord columns() const { return columns_; }
  [[nodiscard]] Coord rows() const { return std::ssize(counts_) / columns_; }
  // Row by row.
  [[nodiscard]] std::span<const std::uint64_t> counts() const { return counts_; }
  [[nodiscard]] std::uint64_t largest_count() const { return *std::ranges::max_element(counts_); }

 private:
  void add_within(const Box& clip, Point corner, const TileRows& rows);
  [[nodiscard]] std::size_t index_of(Point cell) const {
    return static_cast<std::size_t>((cell.y - box_.top) / bin_.height * columns_ +
                                    (cell.x - box_.left) / bin_.width);
  }

  Box box_;
  Size bin_;
  Coord columns_;
  std::vector<std::uint64_t> counts_;
};

}  // namespace tilelife::tiles
