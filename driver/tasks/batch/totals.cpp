#include "driver/tasks/batch/totals.hpp"

#include <fmt/format.h>

#include <algorithm>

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

void Totals::add_life(const LongestLife& life) {
  if (life.command.empty()) return;
  if (longest.command.empty() || life.lifespan > longest.lifespan ||
      (life.lifespan == longest.lifespan && life.number < longest.number))
    longest = life;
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
    add_sample(row, most_samples, [&] { return added.second.sample; });
    if (const auto further = later.further_samples.find(added.first);
        further != later.further_samples.end()) {
      for (const std::string& sample : further->second) add_sample(row, most_samples, [&] { return sample; });
    }
  }
  add_life(later.longest);
}

bool is_object_label(std::string_view apgcode) {
  return !apgcode.starts_with("zz_") && apgcode != "PATHOLOGICAL";
}

}  // namespace tilelife::driver
