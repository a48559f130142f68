#include "driver/tasks/machine/description.hpp"

#include <fmt/format.h>

#include "driver/support/numbers.hpp"
#include "driver/support/text.hpp"

namespace tilelife::driver {

Facts facts_of(const Json& machine) {
  const auto text = [&](const char* key) { return field_in<std::string>(machine, key, ""); };
  const auto count = [&](const char* key) { return field_in<int>(machine, key, 0); };
  const auto cache_text = [](const Json& cache) {
    return fmt::format("L{}: {} x {}", field_in<int>(cache, "level"), field_in<int>(cache, "count"),
                       bytes_text(field_in<double>(cache, "bytes")));
  };
  Facts facts;
  const auto add = [&](const char* heading, const char* key, const std::string& words) {
    facts.emplace_back(heading, machine.contains(key) && !machine[key].empty() ? words : "not known");
  };
  add("Processor", "processor",
      text("processor") + (text("model").empty() ? "" : " (" + text("model") + ")") +
          (field_in<bool>(machine, "simulated", false) ? ", simulated" : ""));
  const std::string smt = count("processors") > count("cores")
                              ? fmt::format("as {} processors by SMT", count("processors"))
                              : "without SMT";
  add("Cores", "cores",
      fmt::format("{} in {}, {}", count("cores"), counted(count("sockets"), "socket"), smt));
  add("Caches", "caches", machine.contains("caches") ? join(machine["caches"], "; ", cache_text) : "");
  add("Memory", "numa_nodes",
      bytes_text(field_in<double>(machine, "memory_bytes", 0)) + " in " +
          counted(count("numa_nodes"), "NUMA node"));
  add("Allowed", "allowed", "processors " + text("allowed"));
  add("Governor", "governor", text("governor"));
  add("System", "system", text("system"));
  add("Build", "version", fmt::format("tilelife {}, by {}", text("version"), text("compiler")));
  add("Date", "date", text("date"));
  return facts;
}

}  // namespace tilelife::driver
