#pragma once

#include "driver/tasks/ranks/link.hpp"
#include "driver/tasks/ranks/protocol.hpp"
#include "tiles/engines/tile_engine.hpp"

namespace tilelife::driver {

// One rank's band of a pattern, with its halo. The tiles keep their true places on the true grid, so an
// ordinary engine steps them; errors creep in from the halo's outer edge, a cell in each generation.
class Part {
 public:
  Part(Link& link, const tiles::EngineOptions& options);

  void set_rule(const RuleText& rule);
  void make_soup(const SoupOrder& order);
  void make_copies(const CopiesOrder& order);
  void add(std::span<const TileRecord> records);
  void erase(Point cell);

  // Every rank must call these two at once.
  void recut(const Cuts& cuts);
  StepAnswer step(const StepOrder& order);

  [[nodiscard]] Load load();
  [[nodiscard]] std::uint64_t count_tiles();
  [[nodiscard]] std::vector<RowWeight> weigh_rows();
  [[nodiscard]] tiles::Tally measure(bool with_digest);
  [[nodiscard]] std::uint64_t fold_copies(const CopiesOrder& order);
  [[nodiscard]] Band fetch(const Box& box);
  // Row by row, for those rows of bins that meet the band.
  [[nodiscard]] std::vector<std::uint64_t> count(const CountOrder& order);

 private:
  [[nodiscard]] Box band() const { return cuts_.band(link_.rank()); }
  TileMap& map_to_edit();
  [[nodiscard]] const tiles::GroupStore& current_store() const;
  [[nodiscard]] const tiles::GroupStore& recent_store() const;
  std::span<const TileView> own_tiles_in_rows_of(const Box& box);
  void step_alone(const StepOrder& order, StepAnswer& answer);
  void step_in_company(const StepOrder& order, StepAnswer& answer);
  [[nodiscard]] bool is_asleep();

  Link& link_;
  std::size_t memory_limit_;
  tiles::TileEngine engine_;
  Cuts cuts_;
  std::optional<std::vector<TileView>> own_tiles_;  // until the cells next change
  Load work_;
  tiles::Summary last_summary_;  // of the band, when it was last looked at for sleep
  std::uint64_t steps_in_sheets_ = 0;
};

// The bins of a count that meet a band.
Box bins_meeting(const CountOrder& order, const Box& band);

}  // namespace tilelife::driver
