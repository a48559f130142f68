#pragma once

#include <deque>

#include "driver/support/system/console.hpp"
#include "driver/tasks/ranks/team.hpp"

namespace tilelife::driver {

// On rank 0: a pattern that the ranks hold in bands. It is read a little at a time, as it is asked for.
class SharedCells final : public BackendCells {
 public:
  explicit SharedCells(Team& team) : team_(team), part_(team.open_part()), loads_(team.ranks_at_work()) {}
  // Each band of these is made where it is kept.
  SharedCells(Team& team, const Soup& soup, const tiles::Rule& rule);
  SharedCells(Team& team, const CopiesOrder& order);
  ~SharedCells() override;

  [[nodiscard]] const tiles::Rule& rule() const override { return rule_; }
  [[nodiscard]] Generation generation() const override { return generation_; }
  [[nodiscard]] tiles::Summary summary() const override;
  [[nodiscard]] std::uint64_t digest() const override { return measure(true).digest; }
  [[nodiscard]] const TileRows& tile(Point tile) const override;
  [[nodiscard]] std::vector<TileView> tiles_in(const Box& box) const override;
  void for_each_band(const Box& box, const VisitBand& visit) const override;
  [[nodiscard]] std::size_t tile_count() const override;
  void count_cells(DensityMap& map) const override;

  void add(const CellSource& cells) override;
  [[nodiscard]] std::uint64_t folded_digest(const CopiesOrder& copies) const;
  // Throws BadValue for a grid that cannot be cut into bands.
  void set_rule(const tiles::Rule& rule) override;
  void set_generation(Generation generation) override { generation_ = generation; }

  tiles::Stop advance_to(Generation goal, const tiles::Observer& observer, tiles::Interrupt interrupt);
  [[nodiscard]] bool is_asleep() const { return is_asleep_; }
  [[nodiscard]] const std::vector<Load>& loads() const { return loads_; }

 private:
  template <auto kFunction>
  auto ask(int first, int end, const auto&... arguments) const;
  template <auto kFunction>
  void change(int first, int end, const auto&... arguments);
  [[nodiscard]] int ranks() const { return static_cast<int>(loads_.size()); }
  [[nodiscard]] std::size_t ranks_worth_using(std::uint64_t tiles) const;
  [[nodiscard]] double fullest_memory() const {
    return std::ranges::max(loads_, {}, &Load::memory_share).memory_share;
  }
  void cut_evenly(const Box& box);
  void recut(const Cuts& cuts);
  void forget_readings();
  bool balance();
  tiles::Stop step(Generation goal, const tiles::Observer& observer);
  [[nodiscard]] tiles::Tally measure(bool with_digest) const;
  [[nodiscard]] Band fetch(Box box, Coord first_row) const;

  Team& team_;
  std::uint64_t part_;
  tiles::Rule rule_;
  Generation generation_ = 0;
  Cuts cuts_;
  std::vector<Load> loads_;
  Generation halos_last_for_ = 0;
  bool is_asleep_ = false;
  double seconds_for_a_generation_ = 1;
  Stopwatch age_;
  IntervalTimer idle_ranks_timer_{0.2};
  // After new cuts would not have helped, they are not sought again until the load is worse than this.
  double tolerated_imbalance_ = 0;
  Generation tolerated_until_ = 0;

  mutable std::optional<tiles::Summary> summary_;
  mutable std::deque<std::pair<Coord, Band>> bands_read_;  // each after its first row
  mutable std::vector<TileRecord> tiles_listed_;
};

}  // namespace tilelife::driver
