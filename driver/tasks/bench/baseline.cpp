#include "driver/tasks/bench/baseline.hpp"

#include <fmt/format.h>

#include <set>
#include <sstream>

#include "driver/support/escape.hpp"
#include "driver/support/io/text_reader.hpp"
#include "driver/support/numbers.hpp"
#include "driver/support/text.hpp"
#include "driver/tasks/machine/description.hpp"

namespace tilelife::driver {
namespace {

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
    for (Json value; !(stream >> std::ws).eof() && stream >> value;) {
      if (value.is_array()) std::ranges::move(value, std::back_inserter(objects));
      if (!value.is_array()) objects.push_back(std::move(value));
    }
  } catch (const Json::exception&) {
    throw BadValue(fmt::format("it is {} after {}", stream.eof() ? "cut short" : "not JSON",
                               counted(objects.size(), "row")));
  }
  if (objects.empty()) throw BadValue("it has no rows");
  return objects;
}

Baseline::Row row_from(const Json& object) {
  Baseline::Row row = {field_in<std::string>(object, "workload"),  field_in<std::string>(object, "kernel"),
                       field_in<std::string>(object, "signature"), field_in<Coord>(object, "size"),
                       field_in<int>(object, "threads"),           field_in<int>(object, "ranks", 1)};
  const auto median = field_in<double>(object, "seconds");
  if (object.contains("samples")) {
    row.samples.seconds = field_in<std::vector<double>>(object, "samples");
  } else {
    // Earlier releases kept only the range, of three samples by default.
    const double factor = 1 + field_in<double>(object, "spread") / 2;
    row.samples.seconds = {median / factor, median, median * factor};
  }
  if (!row.samples.seconds.empty()) row.best = std::min(row.samples.best(), median);
  if (row.best <= 0) throw BadValue("a row's times are not all above 0");
  if (!field_in<bool>(object, "signature_matches"))
    throw BadValue("its result for " + in_quotes(row.workload) + " was wrong");
  return row;
}

bool is_of(const Workload& workload, const Baseline::Row& old) {
  return old.workload == workload.name && old.signature == fmt::format("{:016x}", workload.signature);
}

// Two machines may have different kernels. Then the last counts, which is the best by default.
const Baseline::Row* like_of(const Measurement& row, std::span<const Baseline::Row> rows) {
  const Baseline::Row* found = nullptr;
  for (const Baseline::Row& old : rows) {
    if (is_of(row.workload, old) && old.size == row.size() && old.threads == row.engine.threads &&
        old.ranks == row.ranks && (found == nullptr || found->kernel != row.engine.kernel->name))
      found = &old;
  }
  return found;
}

}  // namespace

Baseline::Baseline(const std::string& path) : name(path) {
  TextReader reader(open_file(path));
  try {
    const std::vector<Json> objects = objects_in(reader);
    std::set<std::tuple<std::string, std::string, Coord, int, int>> seen;
    for (const Json& object : objects) {
      const Row& row = rows.emplace_back(row_from(object));
      const auto written = field_in<std::size_t>(object, "rows", objects.size());
      if (written > objects.size())
        throw BadValue(fmt::format("it is cut short, with {} of its {} rows", objects.size(), written));
      if (written < objects.size() ||
          !seen.emplace(row.workload, row.kernel, row.size, row.threads, row.ranks).second)
        throw BadValue("it holds more than one result; keep one");
    }
    // Earlier releases kept only the processor, in the row itself.
    machine = facts_of(objects[0].contains("machine") ? objects[0]["machine"] : objects[0]);
  } catch (const BadValue& error) {
    throw BadValue(fmt::format("{} cannot be a baseline: {}", name, error.what()));
  }
}

// Two machines' sweeps may have few boards in common, so one is needed only if there is nothing else.
void Baseline::require_likes_of(std::span<const Curve> curves) const {
  const auto has_like = [this](const Curve& curve) {
    return std::ranges::any_of(curve,
                               [this](const Measurement& row) { return like_of(row, rows) != nullptr; });
  };
  for (const Curve& curve : curves) {
    if (has_like(curve) || (curve[0].roof && std::ranges::any_of(curves, has_like))) continue;
    std::set<std::string> names;
    std::set<std::string> runs;
    for (const Row& old : rows) {
      names.insert(in_quotes(old.workload));
      if (is_of(curve[0].workload, old))
        runs.insert(fmt::format("size {} on {}", old.size, counted(old.threads, "thread")) +
                    (old.ranks == 1 ? "" : " of " + counted(old.ranks, "rank")));
    }
    const std::string wanted = in_quotes(curve[0].workload.name);
    throw BadValue(
        name + " is from other workloads: " +
        (!names.contains(wanted)
             ? "it lacks " + wanted + ", and has " + join(names, ", ") + "; choose with -w or --sweep"
         : runs.empty() ? "its " + wanted + " has another signature; use its program, --size and --scaling"
                        : "its " + wanted + " has only " + join(runs, ", ")));
  }
}

// Whatever else runs on a machine can only add time, so the best samples vary far less than the medians.
std::optional<Change> Baseline::compare(const Measurement& row, double tolerance) const {
  const Row* old = like_of(row, rows);
  if (old == nullptr) return std::nullopt;
  const double ratio = row.samples.best() / old->best;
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
  return Change{old->kernel, old->best, ratio, noise, verdict};
}

}  // namespace tilelife::driver
