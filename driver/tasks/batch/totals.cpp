#include "driver/tasks/batch/totals.hpp"

#include <fmt/format.h>

#include "driver/patterns/known_patterns.hpp"
#include "driver/patterns/rules/rule_text.hpp"
#include "driver/support/record.hpp"
#include "driver/support/text.hpp"

namespace tilelife::driver {

std::string CensusKey::text() const {
  return rule.empty() && density.empty() ? std::string(apgcode)
                                         : fmt::format("{}\t{}\t{}", rule, density, apgcode);
}

CensusKey CensusKey::of(std::string_view text) {
  const std::vector<std::string_view> parts = split(text, "\t");
  return parts.size() == 3 ? CensusKey{parts[0], parts[1], parts[2]} : CensusKey{.apgcode = text};
}

Totals::Row& Totals::row_of(const std::string& key, std::string_view name) {
  Row& row = *census.try_emplace(key).first;
  if (row.second.name.empty()) row.second.name = name;
  return row;
}

void Totals::add_sample(Row& row, std::size_t most_samples, const std::function<std::string()>& command) {
  if (std::string& first = row.second.sample; first.empty()) {
    first = command();
  } else if (most_samples > 1) {
    std::vector<std::string>& further = further_samples[row.first];
    if (std::string text = further.size() + 1 < most_samples ? command() : ""; !text.empty())
      further.push_back(std::move(text));
  }
}

std::vector<std::string> Totals::samples_of(const Row& row) const {
  auto samples =
      further_samples.contains(row.first) ? further_samples.at(row.first) : std::vector<std::string>();
  samples.insert(samples.begin(), row.second.sample);
  return samples;
}

void Totals::append(const Totals& later, std::size_t most_samples) {
  numbers_used += later.numbers_used;
  fingerprint += later.fingerprint;
  inputs += later.inputs;
  bad_inputs += later.bad_inputs;
  status = std::max(status, later.status);
  for (const auto& [kind, count] : later.kinds) kinds[kind] += count;
  for (const Row& added : later.census) {
    Row& row = row_of(added.first, added.second.name);
    row.second.count += added.second.count;
    if (most_samples == 1 && !row.second.sample.empty()) continue;
    for (const std::string& sample : later.samples_of(added))
      add_sample(row, most_samples, [&] { return sample; });
  }
  if (longest.command.empty() || later.longest.lifespan > longest.lifespan) longest = later.longest;
}

void Totals::add_missing_names() {
  for (auto& [key, total] : census) {
    const CensusKey row = CensusKey::of(key);
    const std::string_view name = total.name.empty() ? common_name(row.apgcode) : "";
    if (name.empty()) continue;
    const std::optional<std::string> rule =
        row.rule.empty() ? rule_of_sample(total.sample) : std::string(row.rule);
    if (rule && parse_rule(*rule).table_from(0) == kernel::conway_table()) total.name = name;
  }
}

std::string Totals::census_csv(std::size_t sample_columns, bool has_sweep) const {
  std::multimap<std::tuple<std::string_view, std::string_view, std::uint64_t>, const Row*> in_order;
  for (const Row& row : census) {
    const CensusKey key = CensusKey::of(row.first);
    in_order.insert({{key.rule, key.density, ~row.second.count}, &row});
  }
  std::string text = "apgcode,name,count,sample";
  for (std::size_t number = 2; number <= sample_columns; ++number) text += fmt::format(",sample{}", number);
  text += has_sweep ? ",rule,density\n" : "\n";
  for (const auto& [rank, row] : in_order) {
    const CensusKey key = CensusKey::of(row->first);
    std::vector<std::string> samples = samples_of(*row);
    samples.resize(sample_columns);
    Record record(RowFormat::kCsv, text);
    record.text("apgcode", key.apgcode);
    record.text("name", row->second.name);
    record.number("count", row->second.count);
    for (const std::string& sample : samples) record.text("sample", sample);
    if (has_sweep) {
      record.text("rule", key.rule);
      record.text("density", key.density);
    }
    record.end();
  }
  return text;
}

std::optional<std::string> rule_of_sample(std::string_view command) {
  const std::vector<std::string_view> parts = words(command, " '");
  const auto option = std::find(parts.rbegin(), parts.rend(), "-r");
  if (option != parts.rend() && option != parts.rbegin() && is_rule(*(option - 1)))
    return rule_name(parse_rule(*(option - 1)));
  if (parts.size() > 2 && (parts[2].starts_with("--soup") || parts[2].ends_with('!'))) return rule_name({});
  return std::nullopt;
}

}  // namespace tilelife::driver
