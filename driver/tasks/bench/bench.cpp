#include "driver/tasks/bench/bench.hpp"

#include <fmt/format.h>

#include "driver/support/errors.hpp"
#include "driver/support/io/file_identity.hpp"
#include "driver/support/io/output.hpp"
#include "driver/support/system/console.hpp"
#include "driver/support/system/stopping.hpp"
#include "driver/tasks/bench/results.hpp"
#include "driver/tasks/machine/pinning.hpp"

namespace tilelife::driver {
namespace {

// Reads the baseline, if there is one.
std::optional<Baseline> check_files(const BenchRequest& request) {
  const InputLog inputs;
  std::optional<Baseline> baseline(request.baseline);
  std::vector<std::string> outputs = {request.output};
  for (const std::optional<std::string>& path : {request.svg, request.report}) {
    if (path) outputs.push_back(*path);
  }
  refuse_shared_outputs(outputs);
  for (const std::string& path : outputs) inputs.refuse(path), check_writable(path);
  return baseline;
}

// A curve's rows stay together, since its speed-ups compare them.
bool wants_more(const Curve& curve, const BenchRequest& request, double seconds_after_it) {
  // Fewer may agree by luck.
  constexpr std::size_t kSamplesToBeTight = 5;
  const std::size_t samples = curve[0].samples.seconds.size();
  if (request.repeats) return samples < *request.repeats;
  const bool is_tight =
      samples >= kSamplesToBeTight && std::ranges::none_of(curve, &Samples::is_noisy, &Measurement::samples);
  return samples == 0 || (!is_tight && seconds_after_it <= request.seconds);
}

// All rows take turns. So a busy spell on the machine slows them alike, and shows in their margins.
void measure(std::vector<Curve>& curves, BenchResults& results) {
  const BenchRequest& request = results.request;
  const Stopwatch stopwatch;
  std::vector<double> seconds_of_turns(curves.size());
  for (bool goes_on = true; std::exchange(goes_on, false);) {
    pin_threads(this_hardware().places(request.pin, 1));
    for (std::size_t i = 0; i < request.kernels.size(); ++i)
      results.logic_times[i].add(time_of_logic(*request.kernels[i], 1));
    for (std::size_t i = 0; i < curves.size(); ++i) {
      if (!wants_more(curves[i], request, stopwatch.seconds() + seconds_of_turns[i])) continue;
      const Stopwatch turn;
      for (Measurement& row : curves[i]) row.take_sample();
      seconds_of_turns[i] = turn.seconds();
      goes_on = true;
    }
  }
}

// A row that only met a busy spell will have a good sample sooner or later, and one that is slower never.
void look_again(std::vector<Curve>& curves, const Baseline& baseline, double tolerance, double seconds) {
  const Stopwatch stopwatch;
  for (bool goes_on = true; std::exchange(goes_on, false);) {
    for (Curve& curve : curves) {
      for (Measurement& row : curve) {
        const std::optional<Change> change = baseline.compare(row, tolerance);
        if (!change || change->ratio <= 1 + tolerance || stopwatch.seconds() >= seconds) continue;
        row.take_sample();
        goes_on = true;
      }
    }
  }
}

// In a run that is cut short, a row that seems slower has not had its second look.
void add_rows(const Curve& curve, bool is_cut_short, BenchResults& results) {
  const Measurement& first = curve[0];
  for (const Measurement& measured : curve) {
    if (measured.samples.seconds.empty()) return;
    BenchResults::Row& row = results.rows.emplace_back(BenchResults::Row{measured});
    if (results.baseline) row.change = results.baseline->compare(row, results.request.tolerance);
    if (is_cut_short && row.has_verdict(Change::kSlower)) row.change->verdict = Change::kUnsure;
    if (row.roof) continue;
    row.speedup =
        first.seconds() / row.seconds() * static_cast<double>(row.size()) / static_cast<double>(first.size());
    row.efficiency = *row.speedup * first.cores() / row.cores();
    if (&measured != &first)
      row.margin_of_speedup =
          margin_of_ratio(first.samples.margin().value_or(0), row.samples.margin().value_or(0));
  }
}

// Returns the exit status.
int tell_results(const BenchResults& results, Console& console) {
  const BenchRequest& request = results.request;
  // An earlier result is not replaced by an empty one.
  if (!results.rows.empty()) {
    write_result(request.output, request.format == "table" ? results.text() : results.data());
    if (request.svg) write_result(*request.svg, results.speedup_svg());
    if (request.report) write_result(*request.report, results.html());
  }
  for (const std::string& caution : results.cautions()) console.note("tilelife: " + caution);
  const std::vector<std::string> faults = results.faults();
  for (const std::string& fault : faults) console.warn("tilelife: " + fault);
  const std::optional<Ending> ending = stop_request();
  if (ending) console.warn("tilelife: stopped " + ending->reason);
  if (faults.empty() && !results.rows.empty()) console.note("tilelife: " + results.clean_bill());
  return !faults.empty() ? kCheckDiffers : ending ? ending->status : kDone;
}

}  // namespace

int run_bench(const BenchRequest& request, Team* team) {
  BenchResults results = {request, check_files(request)};
  std::vector<Curve> curves = plan_curves(request, team);
  if (results.baseline) results.baseline->require_likes_of(curves);
  for (const Curve& curve : curves) results.rows_planned += curve.size();
  Console console(request.quiet);
  console.note(fmt::format("tilelife: measuring {}, {}", counted(results.rows_planned, "row"),
                           request.repeats ? counted(*request.repeats, "time") + " each"
                                           : "for up to " + duration_text(request.seconds)));
  // Once, from whichever thread comes first.
  std::optional<int> status;
  const auto finish = [&](bool is_cut_short) {
    const StopHold hold = hold_off_stop();
    if (status) return *status;
    status = kIoFailed;
    for (const Curve& curve : curves) add_rows(curve, is_cut_short, results);
    return *(status = tell_results(results, console));
  };
  const LastResort last_resort([&](const Ending&) { finish(/*is_cut_short=*/true); });
  try {
    const Stopwatch stopwatch;
    measure(curves, results);
    if (results.baseline) look_again(curves, *results.baseline, request.tolerance, 2 * stopwatch.seconds());
  } catch (const tiles::Interrupt::Raised&) {
    return finish(/*is_cut_short=*/true);
  } catch (...) {
    finish(/*is_cut_short=*/true);
    throw;
  }
  return finish(/*is_cut_short=*/false);
}

}  // namespace tilelife::driver
