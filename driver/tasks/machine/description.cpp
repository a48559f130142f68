#include "driver/tasks/machine/description.hpp"

#include <fmt/format.h>

#include "driver/support/numbers.hpp"
#include "driver/support/record.hpp"
#include "driver/support/text.hpp"

namespace tilelife::driver {

std::vector<std::pair<std::string, std::string>> Machine::facts() const {
  const auto cache_text = [](const Cache& cache) {
    return fmt::format("L{}: {} x {}", cache.level, cache.count,
                       bytes_text(static_cast<double>(cache.bytes)));
  };
  std::vector<std::pair<std::string, std::string>> all = {
      {"Processor", processor + (model.empty() ? "" : " (" + model + ")") + (simulated ? ", simulated" : "")},
      {"Cores", cores == 0
                    ? ""
                    : fmt::format("{} in {}, {}", cores, counted(sockets, "socket"),
                                  processors > cores ? fmt::format("as {} processors by SMT", processors)
                                                     : "without SMT")},
      {"Caches", join(caches, "; ", cache_text)},
      {"Memory", numa_nodes == 0 ? ""
                                 : fmt::format("{} in {}", bytes_text(static_cast<double>(memory_bytes)),
                                               counted(numa_nodes, "NUMA node"))},
      {"Allowed", allowed.empty() ? "" : "processors " + allowed},
      {"Governor", governor},
      {"System", system},
      {"Build", version.empty() ? "" : fmt::format("tilelife {}, by {}", version, compiler)},
      {"Date", date}};
  for (auto& [heading, text] : all) {
    if (text.empty()) text = "not known";
  }
  return all;
}

std::string Machine::json() const {
  const auto cache_json = [](const Cache& cache) {
    return fmt::format(R"({{"level":{},"bytes":{},"count":{}}})", cache.level, cache.bytes, cache.count);
  };
  std::string text;
  Record record(RowFormat::kJson, text);
  for_each_field(*this, [&]<class Value>(const char* key, const Value& value) {
    if constexpr (std::is_same_v<Value, std::string>) {
      record.text(key, value);
    } else {
      record.literal(key, fmt::to_string(value));
    }
  });
  record.literal("caches", "[" + join(caches, ",", cache_json) + "]");
  return text + "}";
}

std::string level_name(std::size_t level, std::size_t levels) {
  return level < levels ? fmt::format("L{}", level + 1) : "memory";
}

}  // namespace tilelife::driver
