#include "driver/tasks/run/run.hpp"

#include <fmt/format.h>

#include "driver/patterns/placement.hpp"
#include "driver/patterns/readers/load.hpp"
#include "driver/support/io/numbered_path.hpp"
#include "driver/support/listing.hpp"
#include "driver/support/system/machine.hpp"
#include "driver/support/system/memory_budget.hpp"
#include "driver/tasks/batch/resumable_output.hpp"
#include "driver/tasks/check/diagnosis.hpp"
#include "driver/tasks/run/file_outputs.hpp"
#include "driver/views/pictures/difference_picture.hpp"
#include "tiles/engines/make_engine.hpp"

namespace tilelife::driver {
namespace {

constexpr Goal kDefaultGoal = {10, true};

// Wires up the start, the outputs and the checkpoint, and tells how the run ended. Whatever is wrong with a
// path is found before the pattern is read.
class Run {
 public:
  explicit Run(const RunRequest& request) : request_(request) {
    for (const std::string& path : request.outputs) {
      // The checkpoint ends as the last generation anyway.
      if (path == request.checkpoint || std::ranges::count(files_, path) != 0) continue;
      if (kind_of_file(path) == FileKind::kLastGeneration) unwritten_.push_back(path);
      check_writable(numbered_path(path, 0).value_or(path));
      files_.push_back(path);
    }
    if (request.rows) check_writable(*request.rows);
    if (request.checkpoint) plan_.checkpoint.emplace(*request.checkpoint);
    tiles::EngineOptions& options = start_.reading.engine;
    options.interrupt = stop_token();
    Backend* backend = start_.reading.backend;
    engine_ = backend != nullptr ? backend->make_engine(options) : tiles::make_engine(options);
    options = backend != nullptr ? backend->pooled(engine_->options()) : engine_->options();
  }

  int run() {
    prepare();
    const Generation begun_at = engine_->generation();
    const Stopwatch stopwatch;
    const LastResort last_resort([this](const Ending& ending) {
      plan_.save_checkpoint();
      if (plan_.is_writing) console_.warn("tilelife: the output that was being written is cut short");
      explain_stop(ending);
    });
    Ending ending;
    try {
      ending = step_through(plan_);
    } catch (const std::exception&) {
      // The last generation is worth keeping even if the rows or the checkpoint have failed.
      if (has_arrived()) save_last_generation();
      throw;
    }
    const double seconds = stopwatch.seconds();
    if (ending.status == kBadInput) return keep_unlisted(ending.reason, begun_at);
    if (has_arrived() && ending.status != kCheckDiffers) save_last_generation();
    if (ending.status == kDone) finish_outputs();
    if (write_status_ != kDone) return write_status_;
    if (ending.status == kCheckDiffers && plan_.difference) tell_difference(*plan_.difference);
    const Overdraft overdraft;
    const StopHold hold = hold_off_stop();
    if (ending.status != kDone && ending.status != kCheckDiffers) explain_stop(ending);
    if (!request_.quiet) console_.note(summary(begun_at, seconds));
    return ending.status;
  }

 private:
  void prepare() {
    const InputLog inputs;
    PatternFile start = load_start(start_, console_);
    const Generation first = start.pattern->generation();
    starts_from_pipe_ = std::ranges::any_of(inputs.paths(), is_passing_input);
    const std::string news = plan_.checkpoint ? take_up_checkpoint(*plan_.checkpoint, inputs, start) : "";
    engine_->load(std::move(start.pattern));
    plan_.info = std::move(start.info);
    JobSettings& job = plan_.job;
    if (!job.goal) job.goal = start.job.goal;
    if (!job.every) job.every = start.job.every;
    if (!job.page) job.page = start.job.page;
    if (!job.window) job.window = start.job.window;
    if (request_.check) prepare_check(*request_.check, start.extent);
    make_schedule(first, start.is_snapshot);
    keep_files_apart(inputs);
    add_file_reports(plan_, files_, inputs, plan_.checkpoint ? plan_.checkpoint->record().plot : "");
    add_printed_report(plan_);
    if (!news.empty()) console_.note(news);
  }

