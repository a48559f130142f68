#include "driver/commands/common_options.hpp"
#include "driver/patterns/rules/rule_text.hpp"
#include "driver/support/escape.hpp"
#include "driver/support/system/machine.hpp"
#include "driver/support/text.hpp"
#include "driver/tasks/tester/tester.hpp"

namespace tilelife::driver {
namespace {

constexpr Coord kMostCellsOfTestBoard = Coord{1} << 22;

Size checked_test_size(Size size) {
  if (size.width > kMostCellsOfTestBoard / size.height)
    throw BadValue("a board to test on may have at most " + counted(kMostCellsOfTestBoard, "cell"));
  return size;
}

Assignment parse_assignment(const Arguments& arguments) {
  const std::optional<BoardRequest> board = arguments.get("--board", parse_board);
  Assignment assignment = {
      .rule = arguments.get("--rule", parse_rule).value_or(tiles::Rule()),
      .generations = arguments.count("--generations", 1, 10'000),
      .reach = static_cast<Coord>(arguments.count("--reach", 1000, Coord{1} << 60).value_or(999'999'000)),
      .seed = arguments.count("--seed").value_or(1)};
  if (assignment.rule.topology().bounded())
    throw BadValue("--rule: give the grid by --board and --size, and not in the rule");
  if (!board) arguments.forbid({"--size"}, "needs --board");
  if (!board) return assignment;
  arguments.forbid({"--reach"}, "is for the plane, and cannot go with --board");
  assignment.board_wraps = board->wraps;
  if (board->size) assignment.sizes.push_back(checked_test_size(*board->size));
  for (const std::string& text : arguments.all("--size")) {
    assignment.is_square = assignment.is_square || lower(text) == "square";
    if (lower(text) == "square") continue;
    const Size size = checked_test_size(parse_size(text));
    if (std::ranges::count(assignment.sizes, size) == 0) assignment.sizes.push_back(size);
  }
  if (assignment.is_square && !assignment.sizes.empty())
    throw BadValue("--size square cannot go with other sizes");
  return assignment;
}

std::string parse_start_suffix(std::string_view text) {
  if (parse_format(text).gzipped) throw BadValue("a start is not gzipped; leave out the .gz");
  return lower(trim_start(text, "."));
}

int run_test_command(const Arguments& arguments) {
  TestRequest request = {
      .assignment = parse_assignment(arguments),
      .program = arguments.all("PROGRAM"),
      .timeout = arguments.get("--timeout", parse_duration),
      .jobs = static_cast<int>(
          arguments.count("--jobs", 1, kMostThreads).value_or(default_threads(cgroup_limits()))),
      .keep = arguments.text("--keep"),
      .write = arguments.text("--write"),
      .format = arguments.choice("--format", {"text", "json", "junit"}),
      .quiet = arguments.has("--quiet")};
  Assignment& assignment = request.assignment;
  request.suffix = arguments.get("--as", parse_start_suffix).value_or(assignment.board_wraps ? "txt" : "lif");
  const PatternWriter writer = parse_format(request.suffix).write;
  assignment.keeps_position = writer != nullptr && writer != write_plaintext;
  if (request.write) {
    arguments.forbid({"PROGRAM", "--timeout", "--jobs", "--keep", "--format"},
                     "cannot go with --write, which runs nothing");
  } else if (request.program.empty()) {
    throw BadValue(
        "no program was given; put it after --, as in 'tilelife test -- ./life {in} {generations}'");
  } else if (!request.mentions("{generations}") && !assignment.generations) {
    assignment.generations = 1;
  }
  return run_tester(request);
}

}  // namespace

Command test_command() {
  return {"test",
          "Find the bug in another Life program",
          {{"PROGRAM", "-- PROGRAM [ARG...]",
            "It is run with no shell. In its arguments {in} stands for the start's file, which otherwise "
            "comes on standard input; {out} for the result's, which otherwise is standard output; and "
            "{generations}, {width} and {height} for the case's numbers",
            /*repeats=*/true, /*is_passed_on=*/true},
           {"--board", "EDGES", "torus or walls. Default: the open plane"},
           {"-r,--rule", "RULE", "Default B3/S23"},
           {"--as", "SUFFIX",
            "The start's format, such as txt, pgm, rle, cells or csv. Default: txt on a board, and lif on "
            "the plane"},
           {"--size", "WxH", "Only this size of board, which may be repeated; or square, for any such",
            /*repeats=*/true},
           {"-g,--generations", "N", "Only so many generations. Default: 1 if no argument has {generations}"},
           {"--reach", "N", "On the plane, start no cell further from 0. Default: just under 10^9"},
           {"--seed", "N", "The same seed gives the same suite. Default 1"},
           {"--timeout", "TIME", "For each case. Default: 10 s, and 1 more for every 25 generations"},
           {"-j,--jobs", "N", "Cases at once. Default: the cores available"},
           {"--keep", "DIR", "Where the smallest failing case goes. Default: a new temporary folder"},
           {"--write", "DIR", "Run nothing, but write every start and right result, and manifest.csv"},
           {"-f,--format", "F", "text (the default), json or junit"},
           {"-q,--quiet", "", "Leave out the note after --write"}},
          "tilelife test --board torus -- ./life {in} {generations} {out}\n"
          "tilelife test --board walls --as pgm -- mpirun -n 4 ./life {in} {generations}\n"
          "tilelife test --board torus --write suite",
          run_test_command};
}

}  // namespace tilelife::driver
