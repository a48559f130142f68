#include <fmt/format.h>

#include "driver/commands/common_options.hpp"
#include "driver/support/io/file_identity.hpp"
#include "driver/support/io/output.hpp"
#include "driver/support/text.hpp"
#include "driver/tasks/batch/census_table.hpp"

namespace tilelife::driver {
namespace {

class CensusSum {
 public:
  CensusSum(std::optional<std::size_t> samples, Console& console) : samples_(samples), console_(console) {}

  void add(const std::string& path) {
    const CensusTable table = read_census(path);
    if (first_path_.empty()) {
      first_path_ = path;
      columns_.has_sweep = table.columns.has_sweep;
    }
    if (table.columns.has_sweep != columns_.has_sweep) {
      throw BadValue(fmt::format("only one of {} and {} is of a sweep, with the columns rule and density",
                                 first_path_, path));
    }
    columns_.samples = samples_.value_or(std::max(columns_.samples, table.columns.samples));
    bool overlaps = false;
    for (const auto& [key, total] : table.totals.census) {
      if (!columns_.has_sweep) require_one_rule(total.sample, path);
      const auto earlier = totals_.census.find(key);
      if (earlier == totals_.census.end()) continue;
      if (total.count > ~earlier->second.count)
        throw BadValue(key + "'s counts add up to more than 2^64 - 1");
      overlaps = overlaps || (!total.sample.empty() && total.sample == earlier->second.sample);
    }
    if (overlaps)
      console_.warn("tilelife: warning: " + path +
                    " has a sample of an earlier census, so some inputs count twice");
    totals_.append(table.totals, samples_.value_or(kMostSamples));
  }

  [[nodiscard]] std::string csv() const { return census_csv(totals_, columns_); }

 private:
  void require_one_rule(const std::string& sample, const std::string& path) {
    const std::optional<std::string> rule = rule_of_sample(sample);
    if (!rule || rule == rule_) return;
    if (!rule_.empty()) {
      throw BadValue(fmt::format("{} is a census of {}, and {} of {}; different rules cannot be added up",
                                 rule_path_, rule_, path, *rule));
    }
    rule_ = *rule;
    rule_path_ = path;
  }

  std::optional<std::size_t> samples_;
  Console& console_;
  Totals totals_;
  CensusColumns columns_;
  std::string first_path_;
  std::string rule_;
  std::string rule_path_;
};

int merge(const Arguments& arguments) {
  const std::vector<std::string> paths = arguments.all("CENSUS");
  if (paths.empty())
    throw BadValue("merge needs censuses to add up, like 'tilelife merge a.csv b.csv -o c.csv'");
  const std::string output = arguments.text("--output").value_or("-");
  if (lower(output).ends_with(".gz"))
    throw BadValue(output + ": merge writes plain text; pipe it through gzip instead");
  check_writable(output);
  parse_engine_options(arguments);
  Console console(false);
  CensusSum sum(arguments.count("--samples", 1, kMostSamples), console);
  const InputLog inputs;
  for (const std::string& path : paths) {
    if (inputs.has(path)) throw BadValue(path + " is given twice, and would be counted twice");
    sum.add(path);
  }
  inputs.refuse(output);
  write_result(output, sum.csv());
  return kDone;
}

}  // namespace

Command merge_command() {
  const Options own = {
      {"CENSUS", "CENSUS...", "Files that batch --census has written", true},
      {"-o,--output", "FILE", "Default: standard output"},
      {"--samples", "K", "Keep the first K samples of each object. Default: as many as any census has"}};
  return {"merge", "Add censuses up", joined({own, limit_options()}),
          "tilelife merge monday.csv tuesday.csv -o all.csv", merge};
}

}  // namespace tilelife::driver
