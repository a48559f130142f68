#include <fmt/format.h>

#include <filesystem>

#include "driver/commands/common_options.hpp"
#include "driver/patterns/placement.hpp"
#include "driver/patterns/snapshot.hpp"
#include "driver/patterns/writers/save.hpp"
#include "driver/support/escape.hpp"
#include "driver/support/listing.hpp"
#include "driver/support/system/machine.hpp"
#include "driver/support/system/memory_budget.hpp"
#include "driver/tasks/check/usual_mistakes.hpp"
#include "driver/tasks/ranks/shared_engine.hpp"
#include "driver/tasks/run/file_outputs.hpp"
#include "driver/tasks/run/runner.hpp"
#include "tiles/engines/make_engine.hpp"

namespace tilelife::driver {
namespace {

constexpr Goal kDefaultGoal = {10, true};

template <class Value>
void fall_back(std::optional<Value>& value, const std::optional<Value>& other) {
  if (!value) value = other;
}

std::unique_ptr<Engine> engine_for_run(const Arguments& arguments, Team* team) {
  const tiles::EngineOptions options = interruptible(parse_engine_options(arguments));
  if (team == nullptr) return tiles::make_engine(options);
  team->configure({arguments.has("--threads") ? options.threads : 0,
                   options.kernel != nullptr ? options.kernel->name : "",
                   arguments.has("--max-memory") ? options.memory_limit : 0, options.coasting},
                  team->size());
  return std::make_unique<SharedEngine>(*team, options);
}

// Everything that can be wrong with the options is found before the pattern is read.
class RunCommand {
 public:
  RunCommand(const Arguments& arguments, Team* team)
      : arguments_(arguments),
        team_(team),
        console_(arguments.has("--quiet")),
        format_(
            arguments.choice("--format", {"pages", "csv", "json", "rle", "cells", "lif", "matrix", "none"})),
        job_{arguments.get("--generations", parse_goal), arguments.get("--every", parse_every),
             arguments.get("--page", parse_page_size), arguments.get("--window", parse_rectangle)},
        most_pages_(arguments.count("--max-pages", 1, 1'000'000'000)),
        scale_(parse_scale_option(arguments)),
        files_(arguments.all("--output")),
        engine_(engine_for_run(arguments, team)) {
    if (format_ != "pages")
      arguments.forbid({"--changes", "--form-feed", "--max-pages"}, "goes only with --format pages");
    if (!arguments.has("--checkpoint"))
      arguments.forbid({"--checkpoint-every"}, "goes only with --checkpoint");
    plan_.remote = team;
    plan_.shows_digest = arguments.has("--digest");
    plan_.checkpoint_seconds =
        arguments.get("--checkpoint-every", parse_seconds).value_or(plan_.checkpoint_seconds);
    plan_.checkpoint = arguments.text("--checkpoint");
    if (plan_.checkpoint) check_checkpoint_path(*plan_.checkpoint);
  }

  int run() {
    const InputLog inputs;
    const std::optional<std::string> check = arguments_.text("--check");
    if (check && !names_boards(*check)) plan_.expectations = expect_rows(*check, console_);
    PatternFile start = load_start(arguments_, loading_options(), console_, team_);
    engine_->load(std::move(start.pattern));
    info_ = std::move(start.info);
    take_settings(start.job);
    if (check && !plan_.expectations) plan_.expectations = boards_to_check(*check, start.extent);
    if (check) mistakes_.emplace(*engine_, start.extent, team_ != nullptr);
    make_schedule(start.is_snapshot);
    keep_files_apart(inputs, start.is_snapshot);
    make_reports();
    const Stopwatch stopwatch;
    Runner runner(plan_, *engine_, info_, *output_, console_);
    const LastResort last_resort([&](const Ending& ending) {
      if (plan_.checkpoint) runner.save_checkpoint();
      Console console(false);
      if (runner.is_writing()) console.warn("tilelife: the output that was being written is cut short");
      explain_stop(ending, console);
    });
    Ending ending;
    try {
      ending = runner.run();
    } catch (const Failure&) {
      // The last generation is worth keeping even if the rows or the checkpoint have failed.
      if (engine_->generation() == plan_.schedule.last) save_last_generation();
      throw;
    }
    const double seconds = stopwatch.seconds();
    if (ending.status == kBadInput) return keep_unlisted(ending.reason);
    const bool arrived = engine_->generation() == plan_.schedule.last && ending.status != kCheckDiffers;
    if (arrived) save_last_generation();
    if (ending.status == kDone) finish_outputs();
    if (write_status_ != kDone) return write_status_;
    if (ending.status == kCheckDiffers) tell_difference(runner.difference());
    const Overdraft overdraft;
    const StopHold hold = hold_off_stop();
    if (ending.status != kDone && ending.status != kCheckDiffers) explain_stop(ending, console_);
    if (!arguments_.has("--quiet")) console_.note(summary(seconds));
    return ending.status;
  }

 private:
  [[nodiscard]] tiles::EngineOptions loading_options() const {
    return team_ != nullptr ? team_->pooled(engine_->options()) : engine_->options();
  }

  // Only a checkpoint may replace the snapshot that it carries on.
  void keep_files_apart(const InputLog& inputs, bool carries_on) {
    if (plan_.checkpoint && !carries_on) inputs.refuse(*plan_.checkpoint);
    std::vector<std::string> outputs = {"-"};
    if (plan_.checkpoint) outputs.push_back(*plan_.checkpoint);
    for (const std::string& path : arguments_.all("--output")) {
      if (std::ranges::count(outputs, path) != 0) continue;
      inputs.refuse(path);
      outputs.push_back(path);
    }
    refuse_shared_outputs({outputs.begin() + (format_ == "none" ? 1 : 0), outputs.end()});
    files_.spare_inputs(inputs, plan_.schedule, console_);
  }

  void check_checkpoint_path(const std::string& path) {
    std::optional<PatternFormat> format = PatternFormat::of_path(path);
    if (format && format->write == nullptr) format.reset();  // a checkpoint may be called state.txt
    if (!is_plain_file(path) || (format && (format->write != write_snapshot || format->gzipped))) {
      throw BadValue("--checkpoint: a checkpoint is a snapshot file, so name it like run.tiles");
    }
    if (std::error_code ignored; !format && std::filesystem::exists(path, ignored) &&
                                 !std::filesystem::is_empty(path, ignored) &&
                                 !is_snapshot(*open_file(path))) {
      throw BadValue("--checkpoint: " + path + " exists and is no snapshot, so it will not be replaced");
    }
    check_writable(path);
    std::error_code ignored;
    if (std::filesystem::exists(path, ignored) &&
        !std::filesystem::equivalent(path, arguments_.text("PATTERN").value_or(""), ignored)) {
      console_.warn(fmt::format(
          "tilelife: warning: {0} exists and will be replaced; to carry on from it, use 'tilelife run {0}'",
          path));
    }
  }

  void take_settings(const JobSettings& from_file) {
    fall_back(job_.goal, from_file.goal);
    fall_back(job_.every, from_file.every);
    fall_back(job_.page, from_file.page);
    fall_back(job_.window, from_file.window);
  }

  std::unique_ptr<Expectations> boards_to_check(const std::string& path, const std::optional<Size>& extent) {
    std::vector<Box> areas = {engine_->rule().topology().box()};
    if (job_.window) areas.push_back(*job_.window);
    if (extent)
      areas.push_back(
          Box::at(default_corner(engine_->rule().topology(), *extent), extent->width, extent->height));
    return expect_boards(
        path, job_.goal ? std::optional(job_.goal->from(engine_->generation())) : std::nullopt,
        parse_load_options(arguments_, loading_options(), team_), std::move(areas), console_);
  }

  void tell_difference(const Difference& difference) {
    for (const std::string& line : difference.lines) console_.warn(line);
    if (!mistakes_) return;
    for (const std::string& hint : mistakes_->hints_for(difference)) console_.warn(hint);
  }

  void make_schedule(bool carries_on) {
    if (plan_.expectations)
      fall_back(job_.goal, {Goal{std::max(plan_.expectations->last_generation(), engine_->generation())}});
    const Generation first = engine_->generation();
    plan_.schedule = {first, job_.goal.value_or(kDefaultGoal).from(first), job_.every,
                      !(carries_on && job_.every)};
    if (!plan_.expectations) return;
    if (const std::size_t dropped = plan_.expectations->keep_between(first, plan_.schedule.last);
        dropped != 0) {
      console_.warn(fmt::format("tilelife: warning: {} outside this run will not be checked",
                                counted(dropped, plan_.expectations->noun())));
    }
  }

  [[nodiscard]] Framing framing() const { return {job_.window, scale_}; }

  void make_reports() {
    files_.check_framing(*engine_, framing());
    std::vector<Report>& reports = plan_.reports;
    reports = files_.reports(plan_.schedule, info_, framing(), console_);
    if (format_ == "csv" || format_ == "json") {
      reports.push_back(
          row_report(format_ == "csv" ? RowFormat::kCsv : RowFormat::kJson, plan_.shows_digest, *output_));
    } else if (const std::optional<PatternFormat> format = PatternFormat::named(format_)) {
      reports.push_back(pattern_report(*format, info_, job_.window, *output_, console_));
    } else if (format_ == "pages") {
      PageOptions pages = {.window = job_.window, .form_feeds = arguments_.has("--form-feed")};
      if (const auto terminal = terminal_size())
        pages.size = {std::max<Coord>(terminal->width, 20), std::max<Coord>(terminal->height, 8)};
      pages.size = job_.page.value_or(pages.size);
      pages.most_pages = static_cast<Coord>(most_pages_.value_or(pages.most_pages));
      reports.push_back(page_report(pages, *output_));
      if (arguments_.has("--changes")) plan_.changes_within = job_.window.value_or(tiles::kWholePlane);
    }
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
  int keep_unlisted(const std::string& reason) {
    console_.warn("tilelife: " + reason);
    if (engine_->generation() == plan_.schedule.last && !files_.last_generation_files().empty()) {
      save_last_generation();
      return kBadInput;
    }
    name_unwritten_files(console_);
    if (plan_.checkpoint) {
      console_.warn("tilelife: the cells are saved in " + *plan_.checkpoint);
    } else if (engine_->generation() != plan_.schedule.first) {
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
    const std::string& path = *plan_.checkpoint;
    std::string command = fmt::format("{} run {} -g {}", team_ != nullptr ? "tilelife-mpi" : "tilelife",
                                      shell_path(path), plan_.schedule.last);
    if (job_.every) command += fmt::format(" -e {}", job_.every->text());
    if (job_.page) command += fmt::format(" --page {}x{}", job_.page->width, job_.page->height);
    if (const auto& box = job_.window)
      command += fmt::format(" --window {},{},{},{}", box->left, box->top, box->width(), box->height());
    command += arguments_.retyped({"--format", "--output", "--digest", "--changes", "--form-feed",
                                   "--max-pages", "--scale", "--check", "--checkpoint", "--checkpoint-every",
                                   "--engine", "--threads", "--kernel", "--no-coasting", "--quiet"});
    if (arguments_.has("--check")) command += arguments_.retyped({"--from", "--invert"});
    console.warn(fmt::format("tilelife: the state is saved; carry on{} with:",
                             team_ != nullptr ? ", under mpirun as before," : ""));
    console.warn("  " + command);
  }

  [[nodiscard]] std::string summary(double seconds) const {
    const auto generations = static_cast<double>(engine_->generation() - plan_.schedule.first);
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

  const Arguments& arguments_;
  Team* team_;
  Console console_;
  std::unique_ptr<Output> output_ = standard_output();
  std::string format_;
  JobSettings job_;
  std::optional<std::uint64_t> most_pages_;
  std::optional<Coord> scale_;
  FileOutputs files_;
  std::unique_ptr<Engine> engine_;
  PatternInfo info_;
  RunPlan plan_;
  std::optional<UsualMistakes> mistakes_;
  std::vector<std::string> written_;
  int write_status_ = kDone;
};

}  // namespace

int run_pattern(const Arguments& arguments, Team* team) { return RunCommand(arguments, team).run(); }

Command run_command() {
  const Options own = {
      {"-g,--generations", "N",
       "Run to generation N, or N more with +N. Default +10. Counts may be written 50,000, 5e4 or 2^20"},
      {"-e,--every", "K",
       "Show the first generation and the multiples of K, or with xK the powers of K. Default: the first and "
       "the last"},
      {"-f,--format", "F", "pages (the default), csv, json, rle, cells, lif, matrix or none"},
      {"-o,--output", "FILE",
       "Save the last generation as .rle, .cells, .lif, .mc, .txt, .pbm, .pgm, .npy (each also .gz), .tiles "
       "or .png. A .gif, an .svg plot or a name with %d covers all generations shown. May be repeated",
       true},
      {"--page", "WxH", "The page in characters. Default: the terminal, else 132x66"},
      {"--max-pages", "N", "Pages for each generation too large for one. Default 4"},
      {"--form-feed", "", "Put form feeds between sheets, for a printer"},
      {"--window", "X,Y,W,H",
       "Draw only this rectangle, on pages and in pictures, and in arrays unless it is a board"},
      scale_option(),
      {"--changes", "", "Mark births + and deaths - on pages"},
      {"--digest", "", "Add a fingerprint of the cells and their positions"},
      {"--check", "FILE",
       "Compare with a CSV of generation and population or digest, or with boards such as 'out%d.pgm', and "
       "name the first difference"},
      {"--checkpoint", "FILE", "Keep a .tiles snapshot, from which 'run FILE -g N' carries on"},
      {"--checkpoint-every", "SECONDS", "Default 60"}};
  return {"run", "Step a pattern and print every k-th generation",
          joined({pattern_options(), own, {method_option()}, engine_options()}),
          "tilelife run glider -g 8 -e 4\n"
          "tilelife run --soup 1024x1024 -g 5000 -e 100 -f csv -o ash.png\n"
          "tilelife run start.pgm --board torus -f none --check 'out%d.pgm'\n"
          "tilelife run big.rle -g 1e9 -f none --checkpoint big.tiles -o end.rle",
          [](const Arguments& arguments) { return run_pattern(arguments, nullptr); }};
}

}  // namespace tilelife::driver
