// Divides a pattern into rectangles that can be drawn one by one.
#pragma once

#include "driver/views/pages/scene.hpp"

namespace tilelife::driver {

// The marked cells inside some rectangle. It keeps only their outline, and looks at a tile again to cut
// through it.
class Region {
 public:
  Region() = default;
  Region(const Scene& scene, const Box& clip);

  // Tight around the cells.
  [[nodiscard]] const Box& bounds() const { return bounds_; }
  [[nodiscard]] std::size_t tile_count() const { return parts_.size(); }
  [[nodiscard]] std::uint64_t population() const { return population_; }

  // Separate clusters, the most populous first: what is left when the region has been cut wherever
  // a wide lane of dead cells runs right across it. Their boxes do not overlap.
  [[nodiscard]] std::vector<Region> clusters(const Scene& scene) &&;

  enum class Axis { kX, kY };
  struct Span {
    Coord first;
    Coord last;
  };
  // Slices no longer than `most` along an axis, which end between objects where that is possible.
  [[nodiscard]] std::vector<Span> slices(Axis axis, Coord most) const;
  // The cells of each span. There must be at least one, and they must be in order.
  [[nodiscard]] std::vector<Region> cut(Axis axis, std::span<const Span> spans, const Scene& scene) const;

 private:
  // A tile's share, with the columns and rows in which that has live cells.
  struct TilePart {
    Point tile;
    Word columns;
    Word rows;
    unsigned population;

    [[nodiscard]] Box bounds() const {
      return tiles::box_of_masks(tiles::tile_box(tile).corner(), columns, rows);
    }
  };

  static TilePart part_of_tile(Point tile, const TileRows& cells, const Box& clip);
  void add(const TilePart& part);
  [[nodiscard]] std::vector<Span> spans(Axis axis, Coord least_gap) const;
  static void collect_clusters(Region region, int depth, const Scene& scene, std::vector<Region>& found);

  std::vector<TilePart> parts_;  // in reading order
  Box bounds_;
  std::uint64_t population_ = 0;
};

}  // namespace tilelife::driver
