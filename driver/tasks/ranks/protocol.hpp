// What rank 0 asks of the ranks, itself included, and what they answer. docs/internals.md has the idea.
#pragma once

#include <chrono>

#include "driver/patterns/generators/soup.hpp"
#include "driver/support/packing.hpp"
#include "driver/tasks/ranks/cuts.hpp"
#include "tiles/store/group.hpp"

namespace tilelife::driver {

// With the details that each takes, and what it answers.
enum class Task {
  kOpen,  // PartSettings
  kClose,
  kSetRule,     // RuleText
  kSoup,        // SoupOrder -> Load
  kCopies,      // CopiesOrder -> Load
  kFold,        // CopiesOrder -> their folded digest
  kAdd,         // TileRecords -> Load
  kErase,       // Point -> Load
  kWeigh,       // -> RowWeights
  kCountTiles,  // -> how many its band has
  kRecut,       // Cuts -> Load
  kStep,        // StepOrder -> StepAnswer
  kMeasure,     // whether with the digest -> Tally
  kFetch,       // Box -> Band
  kCount,       // CountOrder -> the counts
  kDismiss
};

struct Order {
  Task task = Task::kDismiss;
  std::uint64_t part = 0;  // which of the patterns that the ranks share
  std::string details;

  static auto fields(auto& self) { return std::tie(self.task, self.part, self.details); }
};

struct Answer {
  int signal = 0;  // that has asked this rank to stop
  int status = 0;  // of a failure, whose message is then the details
  std::string details;

  static auto fields(auto& self) { return std::tie(self.signal, self.status, self.details); }
};

// Each rank goes by its own machine where these are 0 or empty.
struct PartSettings {
  int threads = 0;
  std::string kernel;
  std::uint64_t memory_limit = 0;
  bool coasting = true;
  std::string pin;  // as for `bench --pin`

  static auto fields(auto& self) {
    return std::tie(self.threads, self.kernel, self.memory_limit, self.coasting, self.pin);
  }
};

struct RuleText {
  std::string table;
  tiles::Topology grid;

  static auto fields(auto& self) { return std::tie(self.table, self.grid); }
};

struct SoupOrder {
  Box box;
  double density;
  std::uint64_t seed;
  std::uint64_t index;
  Symmetry symmetry;
};

// Of a workload on a torus.
struct CopiesOrder {
  std::string workload;
  Size copies;

  static auto fields(auto& self) { return std::tie(self.workload, self.copies); }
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
  Generation goal;  // a rank that has everything to itself may stop short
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

struct CountOrder {
  Box box;
  Size bin;
};

}  // namespace tilelife::driver
