// Steps a run to its goal. The runner keeps a StopHold, so that the watcher never saves in the middle of a
// step or a row, and lets go of it only for work that may take long.
#include <fmt/format.h>

#include "driver/support/listing.hpp"
#include "driver/support/system/memory_budget.hpp"
#include "driver/tasks/run/run_plan.hpp"

namespace tilelife::driver {
namespace {

using tiles::Stop;

class Runner {
 public:
  explicit Runner(RunPlan& plan) : plan_(plan) {}

  Ending run() {
    Ending ending;
    // A file to check that is bad ends the run with its own message, once the state is saved.
    try {
      ending = step_to_last();
    } catch (const tiles::MemoryLimitError& error) {
      if (!error.place.empty()) save_and_rethrow();
      ending = {kBadInput, fmt::format("generation {} has too many cells to list within the memory limit; "
                                       "choose a smaller --window",
                                       engine_.generation())};
    } catch (const std::bad_alloc&) {
      const Overdraft overdraft;
      earlier_.reset();
      ending = {kStoppedAtLimit, "for want of memory to show a generation"};
    } catch (const TooLargeToList& error) {
      ending = {kBadInput, error.what()};
    } catch (const Failure& failure) {
      if (failure.status() != kBadInput) throw;
      save_and_rethrow();
    }
    plan_.console.clear_progress();
    const Overdraft overdraft;
    flush_and_save();
    return ending;
  }

 private:
  Ending step_to_last() {
    show_and_check(engine_.generation(), nullptr);
    const auto on_the_way = [this](Generation now, const tiles::Summary& summary) {
      show_and_check(now, &summary);
    };
    Stop stop = summaries_suffice() ? advance_to(last_, on_the_way) : Stop::kArrived;
    while (stop == Stop::kArrived && engine_.generation() < last_) {
      stop = step_to(next_stop());
      if (stop == Stop::kArrived) show_and_check(engine_.generation(), nullptr);
    }
    if (stop == Stop::kOutOfMemory || stop == Stop::kOutOfRange)
      return {kStoppedAtLimit, limit_reached(stop, engine_.options())};
    if (plan_.difference) return {kCheckDiffers};
    return stop == Stop::kAsked ? stop_request().value_or(Ending()) : Ending();
  }

  [[nodiscard]] bool needs_digests() const {
    return (!plan_.reports.empty() && plan_.request.shows_digest) ||
           (expected_ != nullptr && expected_->needs_digests());
  }

  [[nodiscard]] bool needs_cells() const {
    return std::ranges::any_of(plan_.reports, &Report::needs_cells) ||
           (expected_ != nullptr && expected_->needs_cells());
  }

  // Summarising every generation on the way beats stopping at each, if stops would be that close.
  [[nodiscard]] bool summaries_suffice() const {
    const Generation shortest_good_stride = needs_digests() ? 2 : 5;
    std::uint64_t stops = 0;
    for (const Report& report : plan_.reports)
      stops = std::max(stops, Schedule{begun_at_, last_, report.schedule.every}.count_after_first());
    if (expected_ != nullptr) stops += expected_->size();
    return !needs_cells() && (last_ - begun_at_) / shortest_good_stride < stops;
  }

  [[nodiscard]] Generation next_stop() const {
    Generation stop = expected_ != nullptr ? std::min(last_, expected_->next().value_or(last_)) : last_;
    for (const Report& report : plan_.reports)
      stop = std::min(stop, report.schedule.next_after(engine_.generation()));
    return stop;
  }

  Stop step_to(Generation goal) {
    if (plan_.request.marks_changes && plan_.schedule.shows(goal)) {
      if (const Stop stop = advance_to(goal - 1); stop != Stop::kArrived) return stop;
      earlier_.reset();
      earlier_ = copy_of_view(plan_.job.window.value_or(tiles::kWholePlane));
      if (!earlier_ && !std::exchange(told_of_unmarked_, true))
        plan_.console.warn(
            "tilelife: warning: there are too many cells to mark the changes; choose a small --window");
    }
    return advance_to(goal);
  }

  // Empty if the cells are too many.
  [[nodiscard]] std::optional<Pattern> copy_of_view(const Box& view) const try {
    if (!can_be_laid_out(engine_, view)) return std::nullopt;
    return copy_of(engine_, view, {}, TileMap::options_for_copy(engine_),
                   plan_.request.start.reading.backend);
  } catch (const tiles::MemoryLimitError&) {
    return std::nullopt;
  }

  // Pauses for each checkpoint, as the cells cannot be looked at while they are advancing.
  Stop advance_to(Generation goal, const tiles::Observer::OnGeneration& on_generation = {}) {
    Generation resumed = 0;
    const tiles::Observer observer = {
        [&] { return keep_going() && !(checkpoint_due_ && engine_.generation() != resumed); }, on_generation,
        needs_cells() || needs_digests() ? 0 : last_, on_generation && needs_digests() ? &digest_ : nullptr,
        last_};
    Stop stop = Stop::kAsked;
    while (stop == Stop::kAsked && keep_going()) {
      if (std::exchange(checkpoint_due_, false)) {
        flush_and_save();
        checkpoint_timer_.restart(stopwatch_.seconds());
      }
      resumed = engine_.generation();
      stop = engine_.advance_to(goal, observer);
    }
    return stop;
  }

