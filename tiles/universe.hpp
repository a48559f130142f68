#pragma once

#include <functional>
#include <limits>
#include <optional>
#include <stdexcept>
#include <vector>

#include "tiles/fleet.hpp"

namespace tilelife::tiles {

struct EngineOptions {
  const kernel::Kernel* kernel = nullptr;  // the best one if null
  int threads = 1;
  std::size_t memory_limit = std::numeric_limits<std::size_t>::max();
  bool coasting = true;  // whether lone ships and oscillators may be left unstepped
  Interrupt interrupt;   // ends `advance` with Stop::kAsked, in the middle of a pass if need be
};

// Thrown when cells are added that could not be stepped within the memory limit.
class MemoryLimitError : public std::runtime_error {
 public:
  MemoryLimitError() : std::runtime_error("the pattern does not fit in the memory limit") {}
};

// How a caller follows and ends a run. Either function may be left empty. Neither may look at the
// universe's cells.
struct Watch {
  using OnGeneration = std::function<void(Generation, const Summary&)>;

  // Asked between passes; stepping stops at a whole generation once it says no.
  std::function<bool()> keep_going;
  // Told of every generation after the first, in order.
  OnGeneration on_generation;
  // A hint that until then the caller will ask only for summaries, so ships may coast through short strides.
  Generation cells_unread_until = 0;
};

// A tile that holds live cells, valid until the universe next changes.
struct TileView {
  Point tile;
  const TileRows* rows;
};

// Live cells, a rule and a generation number. Not safe to use from two threads at once.
class Universe {
 public:
  explicit Universe(const EngineOptions& options = {});

  [[nodiscard]] const Rule& rule() const { return rule_; }
  // Throws std::out_of_range if live cells lie outside the rule's grid.
  void set_rule(const Rule& rule);

  [[nodiscard]] Generation generation() const { return generation_; }
  void set_generation(Generation generation);

  // Removes all cells and returns to generation 0, keeping the rule and the memory.
  void clear();

  // These throw std::out_of_range for a live cell off the grid, or MemoryLimitError.
  void set_cell(Point cell, bool alive = true);
  // Adds the cells x = 64 * tile_x + i of row y, for each bit i of `cells`.
  void add_word(Coord tile_x, Coord y, Word cells);
  void add_tile(Point tile, const TileRows& rows);
  // Adds what `draw` puts, from any thread, into each zeroed tile that meets `area`, cut to `area`.
  void add_area(const Box& area, const std::function<void(Point tile, TileRows& rows)>& draw);

  // The total must not pass the largest Generation. Memory running out leaves a whole generation.
  Stop advance(Generation generations, const Watch& watch = {});

  // True once it is known that every cell repeats with period 2, after which advancing is free.
  [[nodiscard]] bool asleep() const { return stepper_.asleep() && fleet_.empty(); }

  // Coasting ships are put back in the tiles only when cells are read or edited, which does this.
  void land_ships() const;
  [[nodiscard]] bool cell(Point cell) const;
  [[nodiscard]] const TileRows& tile(Point tile) const;
  // In reading order.
  [[nodiscard]] std::vector<TileView> tiles() const;
  [[nodiscard]] Summary summary() const;
  [[nodiscard]] std::uint64_t digest() const;

  [[nodiscard]] std::size_t tile_count() const;
  [[nodiscard]] std::size_t group_count() const { return store_.group_count(); }
  [[nodiscard]] std::size_t reserved_bytes() const { return store_.reserved_bytes(); }
  [[nodiscard]] const Effort& effort() const { return stepper_.effort(); }
  [[nodiscard]] std::uint64_t ship_legs_coasted() const { return fleet_.ship_legs(); }
  [[nodiscard]] const EngineOptions& options() const { return options_; }
  [[nodiscard]] const kernel::Kernel& kernel() const { return *options_.kernel; }

  // The memory that so many tiles in so many groups need once they are being stepped.
  static constexpr double bytes_to_step(double tiles, double groups) {
    return tiles * 2 * sizeof(Tile) + groups * Store::kGroupBytes;
  }

 private:
  Group& group_to_edit(Point tile);
  TileRows& rows_to_edit(Point tile, Word strips);
  void check_on_grid(const Box& cells) const;
  void check_room_for(double tiles, double groups) const;
  void start_over();
  void forget_totals() const;
  template <class Work>
  Stop attempt(const Work& work);
  Stop coast(Generation goal, const Watch& watch);
  Stop step_tiles(Generation generations, const Watch& watch);
  Stop repeat_sleeping(Generation generations, const Watch& watch);

  EngineOptions options_;
  mutable Team team_;
  mutable Store store_;
  mutable Stepper stepper_;
  Rule rule_;
  mutable Fleet fleet_;
  std::size_t tiles_after_pass_ = 0;
  Generation generation_ = 0;
  Group* last_edited_ = nullptr;
  // Of the tiles, by plane.
  mutable std::array<std::optional<Summary>, 2> summaries_;
  mutable std::array<std::optional<std::uint64_t>, 2> digests_;
};

}  // namespace tilelife::tiles
