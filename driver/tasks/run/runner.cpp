#include "driver/tasks/run/runner.hpp"

#include <fmt/format.h>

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
std::optional<Pattern> copy_of_view(const Engine& engine, const Box& view, Backend* backend) try {
  if (!can_be_laid_out(engine, view)) return std::nullopt;
  return copy_of(engine, view, {}, TileMap::options_for_copy(engine), backend);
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
      begun_at_(engine.generation()),
      refresh_(kRefreshSeconds),
      checkpoint_timer_(plan.checkpoint_seconds) {}

Ending Runner::run() {
  StopHold hold = hold_off_stop();
  hold_ = &hold;
  Ending ending;
  try {
    ending = describe(step_to_last());
  } catch (const tiles::MemoryLimitError& error) {
    if (!error.place.empty()) save_and_rethrow();
    ending = {
        kBadInput,
        fmt::format(
            "generation {} has too many cells to list within the memory limit; choose a smaller --window",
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
  console_.clear_progress();
  const Overdraft overdraft;
  if (plan_.checkpoint) sync_and_save();
  flush();
  return ending;
}

// Inside a `catch`, when one of the files to check is bad.
void Runner::save_and_rethrow() {
  if (plan_.checkpoint) sync_and_save();
  flush();
  throw;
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
  if (plan_.has_row_file) output_.flush();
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

bool Runner::is_shown(Generation generation) const {
  return std::ranges::any_of(plan_.reports,
                             [&](const Report& report) { return report.schedule.shows(generation); });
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
  std::uint64_t stops = 0;
  for (const Report& report : plan_.reports) {
    const Schedule rest = {begun_at_, plan_.schedule.last, report.schedule.every};
    stops = std::max(stops, rest.count_after_first());
  }
  if (plan_.expectations) stops += plan_.expectations->size();
  return (plan_.schedule.last - begun_at_) /
             (needs_digests() ? kShortestGoodDigestStride : kShortestGoodStride) <
         stops;
}

Generation Runner::next_stop() const {
  Generation stop = plan_.schedule.last;
  for (const Report& report : plan_.reports)
    stop = std::min(stop, report.schedule.next_after(engine_.generation()));
  return plan_.expectations ? std::min(stop, plan_.expectations->next().value_or(stop)) : stop;
}

Stop Runner::step_to(Generation goal) {
  if (plan_.changes_within && plan_.schedule.shows(goal)) {
    if (const Stop stop = advance_to(goal - 1); stop != Stop::kArrived) return stop;
    earlier_.reset();
    earlier_ = copy_of_view(engine_, *plan_.changes_within, plan_.backend);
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
      on_generation && needs_digests() ? &digest_ : nullptr, plan_.schedule.last};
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

// What the checkpoint covers comes last, and is not parted from `latest_shown_` by any save.
void Runner::show(const Frame& frame) {
  if (shares_terminal_) console_.clear_progress();
  for (const bool takes_long : {true, false}) {
    for (const Report& report : plan_.reports) {
      if (report.may_take_long != takes_long || !report.schedule.shows(frame.generation)) continue;
      if (report.needs_cells) engine_.prepare_to_be_read();
      if (takes_long) without_hold([&] { report.show(frame); });
      if (!takes_long) report.show(frame);
    }
  }
  latest_shown_ = frame.generation;
}

// Without a summary, the engine is at that generation and may be looked at.
void Runner::show_and_check(Generation generation, const tiles::Summary* summary) {
  const bool shown = is_shown(generation);
  const bool checked = plan_.expectations && plan_.expectations->next() == generation;
  if ((!shown && !checked) || (summary != nullptr ? has_found_difference() : early_ending_.has_value()))
    return;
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
    if (plan_.shows_digest && plan_.schedule.shows(generation)) frame.digest = digest();
    show(frame);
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
  if (stop_token().raised()) {
    early_ending_ = stop_request();
  } else if (plan_.checkpoint && checkpoint_timer_.due(seconds)) {
    checkpoint_due_ = true;
  } else if (refresh_.due(seconds)) {
    flush();
    const Schedule& schedule = plan_.schedule;
    console_.show_progress(
        fmt::format("generation {} of {}", grouped(engine_.generation()), grouped(schedule.last)),
        static_cast<double>(engine_.generation() - begun_at_), static_cast<double>(schedule.last - begun_at_),
        "gen", seconds);
  }
  return !early_ending_;
}

// The rows go first, so that a snapshot is never ahead of the output.
void Runner::sync_and_save() {
  flush();
  if (!plan_.has_row_file) output_.sync();
  save_checkpoint();
}

void Runner::save_checkpoint() {
  // A difference ends the rows, though the engine may have gone a little further.
  if (!plan_.checkpoint || (plan_.has_row_file && has_found_difference())) return;
  const Overdraft overdraft;
  if (plan_.has_row_file) output_.sync();
  RunRecord& record = plan_.checkpoint->record();
  const Generation now = engine_.generation();
  const bool is_owed = is_shown(now) && latest_shown_ != now;
  record.shows_from = std::max(record.shows_from, is_owed ? now : now + 1);
  record.plot = plan_.plot != nullptr ? plan_.plot->samples() : "";
  plan_.checkpoint->save(engine_, info_);
}

Ending Runner::describe(Stop stop) const {
  if (stop == Stop::kOutOfMemory || stop == Stop::kOutOfRange)
    return {kStoppedAtLimit, limit_reached(stop, engine_.options())};
  return stop == Stop::kAsked && !early_ending_ ? stop_request().value_or(Ending{})
                                                : early_ending_.value_or(Ending{});
}

}  // namespace tilelife::driver
