#include "driver/tasks/batch/census_table.hpp"

#include <fmt/format.h>

#include "driver/patterns/known_patterns.hpp"
#include "driver/patterns/rules/rule_text.hpp"
#include "driver/support/io/table_reader.hpp"
#include "driver/support/numbers.hpp"
#include "driver/support/record.hpp"
#include "driver/support/text.hpp"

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
  std::string digits;
  for (const std::string_view& group : groups) {
    const bool is_sound = &group == groups.data()
                              ? is_digit(text[0]) && (groups.size() == 1 || group.size() <= 3)
                              : group.size() == 3;
    if (!is_sound || !has_only(group, kDigits)) throw BadValue(in_quotes(text) + " is not a count");
    digits += group;
  }
  if (digits.empty()) throw BadValue("this row has no count");
  return parse_count(digits);
}

std::string parse_density_text(std::string_view field) {
  std::string text(field);
  std::ranges::replace(text, ',', '.');
  return text.empty() ? "" : fmt::to_string(parse_fraction(text));
}

class CensusReader {
 public:
  CensusTable read(const std::string& path) {
    TableReader reader(open_file(path));
    while (const std::optional<Line> line = reader.next_row()) {
      if (trim(line->text)[0] == '#') continue;
      // The header comes again where censuses have been joined end to end.
      if (!take_header(*line) && !names_.empty()) take_row(*line);
    }
    if (names_.empty())
      throw InputError({reader.name()},
                       "this is no census, which has a header such as apgcode,name,count,sample");
    add_missing_names(table_.totals);
    return std::move(table_);
  }

 private:
  bool take_header(const Line& line) {
    for (const char separator : {',', ';', '\t', '|', ' '}) {
      std::vector<std::string> names;
      for (const std::string_view field : split_quoted(line.text, separator))
        names.push_back(name_key(field) == "occurrences" ? "count" : name_key(field));
      if (std::ranges::count(names, "apgcode") != 1 || std::ranges::count(names, "count") != 1) continue;
      sample_names_ = names;
      std::erase_if(sample_names_, [](const std::string& name) { return !name.starts_with("sample"); });
      std::ranges::sort(sample_names_, {},
                        [](const std::string& name) { return std::pair(name.size(), name); });
      table_.columns.samples = std::max(table_.columns.samples, sample_names_.size());
      table_.columns.has_sweep = table_.columns.has_sweep || std::ranges::count(names, "rule") != 0;
      names_ = std::move(names);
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
    const std::string rule = line.parse(
        field("rule"), [](std::string_view text) { return text.empty() ? "" : rule_name(parse_rule(text)); });
    const std::string key =
        CensusKey{rule, line.parse(field("density"), parse_density_text), plain_text_of(apgcode)}.text();

    Totals::Row& row = table_.totals.row_of(key, plain_text_of(field("name")));
    CensusTotal& total = row.second;
    if (names_one_input(total.sample) && total.sample == plain_text_of(field("sample")))
      line.fail(field("sample"),
                "an earlier row has this object and sample, so some inputs would count twice");
    if (__builtin_add_overflow(total.count, line.parse(field("count"), parse_census_count), &total.count))
      line.fail(field("count"), "this object's counts add up to more than 2^64 - 1");
    for (const std::string& name : sample_names_)
      table_.totals.add_sample(row, kMostSamples, [&] { return plain_text_of(field(name)); });
  }

  CensusTable table_;
  std::vector<std::string> names_;
  std::vector<std::string> sample_names_;  // the first sample's first
  char separator_ = ',';
};

}  // namespace

bool names_one_input(std::string_view sample) {
  const std::vector<std::string_view> parts = words(sample);
  return parts.size() > 2 && parts[2] != "-" && !parts[2].starts_with("/dev/");
}

std::optional<std::string> rule_of_sample(std::string_view command) {
  const std::vector<std::string_view> parts = words(command, " '");
  const auto option = std::find(parts.rbegin(), parts.rend(), "-r");
  if (option != parts.rend() && option != parts.rbegin() && is_rule(*(option - 1)))
    return rule_name(parse_rule(*(option - 1)));
  if (parts.size() > 2 && (parts[2].starts_with("--soup") || parts[2].ends_with('!'))) return rule_name({});
  return std::nullopt;
}

void add_missing_names(Totals& totals) {
  for (auto& [key, total] : totals.census) {
    const CensusKey row = CensusKey::of(key);
    const std::string_view name = total.name.empty() ? common_name(row.apgcode) : "";
    if (name.empty()) continue;
    const std::optional<std::string> rule =
        row.rule.empty() ? rule_of_sample(total.sample) : std::string(row.rule);
    if (rule && parse_rule(*rule).table_from(0) == kernel::conway_table()) total.name = name;
  }
}

std::string census_csv(const Totals& totals, const CensusColumns& columns) {
  struct Entry {
    CensusKey key;
    const std::string* key_text;
    const CensusTotal* total;
  };
  std::vector<Entry> entries;
  entries.reserve(totals.census.size());
  for (const auto& [key, total] : totals.census) entries.push_back({CensusKey::of(key), &key, &total});
  std::ranges::stable_sort(entries, {}, [](const Entry& entry) {
    return std::tuple(entry.key.rule, entry.key.density, ~entry.total->count);
  });
  std::string text = "apgcode,name,count,sample";
  for (std::size_t number = 2; number <= columns.samples; ++number) text += fmt::format(",sample{}", number);
  text += columns.has_sweep ? ",rule,density\n" : "\n";
  for (const auto& [key, key_text, total] : entries) {
    Record record(RowFormat::kCsv, text);
    record.text("apgcode", key.apgcode);
    record.text("name", total->name);
    record.number("count", total->count);
    record.text("sample", total->sample);
    const auto further = totals.further_samples.find(*key_text);
    for (std::size_t i = 0; i + 1 < columns.samples; ++i) {
      const bool has_one = further != totals.further_samples.end() && i < further->second.size();
      record.text("sample", has_one ? further->second[i] : "");
    }
    if (columns.has_sweep) {
      record.text("rule", key.rule);
      record.text("density", key.density);
    }
    record.end();
  }
  return text;
}

CensusTable read_census(const std::string& path) { return CensusReader().read(path); }

}  // namespace tilelife::driver
