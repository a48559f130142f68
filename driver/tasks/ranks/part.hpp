#pragma once

#include <chrono>

#include "driver/patterns/generators/soup.hpp"
#include "driver/tasks/ranks/cuts.hpp"
#include "driver/tasks/ranks/link.hpp"
#include "tiles/engines/tile_engine.hpp"

namespace tilelife::driver {

// Of a workload on a torus.
struct CopiesOrder {
  std::string workload;
  Size copies;
};

// What a rank carries, and has done so far.
struct Load {
  std::uint64_t tiles = 0;  // of its own band, roughly
  std::uint64_t weight = 0;
  double memory_share = 0;  // what stepping its band and halo takes, over its limit
  bool is_near_the_end_of_the_plane = false;
  std::chrono::duration<double> stepping{};
  std::chrono::duration<double> stepping_on_all_threads{};
  std::chrono::duration<double> exchanging{};
  std::uint64_t bytes_sent = 0;
  std::uint64_t cell_updates = 0;
};

struct StepOrder {
  Generation from;
  Generation goal;
  bool renews_halos;
  bool tells_figures;
  bool tells_digests;
};

struct StepAnswer {
  Load load;
  Generation generation = 0;
  tiles::Stop stop = tiles::Stop::kArrived;
  bool is_asleep = false;
  std::vector<tiles::Tally> figures;  // of its band, for each generation

  static auto fields(auto& self) {
    return std::tie(self.load, self.generation, self.stop, self.is_asleep, self.figures);
  }
};

// The tiles that meet a box, from its top down to the end of some row of tiles.
struct Band {
  Coord last_row = 0;
  std::vector<TileRecord> tiles;

  static auto fields(auto& self) { return std::tie(self.last_row, self.tiles); }
};

// One rank's band of a pattern, with its halo. The tiles keep their true places on the true grid, so an
// ordinary engine steps them; errors creep in from the halo's outer edge, a cell in each generation.
// Rank 0 calls these functions on any rank through its Team, so each is listed in kTasks.
class Part {
 public:
  Part(Link& link, const tiles::EngineOptions& options);

  Load set_rule(const std::string& table, const tiles::Topology& grid);
  Load make_soup(const Box& box, double density, std::uint64_t seed, std::uint64_t index, Symmetry symmetry);
  Load make_copies(const std::string& workload, Size copies);
  Load add(const std::vector<TileRecord>& records);

  // Every rank must call these two at once.
  Load recut(const Cuts& cuts);
  StepAnswer step(const StepOrder& order);

  std::size_t count_tiles() { return own_tiles_in_rows_of(tiles::kWholePlane).size(); }
  std::vector<RowWeight> weigh_rows();
  tiles::Tally measure(bool with_digest);
  std::uint64_t fold_copies(const std::string& workload);
  Band fetch(const Box& box);
  // Row by row, for those rows of bins that meet the band.
  std::vector<std::uint64_t> count(const Box& box, Size bin);

 private:
  [[nodiscard]] Box band() const { return cuts_.band(link_.rank()); }
  void forget_own_tiles() { own_tiles_ = std::vector<TileView>(); }
  TileMap& map_to_edit();
  [[nodiscard]] const tiles::GroupStore& recent_store() const;
  std::span<const TileView> own_tiles_in_rows_of(const Box& box);
  [[nodiscard]] bool is_asleep() const;
  [[nodiscard]] Load load() const;

  Link& link_;
  std::size_t memory_limit_;
  tiles::TileEngine engine_;
  Cuts cuts_;
  std::vector<TileView> own_tiles_;  // from when they are read until they next change
  Load work_;
  tiles::Summary last_summary_;  // of the band, when it was last looked at for sleep
  std::uint64_t steps_in_sheets_ = 0;
};

// The rows of bins, laid over a box, that meet a band.
Box bins_meeting(const Box& box, Size bin, const Box& band);

}  // namespace tilelife::driver