  // Puts the checkpoint's cells in place of the start's, unless something needs the generations between.
  // Returns what to say of that, once nothing has been refused.
  std::string take_up_checkpoint(Checkpoint& checkpoint, const InputLog& inputs, PatternFile& start) {
    const std::string& path = checkpoint.path();
    if (start.is_snapshot && inputs.has(path)) {
      if (start_.reading.invert)
        throw BadValue("--invert would change the checkpoint's cells; name another --checkpoint");
      checkpoint.claim_as_start(*start.pattern);
      return "";
    }
    inputs.refuse(path);
    checkpoint.claim_for(*start.pattern);
    const std::optional<Generation> saved = checkpoint.generation();
    if (!saved) return "";
    const std::string where = fmt::format(" generation {}, which {} holds", *saved, path);
    const auto has = [this](FileKind kind) { return std::ranges::count(files_, kind, kind_of_file) != 0; };
    std::string& plot = checkpoint.record().plot;
    if (request_.check || has(FileKind::kAnimation) || (has(FileKind::kPlot) && plot.empty())) {
      plot.clear();
      return "tilelife: for a picture or check of the whole run, stepping again to" + where;
    }
    start.pattern = Pattern(nullptr);  // there may not be room for both
    start.pattern =
        load_pattern(path, {.engine = start_.reading.engine, .backend = start_.reading.backend}).pattern;
    return "tilelife: carrying on from" + where;
  }

  // `extent` is that of the start, if it is a picture.
  void prepare_check(const std::string& path, const std::optional<Size>& extent) {
    const JobSettings& job = plan_.job;
    const tiles::Topology& grid = engine_->rule().topology();
    std::vector<Box> areas = {grid.box()};
    if (job.window) areas.push_back(*job.window);
    if (extent) areas.push_back(Box::at(default_corner(grid, *extent), extent->width, extent->height));
    const auto last = job.goal ? std::optional(job.goal->from(engine_->generation())) : std::nullopt;
    if (grid.width != 0 && grid.height != 0) checked_area_ = grid.box();
    if (extent && !grid.bounded()) checked_area_ = areas.back();
    plan_.expectations = expect({path, last, job.every, start_.reading, areas}, *engine_, console_);
    if (is_small_enough_to_diagnose(*engine_, start_.reading.backend != nullptr))
      checked_start_ = engine_->snapshot();
  }

  void make_schedule(Generation first, bool is_snapshot) {
    const auto& [asked, every, page, window] = plan_.job;
    Expectations* expected = plan_.expectations.get();
    const Goal goal = asked.value_or(expected != nullptr
                                         ? Goal{std::max(expected->last_generation(), engine_->generation())}
                                         : kDefaultGoal);
    // The run that saved a snapshot has shown that generation, if its stride called for it.
    plan_.schedule = {first, goal.from(first), every, is_snapshot && every ? first + 1 : first};
    if (plan_.checkpoint) plan_.checkpoint->join(plan_.schedule, goal, request_.rows.has_value());
    if (expected == nullptr) return;
    const std::size_t dropped =
        expected->keep_between({first, plan_.schedule.last, every}, asked.has_value());
    if (dropped != 0)
      console_.warn("tilelife: warning: " + counted(dropped, expected->noun()) +
                    " outside this run will not be checked");
  }

  void keep_files_apart(const InputLog& inputs) {
    std::vector<std::string> outputs = files_;
    if (request_.rows) outputs.insert(outputs.begin(), *request_.rows);
    for (const std::string& path : outputs) {
      inputs.refuse(path);
      if (!request_.checkpoint || !is_same_file(path, *request_.checkpoint))
        refuse_to_replace_saved_work(path);
    }
    if (request_.checkpoint) outputs.push_back(*request_.checkpoint);
    if (request_.format != "none" && !request_.rows) outputs.insert(outputs.begin(), "-");
    refuse_shared_outputs(outputs);
  }

  [[nodiscard]] bool has_arrived() const { return engine_->generation() == plan_.schedule.last; }

  // One file that cannot be written is no reason to lose the others.
  bool attempt(const std::function<void()>& write) try {
    write();
    return true;
  } catch (const std::exception&) {
    write_status_ = report_failure("tilelife");
    return false;
  }

  void save_last_generation() {
    if (unwritten_.empty()) return;
    {
      const StopHold hold = hold_off_stop();
      engine_->prepare_to_be_read();
    }
    bool is_kept = false;
    for (const std::string& file : std::vector(unwritten_)) {
      if (!attempt([&] {
            save_generation(file, *engine_, plan_.info, {plan_.job.window, request_.scale}, console_);
          }))
        continue;
      const StopHold hold = hold_off_stop();
      std::erase(unwritten_, file);
      is_kept = is_kept || file.ends_with(".mc") || file.ends_with(".tiles");
    }
    try {
      if (!unwritten_.empty() && !is_kept) save_instead(unwritten_[0] + ".rle");
    } catch (const TooLargeToList&) {
      save_instead(unwritten_[0] + ".mc");
    }
  }

