// Making and changing a tree. tree_reading.cpp has the rest.
#include "tiles/hashing/tree.hpp"

#include "kernel/registry.hpp"

namespace tilelife::tiles {
namespace {

// The plane lies a row off the tree, and so needs a root of twice its side.
constexpr int kHighestRoot = 63;
constexpr Nanoseconds kTimeToKeepTile = 500ns;
// Each thread that adds to the table takes pages, which fewer would not repay.
constexpr std::size_t kLeastTilesPerThread = 256;

const TileRows& rows_among(std::span<const TileView> tiles, Point tile) {
  const auto found = std::partition_point(tiles.begin(), tiles.end(),
                                          [&](const TileView& view) { return view.tile < tile; });
  return found != tiles.end() && found->tile == tile ? *found->rows : kBlankTile;
}

}  // namespace

Tree::Tree(const EngineOptions& options) : table_(options.memory_limit, options.threads), options_(options) {
  if (options_.kernel == nullptr) options_.kernel = &kernel::best_kernel();
}

const Tree* tree_of(const CellSource& pattern) {
  const auto* engine = dynamic_cast<const Engine*>(&pattern);
  return dynamic_cast<const Tree*>(engine != nullptr ? &engine->cells() : &pattern);
}

Square Tree::padded(Square square) {
  Quarters quarters = table_.quarters(square.id);
  for (int i = 0; i < 4; ++i) {
    Quarters outer{};
    outer[3 - i] = quarters[i];
    quarters[i] = table_.join(outer);
  }
  return {table_.join(quarters), square.level + 1};
}

void Tree::set_root(Square root) {
  while (root.level < kLowestRoot) root = padded(root);
  for (; root.level > kLowestRoot; --root.level) {
    Quarters middle = table_.quarters(root.id);
    bool has_border = true;
    for (int i = 0; i < 4; ++i) {
      Quarters outer = table_.quarters(middle[i]);
      middle[i] = std::exchange(outer[3 - i], kBlank);
      has_border = has_border && outer == Quarters{};
    }
    if (!has_border) break;
    root.id = table_.join(middle);
  }
  if (root.level > kHighestRoot || (root.level >= kHighestRoot - 1 && !kWholePlane.contains(bounds_of(root))))
    throw std::out_of_range("a cell is out of range");
  root_ = root;
  // Weights hold for as long as Ids do, and the next generation shares many.
  constexpr std::size_t kMostWeightsKept = 20'000;
  if (weights_.size() > kMostWeightsKept) weights_ = decltype(weights_)();
  if (!tiles_.empty()) tiles_ = decltype(tiles_)();
}

void Tree::collect(NodeTable::Lists working, bool keeps_more) {
  weights_ = decltype(weights_)();
  tiles_ = decltype(tiles_)();
  root_.id = table_.collect(root_.id, working, keeps_more, options_.interrupt);
}

Id Tree::id_of(const TileRows& rows, int thread) {
  std::array<Leaf, 4> leaves{};
  for (std::size_t y = 0; y < rows.size(); y += 2) {
    const std::size_t west = y / kernel::kLeafSide * 2;
    leaves[west][y / 2 % kernel::kLeafWords] = (rows[y] & 0xffffffff) | rows[y + 1] << 32;
    leaves[west + 1][y / 2 % kernel::kLeafWords] = rows[y] >> 32 | rows[y + 1] >> 32 << 32;
  }
  Quarters quarters{};
  table_.keep(leaves, quarters.data(), thread);
  return table_.join(quarters, thread);
}

void Tree::assign(const CellSource& other, Interrupt interrupt) {
  if (const auto* tree = tree_of(other)) {
    std::unordered_map<Id, Id> copies;
    set_root({copy(tree->table_, tree->root_.id, copies), tree->root_.level});
  } else {
    set_root(build(other.tiles(), interrupt));
  }
  rule_ = other.rule();
  generation_ = other.generation();
}

// Each thread makes a tree of a run of the tiles, and to unite those takes work only along their seams.
Square Tree::build(std::span<const TileView> tiles, Interrupt interrupt) {
  Coord furthest = kTileSide;
  for (const TileView& view : tiles) {
    const Point corner = tile_box(view.tile).corner();
    furthest = std::max({furthest, std::abs(corner.x), std::abs(corner.y) + kTileSide});
  }
  const int level = highest_bit(static_cast<Word>(furthest)) + 2;
  struct alignas(64) Part {
    std::size_t tiles_done = 0;
    std::vector<PlacedSquare> squares;
    Id root = kBlank;
  };
  const int threads =
      std::min(table_.most_threads(), table_.threads().threads_for(kTimeToKeepTile * tiles.size()));
  std::vector<Part> parts(std::clamp<std::size_t>(tiles.size() / kLeastTilesPerThread, 1, threads));
  table_.share(static_cast<int>(parts.size()), [&](int thread) {
    Part& part = parts[thread];
    const auto add = [&](Point tile, const TileRows& upper, const TileRows& lower) {
      TileRows rows;
      *std::copy(upper.begin() + 1, upper.end(), rows.begin()) = lower[0];
      part.squares.push_back({tile_box(tile).corner() + kCentre, id_of(rows, thread)});
    };
    const std::size_t first = tiles.size() * thread / parts.size();
    for (; first + part.tiles_done < tiles.size() * (thread + 1) / parts.size(); ++part.tiles_done) {
      interrupt.throw_if_raised();
      const auto& [tile, rows] = tiles[first + part.tiles_done];
      add(tile, *rows, rows_among(tiles, tile + Point{0, 1}));
      const Point above = tile - Point{0, 1};
      if ((*rows)[0] != 0 && &rows_among(tiles, above) == &kBlankTile) add(above, kBlankTile, *rows);
    }
    if (part.root == kBlank) part.root = build(part.squares, level, corner_of_root(level), thread);
  });
  Id root = kBlank;
  for (const Part& part : parts) root = united(root, part.root);
  return {root, level};
}

// No square at kTileLevel may have life in both.
Id Tree::united(Id a, Id b) {
  if (a == kBlank || b == kBlank) return a | b;
  Quarters quarters = table_.quarters(a);
  for (int i = 0; i < 4; ++i) quarters[i] = united(quarters[i], table_.quarters(b)[i]);
  return table_.join(quarters);
}

Id Tree::build(std::span<PlacedSquare> squares, int level, Point corner, int thread) {
  if (squares.empty()) return kBlank;
  if (level == kTileLevel) return squares[0].id;
  const Point middle = corner_of_quarter(corner, level, 3);
  Quarters quarters{};
  for (int i = 0; i < 4; ++i) {
    // Not the ranges version, whose result clang 14 cannot compile.
    const auto others = std::partition(squares.begin(), squares.end(), [&](const PlacedSquare& square) {
      return (square.corner.x >= middle.x) == (i % 2 == 1) && (square.corner.y >= middle.y) == (i / 2 == 1);
    });
    quarters[i] = build({squares.begin(), others}, level - 1, corner_of_quarter(corner, level, i), thread);
    squares = {others, squares.end()};
  }
  return table_.join(quarters, thread);
}

Id Tree::copy(const NodeTable& from, Id id, std::unordered_map<Id, Id>& copies) {
  if (id == kBlank) return kBlank;
  if ((id & kLeafBit) != 0) return table_.keep(from.leaf(id));
  if (const auto known = copies.find(id); known != copies.end()) return known->second;
  Quarters quarters = from.quarters(id);
  for (Id& quarter : quarters) quarter = copy(from, quarter, copies);
  return copies[id] = table_.join(quarters);
}

void Tree::set_cell(Point cell, bool alive) {
  if (!kWholePlane.contains(cell)) {
    if (alive) throw std::out_of_range("a live cell lies outside the grid");
    return;
  }
  Square root = root_;
  while (!box_of_square(corner_of_root(root.level), root.level).contains(cell)) root = padded(root);
  set_root({with_cell(root, cell - corner_of_root(root.level), alive), root.level});
}

Id Tree::with_cell(Square square, Point offset, bool alive) {
  if (square.level == kTileLevel) {
    TileRows rows = rows_of(square.id);
    Word& row = rows[within_tile(offset.y)];
    row = (row & ~(Word{1} << within_tile(offset.x))) | static_cast<Word>(alive) << within_tile(offset.x);
    return id_of(rows);
  }
  Quarters quarters = table_.quarters(square.id);
  Id& quarter = quarters[(offset.y >> (square.level - 1) & 1) * 2 + (offset.x >> (square.level - 1) & 1)];
  quarter = with_cell({quarter, square.level - 1}, offset, alive);
  return table_.join(quarters);
}

}  // namespace tilelife::tiles
