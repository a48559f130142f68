// What a batch is asked to do, and the pieces in which it is done.
#pragma once

#include "driver/analysis/fate.hpp"
#include "driver/patterns/generators/soup.hpp"
#include "driver/patterns/readers/pattern_file.hpp"
#include "driver/tasks/batch/totals.hpp"

namespace tilelife::driver {

// An input's rows wait in memory for their turn.
inline constexpr std::uint64_t kMostRowsForInput = 1'000'000;

// Every input is run under each pair of a rule and a density. The pairs are numbered on from input to input,
// with the density changing fastest.
struct Sweep {
  std::vector<tiles::Rule> rules;  // each input's own, if empty
  std::vector<double> densities;   // the soup's own, if empty
  bool has_columns = false;        // whether rows say their pair

  [[nodiscard]] std::size_t rule_count() const { return std::max<std::size_t>(rules.size(), 1); }
  [[nodiscard]] std::size_t density_count() const { return std::max<std::size_t>(densities.size(), 1); }
  [[nodiscard]] std::uint64_t size() const { return rule_count() * density_count(); }
};

// Which rows to write. Totals always cover every input.
struct RowFilter {
  std::vector<Kind> kinds;           // any, if empty
  std::optional<Generation> period;  // of the whole, or of one of its objects
  std::optional<Generation> least_lifespan;
  std::string object;  // an apgcode; any, if empty
};

struct BatchRequest {
  enum class Source { kFiles, kSoups, kBox };

  int inputs_with_room = 1;  // how many could reach the engine's memory limit at once
  Source source = Source::kFiles;
  std::vector<std::string> paths;
  Soup soup;
  Size box;
  bool skips_turns = true;  // of patterns in the box, which is sound only under an isotropic rule
  // The indices of the soups, or of the subsets of the box.
  std::uint64_t first = 0;
  std::uint64_t count = 0;

  tiles::EngineOptions engine;
  Sweep sweep;
  LoadOptions reading;          // but for the engine and the rule
  std::string reading_options;  // the same, as typed
  std::optional<Goal> goal;     // report this generation, and not the fate
  std::optional<Every> every;
  bool with_digest = false;
  Generation limit = kDefaultFateLimit;
  std::optional<RowFormat> format;
  bool writes_boards = false;  // in place of rows: each input's last generation, as a byte for each cell
  RowFilter filter;
  std::size_t samples = 1;

  std::string rows_path = "-";
  std::optional<std::string> census_path;
  std::optional<std::string> rules_path;  // that the sweep's were read from
  std::string settings;  // the options that decide what a row says, which a batch must repeat to carry on
  bool must_resume = false;
  bool quiet = false;

  // Throws BadValue if it cannot be run, or MemoryLimitError.
  void check() const;

  [[nodiscard]] bool has_soups() const { return source == Source::kSoups; }
  // Each input has a number for each pair of the sweep. 0 for files, which are not counted beforehand.
  [[nodiscard]] std::uint64_t numbers() const { return count * sweep.size(); }
  [[nodiscard]] std::size_t memory_per_thread() const {
    return engine.memory_limit / engine.threads * std::min(inputs_with_room, engine.threads);
  }
  // Every core may hold an input at once. Dividing by the threads would make rows depend on them.
  void divide_memory_among_cores();
  // The board of an input of this size. Without --board, the open plane.
  [[nodiscard]] tiles::Topology board_for(Size size) const;
  // How many of so many inputs make a chunk that is stepped in stacks, or 0 if that would not pay.
  [[nodiscard]] std::uint64_t numbers_to_stack(std::uint64_t inputs, Size size,
                                               std::uint64_t bytes_of_input = 0) const;
  [[nodiscard]] std::uint64_t soups_to_stack() const {
    return has_soups() ? numbers_to_stack(numbers(), soup.size) : 0;
  }
};

// One pattern out of a file. It travels as its bytes, since whoever runs it may not be able to open the file.
struct CutPattern {
  std::string path;
  std::uint64_t pick = 1;
  std::uint64_t first_line = 1;
  std::string bytes;
  // Set if the file could not even be read.
  int failure_status = 0;
  std::string failure;

  static auto fields(auto& self) {
    return std::tie(self.path, self.pick, self.first_line, self.bytes, self.failure_status, self.failure);
  }
};

// Some consecutive inputs.
struct Chunk {
  std::uint64_t first = 0;
  std::uint64_t count = 0;
  std::vector<CutPattern> patterns;  // that those numbers stand for, if they are out of files
  std::uint64_t bytes = 0;           // of all the patterns
  bool is_stack = false;             // of boards that have one size

  static auto fields(auto& self) {
    return std::tie(self.first, self.count, self.patterns, self.bytes, self.is_stack);
  }
};

// By path.
using FileChecksums = std::map<std::string, std::uint64_t>;

struct ChunkResult {
  std::string rows;
  std::vector<std::string> messages;
  Totals totals;
  FileChecksums placed_files;
  bool is_cut_short = false;  // by a request to stop, so that it has only the inputs before that

  static auto fields(auto& self) {
    return std::tie(self.rows, self.messages, self.totals, self.placed_files, self.is_cut_short);
  }
};

}  // namespace tilelife::driver
