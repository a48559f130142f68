// What `tilelife test` promises of its suite, its verdict and the programs that it runs.
#include "tests/support/shell.hpp"

namespace tilelife::test {
namespace {

class TestCommand : public Shell {
 protected:
  // Python's view of the `failure` in a verdict.
  std::string failure_of(const std::string& arguments, const std::string& python = "f['kind']") {
    const Result result = shell("TMPDIR=. tilelife test -f json " + arguments);
    EXPECT_EQ(result.status, 4) << result.err;
    write("verdict.json", result.out);
    write("read.py",
          "import json\nf = json.load(open('verdict.json'))['failure']\nprint(" + python + ", end='')");
    return out("python3 read.py");
  }
};

constexpr const char* kSmallTorus = "--board torus --size 40x40 -g 2 ";

TEST_F(TestCommand, WritesTheSameSuiteForASeedWithAllNeighbourhoodsAndRightResults) {
  // Side by side, as they mostly wait for the disk.
  out("suite() { tilelife test --board $2 --write $1 && touch $1.done; }\n"
      "suite a torus & suite b torus & suite c 'walls --size 5x50' & suite d 'torus --seed 2' & wait\n"
      "ls {a,b,c,d}.done; diff -r a b; if diff -r a d; then false; fi");
  write("grade.py", R"(import csv, sys, numpy as np
folder, mode = sys.argv[1:]
seen = set()
for case in csv.DictReader(open(folder + "/manifest.csv")):
    a, end = (np.loadtxt(f"{folder}/{case[key]}", int, ndmin=2) for key in ("start", "result"))
    assert a.shape == (int(case["height"]), int(case["width"]))
    for generation in range(int(case["generations"])):
        padded = np.pad(a, 1, mode)
        block = [padded[y:y + a.shape[0], x:x + a.shape[1]] for y in range(3) for x in range(3)]
        if case["name"].startswith("neighbourhoods"):
            seen.update(sum(b << i for i, b in enumerate(block)).flat)
        count = sum(block)
        a = ((count == 3) | (count == 4) & (a == 1)).astype(int)
    assert (a == end).all(), case
print(len(seen))
)");
  EXPECT_EQ(out("$PYTHON grade.py a wrap; $PYTHON grade.py c constant"), "512\n512\n");
}

TEST_F(TestCommand, TakesAResultInAnyFormThatIsRead) {
  for (const char* filter :
       {R"(tr -d " " | tr 01 " #")", R"((cat "$0"; echo; cat))", "(echo {height} {width}; cat)",
        R"(awk "{ for (i = 1; i <= NF; ++i) if (\$i) print i - 1, NR - 1 }")"}) {
    out(std::string("tilelife test --board torus --size 9x50 -- sh -c 'planted_life bytes none \"$0\" "
                    "{generations} | ") +
        filter + "' {in}");
  }
  out(std::string("tilelife test ") + kSmallTorus +
      "-r B013/S23 --as pgm -- tilelife run - --board torus -r B013/S23 -g 2 -o {out}");
}

TEST_F(TestCommand, CountsAListFromTheCornerOfItsBoard) {
  out("tilelife test --board walls --size 100x51 --as lif --write a");
  EXPECT_EQ(read("a/001-start.lif"), "#Life 1.06\n50 24\n51 25\n49 26\n50 26\n51 26\n");
}

TEST_F(TestCommand, ShrinksToTheSameFailureAndNotToSilence) {
  write("list.awk", "{ for (i = 1; i <= NF; ++i) if ($i) print i + 50, NR }");
  EXPECT_TRUE(contains(failure_of("--board torus --size 40x40 -- awk -f list.awk", "f['reason']"),
                       "outside the grid"));
}

// All soups lose a row, but only some gain a cell far away: the first with one parity, and not with the
// other.
TEST_F(TestCommand, ExaminesTheWrongCellsOfEverySoup) {
  write(
      "life",
      R"(planted_life set none "$1" 1 | awk "\$2 != 5; END { if (NR > 999 && NR % 2 == $2) print 300, 300 }")");
  for (const std::string parity : {"0", "1"}) {
    EXPECT_EQ(failure_of("-- sh life {in} " + parity, "f['diagnosis'][0]"),
              "on soups of 200x120, the wrong cells lie only in row 5; and in column 300");
  }
}

TEST_F(TestCommand, PassesGolly) {
  if (!has_program("bgolly")) GTEST_SKIP() << "needs Golly";
  for (const std::string board : {"", "--board torus"})
    EXPECT_TRUE(
        contains(out("tilelife test --as rle " + board + " -- bgolly -q -q -m {generations} -o {out} {in}"),
                 "only their shape"));
}

TEST_F(TestCommand, FailsACrashAHangAndOutputThatIsMissingUnreadableOrEndless) {
  const std::string right = "planted_life bytes none \"$0\" 2";
  const std::pair<std::string, std::string> cases[] = {
      {"sh -c '" + right + "; exit 3' {in}", "crash"},
      {"sh -c 'kill -SEGV $$'", "crash"},
      {"true", "unreadable"},
      {"true {out}", "unreadable"},
      {"mkfifo {out}", "unreadable"},
      {"echo Hello", "unreadable"},
      {"yes", "unreadable"},
      {"sh -c 'yes >&2'", "unreadable"},
      {"cat", "wrong"},
      // It is silent where all is dead.
      {"sh -c '" + right + R"( >"$0".m; ! grep -q 1 "$0".m || cat "$0".m' {in})", "unreadable"}};
  for (const auto& [program, kind] : cases)
    EXPECT_EQ(failure_of(kSmallTorus + ("-- " + program)), kind) << program;
  EXPECT_EQ(failure_of("--timeout 0.1 -- sleep 600"), "timeout");
  expect_failure("tilelife test -- ./absent", 2, "cannot start './absent'");
}

TEST_F(TestCommand, LeavesNoChildBehindHoweverItEnds) {
  write("hang", "setsid sh -c 'echo $$ >>pids; exec sleep 600' & echo $$ >>pids; exec sleep 600");
  const std::string begin = "mkdir -p tmp; : >pids; TMPDIR=tmp tilelife test --keep kept ";
  const std::string once_started = " -- sh hang & has_two() { (($(wc -l <pids) == 2)); }; await has_two; ";
  const std::string are_gone = "are_gone() { ! ps -p \"$(paste -sd, pids)\" >/dev/null; }; ";
  EXPECT_EQ(shell(are_gone + begin + "--timeout 2 -- sh hang >/dev/null; echo $?; are_gone && ls tmp").out,
            "4\n");
  EXPECT_EQ(shell(are_gone + begin + once_started +
                  "kill -INT $!; wait $!; echo $?; are_gone && ls tmp && echo gone")
                .out,
            "130\ngone\n");
  EXPECT_EQ(shell(are_gone + begin + once_started + "kill -KILL $!; await are_gone").status, 0);
}

TEST_F(TestCommand, GivesArgumentsToNoShellAndKeepsTheProgramsTextAsText) {
  write("noisy", R"(printf '%s|' "$@" >&2; printf '<a>&"\033[2J\377]]>' >&2; exit 1)");
  const std::string test = kSmallTorus + std::string("-- sh noisy '$(touch made)' '' '{width}x{height};{x}'");
  EXPECT_EQ(failure_of(test, "ascii(f['printed'])"), R"('$(touch made)||40x40;{x}|<a>&"\x1b[2J\ufffd]]>')");
  write("junit.xml", shell("TMPDIR=. tilelife test -f junit " + test).out);
  EXPECT_TRUE(contains(out("python3 -c \"import xml.etree.ElementTree as x; "
                           "print(ascii(x.parse('junit.xml').find('*/failure').text))\""),
                       R"(<a>&"?[2J\ufffd]]>)"));
  EXPECT_NE(shell("test -e made").status, 0);
}

TEST_F(TestCommand, KeepsACaseThatItsCommandRepeatsAndReplacesNothingElse) {
  const std::string test =
      "--board torus --size 70x5 --keep 'a b' -- planted_life packed no-carry {in} {generations}";
  write("repeat", failure_of(test, "f['command']"));
  EXPECT_EQ(
      out("sh repeat | cmp - 'a b/output.txt'; ls 'a b'; cmp -s 'a b'/{right,output}.txt || echo differs"),
      "difference.png\noutput.txt\nright.txt\nstart.txt\nverdict.txt\ndiffers\n");
  EXPECT_EQ(failure_of(test, "f['width'], f['population'], f['start']"), "70 3 a b/start.txt");
  out("for seed in 1 2; do tilelife test --board torus --size 100x51 --seed $seed --write suite; done");
  write("start.txt", "mine");
  write("manifest.csv", "mine");
  expect_failure("tilelife test --board torus --keep . -- cat", 2, "would be replaced");
  expect_failure("tilelife test --keep start.txt/a -- cat", 1, "cannot write in");
  expect_failure("tilelife test --write .", 2, "would be replaced");
}

TEST_F(TestCommand, RefusesWhatItCannotDo) {
  const std::pair<const char*, const char*> cases[] = {
      {"", "no program was given"},
      {"--size 5x5 -- cat", "needs --board"},
      {"--board walls --size 5x6 --size square -- cat", "with other sizes"},
      {"--board torus --size 1e6x1e6 -- cat", "at most"},
      {"-r B3/S23:T9,9 -- cat", "give the grid by --board"},
      {"--as png -- cat", "is not a format"},
      {"--write a -- cat", "runs nothing"}};
  for (const auto& [options, message] : cases)
    expect_failure(std::string("tilelife test ") + options, 2, message);
}

}  // namespace
}  // namespace tilelife::test