  bool keep_going() {
    if (plan_.difference || stop_token().raised()) return false;
    const double seconds = stopwatch_.seconds();
    if (plan_.checkpoint && checkpoint_timer_.due(seconds)) {
      checkpoint_due_ = true;
    } else if (refresh_.due(seconds)) {
      flush();
      plan_.console.show_progress(
          fmt::format("generation {} of {}", grouped(engine_.generation()), grouped(last_)),
          static_cast<double>(engine_.generation() - begun_at_), static_cast<double>(last_ - begun_at_),
          "gen", seconds);
    }
    return true;
  }

  // Without a summary, the engine is at that generation and may be looked at.
  void show_and_check(Generation generation, const tiles::Summary* summary) {
    const bool is_shown = plan_.is_shown(generation);
    const bool is_checked = expected_ != nullptr && expected_->next() == generation;
    if ((!is_shown && !is_checked) || plan_.difference) return;
    Frame frame = {{generation, summary != nullptr ? *summary : engine_.summary(), {}},
                   summary != nullptr ? nullptr : &engine_,
                   earlier_ ? &**earlier_ : nullptr};
    const auto digest = [&] {
      if (summary != nullptr) return digest_;
      engine_.prepare_to_be_read();
      without_hold([this] { digest_ = digest_of(engine_); }, false);
      return digest_;
    };
    if (is_shown && plan_.request.shows_digest && plan_.schedule.shows(generation)) frame.digest = digest();
    if (is_shown) show(frame);
    if (!is_checked) return;
    if (expected_->needs_digests() && !frame.digest) frame.digest = digest();
    if (expected_->needs_cells()) engine_.prepare_to_be_read();
    std::optional<Difference> difference;
    without_hold([&] { difference = expected_->compare(frame); }, false);
    plan_.difference = std::move(difference);
  }

  // What the checkpoint covers comes last, and is not parted from `latest_shown` by any save.
  void show(const Frame& frame) {
    if (shares_terminal_) plan_.console.clear_progress();
    for (const bool takes_long : {true, false}) {
      for (const Report& report : plan_.reports) {
        if (report.may_take_long != takes_long || !report.schedule.shows(frame.generation)) continue;
        if (report.needs_cells) engine_.prepare_to_be_read();
        takes_long ? without_hold([&] { report.show(frame); }) : report.show(frame);
      }
    }
    plan_.latest_shown = frame.generation;
  }

  // Reading and writing may take long or wait on a pipe, and leave the cells alone, so the watcher may save
  // meanwhile.
  void without_hold(const auto& work, bool writes = true) {
    const auto hold_again = [](Runner* runner) {
      runner->hold_.lock();
      runner->plan_.is_writing = false;
    };
    plan_.is_writing = writes;
    hold_.unlock();
    const std::unique_ptr<Runner, decltype(hold_again)> afterwards(this, hold_again);
    work();
  }

  void flush() {
    if (plan_.has_row_file) plan_.output->flush();
    if (plan_.output->has_pending()) without_hold([this] { plan_.output->flush(); });
  }

  // The rows go first, so that a snapshot is never ahead of the output.
  void flush_and_save() {
    flush();
    if (plan_.checkpoint && !plan_.has_row_file) plan_.output->sync();
    plan_.save_checkpoint();
  }

  [[noreturn]] void save_and_rethrow() {
    flush_and_save();
    throw;
  }

  RunPlan& plan_;
  Engine& engine_ = *plan_.engine;
  Expectations* expected_ = plan_.expectations.get();
  Generation begun_at_ = engine_.generation();
  Generation last_ = plan_.schedule.last;
  StopHold hold_ = hold_off_stop();
  std::uint64_t digest_ = 0;  // of the generation that the engine is telling of
  Stopwatch stopwatch_;
  IntervalTimer refresh_{0.2};
  IntervalTimer checkpoint_timer_{plan_.request.checkpoint_seconds};
  bool checkpoint_due_ = false;
  std::optional<Pattern> earlier_;  // the generation before, to mark births and deaths
  bool told_of_unmarked_ = false;
  bool shares_terminal_ = terminal_size().has_value();
};

}  // namespace

void RunPlan::save_checkpoint() {
  // A difference ends the rows, though the engine may have gone a little further.
  if (!checkpoint || (has_row_file && difference)) return;
  const Overdraft overdraft;
  if (has_row_file) output->sync();
  RunRecord& record = checkpoint->record();
  const Generation now = engine->generation();
  const bool is_owed = is_shown(now) && latest_shown != now;
  record.shows_from = std::max(record.shows_from, is_owed ? now : now + 1);
  record.plot.clear();
  for (const Report& report : reports) {
    if (report.samples) record.plot = report.samples();
  }
  checkpoint->save(*engine, info);
}

Ending step_through(RunPlan& plan) { return Runner(plan).run(); }

}  // namespace tilelife::driver
