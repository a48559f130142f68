#include "driver/tasks/run/run.hpp"
#include <fmt/format.h>
#include <algorithm>
#include "driver/patterns/placement.hpp"
#include "driver/patterns/readers/load.hpp"
#include "driver/patterns/writers/save.hpp"
#include "driver/support/escape.hpp"
#include "driver/support/listing.hpp"
#include "driver/support/system/machine.hpp"
#include "driver/support/system/memory_budget.hpp"
#include "driver/support/text.hpp"
#include "driver/tasks/batch/resumable_output.hpp"
#include "driver/tasks/check/diagnosis.hpp"
#include "driver/tasks/run/file_outputs.hpp"
#include "driver/tasks/run/runner.hpp"
#include "driver/views/pictures/difference_picture.hpp"
#include "tiles/engines/make_engine.hpp"

namespace tilelife::driver {
namespace {

constexpr Goal kDefaultGoal = {10, true};

template <class Value>
void fall_back(std::optional<Value>& value, const std::optional<Value>& other) {
  if (!value) value = other;
}

// All but the checkpoint, which ends as the last generation anyway.
std::vector<std::string> output_paths(const RunRequest& request) {
  std::vector<std::string> paths = request.outputs;
  std::erase(paths, request.checkpoint);
  return paths;
}

// Wires up the start, the outputs and the checkpoint for a Runner, and tells how it ended. Whatever is wrong
// with a path is found before the pattern is read.
class Run {
 public:
  explicit Run(const RunRequest& request)
      : request_(request),
        console_(request.quiet),
        job_(request.job),
        files_(output_paths(request)),
        start_(request.start) {
    if (request.rows) check_writable(*request.rows);
    if (request.checkpoint) plan_.checkpoint.emplace(*request.checkpoint);
    tiles::EngineOptions& options = start_.reading.engine;
    options.interrupt = stop_token();
    Backend* backend = plan_.backend = start_.reading.backend;
    engine_ = backend != nullptr ? backend->make_engine(options) : tiles::make_engine(options);
    options = backend != nullptr ? backend->pooled(engine_->options()) : engine_->options();
    plan_.shows_digest = request.shows_digest;
    plan_.checkpoint_seconds = request.checkpoint_seconds;
  }

  int run() {
    const InputLog inputs;
    PatternFile start = load_start(start_, console_);
    const Generation first = start.pattern->generation();
    starts_from_pipe_ = std::ranges::any_of(inputs.paths(), is_passing_input);
    if (plan_.checkpoint) take_up_checkpoint(*plan_.checkpoint, inputs, start);
    engine_->load(std::move(start.pattern));
    info_ = std::move(start.info);
    take_settings(start.job);
    if (request_.check) plan_.expectations = to_check(*request_.check, start.extent);
    if (request_.check && is_small_enough_to_diagnose(*engine_, plan_.backend != nullptr))
      checked_start_ = engine_->snapshot();
    start_extent_ = start.extent;
    make_schedule(first, start.is_snapshot);
    keep_files_apart(inputs);
    make_reports();
    const Generation begun_at = engine_->generation();
    const Stopwatch stopwatch;
    Runner runner(plan_, *engine_, info_, *output_, console_);
    const LastResort last_resort([&](const Ending& ending) {
      runner.save_checkpoint();
      Console console(false);
      if (runner.is_writing()) console.warn("tilelife: the output that was being written is cut short");
      explain_stop(ending, console);
    });
    Ending ending;
    try {
      ending = runner.run();
    } catch (const std::exception&) {
      // The last generation is worth keeping even if the rows or the checkpoint have failed.
      if (engine_->generation() == plan_.schedule.last) save_last_generation();
      throw;
    }
    const double seconds = stopwatch.seconds();
    if (ending.status == kBadInput) return keep_unlisted(ending.reason, begun_at);
    const bool arrived = engine_->generation() == plan_.schedule.last && ending.status != kCheckDiffers;
    if (arrived) save_last_generation();
    if (ending.status == kDone) finish_outputs();
    if (write_status_ != kDone) return write_status_;
    if (ending.status == kCheckDiffers) tell_difference(runner.difference());
    const Overdraft overdraft;
    const StopHold hold = hold_off_stop();
    if (ending.status != kDone && ending.status != kCheckDiffers) explain_stop(ending, console_);
    if (!request_.quiet) console_.note(summary(begun_at, seconds));
    return ending.status;
  }

