// What a batch adds up over its inputs, and the census as CSV.
#pragma once

#include <cstdint>
#include <functional>
#include <map>
#include <optional>
#include <string>
#include <tuple>
#include <vector>

namespace tilelife::driver {

inline constexpr std::uint64_t kMostSamples = 1000;

struct CensusTotal {
  std::string name;
  std::uint64_t count = 0;
  std::string sample;  // the command for the first input that had one

  static auto fields(auto& self) { return std::tie(self.name, self.count, self.sample); }
};

// What one row of a census is about. The rule and the density are empty outside a sweep.
struct CensusKey {
  std::string_view rule;
  std::string_view density;
  std::string_view apgcode;

  [[nodiscard]] std::string text() const;
  static CensusKey of(std::string_view text);
};

struct LongestLife {
  std::uint64_t lifespan = 0;
  std::uint64_t number = 0;
  std::string command;  // empty if there is none yet

  static auto fields(auto& self) { return std::tie(self.lifespan, self.number, self.command); }
};

// Stored in resume files, so a change needs a new version of them.
struct Totals {
  std::uint64_t numbers_used = 0;  // the sum of the chunks' counts
  std::uint64_t fingerprint = 0;   // of the files read
  std::uint64_t inputs = 0;
  std::uint64_t bad_inputs = 0;
  int status = 0;
  std::map<std::string, std::uint64_t> kinds;
  // These two go by CensusKey::text.
  std::map<std::string, CensusTotal> census;
  std::map<std::string, std::vector<std::string>> further_samples;
  LongestLife longest;                         // the first in the batch wins a tie
  std::uint64_t inputs_without_lifespans = 0;  // those that a release without `longest` ran

  using Row = decltype(census)::value_type;

  // Makes it if need be, and names it if it has no name.
  Row& row_of(const std::string& key, std::string_view name);
  // Asks for the command only if the row has fewer than `most_samples`. An empty one is no sample.
  void add_sample(Row& row, std::size_t most_samples, const std::function<std::string()>& command);
  [[nodiscard]] std::vector<std::string> samples_of(const Row& row) const;
  void append(const Totals& later, std::size_t most_samples = 1);
  // For totals from a release that knew fewer names.
  void add_missing_names();
  // The commonest first, within each rule and density.
  [[nodiscard]] std::string census_csv(std::size_t sample_columns, bool has_sweep) const;

  static auto fields(auto& self) {
    return std::tie(self.numbers_used, self.fingerprint, self.inputs, self.bad_inputs, self.status,
                    self.kinds, self.census, self.further_samples, self.longest,
                    self.inputs_without_lifespans);
  }
};

// Whether a census row counts objects, rather than inputs whose objects are not known.
inline bool is_object_label(std::string_view apgcode) {
  return !apgcode.starts_with("zz_") && apgcode != "PATHOLOGICAL";
}

// The rule that a sample's command runs, unless that is left to a file. Outside a sweep, a stored census
// has no other record of its rule.
std::optional<std::string> rule_of_sample(std::string_view command);

}  // namespace tilelife::driver
