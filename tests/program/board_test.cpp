// Boards as classes and array programs use them. numpy is the judge, and with netpbm the other program.
#include "tests/support/shell.hpp"

namespace tilelife::test {
namespace {

class Boards : public Shell {
 protected:
  // Python, with a plain Life and a reader and writer of raw PGM.
  // NOLINTNEXTLINE(modernize-use-nodiscard): also run for its effects
  std::string numpy(const std::string& code) const {
    write("script.py", R"(
import numpy as np
def step(a, mode="wrap", born=(3,), stays=(2, 3)):
    h, w = a.shape
    p = np.pad(a, 1, mode)
    n = sum(p[y:y + h, x:x + w] for y in range(3) for x in range(3)) - a
    return np.where(a, np.isin(n, stays), np.isin(n, born)).astype(np.uint8)
def load(name):
    _, size, _, pixels = open(name, "rb").read().split(b"\n", 3)
    return (np.frombuffer(pixels, np.uint8) != 0).astype(np.uint8).reshape(*map(int, size.split()[::-1]))
def save(name, a):
    open(name, "wb").write(b"P5\n%d %d\n255\n" % a.shape[::-1] + (a * 255).astype(np.uint8).tobytes())
def series(prefix, a, last, next=step, shown=lambda a: a):
    for generation in range(1, last + 1):
        a = next(a)
        save(f"{prefix}{generation}.pgm", shown(a))
)" + code);
    return out("$PYTHON script.py");
  }

