// Small patterns as lists of cells, which suit taking them apart better than tiles do.
#pragma once

#include <numeric>
#include <optional>
#include <span>
#include <vector>

#include "driver/base/stamp.hpp"

namespace tilelife::driver {

// Cells further apart than this have no neighbour in common.
inline constexpr Coord kInteractionRange = 2;

// Always in reading order.
using CellList = std::vector<Point>;

CellList list_cells(std::span<const TileView> views);
CellList moved_cells(std::span<const Point> cells, Point by);

// The step that takes `from` to `to`, if they are the same shape.
std::optional<Point> shift_between(std::span<const Point> from, std::span<const Point> to);

class DisjointSets {
 public:
  explicit DisjointSets(std::size_t size) : parents_(size) { std::iota(parents_.begin(), parents_.end(), 0); }

  // The lowest member of its set.
  std::size_t find(std::size_t member) {
    while (parents_[member] != member) member = parents_[member] = parents_[parents_[member]];
    return member;
  }
  void join(std::size_t a, std::size_t b) {
    a = find(a);
    b = find(b);
    parents_[std::max(a, b)] = std::min(a, b);
  }

  // For each member, the number of its set, counting sets from 0 in order of their lowest members.
  std::vector<std::size_t> labels() &&;

 private:
  std::vector<std::size_t> parents_;
};

// Labels cells so that any two with a neighbour in common, which could act on each other, share a label.
std::vector<std::size_t> label_clusters(const CellList& cells);

}  // namespace tilelife::driver
