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
  std::vector<const std::pair<const std::string, CensusTotal>*> entries;
  entries.reserve(totals.census.size());
  for (const auto& entry : totals.census) entries.push_back(&entry);
  std::ranges::sort(entries, [](const auto* a, const auto* b) {
    return std::tie(b->second.count, a->first) < std::tie(a->second.count, b->first);
  });
  std::string text = "apgcode,name,count,sample\n";
  for (const auto* entry : entries) {
    Record record(RowFormat::kCsv, text);
    record.text("apgcode", entry->first);
    record.text("name", entry->second.name);
    record.number("count", entry->second.count);
    record.text("sample", entry->second.sample);
    record.end();
  }
  return text;
}

}  // namespace tilelife::driver
