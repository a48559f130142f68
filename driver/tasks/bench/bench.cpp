#include "driver/tasks/bench/bench.hpp"

#include <fmt/format.h>

#include "driver/support/errors.hpp"
#include "driver/support/io/file_identity.hpp"
#include "driver/support/io/output.hpp"
#include "driver/support/system/console.hpp"
#include "driver/support/system/stopping.hpp"
#include "driver/tasks/bench/probes.hpp"
#include "driver/tasks/bench/results.hpp"
#include "driver/tasks/machine/pinning.hpp"

namespace tilelife::driver {
namespace {

// Fewer may agree by luck.
constexpr std::size_t kSamplesToBeTight = 5;

// Reads the baseline, if there is one.
std::optional<Baseline> check_files(const BenchRequest& request) {
  const InputLog inputs;
  std::optional<Baseline> baseline;
  if (request.baseline) baseline.emplace(*request.baseline);
  std::vector<std::string> outputs = {request.output};
  for (const std::optional<std::string>& path : {request.svg, request.report}) {
    if (path) outputs.push_back(*path);
  }
  refuse_shared_outputs(outputs);
  for (const std::string& path : outputs) inputs.refuse(path), check_writable(path);
  return baseline;
}

class Bench {
 public:
  Bench(const BenchRequest& request, Team* team)
      : request_(request),
        baseline_(check_files(request)),
        machine_(this_hardware().describe()),
        curves_(plan_curves(request, team)),
        logic_times_(request.kernels.size()),
        console_(request.quiet) {
    if (baseline_) baseline_->require_likes_of(curves_);
    for (const Curve& curve : curves_) rows_planned_ += curve.size();
  }

  void measure();
  // Once, from whichever thread comes first. Returns the exit status.
  int finish();

 private:
  [[nodiscard]] bool wants_more(const Curve& curve, double seconds_left, double seconds_of_turn) const;
  void time_one_core();
  void look_again(double seconds);
  [[nodiscard]] BenchResults results() const;

  const BenchRequest& request_;
  std::optional<Baseline> baseline_;
  Machine machine_;
  std::vector<Curve> curves_;
  std::size_t rows_planned_ = 0;
  std::vector<Samples> logic_times_;  // by kernel
  std::atomic<bool> has_looked_again_ = false;
  Console console_;
  std::optional<int> status_;
};

// A curve's rows stay together, since its speed-ups compare them.
bool Bench::wants_more(const Curve& curve, double seconds_left, double seconds_of_turn) const {
  const std::size_t samples = curve[0].samples.seconds.size();
  if (request_.repeats) return samples < *request_.repeats;
  const bool is_tight =
      samples >= kSamplesToBeTight && std::ranges::none_of(curve, &Samples::is_noisy, &Measurement::samples);
  return samples == 0 || (!is_tight && seconds_of_turn <= seconds_left);
}

void Bench::time_one_core() {
  pin_threads(this_hardware().places(request_.pin, 1));
  for (std::size_t i = 0; i < request_.kernels.size(); ++i) {
    const double time = time_of_logic(*request_.kernels[i], 1);
    const StopHold hold = hold_off_stop();
    logic_times_[i].seconds.push_back(time);
  }
}

// All rows take turns. So a busy spell on the machine slows them alike, and shows in their margins.
void Bench::measure() {
  console_.note(fmt::format("tilelife: measuring {}, {}", counted(rows_planned_, "row"),
                            request_.repeats ? counted(*request_.repeats, "time") + " each"
                                             : "for up to " + duration_text(request_.seconds)));
  const Stopwatch stopwatch;
  std::vector<double> seconds_of_turns(curves_.size());
  for (bool goes_on = true; std::exchange(goes_on, false);) {
    time_one_core();
    for (std::size_t i = 0; i < curves_.size(); ++i) {
      if (!wants_more(curves_[i], request_.seconds - stopwatch.seconds(), seconds_of_turns[i])) continue;
      const Stopwatch turn;
      for (Measurement& row : curves_[i]) row.take_sample();
      seconds_of_turns[i] = turn.seconds();
      goes_on = true;
    }
  }
  if (baseline_) look_again(2 * stopwatch.seconds());
  has_looked_again_ = true;
}

// A row that only met a busy spell will have a good sample sooner or later, and one that is slower never.
void Bench::look_again(double seconds) {
  const Stopwatch stopwatch;
  for (bool goes_on = true; std::exchange(goes_on, false);) {
    for (Curve& curve : curves_) {
      for (Measurement& row : curve) {
        const std::optional<Change> change = baseline_->compare(row, request_.tolerance);
        if (!change || change->ratio <= 1 + request_.tolerance || stopwatch.seconds() >= seconds) continue;
        row.take_sample();
        goes_on = true;
      }
    }
  }
}

BenchResults Bench::results() const {
  BenchResults results = {request_, machine_, baseline_ ? &*baseline_ : nullptr, {}, rows_planned_};
  for (const Curve& curve : curves_) {
    const Measurement& first = curve[0];
    for (const Measurement& measured : curve) {
      if (measured.samples.seconds.empty()) break;
      BenchResults::Row& row = results.rows.emplace_back(BenchResults::Row{measured});
      if (baseline_) row.change = baseline_->compare(row, request_.tolerance);
      if (row.is_slower() && !has_looked_again_) row.change->verdict = Change::kUnsure;
      if (row.roof) continue;
      row.speedup = first.seconds() / row.seconds() * static_cast<double>(row.size()) /
                    static_cast<double>(first.size());
      row.efficiency = *row.speedup * first.cores() / row.cores();
      if (&measured != &first)
        row.margin_of_speedup =
            margin_of_ratio(first.samples.margin().value_or(0), row.samples.margin().value_or(0));
    }
  }
  for (std::size_t i = 0; i < logic_times_.size() && !logic_times_[i].seconds.empty(); ++i)
    results.limits_of_one_core.emplace_back(request_.kernels[i], 1 / logic_times_[i].median());
  return results;
}

int Bench::finish() {
  const StopHold hold = hold_off_stop();
  if (status_) return *status_;
  status_ = kIoFailed;
  const BenchResults found = results();
  // An earlier result is not replaced by an empty one.
  if (!found.rows.empty()) {
    write_result(request_.output, found.text());
    if (request_.svg) write_result(*request_.svg, chart_svg(found.speedup_chart()));
    if (request_.report) write_result(*request_.report, found.html());
  }
  for (const std::string& caution : found.cautions()) console_.note("tilelife: " + caution);
  const std::vector<std::string> faults = found.faults();
  for (const std::string& fault : faults) console_.warn("tilelife: " + fault);
  const std::optional<Ending> ending = stop_request();
  if (ending) console_.warn("tilelife: stopped " + ending->reason);
  if (faults.empty() && !found.rows.empty()) console_.note("tilelife: " + found.clean_bill());
  return *(status_ = !faults.empty() ? kCheckDiffers : ending ? ending->status : kDone);
}

}  // namespace

int run_bench(const BenchRequest& request, Team* team) {
  Bench bench(request, team);
  const LastResort last_resort([&](const Ending&) { bench.finish(); });
  try {
    bench.measure();
  } catch (const tiles::Interrupt::Raised&) {
    return bench.finish();
  } catch (...) {
    bench.finish();
    throw;
  }
  return bench.finish();
}

}  // namespace tilelife::driver
