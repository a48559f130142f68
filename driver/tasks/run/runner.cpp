#include "driver/tasks/run/runner.hpp"

#include <fmt/format.h>

#include "driver/patterns/snapshot.hpp"
#include "driver/patterns/writers/save.hpp"
#include "driver/support/errors.hpp"
#include "driver/support/listing.hpp"
#include "driver/support/system/memory_budget.hpp"

namespace tilelife::driver {
namespace {

using tiles::Stop;

constexpr double kRefreshSeconds = 0.2;
constexpr Generation kShortestGoodStride = 5;
constexpr Generation kShortestGoodDigestStride = 2;

// Empty if the cells are too many.
std::optional<Pattern> copy_of_view(const Engine& engine, const Box& view, RemoteStore* remote) try {
  if (!can_be_laid_out(engine, view)) return std::nullopt;
  return copy_of(engine, view, {}, {engine.options().kernel}, remote);
} catch (const tiles::MemoryLimitError&) {
  return std::nullopt;
}

}  // namespace

Runner::Runner(RunPlan& plan, Engine& engine, const PatternInfo& info, Output& output, Console& console)
    : plan_(plan),
      engine_(engine),
      info_(info),
      output_(output),
      console_(console),
      refresh_(kRefreshSeconds),
      checkpoint_timer_(plan.checkpoint_seconds) {}

Ending Runner::run() {
  StopHold hold = hold_off_stop();
  hold_ = &hold;
  Ending ending;
  try {
    ending = describe(step_to_last());
  } catch (const std::bad_alloc&) {
    const Overdraft overdraft;
    earlier_.reset();
    ending = {kStoppedAtLimit, "for want of memory to show a generation"};
  } catch (const TooLargeToList& error) {
    ending = {kBadInput, error.what()};
  } catch (const tiles::MemoryLimitError&) {
    ending = {
        kBadInput,
        fmt::format(
            "generation {} has too many cells to list within the memory limit; choose a smaller --window",
            engine_.generation())};
  } catch (const Failure& failure) {
    if (failure.status() != kBadInput) throw;
    // One of the files to check is bad.
    if (plan_.checkpoint) sync_and_save();
    flush();
    throw;
  }
  console_.clear_progress();
  const Overdraft overdraft;
  if (plan_.checkpoint) sync_and_save();
  flush();
  return ending;
}

// Reading and writing may take long or wait on a pipe, and leave the cells alone, so the watcher may save
// meanwhile.
template <class Work>
void Runner::without_hold(const Work& work, bool writes) {
  writing_ = writes;
  hold_->unlock();
  const auto hold_again = [](Runner* runner) {
    runner->hold_->lock();
    runner->writing_ = false;
  };
  const std::unique_ptr<Runner, decltype(hold_again)> afterwards(this, hold_again);
  work();
}

void Runner::flush() {
  if (output_.has_pending()) without_hold([this] { output_.flush(); });
}

Stop Runner::step_to_last() {
  show_and_check(engine_.generation(), nullptr);
  Stop stop = Stop::kArrived;
  if (summaries_suffice()) {
    stop = advance_to(plan_.schedule.last, [this](Generation generation, const tiles::Summary& summary) {
      show_and_check(generation, &summary);
    });
  }
  while (stop == Stop::kArrived && engine_.generation() < plan_.schedule.last) {
    stop = step_to(next_stop());
    if (stop == Stop::kArrived) show_and_check(engine_.generation(), nullptr);
  }
  return stop;
}

bool Runner::needs_digests() const {
  return (!plan_.reports.empty() && plan_.shows_digest) ||
         (plan_.expectations && plan_.expectations->needs_digests());
}

bool Runner::needs_cells() const {
  return std::ranges::any_of(plan_.reports, &Report::needs_cells) ||
         (plan_.expectations && plan_.expectations->needs_cells());
}

// Summarising every generation on the way beats stopping at each, if stops would be that close.
bool Runner::summaries_suffice() const {
  if (needs_cells()) return false;
  const Schedule& schedule = plan_.schedule;
  const std::uint64_t stops = (plan_.reports.empty() ? 0 : schedule.count_after_first()) +
                              (plan_.expectations ? plan_.expectations->size() : 0);
  return (schedule.last - schedule.first) /
             (needs_digests() ? kShortestGoodDigestStride : kShortestGoodStride) <
         stops;
}

Generation Runner::next_stop() const {
  const Generation shown =
      plan_.reports.empty() ? plan_.schedule.last : plan_.schedule.next_after(engine_.generation());
  return plan_.expectations ? std::min(shown, plan_.expectations->next().value_or(shown)) : shown;
}

Stop Runner::step_to(Generation goal) {
  if (plan_.changes_within) {
    if (const Stop stop = advance_to(goal - 1); stop != Stop::kArrived) return stop;
    earlier_.reset();
    earlier_ = copy_of_view(engine_, *plan_.changes_within, plan_.remote);
    if (!earlier_ && !std::exchange(told_of_unmarked_, true)) {
      console_.warn(
          "tilelife: warning: there are too many cells to mark the changes; choose a small --window");
    }
  }
  return advance_to(goal);
}

// Pauses for each checkpoint, as the cells cannot be looked at while they are advancing.
Stop Runner::advance_to(Generation goal, const tiles::Observer::OnGeneration& on_generation) {
  Generation resumed = 0;
  const tiles::Observer observer = {
      [&] { return keep_going() && !(checkpoint_due_ && engine_.generation() != resumed); }, on_generation,
      needs_cells() || needs_digests() ? 0 : plan_.schedule.last,
      on_generation && needs_digests() ? &digest_ : nullptr};
  Stop stop = Stop::kAsked;
  while (stop == Stop::kAsked && keep_going()) {
    if (std::exchange(checkpoint_due_, false)) {
      sync_and_save();
      checkpoint_timer_.restart(stopwatch_.seconds());
    }
    resumed = engine_.generation();
    stop = engine_.advance(goal - resumed, observer);
  }
  return stop;
}

// Without a summary, the engine is at that generation and may be looked at.
void Runner::show_and_check(Generation generation, const tiles::Summary* summary) {
  const bool shown = !plan_.reports.empty() && plan_.schedule.shows(generation);
  const bool checked = plan_.expectations && plan_.expectations->next() == generation;
  if ((!shown && !checked) || early_ending_) return;
  Frame frame = {{generation, summary != nullptr ? *summary : engine_.summary(), {}},
                 summary != nullptr ? nullptr : &engine_,
                 earlier_ ? &**earlier_ : nullptr};
  const auto digest = [&] {
    if (summary != nullptr) return digest_;
    engine_.prepare_to_be_read();
    without_hold([this] { digest_ = digest_of(engine_); }, false);
    return digest_;
  };
  if (shown) {
    if (plan_.shows_digest) frame.digest = digest();
    if (shares_terminal_) console_.clear_progress();
    if (needs_cells()) engine_.prepare_to_be_read();
    without_hold([&] {
      for (const Report& report : plan_.reports) report.show(frame);
    });
  }
  if (checked) {
    if (plan_.expectations->needs_digests()) frame.digest = digest();
    std::optional<Difference> difference;
    if (plan_.expectations->needs_cells()) engine_.prepare_to_be_read();
    without_hold([&] { difference = plan_.expectations->compare(frame); }, false);
    if (!difference) return;
    difference_ = std::move(*difference);
    early_ending_ = {kCheckDiffers, ""};
  }
}

bool Runner::keep_going() {
  if (early_ending_) return false;
  const double seconds = stopwatch_.seconds();
  if (stop_flag()) {
    early_ending_ = stop_request();
  } else if (plan_.checkpoint && checkpoint_timer_.due(seconds)) {
    checkpoint_due_ = true;
  } else if (refresh_.due(seconds)) {
    flush();
    const Schedule& schedule = plan_.schedule;
    console_.show_progress(
        fmt::format("generation {} of {}", grouped(engine_.generation()), grouped(schedule.last)),
        static_cast<double>(engine_.generation() - schedule.first),
        static_cast<double>(schedule.last - schedule.first), "gen", seconds);
  }
  return !early_ending_;
}

// The rows go first, so that a snapshot is never ahead of the output.
void Runner::sync_and_save() {
  flush();
  output_.sync();
  save_checkpoint();
}

void Runner::save_checkpoint() {
  if (saved_ == engine_.generation()) return;
  const Overdraft overdraft;
  PatternFormat{write_snapshot, false}.save(engine_, info_, plan_.checkpoint.value_or(""));
  saved_ = engine_.generation();
}

Ending Runner::describe(Stop stop) const {
  if (stop == Stop::kOutOfMemory || stop == Stop::kOutOfRange)
    return {kStoppedAtLimit, limit_reached(stop, engine_.options())};
  return stop == Stop::kAsked && !early_ending_ ? stop_request().value_or(Ending{})
                                                : early_ending_.value_or(Ending{});
}

}  // namespace tilelife::driver
