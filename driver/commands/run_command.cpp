#include <fmt/format.h>

#include "driver/commands/common_options.hpp"
#include "driver/support/text.hpp"
#include "driver/tasks/run/run.hpp"

namespace tilelife::driver {
namespace {

std::string format_for_run(const Arguments& arguments) {
  const std::optional<std::string> rows = arguments.text("--rows");
  if (!rows)
    return arguments.choice("--format", {"pages", "csv", "json", "rle", "cells", "lif", "matrix", "none"});
  const std::string name = lower(*rows);
  if (name.ends_with(".gz"))
    throw BadValue("--rows: rows are written as plain text; name a file like rows.csv");

  if (name.ends_with(".json") || name.ends_with(".jsonl"))
    return arguments.choice("--format", {"json", "csv"});
  return arguments.choice("--format", {"csv", "json"});
}

// The same command again, or else one that starts from the checkpoint.
Arguments arguments_to_carry_on(Arguments again, const std::optional<JobSettings>& job) {
  if (!job) return again;
  for (const Option& option : pattern_options()) again.erase(option.key());
  again.set("PATTERN", again.all("--checkpoint"));
  if (job->goal) again.set("--generations", {std::to_string(job->goal->number)});
  if (job->every) again.set("--every", {job->every->text()});
  if (job->page) again.set("--page", {fmt::format("{}x{}", job->page->width, job->page->height)});
  if (const auto& box = job->window)
    again.set("--window", {fmt::format("{},{},{},{}", box->left, box->top, box->width(), box->height())});
  return again;
}

}  // namespace

RunRequest parse_run_request(const Arguments& arguments, bool on_ranks) {
  RunRequest request = {
      .job = {arguments.get("--generations", parse_goal), arguments.get("--every", parse_every),
              arguments.get("--page", parse_page_size), arguments.get("--window", parse_rectangle)},
      .format = format_for_run(arguments),
      .rows = arguments.text("--rows"),
      .outputs = arguments.all("--output"),
      .scale = arguments.count("--scale", 1, kLargestScale),
      .marks_changes = arguments.has("--changes"),
      .shows_digest = arguments.has("--digest"),
      .quiet = arguments.has("--quiet"),
      .check = arguments.text("--check"),
      .checkpoint = arguments.text("--checkpoint")};
  request.pages.form_feeds = arguments.has("--form-feed");
  request.pages.most_pages =
      arguments.count("--max-pages", 1, 1'000'000'000).value_or(request.pages.most_pages);
  request.checkpoint_seconds =
      arguments.get("--checkpoint-every", parse_seconds).value_or(request.checkpoint_seconds);
  if (request.format != "pages")
    arguments.forbid({"--changes", "--form-feed", "--max-pages"}, "goes only with --format pages");
  if (!request.checkpoint) arguments.forbid({"--checkpoint-every"}, "goes only with --checkpoint");
  request.start = parse_start(arguments, parse_engine_options(arguments));
  request.tell_how_to_carry_on = [arguments, on_ranks](const std::optional<JobSettings>& job,
                                                       Console& console) {
    console.warn(fmt::format("tilelife: the state is saved; carry on{} with:",
                             on_ranks ? ", under mpirun as before," : ""));
    console.warn(fmt::format("  tilelife{} run{}", on_ranks ? "-mpi" : "",
                             arguments_to_carry_on(arguments, job).command_line()));
  };
  return request;
}

Command run_command() {
  const Options own = {
      {"-g,--generations", "N",
       "Run to generation N, or N more with +N. Default +10. Counts may be written 50,000, 5e4 or 2^20"},
      {"-e,--every", "K",
       "Show the first generation and the multiples of K, or with xK the powers of K. Default: the first and "
       "the last"},
      {"-f,--format", "F", "pages (the default), csv, json, rle, cells, lif, matrix or none"},
      {"--rows", "FILE",
       "Write the rows, csv or json, here in place of standard output. With --checkpoint, none is ever lost "
       "or doubled"},
      {"-o,--output", "FILE",
       "Save the last generation as .rle, .cells, .lif, .mc, .csv, .txt, .pbm, .pgm, .npy (each also .gz), "
       ".tiles or .png. A name with %d gets each generation shown, and a .gif or an .svg plot the whole run. "
       "May be repeated",
       true},
      {"--page", "WxH", "The page in characters, from 20x8. Default: the terminal, else 132x66"},
      {"--max-pages", "N", "Pages for each generation too large for one. Default 4"},
      {"--form-feed", "", "Put form feeds between sheets, for a printer"},
      {"--window", "X,Y,W,H",
       "Draw only this rectangle, on pages and in pictures, and in arrays unless it is a board"},
      kScaleOption,
      {"--changes", "", "Mark births + and deaths - on pages"},
      {"--digest", "", "Add a fingerprint of the cells and their positions"},
      {"--check", "FILE",
       "Compare with a CSV of generation and population or digest, or with boards such as 'out%d.pgm', and "
       "name the first difference"},
      {"--checkpoint", "FILE", "Keep a .tiles snapshot, from which the same command carries on"},
      {"--checkpoint-every", "SECONDS", "Default 60"}};
  return {"run", "Step a pattern and print every k-th generation",
          joined({pattern_options(), own, {kMethodOption}, engine_options()}),
          "tilelife run glider -g 8 -e 4\n"
          "tilelife run --soup 1024x1024 -g 5000 -e 100 -f csv -o ash.png\n"
          "tilelife run start.pgm --board torus -f none --check 'out%d.pgm'\n"
          "tilelife run big.rle -g 1e9 -e 1e6 --rows rows.csv --checkpoint big.tiles",
          [](const Arguments& arguments) { return run_pattern(parse_run_request(arguments)); }};
}

}  // namespace tilelife::driver
