#include <fmt/format.h>

#include <filesystem>

#include "driver/base/escape.hpp"
#include "driver/commands/common_options.hpp"
#include "driver/formats/save.hpp"
#include "driver/formats/snapshot.hpp"
#include "driver/run/file_outputs.hpp"
#include "driver/run/runner.hpp"
#include "driver/system/machine.hpp"
#include "driver/system/signals.hpp"

namespace tilelife::driver {
namespace {

constexpr Goal kDefaultGoal = {10, true};

template <class Value>
void fall_back(std::optional<Value>& value, const std::optional<Value>& other) {
  if (!value) value = other;
}

// Everything that can be wrong with the options is found before the pattern is read.
class RunCommand {
 public:
  explicit RunCommand(const Arguments& arguments)
      : arguments_(arguments),
        console_(arguments.has("--quiet")),
        format_(arguments.choice("--format", {"pages", "csv", "json", "rle", "none"})),
        job_{arguments.get("--generations", parse_goal), arguments.count("--every", 1),
             arguments.get("--page", parse_page_size), arguments.get("--window", parse_rectangle)},
        most_pages_(arguments.count("--max-pages", 1, 1'000'000'000)),
        files_(arguments.all("--output")),
        universe_(parse_engine_options(arguments)) {
    if (format_ != "pages")
      arguments.forbid({"--changes", "--form-feed", "--max-pages"}, "goes only with --format pages");
    if (!arguments.has("--checkpoint"))
      arguments.forbid({"--checkpoint-every"}, "goes only with --checkpoint");
    plan_.shows_digest = arguments.has("--digest");
    plan_.most_seconds = arguments.get("--max-time", parse_seconds);
    plan_.checkpoint_seconds =
        arguments.get("--checkpoint-every", parse_seconds).value_or(plan_.checkpoint_seconds);
    plan_.checkpoint = arguments.text("--checkpoint");
    if (plan_.checkpoint) check_checkpoint_path(*plan_.checkpoint);
    if (const auto path = arguments.text("--check")) plan_.expectations.emplace(*path);
  }

  int run() {
    info_ = load_start(arguments_, universe_, console_);
    make_schedule();
    make_reports();
    catch_stop_signals();
    const Stopwatch stopwatch;
    const Ending ending = Runner(plan_, universe_, info_, *output_, console_).run();
    const double seconds = stopwatch.seconds();
    if (ending.status == kDone) finish_outputs();
    if (ending.status == kCheckDiffers) console_.warn(ending.reason);
    if (ending.status != kDone && ending.status != kCheckDiffers) explain_stop(ending);
    if (!arguments_.has("--quiet")) console_.note(summary(seconds));
    return ending.status;
  }

 private:
  void check_checkpoint_path(const std::string& path) {
    const std::optional<PatternFormat> format = PatternFormat::of_path(path);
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

  void make_schedule() {
    fall_back(job_.goal, info_.job.goal);
    fall_back(job_.every, info_.job.every);
    fall_back(job_.page, info_.job.page);
    fall_back(job_.window, info_.job.window);
    if (plan_.expectations)
      fall_back(job_.goal, {Goal{std::max(plan_.expectations->last_generation(), universe_.generation())}});
    const Generation first = universe_.generation();
    plan_.schedule = {first, job_.goal.value_or(kDefaultGoal).from(first), job_.every,
                      !(info_.is_snapshot && job_.every)};
    if (!plan_.expectations) return;
    for (const std::string& name : plan_.expectations->unknown_columns())
      console_.warn("tilelife: warning: the column " + name + " is not checked");
    if (const std::size_t dropped = plan_.expectations->keep_between(first, plan_.schedule.last);
        dropped != 0) {
      console_.warn(
          fmt::format("tilelife: warning: {} outside this run will not be checked", counted(dropped, "row")));
    }
  }

  void make_reports() {
    plan_.reports = files_.reports(plan_.schedule, info_, job_.window, console_);
    if (format_ == "csv" || format_ == "json") {
      plan_.reports.push_back(
          row_report(format_ == "csv" ? RowFormat::kCsv : RowFormat::kJson, plan_.shows_digest, *output_));
    } else if (format_ == "rle") {
      plan_.reports.push_back(rle_report(info_, *output_));
    } else if (format_ == "pages") {
      PageOptions pages = {.window = job_.window, .form_feeds = arguments_.has("--form-feed")};
      if (const auto terminal = terminal_size())
        pages.size = {std::max<Coord>(terminal->width, 20), std::max<Coord>(terminal->height, 8)};
      pages.size = job_.page.value_or(pages.size);
      pages.most_pages = static_cast<Coord>(most_pages_.value_or(pages.most_pages));
      plan_.reports.push_back(page_report(pages, *output_));
      if (arguments_.has("--changes")) plan_.changes_within = job_.window.value_or(tiles::kWholePlane);
    }
  }

  // One file that cannot be written is no reason to lose the others.
  void finish_outputs() {
    std::optional<Failure> failure;
    const auto attempt = [&](const auto& write) {
      try {
        write();
      } catch (const Failure& error) {
        if (failure) console_.warn(fmt::format("tilelife: {}", failure->what()));
        failure = error;
      }
    };
    for (const GenerationFile& file : files_.last_generation_files())
      attempt([&] { file.save(universe_, info_, job_.window, console_); });
    for (const auto& report : plan_.reports) attempt([&] { report->finish(); });
    attempt([&] { output_->finish(); });
    if (failure) throw Failure(*failure);
    if (plan_.expectations)
      console_.note(
          fmt::format("tilelife: checked {}; all agree", counted(plan_.expectations->size(), "row")));
  }

  void explain_stop(const Ending& ending) {
    console_.warn(fmt::format("tilelife: stopped {}, at generation {} of {}", ending.reason,
                              universe_.generation(), plan_.schedule.last));
    for (const GenerationFile& file : files_.last_generation_files()) {
      console_.warn(fmt::format("tilelife: {} was not written, as the run is unfinished", file.path()));
    }
    if (!plan_.checkpoint)
      return console_.warn("tilelife: no state was saved; with --checkpoint FILE a run can be carried on");
    const std::string& path = *plan_.checkpoint;
    std::string command = fmt::format("tilelife run {} -g {}", shell_path(path), plan_.schedule.last);
    if (job_.every) command += fmt::format(" -e {}", *job_.every);
    if (job_.page) command += fmt::format(" --page {}x{}", job_.page->width, job_.page->height);
    if (const auto& box = job_.window)
      command += fmt::format(" --window {},{},{},{}", box->left, box->top, box->width(), box->height());
    command += arguments_.retyped({"--format", "--output", "--digest", "--changes", "--form-feed",
                                   "--max-pages", "--check", "--checkpoint", "--checkpoint-every",
                                   "--threads", "--kernel", "--no-coasting", "--quiet"});
    console_.warn("tilelife: the state is saved; carry on with:");
    console_.warn("  " + command);
  }

  [[nodiscard]] std::string summary(double seconds) const {
    const auto generations = static_cast<double>(universe_.generation() - plan_.schedule.first);
    return fmt::format(
        "tilelife: generation {}, population {}, {:.4f} s, {} gen/s, {}, peak memory {}, kernel {}, {}",
        universe_.generation(), universe_.summary().population, seconds,
        metric_text(generations / std::max(seconds, 1e-9)), counted(universe_.tile_count(), "tile"),
        bytes_text(static_cast<double>(peak_memory_bytes())), universe_.kernel().name,
        counted(universe_.options().threads, "thread"));
  }

  const Arguments& arguments_;
  Console console_;
  std::unique_ptr<Output> output_ = standard_output();
  std::string format_;
  JobSettings job_;
  std::optional<std::uint64_t> most_pages_;
  FileOutputs files_;
  Universe universe_;
  PatternInfo info_;
  RunPlan plan_;
};

}  // namespace

Command run_command() {
  const Options own = {
      {"-g,--generations", "N",
       "Run to generation N, or N more with +N. Default +10. Counts may be written 50,000, 5e4 or 2^20"},
      {"-e,--every", "K",
       "Show the first generation and the multiples of K. Default: the first and the last"},
      {"-f,--format", "F", "pages (the default), csv, json, rle or none"},
      {"-o,--output", "FILE",
       "Save the last generation as .rle, .cells, .lif, .mc (each also .gz), .tiles or .png. A .gif, an .svg "
       "plot or a name with %d "
       "covers all generations shown. May be repeated",
       true},
      {"--page", "WxH", "The page in characters. Default: the terminal, else 132x66"},
      {"--max-pages", "N", "Pages for each generation too large for one. Default 4"},
      {"--form-feed", "", "Put form feeds between sheets, for a printer"},
      {"--window", "X,Y,W,H", "Draw only this rectangle, on pages and in pictures"},
      {"--changes", "", "Mark births + and deaths - on pages"},
      {"--digest", "", "Add a fingerprint of the cells and their positions"},
      {"--check", "FILE",
       "Compare with a CSV of generation and population or digest, and name the first difference"},
      {"--checkpoint", "FILE", "Keep a .tiles snapshot, from which 'run FILE -g N' carries on"},
      {"--checkpoint-every", "SECONDS", "Default 60"},
      {"--max-time", "SECONDS", "Stop cleanly after this long; 10m, 2h and 1d work too"}};
  return {"run", "Step a pattern and print every k-th generation",
          joined({pattern_options(), own, engine_options()}),
          "tilelife run glider -g 8 -e 4\n"
          "tilelife run --soup 1024x1024 -g 5000 -e 100 -f csv -o ash.png\n"
          "tilelife run big.rle -g 1e9 -f none --checkpoint big.tiles -o end.rle",
          [](const Arguments& arguments) { return RunCommand(arguments).run(); }};
}

}  // namespace tilelife::driver
