#pragma once

#include <functional>
#include <memory>
#include <vector>

#include "kernel/kernel.hpp"
#include "tiles/model/density_map.hpp"
#include "tiles/model/rule.hpp"

namespace tilelife::tiles {

// In a quadtree, a square of level n has a side of 2^n. Its root's south-east quarter starts at (0, 1).
inline constexpr int kLeafLevel = 5;
using Leaf = std::array<Word, kernel::kLeafWords>;
using Quarters = std::array<std::uint32_t, 4>;  // in reading order

constexpr Word row_of(const Leaf& leaf, int y) {
  return leaf[y / 2] >> (y % 2 * kernel::kLeafSide) & 0xffffffff;
}

// Is told a quadtree's distinct live squares, level by level from the leaves up. They are numbered from 1
// within each level, in an order that depends only on the cells; 0 is a blank quarter.
struct QuadtreeVisitor {
  std::function<void(int level, std::size_t squares)> begin_level;
  std::function<void(const Leaf&)> leaf;
  std::function<void(const Quarters&)> node;
};

// One generation, to be read. This is all that pages, pictures and writers know of a pattern or an
// engine. Use it from one thread at a time.
class CellSource {
 public:
  using VisitSquare = std::function<void(Point corner, const TileRows& rows)>;
  using VisitBand = std::function<void(std::span<const TileView>)>;

  CellSource() = default;
  CellSource(const CellSource&) = delete;
  CellSource& operator=(const CellSource&) = delete;
  virtual ~CellSource() = default;

  [[nodiscard]] virtual const Rule& rule() const = 0;
  [[nodiscard]] virtual Generation generation() const = 0;
  [[nodiscard]] virtual Summary summary() const = 0;
  [[nodiscard]] virtual std::uint64_t digest() const = 0;

  // What these two return may last only until they are next called.
  [[nodiscard]] virtual const TileRows& tile(Point tile) const = 0;
  // Those that meet the box and hold life, in reading order.
  [[nodiscard]] virtual std::vector<TileView> tiles_in(const Box& box) const = 0;
  // The same, a band at a time, so that all need not be held at once. A band is some rows, right across.
  virtual void for_each_band(const Box& box, const VisitBand& visit) const { visit(tiles_in(box)); }
  // All the life, in squares of 64x64 cells that do not overlap and whose x is that of a tile.
  virtual void for_each_square(const VisitSquare& visit) const {
    for_each_band(kWholePlane, [&](std::span<const TileView> views) {
      for (const auto& [tile, rows] : views) visit(tile_box(tile).corner(), *rows);
    });
  }
  // How many those are, or the largest number if they are more.
  [[nodiscard]] virtual std::size_t tile_count() const { return tiles().size(); }
  virtual void count_cells(DensityMap& map) const { map.add(tiles_in(map.box()), threads()); }
  // Live cells that are held as a quadtree may be too many to list, but its squares never are. This is the
  // level of its root, or 0 if there is none and the next may not be called.
  [[nodiscard]] virtual int quadtree_level() const { return 0; }
  virtual void visit_quadtree(const QuadtreeVisitor& /*visitor*/) const {}
  // Nor may this: one of so many shares of for_each_square(), which threads may take side by side.
  virtual void share_squares(std::size_t /*share*/, std::size_t /*shares*/,
                             const VisitSquare& /*visit*/) const {}
  // For working on its views side by side. If they are several, they may also call tile().
  [[nodiscard]] virtual ThreadPool& threads() const;

  [[nodiscard]] std::vector<TileView> tiles() const { return tiles_in(kWholePlane); }
  [[nodiscard]] bool cell(Point cell) const {
    return ((tile({tile_of(cell.x), tile_of(cell.y)})[within_tile(cell.y)] >> within_tile(cell.x)) & 1) != 0;
  }
};

// Cells, their rule and their generation as a value, however they are held. Copies share them.
class Pattern {
 public:
  explicit Pattern(std::shared_ptr<CellSource> cells) : cells_(std::move(cells)) {}

  const CellSource& operator*() const { return *cells_; }
  const CellSource* operator->() const { return cells_.get(); }

  // For an engine that loads them: the cells, free to be changed, if they are held in this way and no copy
  // shares them; otherwise null.
  template <class Holder>
  [[nodiscard]] std::shared_ptr<Holder> sole_holder() const {
    return cells_.use_count() == 1 ? std::dynamic_pointer_cast<Holder>(cells_) : nullptr;
  }

 private:
  std::shared_ptr<CellSource> cells_;
};

}  // namespace tilelife::tiles
