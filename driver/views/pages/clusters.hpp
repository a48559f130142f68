// Divides a pattern into rectangles that can be drawn one by one.
#pragma once

#include <span>
#include <vector>

#include "driver/support/types.hpp"

namespace tilelife::driver {

// The live cells inside some rectangle.
class Region {
 public:
  Region() = default;
  Region(std::span<const TileView> views, const Box& clip);

  // Tight around the cells.
  [[nodiscard]] const Box& bounds() const { return bounds_; }
  [[nodiscard]] std::uint64_t population() const { return population_; }

  // Separate clusters, the most populous first: what is left when the region has been cut wherever
  // a wide lane of dead cells runs right across it. Their boxes do not overlap.
  [[nodiscard]] std::vector<Region> clusters() const;

  enum class Axis { kX, kY };
  // Slices no longer than `most` along an axis, cut between objects where that is possible.
  [[nodiscard]] std::vector<Region> slices(Axis axis, Coord most) const;

 private:
  // A tile's share, with the columns and rows in which that has live cells.
  struct Piece {
    TileView view;
    Word columns;
    Word rows;
  };
  struct Span {
    Coord first;
    Coord last;
  };

  void add(const TileView& view, const Box& clip);
  [[nodiscard]] std::vector<Span> spans(Axis axis, Coord least_gap) const;
  [[nodiscard]] std::vector<Region> cut(Axis axis, std::span<const Span> spans) const;
  void collect_clusters(int depth, std::vector<Region>& found) const;

  std::vector<Piece> pieces_;
  Box bounds_;
  std::uint64_t population_ = 0;
};

}  // namespace tilelife::driver
