#include "driver/tasks/merge.hpp"

#include <fmt/format.h>

#include "driver/patterns/rules/rule_text.hpp"
#include "driver/support/io/file_identity.hpp"
#include "driver/support/io/table_reader.hpp"
#include "driver/support/packing.hpp"
#include "driver/support/text.hpp"
#include "driver/tasks/batch/resumable_output.hpp"

namespace tilelife::driver {
namespace {

// Undoes what csv_field does, once the outer quotes are gone.
std::string plain_text_of(std::string_view field) {
  if (field.size() > 1 && field[0] == '\'' && is_one_of(field[1], "=+-@")) field.remove_prefix(1);
  std::string text;
  for (std::size_t at = 0; at < field.size(); at += field.substr(at).starts_with("\"\"") ? 2 : 1)
    text += field[at];
  return printable(text);
}

// A spreadsheet may group the thousands in any country's way, or add a fraction of zeros.
std::uint64_t parse_census_count(std::string_view text) {
  if (has_any_of(text, "eE"))
    throw BadValue(in_quotes(text) + " has been rounded by a spreadsheet; save the counts as whole numbers");
  std::vector<std::string_view> groups = words(text, ",.' _\xc2\xa0\xe2\x80\xaf\x99");
  if (groups.size() > 1 && groups.back().size() < 3 && has_only(groups.back(), "0")) groups.pop_back();
  if (groups.empty()) throw BadValue("this row has no count");
  const std::string digits = join(groups, "");
  const bool is_in_threes = groups.size() == 1 || (groups[0].size() <= 3 &&
                                                   std::all_of(groups.begin() + 1, groups.end(),
                                                               [](auto group) { return group.size() == 3; }));
  if (!is_digit(text[0]) || !is_in_threes || !has_only(digits, kDigits))
    throw BadValue(in_quotes(text) + " is not a count");
  return parse_count(digits);
}

std::string parse_density_text(std::string_view field) {
  std::string text(field);
  std::ranges::replace(text, ',', '.');
  return text.empty() ? "" : fmt::to_string(parse_fraction(text));
}

// False for a sample that was read from a pipe, whose command is the same whatever came through it.
bool names_one_input(std::string_view sample) {
  const std::vector<std::string_view> parts = words(sample);
  return parts.size() > 2 && parts[2] != "-" && !parts[2].starts_with("/dev/");
}

// Reads what Totals::census_csv wrote, also after a spreadsheet has saved it.
class CensusFile {
 public:
  explicit CensusFile(const std::string& path) {
    TableReader reader(open_file(path));
    while (const std::optional<Line> line = reader.next_row()) {
      // The header comes again where censuses have been joined end to end.
      if (trim(line->text)[0] != '#' && !take_header(*line) && !names_.empty()) take_row(*line);
    }
    if (names_.empty())
      throw InputError({reader.name()},
                       "this is no census, which has a header such as apgcode,name,count,sample");
    totals.add_missing_names();
  }

  Totals totals;
  std::size_t sample_columns = 1;
  bool has_sweep = false;

 private:
  bool take_header(const Line& line) {
    for (const char separator : {',', ';', '\t', '|', ' '}) {
      std::vector<std::string> names;
      for (const std::string_view field : split_quoted(line.text, separator))
        names.push_back(name_key(field) == "occurrences" ? "count" : name_key(field));
      if (std::ranges::count(names, "apgcode") != 1 || std::ranges::count(names, "count") != 1) continue;
      sample_names_ = names_ = names;
      std::erase_if(sample_names_, [](const std::string& name) { return !name.starts_with("sample"); });
      std::ranges::sort(sample_names_, {},
                        [](const std::string& name) { return std::pair(name.size(), name); });
      sample_columns = std::max(sample_columns, sample_names_.size());
      has_sweep = has_sweep || std::ranges::count(names, "rule") != 0;
      separator_ = separator;
      return true;
    }
    return false;
  }

  void take_row(const Line& line) {
    std::vector<std::string_view> fields = split_quoted(line.text, separator_);
    TableReader::refuse_extra_fields(line, fields, names_.size());
    fields.resize(names_.size(), line.text.substr(line.text.size()));
    const auto field = [&](std::string_view name) {
      const auto column = std::ranges::find(names_, name);
      return column == names_.end() ? line.text.substr(0, 0) : fields[column - names_.begin()];
    };
    const std::string_view apgcode = field("apgcode");
    if (!has_any_of(apgcode, "_") && apgcode != "PATHOLOGICAL")
      line.fail(apgcode,
                in_quotes(apgcode) + " is not an apgcode; remove any rows that the census did not have");
    const std::string rule = field("rule").empty() ? "" : rule_name(line.parse(field("rule"), parse_rule));
    const std::string density = line.parse(field("density"), parse_density_text);

    Totals::Row& row =
        totals.row_of(CensusKey{rule, density, plain_text_of(apgcode)}.text(), plain_text_of(field("name")));
    CensusTotal& total = row.second;
    if (names_one_input(total.sample) && total.sample == plain_text_of(field("sample")))
      line.fail(field("sample"),
                "an earlier row has this object and sample, so some inputs would count twice");
    if (__builtin_add_overflow(total.count, line.parse(field("count"), parse_census_count), &total.count))
      line.fail(field("count"), "this object's counts add up to more than 2^64 - 1");
    for (const std::string& name : sample_names_)
      totals.add_sample(row, kMostSamples, [&] { return plain_text_of(field(name)); });
  }