 private:
  // Puts the checkpoint's cells in place of the start's, unless something needs the generations between.
  void take_up_checkpoint(Checkpoint& checkpoint, const InputLog& inputs, PatternFile& start) {
    Pattern& cells = start.pattern;
    if (start.is_snapshot && inputs.has(checkpoint.path())) {
      if (start_.reading.invert)
        throw BadValue("--invert would change the checkpoint's cells; name another --checkpoint");
      return checkpoint.claim_as_start(*cells);
    }
    inputs.refuse(checkpoint.path());
    checkpoint.claim_for(*cells);
    if (!checkpoint.generation()) return;
    steps_again_ = request_.check || files_.needs_more_than(checkpoint.record().plot);
    if (steps_again_) return;
    cells = Pattern(nullptr);  // there may not be room for both
    cells =
        load_pattern(checkpoint.path(), {.engine = start_.reading.engine, .backend = plan_.backend}).pattern;
  }

  void keep_files_apart(const InputLog& inputs) {
    std::vector<std::string> outputs;
    if (request_.rows) outputs.push_back(*request_.rows);
    for (const std::string& path : output_paths(request_)) {
      if (path == request_.rows || std::ranges::count(outputs, path) == 0) outputs.push_back(path);
    }
    for (const std::string& path : outputs) {
      inputs.refuse(path);
      if (!plan_.checkpoint || !is_same_file(path, plan_.checkpoint->path()))
        refuse_to_replace_saved_work(path);
    }
    if (plan_.checkpoint) outputs.push_back(plan_.checkpoint->path());
    if (request_.format != "none" && !request_.rows) outputs.insert(outputs.begin(), "-");
    refuse_shared_outputs(outputs);
    files_.spare_inputs(inputs, plan_.schedule, console_);
  }

  void take_settings(const JobSettings& from_file) {
    fall_back(job_.goal, from_file.goal);
    fall_back(job_.every, from_file.every);
    fall_back(job_.page, from_file.page);
    fall_back(job_.window, from_file.window);
  }

  std::unique_ptr<Expectations> to_check(const std::string& path, const std::optional<Size>& extent) {
    std::vector<Box> areas = {engine_->rule().topology().box()};
    if (job_.window) areas.push_back(*job_.window);
    if (extent)
      areas.push_back(
          Box::at(default_corner(engine_->rule().topology(), *extent), extent->width, extent->height));
    return expect({path, job_.goal ? std::optional(job_.goal->from(engine_->generation())) : std::nullopt,
                   job_.every, start_.reading, std::move(areas)},
                  *engine_, console_);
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
    const tiles::Topology& grid = start->rule().topology();
    Box area = grid.width != 0 && grid.height != 0 ? grid.box() : Box{};
    if (start_extent_ && !grid.bounded()) area = Box::at({}, start_extent_->width, start_extent_->height);
    const Observation observation = {
        start, difference.generation, difference,
        std::max(difference.right_until, start->generation()) + 1 == difference.generation};
    for (const std::string& finding : diagnose({&observation, 1}, area, Allowance(engine_->options())))
      console_.warn("hint: " + finding);
  }

