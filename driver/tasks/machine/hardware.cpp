#include "driver/tasks/machine/hardware.hpp"

#include <fmt/chrono.h>
#include <fmt/format.h>
#include <hwloc.h>

#include <algorithm>
#include <fstream>
#include <map>
#include <set>

#include "driver/support/errors.hpp"
#include "driver/support/escape.hpp"
#include "driver/support/numbers.hpp"
#include "driver/support/system/machine.hpp"
#include "driver/support/text.hpp"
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

// The children take turns, so that however few are taken from the front, they lie as far apart as can be.
Cpus deal_from(const hwloc_obj& part, const hwloc_bitmap_s& wanted) {
  if (hwloc_bitmap_intersects(part.cpuset, &wanted) == 0) return {};
  if (part.type == HWLOC_OBJ_PU) return {static_cast<int>(part.os_index)};
  std::multimap<std::size_t, int> by_turn;
  for (const hwloc_obj* child : std::span(part.children, part.arity)) {
    for (std::size_t turn = 0; const int cpu : deal_from(*child, wanted)) by_turn.emplace(turn++, cpu);
  }
  Cpus dealt;
  for (const auto& [turn, cpu] : by_turn) dealt.push_back(cpu);
  return dealt;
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
  for (hwloc_obj* cpu = nullptr;
       (cpu = hwloc_get_next_obj_by_type(topology, HWLOC_OBJ_PU, cpu)) != nullptr;) {
    if (hwloc_bitmap_isset(own.get(), cpu->os_index) != 0)
      allowed_.push_back(static_cast<int>(cpu->os_index));
  }
}

bool Hardware::is_made_up() const { return hwloc_topology_is_thissystem(topology_.get()) == 0; }

// Of data, from the first level on.
std::vector<const hwloc_obj*> Hardware::caches_of(int cpu) const {
  std::vector<const hwloc_obj*> caches;
  for (const hwloc_obj* part = hwloc_get_pu_obj_by_os_index(topology_.get(), cpu); part != nullptr;
       part = part->parent) {
    if (hwloc_obj_type_is_dcache(part->type) != 0 && part->attr->cache.size != 0) caches.push_back(part);
  }
  return caches;
}

Machine Hardware::describe() const {
  hwloc_topology* topology = topology_.get();
  hwloc_obj* first = hwloc_get_pu_obj_by_os_index(topology, allowed_.front());
  const auto count = [&](hwloc_obj_type_t type) { return hwloc_get_nbobjs_by_type(topology, type); };
  Cpus in_order = allowed_;
  std::ranges::sort(in_order);
  Machine machine = {
      .processor = info_of(first, "CPUModel"),
      .model = model_numbers(first),
      .sockets = std::max(count(HWLOC_OBJ_PACKAGE), 1),
      .cores = count(count(HWLOC_OBJ_CORE) != 0 ? HWLOC_OBJ_CORE : HWLOC_OBJ_PU),
      .processors = count(HWLOC_OBJ_PU),
      .numa_nodes = count(HWLOC_OBJ_NUMANODE),
      .memory_bytes = hwloc_get_root_obj(topology)->total_memory,
      .allowed = cpus_text(in_order),
      .governor = is_made_up() ? "" : governors_of(allowed_),
      .system = std::string(trim(info_of(first, "OSName") + " " + info_of(first, "OSRelease"))),
      // Only clang names itself there.
      .compiler = is_digit(__VERSION__[0]) ? "GCC " __VERSION__ : __VERSION__,
      .version = TILELIFE_VERSION,
      .date = fmt::format("{:%Y-%m-%dT%H:%M:%SZ}", fmt::gmtime(std::time(nullptr))),
      .simulated = is_made_up() || !tiles::platform->is_real()};
  if (machine.processor.empty()) machine.processor = "unknown processor";

  std::map<std::pair<int, std::uint64_t>, std::set<const hwloc_obj*>> by_kind;
  for (hwloc_obj* cpu = nullptr;
       (cpu = hwloc_get_next_obj_by_type(topology, HWLOC_OBJ_PU, cpu)) != nullptr;) {
    for (const hwloc_obj* cache : caches_of(static_cast<int>(cpu->os_index)))
      by_kind[{cache->attr->cache.depth, cache->attr->cache.size}].insert(cache);
  }
  for (const auto& [kind, caches] : by_kind)
    machine.caches.push_back({kind.first, kind.second, static_cast<int>(caches.size())});
  return machine;
}

Cpus Hardware::parse_list(std::string_view text) const {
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
      if (std::ranges::none_of(allowed_, [&](int own) { return std::cmp_equal(own, cpu); }))
        throw BadValue(fmt::format("processor {} is not among those allowed, {}", cpu, describe().allowed));
      if (std::ranges::count(cpus, static_cast<int>(cpu)) != 0)
        throw BadValue(fmt::format("processor {} is listed twice", cpu));
      cpus.push_back(static_cast<int>(cpu));
    }
  }
  return cpus;
}

// No core gets a second thread before all have one.
Cpus Hardware::spread_over(const Cpus& cpus, std::size_t threads) const {
  std::map<const hwloc_obj*, int> taken;
  std::multimap<int, int> by_turn;
  for (const int cpu : deal_from(*hwloc_get_root_obj(topology_.get()), *set_of_cpus(cpus))) {
    hwloc_obj* own = hwloc_get_pu_obj_by_os_index(topology_.get(), cpu);
    const hwloc_obj* core = hwloc_get_ancestor_obj_by_type(topology_.get(), HWLOC_OBJ_CORE, own);
    by_turn.emplace(taken[core != nullptr ? core : own]++, cpu);
  }
  std::set<int> chosen;
  for (const auto& [turn, cpu] : by_turn) {
    if (chosen.size() < threads) chosen.insert(cpu);
  }
  Cpus in_order = cpus;
  std::erase_if(in_order, [&](int cpu) { return !chosen.contains(cpu); });
  return in_order;
}

Cpus Hardware::places(std::string_view pin, int threads) const {
  if (pin == "none") return {};
  if (pin == "spread") return spread_over(share_of_this_rank(allowed_), threads);
  Cpus cpus = share_of_this_rank(pin == "compact" ? allowed_ : parse_list(pin));
  cpus.resize(std::min<std::size_t>(cpus.size(), threads));
  return cpus;
}

std::vector<double> Hardware::cache_bytes(const Cpus& cpus) const {
  std::set<const hwloc_obj*> in_use;
  std::vector<double> bytes;
  for (const int cpu : cpus) {
    for (const hwloc_obj* cache : caches_of(cpu)) {
      bytes.resize(std::max<std::size_t>(bytes.size(), cache->attr->cache.depth));
      if (in_use.insert(cache).second)
        bytes[cache->attr->cache.depth - 1] += static_cast<double>(cache->attr->cache.size);
    }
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
