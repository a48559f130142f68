#include "driver/tasks/batch/batch_plan.hpp"

#include "driver/support/io/checksum.hpp"

namespace tilelife::driver {

void Totals::append(const Totals& later) {
  numbers_used += later.numbers_used;
  fingerprint += later.fingerprint;
  inputs += later.inputs;
  bad_inputs += later.bad_inputs;
  status = std::max(status, later.status);
  for (const auto& [kind, count] : later.kinds) kinds[kind] += count;
  for (const auto& [apgcode, total] : later.census) {
    const auto [entry, is_new] = census.try_emplace(apgcode, total);
    if (!is_new) entry->second.count += total.count;
  }
}

std::uint64_t fingerprint_of(const Chunk& chunk) {
  if (chunk.path.empty()) return 0;
  return tiles::mix(tiles::mix(chunk.first) ^
                    (std::uint64_t{checksum_of(chunk.path)} << 32 | checksum_of(chunk.bytes)));
}

std::string census_csv(const Totals& totals) {
  std::vector<std::pair<std::string_view, const CensusTotal*>> entries;
  entries.reserve(totals.census.size());
  for (const auto& [apgcode, total] : totals.census) entries.emplace_back(apgcode, &total);
  std::ranges::stable_sort(entries, std::greater(), [](const auto& entry) { return entry.second->count; });
  std::string text = "apgcode,name,count,sample\n";
  for (const auto& [apgcode, total] : entries) {
    Record record(RowFormat::kCsv, text);
    record.text("apgcode", apgcode);
    record.text("name", total->name);
    record.number("count", total->count);
    record.text("sample", total->sample);
    record.end();
  }
  return text;
}

}  // namespace tilelife::driver