  void make_schedule(Generation first, bool is_snapshot) {
    const bool is_asked = job_.goal.has_value();
    if (plan_.expectations)
      fall_back(job_.goal, {Goal{std::max(plan_.expectations->last_generation(), engine_->generation())}});
    const Goal goal = job_.goal.value_or(kDefaultGoal);
    // The run that saved a snapshot has shown that generation, if its stride called for it.
    plan_.schedule = {first, goal.from(first), job_.every, is_snapshot && job_.every ? first + 1 : first};
    if (plan_.checkpoint) plan_.checkpoint->join(plan_.schedule, goal, request_.rows.has_value());
    if (!plan_.expectations) return;
    if (const std::size_t dropped =
            plan_.expectations->keep_between({first, plan_.schedule.last, job_.every}, is_asked);
        dropped != 0) {
      console_.warn(fmt::format("tilelife: warning: {} outside this run will not be checked",
                                counted(dropped, plan_.expectations->noun())));
    }
  }

  // Returns whether it is new, and so needs a header.
  bool open_output() {
    const std::string path = request_.rows.value_or("-");
    plan_.has_row_file = is_plain_file(path);
    const std::string options =
        fmt::format("-f {}{}{}", request_.format, job_.every ? " -e " + job_.every->text() : "",
                    plan_.shows_digest ? " --digest" : "");
    FilePrefix& kept = plan_.checkpoint
                           ? plan_.checkpoint->claim_rows(plan_.has_row_file ? path : "", options)
                           : rows_written_;
    output_ = plan_.has_row_file ? continue_file(path, kept) : create_file(path);
    return kept.bytes == 0;
  }

  void tell_of_carrying_on() {
    if (!plan_.checkpoint || plan_.checkpoint->is_start() || !plan_.checkpoint->generation()) return;
    console_.note(fmt::format(
        "tilelife: {} generation {}, which {} holds",
        steps_again_ ? "for a picture or check of the whole run, stepping again to" : "carrying on from",
        *plan_.checkpoint->generation(), plan_.checkpoint->path()));
  }

  [[nodiscard]] Framing framing() const { return {job_.window, request_.scale}; }

  void make_reports() {
    files_.check_framing(*engine_, framing());
    std::vector<Report>& reports = plan_.reports;
    const std::string plotted = plan_.checkpoint && !steps_again_ ? plan_.checkpoint->record().plot : "";
    reports = files_.reports(plan_.schedule, engine_->generation(), plotted, info_, framing(), console_);
    plan_.plot = files_.plot();
    const bool is_new = open_output();
    tell_of_carrying_on();
    if (request_.format == "none") return;
    if (request_.format == "csv" || request_.format == "json") {
      reports.push_back(row_report(request_.format == "csv" ? RowFormat::kCsv : RowFormat::kJson,
                                   plan_.shows_digest, is_new, *output_));
      reports.back().may_take_long = !plan_.has_row_file;
    } else if (const std::optional<PatternFormat> format = PatternFormat::named(request_.format)) {
      reports.push_back(pattern_report(*format, info_, job_.window, *output_, console_));
    } else {
      PageOptions pages = request_.pages;
      pages.window = job_.window;
      if (const auto terminal = terminal_size())
        pages.size = {std::max<Coord>(terminal->width, 20), std::max<Coord>(terminal->height, 8)};
      pages.size = job_.page.value_or(pages.size);

      reports.push_back(page_report(pages, *output_));
      if (request_.marks_changes) plan_.changes_within = job_.window.value_or(tiles::kWholePlane);
    }
    reports.back().schedule = plan_.schedule;
  }

  // One file that cannot be written is no reason to lose the others.
  template <class Write>
  bool attempt(const Write& write) {
    try {
      write();
      return true;
    } catch (const std::exception&) {
      write_status_ = report_failure("tilelife");
      return false;
    }
  }

  void save_last_generation() {
    if (files_.last_generation_files().empty()) return;
    {
      const StopHold hold = hold_off_stop();
      engine_->prepare_to_be_read();
    }
    std::optional<std::string> first_refused;
    bool is_kept = false;
    for (const std::string& file : files_.last_generation_files()) {
      if (attempt([&] { save_generation(file, *engine_, info_, framing(), console_); })) {
        const StopHold hold = hold_off_stop();
        written_.push_back(file);
        is_kept = is_kept || file.ends_with(".mc") || file.ends_with(".tiles");
      } else if (!first_refused) {
        first_refused = file;
      }
    }
    if (!first_refused || is_kept) return;
    try {
      save_instead(*first_refused + ".rle");
    } catch (const TooLargeToList&) {
      save_instead(*first_refused + ".mc");
    }
  }

