// Divides a pattern into rectangles that can be drawn one by one.
#pragma once

#include <span>
#include <vector>

#include "driver/support/types.hpp"

namespace tilelife::driver {

using TileAt = std::function<TileRows(Point tile)>;

// The view's cells, and those that `other` has in the same tile unless it is null.
TileRows with_cells_of(const CellSource* other, const TileView& view);

// The live cells inside some rectangle. It keeps only their outline, and looks at a tile again to cut through
// it.
class Region {
 public:
  Region() = default;
  // Those that live in either.
  Region(const CellSource& pattern, const Box& clip, const CellSource* other = nullptr);

  // Tight around the cells.
  [[nodiscard]] const Box& bounds() const { return bounds_; }
  [[nodiscard]] std::uint64_t population() const { return population_; }

  // Separate clusters, the most populous first: what is left when the region has been cut wherever
  // a wide lane of dead cells runs right across it. Their boxes do not overlap.
  [[nodiscard]] std::vector<Region> clusters(const TileAt& tile_at) &&;

  enum class Axis { kX, kY };
  struct Span {
    Coord first;
    Coord last;
  };
  // Slices no longer than `most` along an axis, which end between objects where that is possible.
  [[nodiscard]] std::vector<Span> slices(Axis axis, Coord most) const;
  // The cells of each span. There must be at least one, and they must be in order.
  [[nodiscard]] std::vector<Region> cut(Axis axis, std::span<const Span> spans, const TileAt& tile_at) const;

 private:
  // A tile's share, with the columns and rows in which that has live cells.
  struct Piece {
    Point tile;
    Word columns;
    Word rows;
    unsigned population;

    [[nodiscard]] Box bounds() const {
      return tiles::box_of_masks(tiles::tile_box(tile).corner(), columns, rows);
    }
  };

  void add(Point tile, const TileRows& cells, const Box& clip);
  void add(const Piece& piece);
  [[nodiscard]] std::vector<Span> spans(Axis axis, Coord least_gap) const;
  static void collect_clusters(Region region, int depth, const TileAt& tile_at, std::vector<Region>& found);

  std::vector<Piece> pieces_;  // in reading order
  Box bounds_;
  std::uint64_t population_ = 0;
};

}  // namespace tilelife::driver
