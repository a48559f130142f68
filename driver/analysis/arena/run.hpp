#pragma once

#include "driver/analysis/arena/plane.hpp"
#include "driver/analysis/census/shape_cache.hpp"

namespace tilelife::driver::arena {

struct Lifted : Piece {
  Coord clear_until = 0;  // no cell of the arena can reach it before this generation
};

// A pattern on the open plane, held as the cells of an arena and the ships that have been lifted out of it.
// No two of those ships ever meet, and one that the cells could reach within the next stride, at a cell a
// generation, is put back first. So the pattern is always just the cells and the ships, each run alone.
class Run {
 public:
  static constexpr Coord kStride = 16;

  Run(const kernel::Kernel& kernel, ShapeCache& shapes) : kernel_(kernel), shapes_(shapes) {}

  // The cells must fit well within the arena, and outlive the run.
  void begin(const CellSource& start, const Box& bounds);

  // Goes on for kStride generations, unless the pattern has outgrown the arena. `on_pair` is called
  // after every second one.
  [[nodiscard]] bool stride(const std::function<void()>& on_pair = {});

  [[nodiscard]] Coord age() const { return age_; }
  [[nodiscard]] const Plane& cells() const { return arena_.planes[0]; }
  [[nodiscard]] const Plane& cells_before() const { return arena_.planes[1]; }
  [[nodiscard]] const StripSet& used() const { return arena_.used; }
  [[nodiscard]] const std::vector<Lifted>& ships() const { return ships_; }
  // How often a ship has been put back.
  [[nodiscard]] std::uint64_t landings() const { return landings_; }

  // Whether the arena's cells repeat with period 2.
  [[nodiscard]] bool asleep() const;
  // How many strips do not, and a digest of their cells.
  [[nodiscard]] std::pair<int, std::uint64_t> activity() const;
  // Whether no ship will come near any place where a cell has been.
  [[nodiscard]] bool ships_have_left() const;

 private:
  void toggle_cells(const CellList& cells, const Box& box);
  [[nodiscard]] bool is_at_the_rim() const;
  [[nodiscard]] bool meets_a_ship(const Path& path) const;
  StripSet take_likely_ships();
  void lift_ships(const StripSet& strips, bool learns);
  [[nodiscard]] bool is_in_reach(Lifted& ship) const;
  [[nodiscard]] bool land_ships();

  kernel::Arena arena_{};
  Plane unsorted_{};     // blank between searches for ships
  StripSet searched_{};  // those used before the last search
  const kernel::Kernel& kernel_;
  ShapeCache& shapes_;
  const kernel::Program* program_ = nullptr;
  Coord age_ = 0;
  std::vector<Lifted> ships_;
  std::uint64_t landings_ = 0;
  CellList cluster_;
};

}  // namespace tilelife::driver::arena
