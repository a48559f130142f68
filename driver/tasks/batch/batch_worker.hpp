#pragma once

#include "driver/analysis/arena/arena_finder.hpp"
#include "driver/tasks/batch/stacked_inputs.hpp"

namespace tilelife::driver {

std::string batch_header(const BatchRequest& request);

// Works through chunks on one thread, with an engine of its own.
class BatchWorker {
 public:
  explicit BatchWorker(const BatchRequest& request);

  // Spares it working out lifespans that cannot be the longest. 0 is like none.
  void note_earlier_lifespan(Generation lifespan) {
    if (lifespan > longest_lifespan_.value_or(0)) longest_lifespan_ = lifespan;
  }
  ChunkResult process(const Chunk& chunk);

 private:
  struct Outcome {
    std::string name;
    Generation start = 0;
    std::optional<Fate> fate;
    std::optional<Figures> figures;
    std::string error;
    // What has been said of it so far.
    std::string rows;
    std::vector<std::string> messages;
  };

  struct Finders {
    explicit Finders(const BatchRequest& request);

    std::unique_ptr<ArenaFinder> quick;  // null where memory is short
    FateFinder general;
  };

  Outcome process_one(const BatchInput& input, std::optional<StackedResult> stacked, Totals& totals);
  void load(const BatchInput& input, Outcome& outcome);
  void follow(const BatchInput& input, Outcome& outcome);
  void find_fate(const BatchInput& input, Outcome& outcome);
  void count_fate(const BatchInput& input, const Fate& fate, Outcome& outcome, Totals& totals);
  void add_to_census(const BatchInput& input, const CensusEntry& entry, Totals& totals) const;
  void add_row(const BatchInput& input, Outcome& outcome) const;
  Finders& finders_for(const BatchInput& input);
  bool draw_small_soup(const BatchInput& input);
  Fate fate_of(const BatchInput& input, Outcome& outcome, bool seeks_longest);

  const BatchRequest& request_;
  std::unique_ptr<Engine> engine_;
  TileMap small_soup_;
  std::optional<std::uint64_t> small_soup_setting_;  // whose rule it has
  // One for each rule of late, as each remembers the objects of its rule.
  std::map<const tiles::Rule*, Finders> finders_;
  // Of inputs that come before all those that this worker will have.
  std::optional<Generation> longest_lifespan_;
};

}  // namespace tilelife::driver
