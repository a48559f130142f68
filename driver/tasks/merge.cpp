#include "driver/tasks/merge.hpp"
#include <fmt/format.h>
#include <set>
#include "driver/support/io/file_identity.hpp"
#include "driver/support/packing.hpp"
#include "driver/support/text.hpp"
#include "driver/tasks/batch/resumable_output.hpp"

namespace tilelife::driver {
namespace {

// Empty if the command has no such option.
std::string_view value_in(std::string_view command, std::string_view option) {
  const std::vector<std::string_view> parts = words(command);
  const auto found = std::ranges::find(parts, option);
  return parts.end() - found > 1 ? found[1] : std::string_view();
}

// The index is the value of --index, or the number that ends the value of --soup-id. A tab marks its place.
std::pair<std::string, std::uint64_t> series_and_index(const std::string& sample) {
  std::string_view digits = value_in(sample, "--index");
  if (digits.empty()) digits = value_in(sample, "--soup-id");
  digits.remove_prefix(digits.find_last_not_of(kDigits) + 1);
  while (digits.size() > 1 && digits[0] == '0') digits.remove_prefix(1);
  std::uint64_t index = 0;
  if (std::from_chars(digits.data(), digits.data() + digits.size(), index).ec != std::errc())
    return {sample, 0};
  return {std::string(sample).replace(digits.data() - sample.data(), digits.size(), "\t"), index};
}

// The first and last index, if a resume file is of this very census.
std::optional<std::pair<std::uint64_t, std::uint64_t>> soups_counted(const std::string& path,
                                                                     const CensusTable& table) {
  if (table.columns.has_sweep || !has_content(path + ".resume")) return std::nullopt;
  const BatchState state = read_resume_file(path + ".resume");
  const std::string_view root = value_in(state.settings, "--root");
  const bool has_plain_indices = root.empty() || !(is_digit(root.back()) || has_any_of(root, "'"));
  if (!state.settings.starts_with("--soups") || !has_plain_indices ||
      pack(state.totals.census) != pack(table.totals.census))
    return std::nullopt;
  const std::string_view typed = value_in(state.settings, "--first");
  const std::uint64_t first = typed.empty() ? 0 : parse_count(trim(typed, "'"));
  return std::pair(first, first + state.totals.numbers_used - 1);
}

// A soup's command without its index, and the index. Any other input is its command and 0.
using CountedInput = std::pair<std::string, std::uint64_t>;

struct CountedRange {
  std::uint64_t last;
  std::string path;
};

// By their first inputs. No two meet.
using CountedRanges = std::map<CountedInput, CountedRange>;

void add_range(const CountedInput& first, const CountedRange& range, CountedRanges& ranges) {
  if (auto before = ranges.upper_bound({first.first, range.last}); before != ranges.begin()) {
    const auto& [start, other] = *--before;
    if (start.first == first.first && other.last >= first.second) {
      std::string input = first.first;
      if (const std::size_t gap = input.find('\t'); gap != std::string::npos)
        input.replace(gap, 1, std::to_string(std::max(start.second, first.second)));
      throw BadValue(fmt::format("{} and {} overlap, so some inputs would count twice, such as: {}",
                                 other.path, range.path, input));
    }
  }
  ranges.emplace(first, range);
}

// Throws BadValue if the census is known to have counted an input that an earlier one has. A census shows
// only its samples, but a resume file beside it has its whole range of soups.
void add_inputs(const std::string& path, const CensusTable& table, CountedRanges& ranges) {
  std::set<CountedInput> inputs;
  const auto note = [&](const std::string& sample) {
    if (names_one_input(sample)) inputs.insert(series_and_index(sample));
  };
  for (const auto& [key, total] : table.totals.census) note(total.sample);
  for (const auto& [key, samples] : table.totals.further_samples) std::ranges::for_each(samples, note);
  if (const auto soups = soups_counted(path, table); soups && !inputs.empty())
    return add_range({inputs.begin()->first, soups->first}, {soups->second, path}, ranges);
  for (const CountedInput& input : inputs) add_range(input, {input.second, path}, ranges);
}

// The one rule of the censuses so far, and the first file that has shown it.
struct SharedRule {
  std::string name;
  std::string path;

  void require(const std::optional<std::string>& rule, const std::string& file) {
    if (rule && name.empty()) *this = {*rule, file};
    if (rule && rule != name) {
      throw BadValue(fmt::format("{} is a census of {}, and {} of {}; different rules cannot be added up",
                                 path, name, file, *rule));
    }
  }
};

}  // namespace

void merge(const MergeRequest& request) {
  if (request.censuses.empty())
    throw BadValue("merge needs censuses to add up, like 'tilelife merge a.csv b.csv -o c.csv'");
  if (lower(request.output).ends_with(".gz"))
    throw BadValue(request.output + ": merge writes plain text; pipe it through gzip instead");
  check_writable(request.output);
  Totals sum;
  CensusColumns columns;
  SharedRule rule;
  CountedRanges ranges;
  const InputLog inputs;
  for (const std::string& path : request.censuses) {
    if (inputs.has(path)) throw BadValue(path + " is given twice, and would be counted twice");
    const CensusTable table = read_census(path);
    if (&path == request.censuses.data()) columns.has_sweep = table.columns.has_sweep;
    if (table.columns.has_sweep != columns.has_sweep) {
      throw BadValue(fmt::format("only one of {} and {} is of a sweep, with the columns rule and density",
                                 request.censuses[0], path));
    }
    columns.samples = request.samples.value_or(std::max(columns.samples, table.columns.samples));
    for (const auto& [key, total] : table.totals.census) {
      if (!columns.has_sweep) rule.require(rule_of_sample(total.sample), path);
      const auto earlier = sum.census.find(key);
      if (earlier != sum.census.end() && total.count > ~earlier->second.count)
        throw BadValue(key + "'s counts add up to more than 2^64 - 1");
    }
    add_inputs(path, table, ranges);
    sum.append(table.totals, request.samples.value_or(kMostSamples));
  }
  inputs.refuse(request.output);
  refuse_to_replace_saved_work(request.output);
  write_result(request.output, census_csv(sum, columns));
}

}  // namespace tilelife::driver
