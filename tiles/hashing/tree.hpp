#pragma once

#include <mutex>
#include <unordered_map>

#include "tiles/hashing/node_table.hpp"
#include "tiles/model/engine.hpp"

namespace tilelife::tiles {

struct Square {
  Id id;
  int level;
};

// A pattern held as a quadtree, however many cells it has: what the hash engine steps in place.
// As in a macrocell file, the root's south-east quarter starts at (0, 1).
class Tree final : public CellSource {
 public:
  static constexpr int kLowestRoot = kTileLevel + 1;
  static constexpr Point kCentre = {0, 1};

  // An engine with the same options can take the tree over without copying it. This and all that adds
  // cells, here or in the table, throws MemoryLimitError at the limit.
  explicit Tree(const EngineOptions& options = {});

  [[nodiscard]] const Rule& rule() const override { return rule_; }
  [[nodiscard]] Generation generation() const override { return generation_; }
  [[nodiscard]] Summary summary() const override;
  [[nodiscard]] std::uint64_t digest() const override;
  [[nodiscard]] const TileRows& tile(Point tile) const override;
  // Throws MemoryLimitError, at once, if they would not fit.
  [[nodiscard]] std::vector<TileView> tiles_in(const Box& box) const override;
  void for_each_square(const VisitSquare& visit) const override { share_squares(0, 1, visit); }
  void share_squares(std::size_t share, std::size_t shares, const VisitSquare& visit) const override;
  void count_cells(DensityMap& map) const override;
  [[nodiscard]] std::size_t tile_count() const override;
  [[nodiscard]] int quadtree_level() const override { return root_.id == kBlank ? 0 : root_.level; }
  void visit_quadtree(const QuadtreeVisitor& visitor) const override;
  [[nodiscard]] ThreadPool& threads() const override { return table_.threads(); }
  [[nodiscard]] double group_count() const;
  // About what stepping it in tiles takes. It lies a row off them, so that may come to twice as much.
  [[nodiscard]] double bytes_as_tiles() const;

  // The rule's grid must hold the cells.
  void set_rule(const Rule& rule) { rule_ = rule; }
  void set_generation(Generation generation) { generation_ = generation; }
  void assign(const CellSource& other, Interrupt interrupt = {});
  // These two throw std::out_of_range, and change nothing, if a live cell would lie off the plane.
  void set_cell(Point cell, bool alive);
  // The level must be above kLeafLevel. Blank borders are cut away.
  void set_root(Square root);

  [[nodiscard]] Square root() const { return root_; }
  // The same cells with a blank border, a level higher.
  [[nodiscard]] Square padded(Square square);
  // The Id at kTileLevel of 64x64 cells, and the reverse.
  [[nodiscard]] Id id_of(const TileRows& rows, int thread = 0);
  [[nodiscard]] TileRows rows_of(Id id) const;
  // As NodeTable::collect.
  void collect(NodeTable::Lists working, bool keeps_more);

  [[nodiscard]] NodeTable& table() { return table_; }
  [[nodiscard]] const NodeTable& table() const { return table_; }
  [[nodiscard]] const EngineOptions& options() const { return options_; }

 private:
  friend class BinCounter;
  struct Weight {
    Population cells = 0;
    Population squares = 0;  // at kTileLevel, with life
    double groups = 0;       // likewise of a group's size, or 1 for a smaller square
  };
  struct PlacedSquare {
    Point corner;
    Id id;
  };

  [[nodiscard]] Point corner() const { return corner_of_root(root_.level); }
  static constexpr Point corner_of_root(int level) {
    return kCentre - Point{Coord{1} << (level - 1), Coord{1} << (level - 1)};
  }
  [[nodiscard]] Weight weigh(Square square) const;
  [[nodiscard]] Box bounds_of(Square root) const;
  [[nodiscard]] Id square_at(Point cell) const;
  [[nodiscard]] const TileRows& cached_tile(Point tile) const;
  template <class Enter, class Visit>
  void walk(Square square, Point corner, const Enter& enter, const Visit& visit) const;
  Square build(std::span<const TileView> tiles, Interrupt interrupt);
  Id build(std::span<PlacedSquare> squares, int level, Point corner, int thread);
  Id united(Id a, Id b);
  Id copy(const NodeTable& from, Id id, std::unordered_map<Id, Id>& copies);
  Id with_cell(Square square, Point offset, bool alive);

  NodeTable table_;
  EngineOptions options_;
  Rule rule_;
  Generation generation_ = 0;
  Square root_ = {kBlank, kLowestRoot};
  // One thread may save while another reads.
  mutable std::mutex reading_;
  mutable std::unordered_map<Id, Weight> weights_;
  mutable std::unordered_map<Point, TileRows, PointHash> tiles_;
};

// For work on the nodes themselves: the tree that holds a pattern's or an engine's cells, if one does.
const Tree* tree_of(const CellSource& pattern);

constexpr Box box_of_square(Point corner, int level) {
  const auto last = static_cast<Coord>((Word{1} << level) - 1);
  return {corner.x, corner.y, corner.x + last, corner.y + last};
}

}  // namespace tilelife::tiles
