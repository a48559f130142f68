// A census as CSV.
#pragma once

#include <optional>

#include "driver/support/errors.hpp"
#include "driver/tasks/batch/totals.hpp"

namespace tilelife::driver {

inline constexpr std::uint64_t kMostSamples = 1000;

// The columns beyond `apgcode,name,count,sample`.
struct CensusColumns {
  std::size_t samples = 1;
  bool has_sweep = false;
};

// False for a sample that was read from a pipe, whose command is the same whatever came through it.
bool names_one_input(std::string_view sample);
// The rule that a sample's command runs, unless that is left to a file. Outside a sweep, a stored census
// has no other record of its rule.
std::optional<std::string> rule_of_sample(std::string_view command);
// For totals from a release that knew fewer names.
void add_missing_names(Totals& totals);

// The commonest first, within each rule and density.
std::string census_csv(const Totals& totals, const CensusColumns& columns);

struct CensusTable {
  Totals totals;
  CensusColumns columns;
};

// Reads what census_csv wrote, also after a spreadsheet has saved it.
CensusTable read_census(const std::string& path);

}  // namespace tilelife::driver