  // What --check says of the files whose names begin so.
  [[nodiscard]] std::string complaint(const std::string& options, const std::string& prefix) const {
    const Result result = shell("tilelife run " + options + " -q -f none --check '" + prefix + "%d.pgm'");
    EXPECT_EQ(result.status, 4) << prefix;
    return result.err;
  }
};

TEST_F(Boards, StepAsNumpyDoesUnderEitherEdgeAndInTrueStates) {
  out(R"(for edges in torus walls; do for rule in B3/S23 B013/S23 B0256/S18; do
           tilelife run --soup 131x67 --board $edges -r $rule -g 21 -e 3 -f none -o $edges-${rule/\//-}-%d.npy
         done; done)");
  EXPECT_EQ(numpy(R"(
right = 0
for edges, mode in ("torus", "wrap"), ("walls", "constant"):
    for born, stays in ("3", "23"), ("013", "23"), ("0256", "18"):
        a = np.load(f"{edges}-B{born}-S{stays}-0.npy")
        assert a.dtype == np.uint8 and a.shape == (67, 131)
        for generation in range(1, 22):
            a = step(a, mode, [*map(int, born)], [*map(int, stays)])
            if generation % 3 == 0:
                right += np.array_equal(a, np.load(f"{edges}-B{born}-S{stays}-{generation}.npy"))
print(right))"),
            "42\n");
}

TEST_F(Boards, AreWrittenAsNumpyAndNetpbmReadThem) {
  if (!has_program("pngtopnm")) GTEST_SKIP() << "netpbm is not installed";
  out(R"(tilelife run --soup 133x70 --board torus -g 5 -f none -o a.npy -o a.txt -o a.pgm -o a.pbm -o a.png \
           --scale 3 -o a.txt.gz -o a.gif -e 5
         pnmtoplainpnm a.pgm > plain.pgm; pnmtoplainpnm a.pbm > plain.pbm; pngtopnm a.png | ppmtopgm > png.pgm
         giftopnm --image=2 a.gif | ppmtopgm > gif.pgm)");
  EXPECT_EQ(
      numpy(R"(
a = np.load("a.npy")
pgm, pbm = open("plain.pgm").read().split(), open("plain.pbm").read().split()
print(a.shape, pgm[:4], pbm[:3], a.any(), [np.array_equal(a.ravel(), np.ravel(b)) for b in (
    np.loadtxt("a.txt"), np.loadtxt("a.txt.gz"), np.array(pgm[4:], int) / 255, [*map(int, "".join(pbm[3:]))])])
for name in "png.pgm", "gif.pgm":
    dark = np.frombuffer(open(name, "rb").read()[-9 * a.size:], np.uint8).reshape(210, 399) < 128
    print(np.array_equal(dark, np.kron(a, np.ones((3, 3))))))"),
      "(70, 133) ['P2', '133', '70', '255'] ['P1', '133', '70'] True [True, True, True, True]\nTrue\nTrue\n");
}

TEST_F(Boards, AnArrayCoversTheBoardOrElseTheWindowOrElseTheCells) {
  EXPECT_EQ(out("tilelife run glider -g 4 -f matrix"), "0 1 0\n0 0 1\n1 1 1\n\n0 1 0\n0 0 1\n1 1 1\n");
  EXPECT_EQ(out("tilelife run glider -g 0 -f matrix --window -1,1,3,3"), "0 0 0\n0 1 1\n0 0 0\n");
  EXPECT_EQ(out("tilelife run glider -g 0 -f matrix --window 0,0,1,1 --board walls:4x3"),
            "0 1 0 0\n0 0 1 0\n1 1 1 0\n");
  EXPECT_EQ(out("tilelife run 'o!' -g 1 -f none -o a.txt; cat a.txt"), "0\n");
  EXPECT_EQ(out("tilelife run 'bo$2bo$3o!' -g 0 -f cells --window -1,1,3,3"), "!Name:\n...\n.OO\n...\n");
  EXPECT_EQ(out("tilelife run 'bo$2bo$3o!' -g 0 -f lif --window -1,1,3,3"), "#Life 1.06\n0 2\n1 2\n");
  EXPECT_EQ(out("tilelife run 'bo$2bo$3o!' -g 0 -f cells"), "!Name:\n.O\n..O\nOOO\n");
  EXPECT_EQ(out("tilelife convert blinker - --to txt"), "1 1 1\n");
  // A window that begins anywhere in a word, on a pattern held as a tree.
  EXPECT_EQ(out("tilelife run gosper-gun -g 3e9 --window -70,-3,200,90 -f none -o a.txt; cat a.txt"),
            out("tilelife run gosper-gun -g 900 --window -70,-3,200,90 -f matrix | tail -n 90"));
}

TEST_F(Boards, AnAbsurdArrayOrPictureIsRefusedAndTheCellsAreKept) {
  expect_failure("tilelife run glider --board torus:1e7x1e7 -g 1e15 -f none -o a.pgm", 2,
                 "too large to write");
  expect_failure("tilelife run glider --board torus:9000x9000 --scale 8 -f none -o a.png", 2,
                 "smaller scale");
  expect_failure("tilelife run glider --scale 8 -o a.pgm", 2, "--scale goes only with");
  expect_failure("tilelife run gosper-gun -g 1e6 -f none -o a.npy", 2, "saved in a.npy.rle");
  EXPECT_TRUE(contains(out("tilelife run a.npy.rle -g +0 -f csv"), "1000000,166713,"));
  expect_failure("tilelife run gosper-gun -g 1e6 -f none -o b.png --scale 2", 2, "saved in b.png.rle");
}

TEST_F(Boards, ComeBackFromEveryFormat) {
  const std::string start = "tilelife run --soup 70x9 --density 0.2 --board torus:75x12 ";
  const std::string expected = out(start + "-g 30 -f matrix | tail -n 12");
  for (const std::string suffix :
       {"rle", "cells", "lif", "mc", "tiles", "txt", "pbm", "pgm", "npy", "npy.gz"}) {
    EXPECT_EQ(out(start + "-g 3 -f none -o a." + suffix + "; tilelife run a." + suffix +
                  " --board torus -g +27 -f matrix | tail -n 12"),
              expected)
        << suffix;
  }
}

TEST_F(Boards, AreTheSameBoardsInGolly) {
  if (!has_program("bgolly")) GTEST_SKIP() << "golly is not installed";
  for (const std::string edges : {"torus", "walls"}) {
    const std::string start = "tilelife run --soup 20x9 --board " + edges + ":25x12 -f none ";
    out(start + "-g 0 -o a.rle -o a.lif -o a.mc");
    for (const std::string file : {"a.rle", "a.lif", "a.mc"}) {
      out("bgolly -h -m 40 -o golly.mc " + file + "; " + start + "-g 40 --check golly.mc");
    }
  }
}

TEST_F(Boards, ACheckpointRemembersTheBoard) {
  const std::string start = "tilelife run --soup 33x20 --board walls -r B013/S23 ";
  out(start + "-g 7 -f none --checkpoint state.txt");
  EXPECT_EQ(out("tilelife run state.txt -g 20 -f csv --digest | tail -n 1"),
            out(start + "-g 20 -f csv --digest | tail -n 1"));
  EXPECT_EQ(out("tilelife run state.txt -g +0 -r B36/S23 -f rle | grep rule"),
            "x = 33, y = 20, rule = B36/S23:P33,20\n");
  EXPECT_EQ(out("tilelife run state.txt -g +0 --board torus -f rle | grep rule"),
            "x = 33, y = 20, rule = B013/S23:T33,20\n");
  expect_failure("tilelife run state.txt -r B3/S23:T50,50", 2, "this is a board");
  EXPECT_EQ(out("tilelife run $SOURCE/tests/data/version-3.tiles -g 6 -f matrix"),
            out("tilelife run --soup 70x5 --board torus -r B013/S23 -g 6 -e 3 -f matrix | tail -n 11"));
}

TEST_F(Boards, TakeTheirSizeFromTheFileOrSayThatItHasNone) {
  const auto matrix = [&](const std::string& text, const std::string& options) {
    write("a", text);
    return out("tilelife run a -g +0 -f matrix " + options);
  };
  EXPECT_EQ(matrix("x = 3, y = 2\nbo!", "--board torus"), "0 1 0\n0 0 0\n");
  EXPECT_EQ(matrix("#CXRLE Pos=-7,9\nx = 3, y = 2\nbo!", "--board torus --invert"), "1 0 1\n1 1 1\n");
  EXPECT_EQ(matrix("#CXRLE Pos=1,1\nx = 1, y = 1\no!", "--board torus:3x2"), "0 0 0\n0 1 0\n");
  EXPECT_EQ(matrix("x = 1, y = 1, rule = B3/S23:T3,2\no!", "--board walls -r B2/S"), "0 0 0\n0 1 0\n");
  EXPECT_EQ(matrix(".o\n..\n", "--board walls:3x2"), "0 1 0\n0 0 0\n");
  expect_failure("tilelife run a --board walls:3x1", 2, "does not fit the board walls:3x1");
  expect_failure("tilelife run xq4_153 --board torus", 2, "give the board one, like torus:100x80");
  expect_failure("tilelife run xq4_153 --board torus:2x2", 2, "outside the grid");
  expect_failure("tilelife run xq4_153 --invert", 2, "--invert needs a picture");
  expect_failure("tilelife run glider --board sphere", 2, "write torus or walls");
  expect_failure("tilelife run glider --board torus:9x9 -r B3/S23:T9,9", 2, "cannot go with a --rule");
}

TEST_F(Boards, CheckNamesTheFirstWrongGenerationAndItsCells) {
  out("tilelife run --soup 70x50 --board torus -g 0 -f none -o ref0.pgm");
  numpy(R"(
series("out", load("ref0.pgm"), 12)
a = load("out11.pgm"); a[3, 65] ^= 1; a[40, 2] ^= 1
save("bad11.pgm", a); save("bad12.pgm", a); save("bad002.pgm", load("out2.pgm"))
open("expected", "w").write("bad11.pgm: generation 11 differs in 2 cells, as x y:\n" + "".join(
    f"  {x} {y} should be {'dead' if a[y, x] else 'alive'}\n" for x, y in ((65, 3), (2, 40)))))");
  EXPECT_TRUE(contains(out("tilelife run ref0.pgm --board torus -f none --check 'out%d.pgm' 2>&1"),
                       "checked 12 files; all agree"));
  const std::string said = complaint("ref0.pgm --board torus", "bad");
  EXPECT_TRUE(said.starts_with(read("expected") + "x 54 to 69, y 0 to 9, where + should be dead")) << said;
  EXPECT_FALSE(contains(said, "hint"));
  out("mkdir gen7; cp out7.pgm gen7/board; tilelife run ref0.pgm --board torus -f none --check "
      "'gen%d/board'");
  out("tilelife run ref0.pgm --board torus -f none -g 5 --check out5.pgm");

  const std::string check = "tilelife run ref0.pgm --board torus -f none --check ";
  expect_failure(check + "out5.pgm", 2, "say with -g");
  expect_failure(check + "'none%d.pgm'", 2, "no file is named like");
  expect_failure(check + "'bad%d.pgm' -g 1", 4, "no file for generation 1");
  expect_failure(check + "'out%d.pgm' -e 1 -o 'out%d.pgm'", 2, "both an input and an output");
  expect_failure("truncate -s 900 out4.pgm; " + check + "'out%d.pgm' --checkpoint c.tiles", 2, "out4.pgm:");
  EXPECT_TRUE(contains(out("tilelife run c.tiles -g +0 -f json"), "\"generation\":4,"));
}

TEST_F(Boards, CheckKnowsTheUsualMistakes) {
  out("tilelife run --soup 70x70 --board torus -g 0 -f none -o ref0.pgm");
  numpy(R"(
a = load("ref0.pgm")
series("shift", a, 2, shown=lambda a: np.roll(a, (-9, 23), (0, 1)))
series("cut", a, 2, shown=lambda a: np.pad(a, ((1, 0), (1, 0)))[:-1, :-1])
series("transposed", a, 2, shown=lambda a: a.T)
series("flipped", a, 2, shown=lambda a: a[::-1])
series("clockwise", a, 2, shown=lambda a: np.rot90(a, -1))
series("inverted", a, 2, shown=lambda a: 1 - a)
series("negative", 1 - a, 2, shown=lambda a: 1 - a)
series("walled", a, 3, lambda a: step(a, "constant"))
series("wrapped", a, 3)
series("late", step(a), 2)
series("ghost", a, 2, shown=lambda a: np.pad(a, 1, "wrap"))
series("open", np.pad(a, 9), 3, shown=lambda a: a[9:-9, 9:-9])
series("rule", a, 2, lambda a: step(a, born=(3, 6)))
series("halo", a, 2, lambda a: np.vstack([step(a)[:35], step(np.vstack([a[:34], 0 * a[:1], a[35:]]))[35:]]))
save("early3.pgm", load("wrapped2.pgm")))");
  const std::pair<std::string, std::string> cases[] = {
      {"shift", "but shifted by 23 -9\n"},
      {"cut", "but shifted by 1 1\n"},
      {"transposed", "but transposed, with rows"},
      {"flipped", "but upside down"},
      {"clockwise", "a quarter clockwise"},
      {"inverted", "but inverted"},
      {"negative", "add --invert"},
      {"walled", "other kind of edge: it is what dead walls"},
      {"late", "generation 2, one too late"},
      {"early", "generation 2, one too early"},
      {"ghost", "ghost cells"}};
  for (const auto& [prefix, hint] : cases) {
    const std::string said = complaint("ref0.pgm --board torus", prefix);
    EXPECT_TRUE(contains(said, hint));
    EXPECT_EQ(said.find("hint:"), said.rfind("hint:")) << said;
  }
  EXPECT_TRUE(
      contains(complaint("ref0.pgm --board torus", "rule"), "hint: every cell follows the rule B36/S23:"));
  EXPECT_TRUE(contains(complaint("ref0.pgm --board torus", "halo"),
                       "in row 35, every cell is just as if it saw only dead cells above"));
  EXPECT_TRUE(contains(complaint("ref0.pgm --board walls", "wrapped"), "a torus would give"));
  EXPECT_TRUE(contains(complaint("ref0.pgm --board walls", "open"), "the open plane"));
  EXPECT_TRUE(contains(complaint("ref0.pgm", "wrapped"), "(--board torus)"));
  out("tilelife run ref0.pgm --board torus --invert -f none --check 'negative%d.pgm'");

  out("tilelife run --soup 9x5 --board torus -g 0 -f none -o narrow.pgm");
  numpy("series('tall', load('narrow.pgm'), 1, shown=lambda a: a.T)");
  EXPECT_TRUE(
      contains(complaint("narrow.pgm --board torus", "tall"),
               "5 cells wide and 9 high, and the board 9 wide and 5 high\nhint: the output has the right "
               "cells, but transposed"));
}

TEST_F(Boards, CheckSaysWhenItHasExaminedOnlyAPart) {
  out("tilelife run --soup 3000x100 --board torus -g 0 -f none -o wide.pgm");
  numpy("a = step(load('wide.pgm')); a[:, [10, 2900]] = 0; a[0, 0] ^= 1; save('lost1.pgm', a)");
  EXPECT_TRUE(contains(complaint("wide.pgm --board torus", "lost"),
                       "hint: in the part examined (x 0 to 2047, y 0 to 99), the wrong cells lie only in"));
}

TEST_F(Boards, CheckNamesNoRuleThatTheCellsDoNotShow) {
  numpy(R"(
a = np.zeros((9, 40), np.uint8); a[4, 2::6] = a[4, 3::6] = 1
save("pairs.pgm", a)
series("counts", a, 1, lambda a: step(a, born=(2, 3, 7)))
b = step(a); b[3, 1::6] = 1
save("block1.pgm", b))");
  EXPECT_TRUE(
      contains(complaint("pairs.pgm --board torus", "counts"),
               "hint: every cell follows a rule in which a dead cell with 2 neighbours is born; no cell "
               "shows whether it has B3, B4, B5, B6, B7, B8, S0, S2, S3, S4, S5, S6, S7, S8\n"));
  EXPECT_TRUE(contains(complaint("pairs.pgm --board torus", "block"),
                       "only in 1 of the 13 neighbourhoods of the 3x3 block that occur: .../.../..o\n"));
}

// Where the rows are mostly dead, every other row takes long to rule out as the source of their neighbours.
TEST_F(Boards, CheckGivesUpALongSearchWithWhatItHasFound) {
  numpy(R"(
random = np.random.default_rng(1).random
a = np.zeros((2048, 2048), np.uint8); a[:, -120:] = random((2048, 120)) < 0.4
b = step(a); b[10::40, -118:-3] ^= random((51, 115)) < 0.95
save("start.pgm", a); save("rows1.pgm", b))");
  const Result result =
      shell("timeout -s KILL 25 tilelife run start.pgm --board torus -f none --check 'rows%d.pgm'");
  EXPECT_EQ(result.status, 4);
#ifndef TILELIFE_SANITIZED
  EXPECT_TRUE(contains(result.err, "hint: the wrong cells lie only in every 40th row from 10 to 2010"));
#endif
}

TEST_F(Boards, CheckTakesWhatTheRunItselfWritesOnAnyGrid) {
  for (const std::string options :
       {"", "--window -3,2,20,9", "-r B3/S23:T31,20", "--board walls:31x20", "--board torus -r B013/S23"}) {
    out("for suffix in rle lif cells mc tiles txt pgm; do rm -f a*; run='tilelife run --soup 12x11 -f none " +
        options + "'; $run -g 9 -e 3 -o a%d.$suffix; $run --check a%d.$suffix; " +
        "status=0; $run --seed 2 --check a%d.$suffix || status=$?; test $status = 4; done");
  }
  // An RLE with no position, as from bgolly, has only the shape.
  out("tilelife run acorn -g 50 -f none -o a.rle; grep -v CXRLE a.rle >shape50.rle; tilelife run acorn -f "
      "none --check 'shape%d.rle'");
  expect_failure("tilelife run glider -g 4 -f none -o b0.rle; tilelife run glider -f none --check 'b%d.rle'",
                 4, "shifted by 1 1");
}

TEST_F(Boards, CheckTellsOneMatrixFromATable) {
  for (const std::string start : {"glider", "block", "blinker", "--soup 70x9 --board torus"})
    out("run='tilelife run " + start + " -g 6 -f none'; $run -o one.txt; $run --check one.txt");
  write("table.txt", "0 1\n1 0\n");
  EXPECT_TRUE(contains(shell("tilelife run o! -f none --check table.txt").err, "2 rows; all agree"));
}

TEST_F(Boards, CheckGivesHintsForATableToo) {
  const auto hint = [&](const std::string& theirs, const std::string& columns, const std::string& ours) {
    return shell("tilelife run " + theirs + " -g 9 -e 1 -f csv --digest | cut -d, -f" + columns +
                 " > a.csv; tilelife run " + ours + " -q -f none --check a.csv")
        .err;
  };
  const std::string soup = "--soup 40x40 --board ";
  EXPECT_TRUE(contains(hint(soup + "walls", "1,2", soup + "torus"), "what dead walls would give"));
  EXPECT_TRUE(contains(hint("--soup 40x40 -r B3/S23:T40,40", "1,7", soup + "torus"), "shifted by -20 -20"));
  EXPECT_TRUE(contains(hint("'2$5bo$6bo$4b3o!'", "1-7", "glider"), "shifted by 4 2"));
  EXPECT_TRUE(contains(hint("'2bo$obo$b2o!'", "1,7", "glider"), "transposed"));
  out("tilelife run " + soup + "torus -g 0 -f none -o a.rle");
  EXPECT_TRUE(contains(hint("a.rle --board torus --invert", "1,2", soup + "torus"), "but inverted"));
}

}  // namespace
}  // namespace tilelife::test
