#include "driver/tasks/machine/hardware.hpp"

#include <fmt/chrono.h>
#include <fmt/format.h>
#include <hwloc.h>

#include <algorithm>
#include <fstream>
#include <map>
#include <set>

#include "driver/support/escape.hpp"
#include "driver/support/numbers.hpp"
#include "driver/support/system/machine.hpp"
#include "driver/support/text.hpp"
#include "driver/tasks/machine/description.hpp"
#include "tiles/threads/platform.hpp"

namespace tilelife::driver {
namespace {

using CpuSet = std::unique_ptr<hwloc_bitmap_s, decltype(&hwloc_bitmap_free)>;

CpuSet set_of_cpus(std::span<const int> cpus) {
  CpuSet set(hwloc_bitmap_alloc(), hwloc_bitmap_free);
  if (!set) throw std::bad_alloc();
  for (const int cpu : cpus) hwloc_bitmap_set(set.get(), cpu);
  return set;
}

// What hwloc knows of a processor, or of anything that it is part of.
std::string info_of(hwloc_obj* part, const char* name) {
  for (; part != nullptr; part = part->parent) {
    if (const char* value = hwloc_obj_get_info_by_name(part, name)) return std::string(trim(value));
  }
  return "";
}

std::string model_numbers(hwloc_obj* cpu) {
  constexpr std::pair<const char*, const char*> kNumbers[] = {
      {"CPUFamilyNumber", "family "},     {"CPUModelNumber", "model "}, {"CPUStepping", "stepping "},
      {"CPUImplementer", "implementer "}, {"CPUPart", "part "},         {"CPURevision", "revision "}};
  std::vector<std::string> numbers;
  for (const auto& [name, label] : kNumbers) {
    if (const std::string value = info_of(cpu, name); !value.empty()) numbers.push_back(label + value);
  }
  return join(numbers, ", ");
}

std::string governors_of(const Cpus& cpus) {
  std::set<std::string> governors;
  for (const int cpu : cpus) {
    std::ifstream file(fmt::format("/sys/devices/system/cpu/cpu{}/cpufreq/scaling_governor", cpu));
    if (std::string name; file >> name) governors.insert(name);
  }
  return join(governors, ", ");
}

// Those for data that any of them uses.
std::set<const hwloc_obj*> caches_of(const Cpus& cpus, hwloc_topology* topology) {
  std::set<const hwloc_obj*> caches;
  for (const int cpu : cpus) {
    for (const hwloc_obj* part = hwloc_get_pu_obj_by_os_index(topology, cpu); part != nullptr;
         part = part->parent) {
      if (hwloc_obj_type_is_dcache(part->type) != 0 && part->attr->cache.size != 0) caches.insert(part);
    }
  }
  return caches;
}

// With those that share most next to each other.
Cpus all_cpus(hwloc_topology* topology) {
  Cpus cpus;
  for (hwloc_obj* cpu = nullptr; (cpu = hwloc_get_next_obj_by_type(topology, HWLOC_OBJ_PU, cpu)) != nullptr;)
    cpus.push_back(static_cast<int>(cpu->os_index));
  return cpus;
}

std::string sorted_cpus_text(Cpus cpus) {
  std::ranges::sort(cpus);
  return cpus_text(cpus);
}

Cpus parse_cpus(std::string_view text, const Cpus& allowed) {
  Cpus cpus;
  for (const std::string_view range : split(text, ",")) {
    const std::vector<std::string_view> ends = split(range, "-");
    const auto is_number = [](std::string_view end) {
      return !trim(end).empty() && has_only(trim(end), kDigits);
    };
    if (ends.size() > 2 || !std::ranges::all_of(ends, is_number))
      throw BadValue(in_quotes(text) +
                     " is not spread, compact, none, or a list of processors such as 0-3,8");
    const std::uint64_t first = parse_count(ends.front());
    for (std::uint64_t cpu = first, last = parse_count(ends.back(), first); cpu <= last; ++cpu) {
      if (std::ranges::count(allowed, cpu) == 0)
        throw BadValue(
            fmt::format("processor {} is not among those allowed, {}", cpu, sorted_cpus_text(allowed)));
      if (std::ranges::count(cpus, cpu) != 0)
        throw BadValue(fmt::format("processor {} is listed twice", cpu));
      cpus.push_back(static_cast<int>(cpu));
    }
  }
  return cpus;
}

// So that however few are taken from the front, they lie as far apart as can be. The parts at each depth take
// turns, from the smallest up, and last the cores, so that none gets a second thread before all have one.
Cpus spread_out(Cpus cpus, hwloc_topology* topology) {
  const auto take_turns = [&](int depth) {
    std::map<const hwloc_obj*, int> taken;
    std::map<int, int> turns;
    for (const int cpu : cpus)
      turns[cpu] = taken[hwloc_get_ancestor_obj_by_depth(topology, depth,
                                                         hwloc_get_pu_obj_by_os_index(topology, cpu))]++;
    std::ranges::stable_sort(cpus, {}, [&](int cpu) { return turns[cpu]; });
  };
  for (int depth = hwloc_topology_get_depth(topology) - 1; depth > 0; --depth) take_turns(depth);
  take_turns(hwloc_get_type_or_below_depth(topology, HWLOC_OBJ_CORE));
  return cpus;
}

Cpus share_of_this_rank(const Cpus& cpus) {
  const RanksNearby ranks = ranks_nearby();
  const auto boundary = [&](int place) { return std::ssize(cpus) * place / ranks.on_same_cores; };
  const auto first = boundary(ranks.place_on_cores);
  return {cpus.begin() + first, cpus.begin() + std::max(first + 1, boundary(ranks.place_on_cores + 1))};
}

}  // namespace

std::string cpus_text(std::span<const int> cpus) {
  std::vector<std::string> ranges;
  for (std::size_t first = 0, last = 0; first < cpus.size(); first = ++last) {
    while (last + 1 < cpus.size() && cpus[last + 1] == cpus[last] + 1) ++last;
    ranges.push_back(fmt::format(fmt::runtime(first == last ? "{}" : "{}-{}"), cpus[first], cpus[last]));
  }
  return join(ranges, ",");
}

Hardware::Hardware() {
  hwloc_topology* topology = nullptr;
  if (hwloc_topology_init(&topology) != 0) throw std::bad_alloc();
  topology_.reset(topology, hwloc_topology_destroy);
  hwloc_topology_set_flags(topology, HWLOC_TOPOLOGY_FLAG_INCLUDE_DISALLOWED);
  const CpuSet own = set_of_cpus({});
  if (hwloc_topology_load(topology) != 0 || hwloc_get_cpubind(topology, own.get(), HWLOC_CPUBIND_THREAD) != 0)
    throw IoError("find", "this machine's processors", errno);
  allowed_ = all_cpus(topology);
  std::erase_if(allowed_, [&](int cpu) { return hwloc_bitmap_isset(own.get(), cpu) == 0; });
}

bool Hardware::is_made_up() const { return hwloc_topology_is_thissystem(topology_.get()) == 0; }

Machine Hardware::describe() const {
  hwloc_topology* topology = topology_.get();
  hwloc_obj* first = hwloc_get_pu_obj_by_os_index(topology, allowed_.front());
  const auto count = [&](hwloc_obj_type_t type) { return hwloc_get_nbobjs_by_type(topology, type); };
  std::map<std::pair<unsigned, std::uint64_t>, int> caches;
  for (const hwloc_obj* cache : caches_of(all_cpus(topology), topology))
    ++caches[{cache->attr->cache.depth, cache->attr->cache.size}];
  const std::string processor = info_of(first, "CPUModel");
  Json machine = {{"processor", processor.empty() ? "unknown processor" : processor},
                  {"model", model_numbers(first)},
                  {"sockets", std::max(count(HWLOC_OBJ_PACKAGE), 1)},
                  {"cores", count(count(HWLOC_OBJ_CORE) != 0 ? HWLOC_OBJ_CORE : HWLOC_OBJ_PU)},
                  {"processors", count(HWLOC_OBJ_PU)},
                  {"numa_nodes", count(HWLOC_OBJ_NUMANODE)},
                  {"memory_bytes", hwloc_get_root_obj(topology)->total_memory},
                  {"caches", Json::array()},
                  {"allowed", sorted_cpus_text(allowed_)},
                  {"governor", is_made_up() ? "" : governors_of(allowed_)},
                  {"system", trim(info_of(first, "OSName") + " " + info_of(first, "OSRelease"))},
                  // Only clang names itself there.
                  {"compiler", is_digit(__VERSION__[0]) ? "GCC " __VERSION__ : __VERSION__},
                  {"version", TILELIFE_VERSION},
                  {"date", fmt::format("{:%Y-%m-%dT%H:%M:%SZ}", fmt::gmtime(std::time(nullptr)))},
                  {"simulated", is_made_up() || !tiles::platform->is_real()}};
  std::replace(machine.begin(), machine.end(), Json(""), Json(nullptr));
  for (const auto& [kind, number] : caches)
    machine["caches"].push_back({{"level", kind.first}, {"bytes", kind.second}, {"count", number}});
  return {machine.dump(-1, ' ', false, Json::error_handler_t::replace), facts_of(machine),
          machine["processor"], machine["simulated"]};
}

Cpus Hardware::places(std::string_view pin, int threads) const {
  if (pin == "none") return {};
  Cpus cpus = share_of_this_rank(pin == "spread" || pin == "compact" ? allowed_ : parse_cpus(pin, allowed_));
  Cpus chosen = pin == "spread" ? spread_out(cpus, topology_.get()) : cpus;
  chosen.resize(std::min<std::size_t>(cpus.size(), threads));
  std::erase_if(cpus, [&](int cpu) { return std::ranges::count(chosen, cpu) == 0; });
  return cpus;
}

std::vector<double> Hardware::cache_bytes(const Cpus& cpus) const {
  std::vector<double> bytes;
  for (const hwloc_obj* cache : caches_of(cpus, topology_.get())) {
    bytes.resize(std::max<std::size_t>(bytes.size(), cache->attr->cache.depth));
    bytes[cache->attr->cache.depth - 1] += static_cast<double>(cache->attr->cache.size);
  }
  return bytes;
}

std::string Hardware::whereabouts(int cpu) const {
  const auto number_of = [&](hwloc_obj_type_t type) {
    hwloc_obj* own = hwloc_get_pu_obj_by_os_index(topology_.get(), cpu);
    const hwloc_obj* part = hwloc_get_ancestor_obj_by_type(topology_.get(), type, own);
    return part != nullptr && part->os_index != HWLOC_UNKNOWN_INDEX ? std::to_string(part->os_index) : "?";
  };
  return fmt::format("socket {}, core {}", number_of(HWLOC_OBJ_PACKAGE), number_of(HWLOC_OBJ_CORE));
}

bool Hardware::bind(std::optional<int> cpu) const {
  const CpuSet set = cpu ? set_of_cpus({&*cpu, 1}) : set_of_cpus(allowed_);
  return hwloc_set_cpubind(topology_.get(), set.get(), HWLOC_CPUBIND_THREAD) == 0;
}

// Never destroyed, as helpers may still be leaving their seats when the program ends.
const Hardware& this_hardware() {
  static const Hardware* const hardware = new Hardware;
  return *hardware;
}

}  // namespace tilelife::driver