  void save_instead(const std::string& wanted) {
    const Overdraft overdraft;
    const std::string kept = save_elsewhere(
        wanted, [this](const std::string& path) { save_generation(path, *engine_, info_, {}, console_); });
    if (!kept.empty()) console_.warn("tilelife: the cells have been saved in " + kept + " instead");
  }

  // A generation could not be shown as asked, which is no reason to lose it.
  int keep_unlisted(const std::string& reason, Generation begun_at) {
    console_.warn("tilelife: " + reason);
    if (engine_->generation() == plan_.schedule.last && !files_.last_generation_files().empty()) {
      save_last_generation();
      return kBadInput;
    }
    name_unwritten_files(console_);
    if (plan_.checkpoint) {
      console_.warn("tilelife: the cells are saved in " + plan_.checkpoint->path());
    } else if (engine_->generation() != begun_at) {
      save_instead(fmt::format("generation-{}.mc", engine_->generation()));
    }
    return kBadInput;
  }

  void finish_outputs() {
    for (const Report& report : plan_.reports) attempt(report.finish);
    attempt([&] { output_->finish(); });
    if (plan_.expectations)
      console_.note(fmt::format("tilelife: checked {}; all agree",
                                counted(plan_.expectations->size(), plan_.expectations->noun())));
  }

  void name_unwritten_files(Console& console) const {
    for (const std::string& file : files_.last_generation_files()) {
      if (std::ranges::count(written_, file) == 0)
        console.warn(fmt::format("tilelife: {} was not written, as the run is unfinished", file));
    }
  }

  void explain_stop(const Ending& ending, Console& console) const {
    console.warn(fmt::format("tilelife: stopped {}, at generation {} of {}", ending.reason,
                             engine_->generation(), plan_.schedule.last));
    name_unwritten_files(console);
    if (!plan_.checkpoint)
      return console.warn("tilelife: no state was saved; with --checkpoint FILE a run can be carried on");
    const JobSettings whole = {Goal{plan_.schedule.last}, job_.every, job_.page, job_.window};
    request_.tell_how_to_carry_on(starts_from_pipe_ ? std::optional(whole) : std::nullopt, console);
  }

  [[nodiscard]] std::string summary(Generation begun_at, double seconds) const {
    const auto generations = static_cast<double>(engine_->generation() - begun_at);
    const std::size_t tile_count = engine_->tile_count();
    return fmt::format(
        "tilelife: generation {}, population {}, {:.4f} s, {} gen/s, {}, peak memory {}, by {}, kernel "
        "{}, {}",
        engine_->generation(), engine_->summary().population, seconds,
        metric_text(generations / std::max(seconds, 1e-9)),
        tile_count == ~std::size_t{0} ? "2^64 tiles or more" : counted(tile_count, "tile"),
        bytes_text(static_cast<double>(peak_memory_bytes())), engine_->methods_used(),
        engine_->options().kernel->name, counted(engine_->options().threads, "thread"));
  }

  const RunRequest& request_;
  Console console_;
  JobSettings job_;
  FileOutputs files_;
  StartRequest start_;
  std::unique_ptr<Engine> engine_;
  PatternInfo info_;
  RunPlan plan_;
  FilePrefix rows_written_;  // if no checkpoint keeps count
  std::unique_ptr<Output> output_;
  bool starts_from_pipe_ = false;
  bool steps_again_ = false;
  std::optional<Pattern> checked_start_;  // unless it is too large to keep
  std::optional<Size> start_extent_;
  std::vector<std::string> written_;
  int write_status_ = kDone;
};

}  // namespace

int run_pattern(const RunRequest& request) { return Run(request).run(); }

}  // namespace tilelife::driver