  std::vector<std::string> names_;
  std::vector<std::string> sample_names_;  // the first sample's first
  char separator_ = ',';
};

// Empty if the command has no such option.
std::string_view value_in(std::string_view command, std::string_view option) {
  const std::vector<std::string_view> parts = words(command);
  const auto found = std::ranges::find(parts, option);
  return parts.end() - found > 1 ? found[1] : std::string_view();
}

// A soup's command with a tab in place of its index, and the index. Any other input is its command and 0.
using CountedInput = std::pair<std::string, std::uint64_t>;

// The index is the value of --index, or the number that ends the value of --soup-id.
CountedInput input_of(const std::string& sample) {
  std::string_view digits = value_in(sample, "--index");
  if (digits.empty()) digits = value_in(sample, "--soup-id");
  digits.remove_prefix(digits.find_last_not_of(kDigits) + 1);
  while (digits.size() > 1 && digits[0] == '0') digits.remove_prefix(1);
  std::uint64_t index = 0;
  if (std::from_chars(digits.data(), digits.data() + digits.size(), index).ec != std::errc())
    return {sample, 0};
  return {std::string(sample).replace(digits.data() - sample.data(), digits.size(), "\t"), index};
}

// The inputs that a census is known to have counted: the first of each range, and the last one's index. It
// shows only its samples, but a resume file that is of this very census has its whole range of soups.
std::map<CountedInput, std::uint64_t> inputs_counted(const std::string& path, const CensusFile& census) {
  std::map<CountedInput, std::uint64_t> ranges;
  for (const Totals::Row& row : census.totals.census) {
    for (const std::string& sample : census.totals.samples_of(row)) {
      if (const CountedInput input = input_of(sample); names_one_input(sample)) ranges[input] = input.second;
    }
  }
  if (ranges.empty() || census.has_sweep || !has_content(path + ".resume")) return ranges;
  const BatchState state = read_resume_file(path + ".resume");
  const std::string_view root = value_in(state.settings, "--root");
  const bool has_plain_indices = root.empty() || !(is_digit(root.back()) || has_any_of(root, "'"));
  if (!state.settings.starts_with("--soups") || !has_plain_indices ||
      pack(state.totals.census) != pack(census.totals.census))
    return ranges;
  const std::string_view typed = value_in(state.settings, "--first");
  const std::uint64_t first = typed.empty() ? 0 : parse_count(trim(typed, "'"));
  return {{{ranges.begin()->first.first, first}, first + state.totals.numbers_used - 1}};
}

// By their first inputs, with the last one's index and the census. No two meet.
using CountedRanges = std::map<CountedInput, std::pair<std::uint64_t, std::string>>;

void add_range(const CountedInput& first, std::uint64_t last, const std::string& path,
               CountedRanges& ranges) {
  if (auto before = ranges.upper_bound({first.first, last}); before != ranges.begin()) {
    const auto& [start, other] = *--before;
    if (start.first == first.first && other.first >= first.second) {
      const std::string index = std::to_string(std::max(start.second, first.second));
      throw BadValue(fmt::format("{} and {} overlap, so some inputs would count twice, such as: {}",
                                 other.second, path, join(split(first.first, "\t"), index)));
    }
  }
  ranges[first] = {last, path};
}

}  // namespace

void merge(const MergeRequest& request) {
  if (request.censuses.empty())
    throw BadValue("merge needs censuses to add up, like 'tilelife merge a.csv b.csv -o c.csv'");
  if (lower(request.output).ends_with(".gz"))
    throw BadValue(request.output + ": merge writes plain text; pipe it through gzip instead");
  check_writable(request.output);
  Totals sum;
  std::size_t sample_columns = 1;
  bool has_sweep = false;
  std::string first_rule;
  std::string census_of_first_rule;
  CountedRanges ranges;
  const InputLog inputs;
  for (const std::string& path : request.censuses) {
    if (inputs.has(path)) throw BadValue(path + " is given twice, and would be counted twice");
    const CensusFile census(path);
    if (&path == request.censuses.data()) has_sweep = census.has_sweep;
    if (census.has_sweep != has_sweep) {
      throw BadValue(fmt::format("only one of {} and {} is of a sweep, with the columns rule and density",
                                 request.censuses[0], path));
    }
    sample_columns = std::max(sample_columns, census.sample_columns);
    for (const auto& [key, total] : census.totals.census) {
      const std::optional<std::string> rule = has_sweep ? std::nullopt : rule_of_sample(total.sample);
      if (rule && first_rule.empty()) std::tie(first_rule, census_of_first_rule) = std::tie(*rule, path);
      if (rule && rule != first_rule) {
        throw BadValue(fmt::format("{} is a census of {}, and {} of {}; different rules cannot be added up",
                                   census_of_first_rule, first_rule, path, *rule));
      }
      if (sum.census.contains(key) && total.count > ~sum.census[key].count)
        throw BadValue(key + "'s counts add up to more than 2^64 - 1");
    }
    for (const auto& [first, last] : inputs_counted(path, census)) add_range(first, last, path, ranges);
    sum.append(census.totals, request.samples.value_or(kMostSamples));
  }
  inputs.refuse(request.output);
  refuse_to_replace_saved_work(request.output);
  write_result(request.output, sum.census_csv(request.samples.value_or(sample_columns), has_sweep));
}

}  // namespace tilelife::driver