  void save_instead(const std::string& wanted) {
    const Overdraft overdraft;
    const std::string kept = save_elsewhere(wanted, [this](const std::string& path) {
      save_generation(path, *engine_, plan_.info, {}, console_);
    });
    if (!kept.empty()) console_.warn("tilelife: the cells have been saved in " + kept + " instead");
  }

  // A generation could not be shown as asked, which is no reason to lose it.
  int keep_unlisted(const std::string& reason, Generation begun_at) {
    console_.warn("tilelife: " + reason);
    if (has_arrived() && !unwritten_.empty()) {
      save_last_generation();
      return kBadInput;
    }
    name_unwritten_files();
    if (request_.checkpoint) {
      console_.warn("tilelife: the cells are saved in " + *request_.checkpoint);
    } else if (engine_->generation() != begun_at) {
      save_instead(fmt::format("generation-{}.mc", engine_->generation()));
    }
    return kBadInput;
  }

  void finish_outputs() {
    for (const Report& report : plan_.reports) attempt(report.finish);
    attempt([&] { plan_.output->finish(); });
    if (const auto& expected = plan_.expectations)
      console_.note("tilelife: checked " + counted(expected->size(), expected->noun()) + "; all agree");
  }

  void tell_difference(const Difference& difference) {
    for (const std::string& line : difference.lines) console_.warn(line);
    if (const auto& cells = difference.cells; cells && engine_->generation() == difference.generation) {
      for (const std::string& line :
           difference_lines(nullptr, &*engine_, &*cells->theirs, cells->first_wrong))
        console_.warn(line);
    }
    if (!checked_start_) return;
    const Pattern& start = *checked_start_;
    const bool was_right_before =
        std::max(difference.right_until, start->generation()) + 1 == difference.generation;
    const Observation observation = {start, difference.generation, difference, was_right_before};
    for (const std::string& finding :
         diagnose({&observation, 1}, checked_area_, Allowance(engine_->options())))
      console_.warn("hint: " + finding);
  }

  void name_unwritten_files() {
    for (const std::string& file : unwritten_)
      console_.warn("tilelife: " + file + " was not written, as the run is unfinished");
  }

  void explain_stop(const Ending& ending) {
    console_.warn(fmt::format("tilelife: stopped {}, at generation {} of {}", ending.reason,
                              engine_->generation(), plan_.schedule.last));
    name_unwritten_files();
    if (!plan_.checkpoint)
      return console_.warn("tilelife: no state was saved; with --checkpoint FILE a run can be carried on");
    JobSettings whole = plan_.job;
    whole.goal = Goal{plan_.schedule.last};
    request_.tell_how_to_carry_on(starts_from_pipe_ ? std::optional(whole) : std::nullopt, console_);
  }

  [[nodiscard]] std::string summary(Generation begun_at, double seconds) const {
    const auto generations = static_cast<double>(engine_->generation() - begun_at);
    const std::size_t tile_count = engine_->tile_count();
    return fmt::format(
        "tilelife: generation {}, population {}, {:.4f} s, {} gen/s, {}, peak memory {}, by {}, kernel {}, "
        "{}",
        engine_->generation(), engine_->summary().population, seconds,
        metric_text(generations / std::max(seconds, 1e-9)),
        tile_count == ~std::size_t{0} ? "2^64 tiles or more" : counted(tile_count, "tile"),
        bytes_text(static_cast<double>(peak_memory_bytes())), engine_->methods_used(),
        engine_->options().kernel->name, counted(engine_->options().threads, "thread"));
  }

  const RunRequest& request_;
  RunPlan plan_{request_};
  Console& console_ = plan_.console;
  std::unique_ptr<Engine>& engine_ = plan_.engine;
  StartRequest start_ = request_.start;
  bool starts_from_pipe_ = false;
  std::vector<std::string> files_;      // of -o
  std::vector<std::string> unwritten_;  // those of them that are still to have the last generation
  int write_status_ = kDone;
  std::optional<Pattern> checked_start_;  // unless it is too large to keep
  Box checked_area_;
};

}  // namespace

int run_pattern(const RunRequest& request) { return Run(request).run(); }

}  // namespace tilelife::driver
