#pragma once

#include <optional>

#include "tiles/model/engine.hpp"
#include "tiles/store/group_store.hpp"

namespace tilelife::tiles {

// A pattern held in tiles: what readers and generators draw on, and what the tile engine steps in place.
class TileMap final : public CellSource {
 public:
  // An engine with the same options can take the map over without copying it.
  explicit TileMap(const EngineOptions& options = {});
  // For a copy of an engine's cells: with no limit, and with threads only if they will repay their memory.
  static EngineOptions options_for_copy(const Engine& engine);

  [[nodiscard]] const Rule& rule() const override { return rule_; }
  [[nodiscard]] Generation generation() const override { return generation_; }
  [[nodiscard]] Summary summary() const override;
  [[nodiscard]] std::uint64_t digest() const override;
  [[nodiscard]] const TileRows& tile(Point tile) const override;
  [[nodiscard]] std::vector<TileView> tiles_in(const Box& box) const override;
  [[nodiscard]] ThreadPool& threads() const override { return threads_; }

  // Throws std::out_of_range if live cells lie outside the rule's grid.
  void set_rule(const Rule& rule);
  void set_generation(Generation generation) { generation_ = generation; }
  // Removes all cells, keeping the memory.
  void clear();
  void assign(const CellSource& other, Interrupt interrupt = {});

  void erase_tile(Point tile);
  // Calls `empty` before any cells are added to so many tiles or more. That must clear the map.
  void empty_when_holding(std::size_t tiles, std::function<void()> empty) {
    most_tiles_ = tiles;
    empty_ = std::move(empty);
  }

  // These throw std::out_of_range for a live cell off the grid, or MemoryLimitError.
  void set_cell(Point cell, bool alive = true);
  // Adds the cells x = 64 * tile_x + i of row y, for each bit i of `cells`.
  void add_word(Coord tile_x, Coord y, Word cells);
  void add_tile(Point tile, const TileRows& rows, int thread = 0);
  // Adds 64x64 cells whose top left is anywhere.
  void add_square(Point corner, const TileRows& rows, int thread = 0);
  // Adds what `draw` puts, from any thread, into each zeroed tile that meets `area`, cut to `area`.
  void add_area(const Box& area, const std::function<void(Point tile, TileRows& rows)>& draw);
  // Adds the cells within `box`, each moved by `offset`.
  void add_part(const CellSource& other, const Box& box, Point offset = {}, Interrupt interrupt = {});

  // Cuts the indices below `count` into runs, and calls draw(thread, first, end) for each, side by side.
  // Those may use only add_tile and add_square, and must pass on `thread`. Of their errors, the first run's
  // is thrown.
  template <class Draw>
  void draw_shares(Nanoseconds each, std::size_t count, const Draw& draw) {
    const int threads = count > 1 ? threads_to_draw(each * count) : 1;
    threads > 1 ? draw_side_by_side(threads, count, std::cref(draw)) : draw(0, std::size_t{0}, count);
  }
  // Each may use a quarter of kBytesForEachDrawer for itself.
  [[nodiscard]] int threads_to_draw(Nanoseconds work) const;
  static constexpr std::size_t kBytesForEachDrawer = std::size_t{4} << 20;

  [[nodiscard]] std::size_t tile_count() const override;
  [[nodiscard]] const EngineOptions& options() const { return options_; }

  // The memory that so many tiles in so many groups need once they are being stepped.
  static constexpr double bytes_to_step(double tiles, double groups) {
    return tiles * 2 * sizeof(Tile) + groups * GroupStore::kGroupBytes;
  }

  // For the engine, which must say when it has written to the store.
  [[nodiscard]] GroupStore& store() { return store_; }
  [[nodiscard]] const GroupStore& store() const { return store_; }
  void note_store_written();

 private:
  struct Team;

  void draw_side_by_side(int threads, std::size_t count,
                         const std::function<void(int, std::size_t, std::size_t)>& draw);
  Group& group_to_edit(Point tile);
  TileRows& rows_to_edit(Point tile, Word strips);
  void check_on_grid(const Box& cells) const;
  double bytes_free();
  void check_room_for(double tiles, double groups);
  void forget_totals();

  EngineOptions options_;
  mutable ThreadPool threads_;
  GroupStore store_;
  Rule rule_;
  Generation generation_ = 0;
  std::optional<std::size_t> tiles_when_stepped_;  // counted at the first edit
  Group* last_edited_ = nullptr;
  std::size_t most_tiles_ = 0;
  std::function<void()> empty_;
  Team* team_ = nullptr;  // while threads draw side by side
  // By buffer.
  mutable std::array<std::optional<Summary>, 2> summaries_;
  mutable std::array<std::optional<std::uint64_t>, 2> digests_;
};

}  // namespace tilelife::tiles
