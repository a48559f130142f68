#include "driver/tasks/bench/baseline.hpp"

#include <fmt/format.h>

#include <nlohmann/json.hpp>
#include <sstream>

#include "driver/support/escape.hpp"
#include "driver/support/io/text_reader.hpp"
#include "driver/support/numbers.hpp"
#include "driver/support/text.hpp"

namespace tilelife::driver {
namespace {

using Json = nlohmann::json;

constexpr std::size_t kMostBaselineBytes = std::size_t{32} << 20;

// Any number of values, as they are written or as `jq` leaves them: on many lines, or in a list.
std::vector<Json> objects_in(TextReader& reader) {
  const std::string_view text = trim(reader.peek(kMostBaselineBytes + 1), " \t\n");
  if (text.size() >= kMostBaselineBytes)
    throw BadValue("it is larger than " + bytes_text(kMostBaselineBytes));
  if (text.empty()) throw BadValue("it is empty");
  if (!is_one_of(text[0], "{[")) throw BadValue("it is not JSON; make one with 'tilelife bench -f json'");
  std::vector<Json> objects;
  std::istringstream stream{std::string(text)};
  try {
    for (Json value; !(stream >> std::ws).eof();) {
      stream >> value;
      if (!value.is_array())
        objects.push_back(std::move(value));
      else
        std::ranges::move(value, std::back_inserter(objects));
    }
  } catch (const Json::exception&) {
    throw BadValue(fmt::format("it is {} after {}", stream.eof() ? "cut short" : "not JSON",
                               counted(objects.size(), "row")));
  }
  return objects;
}

template <class Value>
Value field_in(const Json& object, const char* key) try {
  return object.at(key).get<Value>();
} catch (const Json::exception&) {
  throw BadValue(fmt::format("a row has no usable '{}', so it is not a timing by 'tilelife bench'", key));
}

// Leaves the value alone if the object has none.
template <class Value>
void take_field(const Json& object, const char* key, Value& value) {
  if (object.contains(key) && !object[key].is_null()) value = field_in<Value>(object, key);
}

Baseline::Row row_from(const Json& object) {
  Baseline::Row row = {field_in<std::string>(object, "workload"),  field_in<std::string>(object, "kernel"),
                       field_in<std::string>(object, "signature"), field_in<Coord>(object, "size"),
                       field_in<int>(object, "threads"),           1,
                       field_in<double>(object, "seconds")};
  take_field(object, "ranks", row.ranks);
  take_field(object, "samples", row.samples.seconds);
  // Earlier releases kept only the range, of three samples by default.
  if (!object.contains("samples")) {
    const double factor = 1 + field_in<double>(object, "spread") / 2;
    row.samples.seconds = {row.seconds / factor, row.seconds, row.seconds * factor};
  }
  if (row.samples.seconds.empty() || std::min(std::ranges::min(row.samples.seconds), row.seconds) <= 0)
    throw BadValue("a row's times are not all above 0");
  if (!field_in<bool>(object, "signature_matches"))
    throw BadValue("its result for " + in_quotes(row.workload) + " was wrong");
  return row;
}

Machine machine_from(const Json& row) {
  Machine machine;
  take_field(row, "processor", machine.processor);
  if (!row.contains("machine")) return machine;
  Machine::for_each_field(machine,
                          [&](const char* key, auto& value) { take_field(row["machine"], key, value); });
  if (!row["machine"].contains("caches")) return machine;
  for (const Json& cache : row["machine"]["caches"])
    machine.caches.push_back({field_in<int>(cache, "level"), field_in<std::uint64_t>(cache, "bytes"),
                              field_in<int>(cache, "count")});
  return machine;
}

std::string signature_text(const Workload& workload) { return fmt::format("{:016x}", workload.signature); }

}  // namespace

Baseline::Baseline(const std::string& path) : name_(path) {
  TextReader reader(open_file(path));
  try {
    const std::vector<Json> objects = objects_in(reader);
    if (objects.empty()) throw BadValue("it has no rows");
    std::set<std::tuple<std::string, std::string, Coord, int, int>> seen;
    for (const Json& object : objects) {
      const Row& row = rows_.emplace_back(row_from(object));
      std::size_t written = objects.size();
      take_field(object, "rows", written);
      if (written > objects.size())
        throw BadValue(fmt::format("it is cut short, with {} of its {} rows", objects.size(), written));
      if (written < objects.size() ||
          !seen.emplace(row.workload, row.kernel, row.size, row.threads, row.ranks).second)
        throw BadValue("it holds more than one result; keep one");
    }
    machine_ = machine_from(objects[0]);
  } catch (const BadValue& error) {
    throw BadValue(fmt::format("{} cannot be a baseline: {}", name_, error.what()));
  }
}

// Two machines may have different kernels. Then the last counts, which is the best by default.
const Baseline::Row* Baseline::like_of(const Measurement& row) const {
  const std::string signature = signature_text(row.workload);
  const Row* found = nullptr;
  for (const Row& old : rows_) {
    if (old.workload == row.workload.name && old.signature == signature && old.size == row.size() &&
        old.threads == row.engine.threads && old.ranks == row.ranks &&
        (found == nullptr || found->kernel != row.engine.kernel->name))
      found = &old;
  }
  return found;
}

// Two machines' sweeps may have few boards in common, so one is needed only if there is nothing else.
void Baseline::require_likes_of(std::span<const Curve> curves) const {
  const auto has_like = [this](const Curve& curve) {
    return std::ranges::any_of(curve, [this](const Measurement& row) { return like_of(row) != nullptr; });
  };
  for (const Curve& curve : curves) {
    if (has_like(curve) || (curve[0].roof && std::ranges::any_of(curves, has_like))) continue;
    const Workload& workload = curve[0].workload;
    std::set<std::string> names;
    std::set<std::string> runs;
    for (const Row& old : rows_) {
      names.insert(old.workload);
      if (old.workload == workload.name && old.signature == signature_text(workload))
        runs.insert(fmt::format("size {} on {}", old.size, counted(old.threads, "thread")) +
                    (old.ranks == 1 ? "" : " of " + counted(old.ranks, "rank")));
    }
    const std::string wanted = in_quotes(workload.name);
    const std::string cause =
        !names.contains(std::string(workload.name))
            ? fmt::format("it lacks {}, and has {}; choose with -w or --sweep", wanted,
                          join(names, ", ", in_quotes))
        : runs.empty()
            ? fmt::format("its {} has another signature; use its program, --size and --scaling", wanted)
            : fmt::format("its {} has only {}", wanted, join(runs, ", "));
    throw BadValue(fmt::format("{} is from other workloads: {}", name_, cause));
  }
}

// Whatever else runs on a machine can only add time, so the best samples vary far less than the medians.
std::optional<Change> Baseline::compare(const Measurement& row, double tolerance) const {
  const Row* old = like_of(row);
  if (old == nullptr) return std::nullopt;
  const double before = std::min(old->samples.best(), old->seconds);
  const double ratio = row.samples.best() / before;
  // A run that was mostly disturbed may have had no quiet moment. The powers, here and in doubt_of_best, were
  // fitted as docs/benchmarking.md says.
  const double own_doubt =
      std::max(row.samples.doubt_of_best(), std::sqrt(row.seconds() / row.samples.best()) - 1);
  const double noise = margin_of_ratio(own_doubt, old->samples.doubt_of_best());
  const double change = std::max(ratio, 1 / ratio) - 1;
  const std::string_view verdict = change <= tolerance ? "same"
                                   : change <= noise   ? Change::kUnsure
                                   : ratio > 1         ? Change::kSlower
                                                       : "faster";
  return Change{old->kernel, before, ratio, noise, verdict};
}

}  // namespace tilelife::driver
