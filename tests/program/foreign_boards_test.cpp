// Has NumPy, netpbm and Golly write or read the boards that we read.
#include <algorithm>

#include "tests/support/shell.hpp"

namespace tilelife::test {
namespace {

class ForeignBoards : public Shell {
 protected:
  // A board that crosses tiles both ways, with a dead margin, as `cells` and in a plain picture.
  void run_numpy(const std::string& script) const {
    write("make.py", R"(import json, sys, numpy as np
cells = np.random.default_rng(1).random((70, 131)) < 0.4
cells[-2:] = cells[:, -3:] = False
open("picture", "w").write("".join("".join(".o"[int(c)] for c in row) + "\n" for row in cells))
)" + script);
    out("mkdir in && $PYTHON make.py");
  }

  // The rule's grid centres each board by its size, so that this counts too.
  void expect_all_like_the_picture(int count) const {
    const std::string run = " -r B3/S23:T200,100 -g 0 -f csv --digest -q";
    const std::string expected = out("tilelife run picture" + run);
    const std::string names = out("ls in");
    EXPECT_EQ(std::ranges::count(names, '\n'), count);
    write("expected", expected);
    EXPECT_EQ(out("for f in in/*; do tilelife run $f" + run + " 2>&1 | cmp -s - expected || echo $f; done"),
              "");
  }
};

TEST_F(ForeignBoards, AreReadAsNumpySavesThem) {
  run_numpy(R"(
for i, kind in enumerate("? u1 i1 <i2 >u2 <u4 >i4 <i8 >u8 <f2 >f2 <f4 >f4 <f8 >f8".split()):
    kind = np.dtype(kind)
    # Live values have only their highest or lowest bit, and half of the dead floats are -0.
    values = np.ones(2, kind)
    if kind.kind in "iu": values[1] = np.iinfo(kind).min or np.iinfo(kind).max // 2 + 1
    if kind.kind == "f": values[:] = np.finfo(kind).smallest_subnormal, -np.inf
    odd = np.indices(cells.shape).sum(0) % 2
    board = np.where(cells, values[odd], np.array([0.0, -0.0]).astype(kind)[odd]).astype(kind, order="CF"[i % 2])
    with open(f"in/{i}", "wb") as file: np.lib.format.write_array(file, board, (i % 3 + 1, 0))
np.set_printoptions(threshold=sys.maxsize)
np.savetxt("in/savetxt.gz", cells)
np.savetxt("in/csv", cells, "%d", ",", header="A board")
np.savetxt("in/packed", cells, "%d", "")
for name, text in dict(floats=cells * 1.0, booleans=cells, repr=repr(cells.astype("u1")), list=(cells * 1).tolist(),
                       json=json.dumps(cells.tolist(), indent=1)).items():
    print(text, file=open("in/" + name, "w"))
np.save("objects", cells.astype(object))
np.save("nan", np.asfortranarray(np.where(np.arange(300).reshape(3, 100) == 170, np.nan, 0)))
)");
  expect_all_like_the_picture(23);
  expect_failure("tilelife run objects.npy", 2, "pickled objects");
  expect_failure("tilelife run nan.npy", 2, "the cell at x = 70, y = 1 is NaN");
}

TEST_F(ForeignBoards, AreReadAsNetpbmWritesThem) {
  if (!has_program("rawtopgm")) GTEST_SKIP() << "netpbm is not installed";
  run_numpy("(cells * 255).astype('u1').tofile('raw')");
  out(R"(rawtopgm 131 70 raw >in/p5
pamdepth 65535 in/p5 >in/p5-deep
pamdepth 256 in/p5 | gzip >in/p5-256
pamdepth 1000 in/p5 | pnmtoplainpnm >in/p2
pnminvert in/p5 | pgmtopbm -threshold >in/p4
pnmtoplainpnm in/p4 >in/p1)");
  expect_all_like_the_picture(6);
}

TEST_F(ForeignBoards, AreRunAsGollyRunsThemFromMCellAndDblife) {
  if (!has_program("bgolly")) GTEST_SKIP() << "golly is not installed";
  write("r.l", "! r\n5k2h@!\n70.2O\n69.2O\n\n70.O.130O\n");
  std::string names = "r.l";
  for (const std::string board : {"", "#BOARD 9x8\n#WRAP 1\n", "#BOARD 8x9\n#WRAP 0\n", "#BOARD 7x6\n"}) {
    const std::string name = std::to_string(board.size()) + std::to_string(names.size()) + ".mcl";
    write(name, "#MCell 4.20\n#GAME Life\n#RULE 23/36\n" + board + "#D A comment\n#L .3A$AA\n#L $.A\n");
    names += " " + name;
  }
  // Macrocell keeps the position.
  EXPECT_EQ(out("for f in " + names + R"(; do
  bgolly -q -q -a HashLife -m 9 -i 1 -o golly.mc $f >/dev/null 2>&1
  tilelife run $f -g 9 -f csv --digest -q >ours
  tilelife run golly.mc -g 9 -f csv --digest -q >theirs
  cmp -s <(tail -1 ours) <(tail -1 theirs) || echo $f
done)"),
            "");
}

}  // namespace
}  // namespace tilelife::test
