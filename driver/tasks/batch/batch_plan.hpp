// What a batch is asked to do, and the pieces in which it is done.
#pragma once

#include <map>
#include <tuple>

#include "driver/analysis/fate_finder.hpp"
#include "driver/patterns/generators/soup.hpp"
#include "driver/patterns/readers/pattern_file.hpp"
#include "driver/support/record.hpp"

namespace tilelife::driver {

// Which rows to write. Totals always cover every input.
struct RowFilter {
  std::vector<Kind> kinds;           // any, if empty
  std::optional<Generation> period;  // of the whole, or of one of its objects
  std::optional<Generation> least_lifespan;
};

struct BatchPlan {
  enum class Source { kFiles, kSoups, kBox };

  Source source = Source::kFiles;
  std::vector<std::string> paths;
  Soup soup;
  Size box;
  bool skips_turns = true;  // of patterns in the box, which is sound only under an isotropic rule
  // The numbers of the soups, or of the subsets of the box.
  std::uint64_t first = 0;
  std::uint64_t count = 0;

  tiles::EngineOptions engine;
  std::optional<tiles::Rule> rule;
  std::optional<Goal> goal;  // report this generation, and not the fate
  bool with_digest = false;
  Generation limit = kDefaultFateLimit;
  std::optional<RowFormat> format;
  RowFilter filter;
};

// Some consecutive inputs: a range of numbers, or one pattern out of a file.
struct Chunk {
  std::uint64_t first = 0;
  std::uint64_t count = 1;
  std::string path;
  std::uint64_t pick = 1;
  std::uint64_t first_line = 1;
  std::string bytes;
  // Set if the file could not even be read.
  std::uint64_t failure_status = 0;
  std::string failure;

  static auto fields(auto& self) {
    return std::tie(self.first, self.count, self.path, self.pick, self.first_line, self.bytes,
                    self.failure_status, self.failure);
  }
};

struct CensusTotal {
  std::string name;
  std::uint64_t count = 0;
  std::string sample;  // the command for the first input that had one

  static auto fields(auto& self) { return std::tie(self.name, self.count, self.sample); }
};

// Stored in resume files, so a change needs a new version of them.
struct Totals {
  std::uint64_t numbers_used = 0;  // the sum of the chunks' counts
  std::uint64_t fingerprint = 0;   // of the files read
  std::uint64_t inputs = 0;
  std::uint64_t bad_inputs = 0;
  std::uint64_t status = 0;
  std::map<std::string, std::uint64_t> kinds;
  std::map<std::string, CensusTotal> census;

  void append(const Totals& later);

  static auto fields(auto& self) {
    return std::tie(self.numbers_used, self.fingerprint, self.inputs, self.bad_inputs, self.status,
                    self.kinds, self.census);
  }
};

struct ChunkResult {
  std::string rows;
  std::vector<std::string> messages;
  Totals totals;

  static auto fields(auto& self) { return std::tie(self.rows, self.messages, self.totals); }
};

// Tells whether a resumed batch has been given the same files in the same order.
std::uint64_t fingerprint_of(const Chunk& chunk);

std::string census_csv(const Totals& totals);

}  // namespace tilelife::driver
