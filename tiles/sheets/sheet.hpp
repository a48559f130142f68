#pragma once

#include <deque>

#include "tiles/sheets/band.hpp"
#include "tiles/store/tile_map.hpp"

namespace tilelife::tiles {

// The shape of a sheet for the cells of a box that lie on the grid. It is *open* on each side beyond which
// there is more of the grid, unless that is its own other side.
SheetShape shape_of(const Box& box, const Topology& grid);

// Some generations that all sheets make together.
struct SheetRun {
  Generation from;
  int generations;
  bool tallied;
  bool digested;
  int halo = 0;            // how far beyond the open sides to read from the front buffer first, if at all
  bool ends_pass = false;  // so that the rim is written to the back buffer
};

// A rectangle of groups whose cells have been *lifted* out of the tiles, into bands.
//
// It meets the rest of the pattern only in the tiles. Before a pass it reads a halo from them, as a window
// does, and afterwards it writes its *rim*, for windows and other sheets to read. All its blocks are marked
// as changed. The invariant: in the front buffer its rim is up to date, and each of its tiles exists in at
// least one buffer, so that writing all of them needs no memory.
class Sheet {
 public:
  // Leaves the front buffer's cells as they were, whatever it throws.
  Sheet(TileMap& map, const SheetShape& shape, int threads, Interrupt interrupt);

  [[nodiscard]] const SheetShape& shape() const { return shape_; }
  [[nodiscard]] std::size_t bytes() const;
  [[nodiscard]] std::deque<Band>& bands() { return bands_; }
  [[nodiscard]] std::span<Group* const> groups() const { return groups_; }
  // Those with a rim.
  [[nodiscard]] std::span<Group* const> outer_groups() const { return outer_groups_; }

  [[nodiscard]] Summary summary();
  // Brings the front buffer up to date, in some whole rows of tiles.
  void write_tiles(const Box& rows = kWholePlane);
  // After that for all, leaves the groups to be stepped as any others.
  void release();
  // Between these two, such rows of the front buffer may be replaced. The second cannot fail.
  void make_back_tiles(const Box& rows);
  void read_tiles(std::span<const Box> rows);

  // All that can fail in a run.
  void make_rim_tiles();
  [[nodiscard]] std::uint64_t stages_of(const SheetRun& run) const;
  void run_stage(Band& band, const SheetRun& run, std::uint64_t stage, std::span<Tally> tallies);

  // Call the second two generations after the first. It returns the share of the sampled blocks that are
  // near a change.
  void take_sample();
  double compare_sample();

 private:
  [[nodiscard]] TileRows& rows_at(Point cell, int buffer) const;
  [[nodiscard]] std::array<Box, 4> rims() const;
  template <class Visit>
  void share_bands(double share, const Visit& visit);
  template <class Visit>
  void share_groups(const Visit& visit);
  void read_cells(Band& band, const Box& box, Band::Access access, Interrupt interrupt) const;
  void read_halo(Band& band, Coord depth) const;
  void write_cells(Band& band, const Box& box, int buffer) const;
  void write_rim(Band& band) const;
  template <class Visit>
  void for_each_sampled_word(const Visit& visit);

  TileMap& map_;
  GroupStore& store_;
  SheetShape shape_;
  Box keys_;
  std::vector<Group*> groups_;  // in reading order
  std::vector<Group*> outer_groups_;
  std::vector<Word> rim_tiles_;  // of each of those
  std::deque<Band> bands_;
  std::vector<Word> sample_;  // by strip, word and row
};

}  // namespace tilelife::tiles
