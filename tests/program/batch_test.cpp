#include <algorithm>

#include "tests/support/shell.hpp"

namespace tilelife::test {
namespace {

using BatchCommand = Shell;

TEST_F(BatchCommand, GivesTheSameBytesOnAnyThreadsAndInAnyRanges) {
  const std::string rows = out("tilelife batch --soups 150 -t 1 --census one.csv");
  EXPECT_EQ(out("tilelife batch --soups 150 -t 5 --census five.csv"), rows);
  EXPECT_EQ(out("tilelife batch --soups 70; tilelife batch --soups 80 --first 70 | tail -n +2"), rows);
  out("tilelife batch --soups 150 -f none --census quick.csv");
  EXPECT_TRUE(read("one.csv").starts_with("apgcode,name,count,sample\nxs4_33,block,"));
  EXPECT_EQ(read("five.csv"), read("one.csv"));
  EXPECT_EQ(read("quick.csv"), read("one.csv"));
}

// So little memory leaves no room for a stack.
constexpr const char* kAlone = " --max-memory 3M";

TEST_F(BatchCommand, GivesTheSameBytesInStacksAsAlone) {
  for (const std::string batch : {
           "--soups 513 --soup 9x7 --board torus -g 9 --digest",
           "--soups 65 --soup 66x5 --board walls:70x6 --symmetry D2 -g 40 -e x3 -f json",
           "--soups 40 --root k --board torus:17x16 -g 700",
           "--soups 70 --soup 5x6 --board torus -r B03/S23 -r B2-a/S12 --density 0.2:0.6:0.2 -g 5 -e 2",
           "--soups 257 --soup 13x13 --board torus --limit 100 --census -",
           "--soups 129 --soup 18x18 --board torus --limit 333 --min-lifespan 50",
           "--soups 65 --soup 12x11 --board walls -r B3/S23 -r B0123/S0124 -r B36/S23 -r B2/S34H --limit 90",
           "--soups 64 --soup 3x3 --board walls --limit 1",
       }) {
    const std::string command =
        "tilelife batch -q " + batch + (batch.ends_with("--census -") ? " -f none" : "");
    const std::string alone = out(command + kAlone);
    EXPECT_EQ(out(command + " -t 1"), alone) << batch;
    EXPECT_EQ(out(command + " -t 3 --kernel scalar"), alone) << batch;
  }
}

TEST_F(BatchCommand, ReadsAndWritesStacksOfBoards) {
  const std::string soups = "tilelife batch --soups 130 --soup 9x7 --board torus ";
  const std::string stack = "tilelife batch start.npy --board torus ";
  out(soups + "-g 0 -o start.npy");
  EXPECT_TRUE(contains(read("start.npy"), "'shape': (130, 7, 9)"));
  for (const std::string options :
       {"-g 6 --digest", "-r B3/S23 -r B36/S23 -r B2/S --limit 50 --kernel scalar"})
    EXPECT_EQ(out(stack + options + " | cut -d, -f3-9"), out(soups + options + " | cut -d, -f3-9"));
  out(stack + "-g 6 -o end.npy; " + stack + "-g 6 -o alone.npy" + kAlone);
  EXPECT_EQ(read("end.npy"), read("alone.npy"));
  EXPECT_EQ(out("tilelife run end.npy --pick 130 --board torus -g 0 --digest -f csv | cut -d, -f2-"),
            out(soups + "-g 6 --digest | sed -n '1p; $p' | cut -d, -f4-9"));
  out("tilelife convert start.npy --pick 1 first.rle");

  expect_failure("tilelife run start.npy", 2, "a stack of 130 boards");
  expect_failure(stack + "-o x.npy", 2, "needs --generations and --board");
  expect_failure(stack + "glider -g 1 -o x.npy", 2, "one .npy file");
  expect_failure("tilelife batch end.npy --board torus -g 1 -o first.npy -e 1", 2, "only cells");
  expect_failure("sed 's/False/True /' start.npy >f.npy; tilelife batch f.npy -f none", 2, "Fortran order");
  expect_failure("sed 's/130, 7/65,2,7/' start.npy >f.npy; tilelife batch f.npy -f none", 2, "array's shape");
}

TEST_F(BatchCommand, RefusesAnArrayThatCouldBeAColourPicture) {
  const auto batch_of = [](const std::string& count, const std::string& size) {
    return "rm -f *.npy*; tilelife batch -q --soups " + count + " --soup " + size +
           " --board torus -g 0 -o a.npy; tilelife batch a.npy --board torus -g 1";
  };
  expect_failure(batch_of("20", "3x30") + " -f none", 2, "shape (20, 30, 3) could be a colour picture");
  expect_failure(batch_of("20", "4x30") + " -o end.npy", 2, "give --from matrix for boards");
  expect_failure(batch_of("3", "3x3") + " -f none", 2, "could be a colour picture");
  EXPECT_EQ(shell(batch_of("20", "3x30") + " block | cut -d, -f1").out, "input\na.npy\nblock\n");
  for (const std::string& boards :
       {batch_of("20", "3x30") + " --from matrix", batch_of("20", "4x4"), batch_of("20", "5x3")})
    EXPECT_EQ(out(boards + " | tail -n +2 | wc -l"), "20\n");
}

TEST_F(BatchCommand, CarriesOnWithAStackThatWasCutShort) {
  out("tilelife batch --soups 130 --soup 9x7 --board torus -g 0 -o whole.npy");
  const std::string batch = "tilelife batch in.npy --board walls -r B3/S23 -r B2/S -r B1/S1 -g 3 ";
  write("in.npy", read("whole.npy").substr(0, 128 + 63 * 100 + 5));
  EXPECT_EQ(shell(batch + "| cut -d, -f1,3 | tail -n 4").out,
            "in.npy#100,3\nin.npy#101,\nin.npy#101,\nin.npy#101,\n");
  expect_failure(batch + "-o end.npy", 2, "can leave out no board");
  write("in.npy", read("whole.npy"));
  out(batch + "-o end.npy --kernel scalar; " + batch + "-o again.npy; " + batch +
      "-o again.npy -t 3 --resume");
  EXPECT_EQ(read("end.npy"), read("again.npy"));
}

TEST_F(BatchCommand, SaysHowToReproduceEachRow) {
  write("two patterns.rle", "2o$2o! first\n3o! second");
  for (const std::string input :
       {"--soups 3 --first 9 --seed 4 --soup 9x9 --density 0.3 --symmetry C4 -r B36/S23:T21,21", "--all 2x2",
        "'two patterns.rle'"}) {
    const std::string rows = "tilelife batch " + input + " -g 7 --digest -f json";
    EXPECT_EQ(out(rows + R"( | sed 's/.*"reproduce":"//; s/"}/ -g 7 --digest -f json | tail -n 1/' | bash)"),
              out(rows + R"( | sed 's/.*"generation"/{"generation"/; s/,"error".*/}/')"));
  }
}

TEST_F(BatchCommand, GoesOnPastBadFilesAndKeepsNamesAsText) {
  write("in/=a.rle", "#N =1+1, \"quoted\"\n2o$2o!");
  write("in/b/stream.rle", "x = 1, y = 1\n?!\nx = 3, y = 1\n3o!\n");
  write("in/c.txt", "not a pattern");
  write("in/d.cells", "OO\nOO\n");
  const Result result = shell("cd in; tilelife batch * gone.rle -o ../rows.csv");
  EXPECT_EQ(result.status, 2);
  EXPECT_TRUE(contains(result.err, "b/stream.rle:2:1: '?'"));
  EXPECT_TRUE(contains(read("rows.csv"),
                       "\n'=a.rle,\"'=1+1, \"\"quoted\"\"\",still,0,4,1,,,xs4_33:1,,tilelife run =a.rle\n"));
  EXPECT_EQ(out("tail -n +3 rows.csv | cut -d, -f1,3 | paste -sd' '"),
            "b/stream.rle, b/stream.rle#2,oscillator c.txt, d.cells,still gone.rle,\n");
}

// Among files that the threads cut up beforehand are some that must be streamed.
TEST_F(BatchCommand, GivesEachOfManyFilesTheRowsThatItHasAlone) {
  for (int i = 100; i < 400; ++i) write("in/" + std::to_string(i), std::to_string(i) + "o!");
  write("in/150x/bad", "?");
  out("gzip in/20?; cat in/3?? in/3?? in/3?? >in/250x; cat in/3?0 >in/260x; ln -s 100 in/270x; ln -s . "
      "in/280x");
  out("tilelife batch --soups 9 --board torus -g 0 -o in/290x.npy; rm in/*.resume");
  const std::string options = " -g 1 -r B3/S23 -r B2/S -r B36/S23";
  const std::string alone =
      shell("for f in $(find in ! -xtype d | LC_ALL=C sort); do tilelife batch $f -t 1" + options +
            " | tail -n +2; done")
          .out;
  EXPECT_EQ(std::ranges::count(alone, '\n'), 3 * (300 + 1 + 300 + 10 + 1 + 9));
  EXPECT_EQ(shell("tilelife batch in -t 4 -o in/rows" + options + "; tail -n +2 in/rows").out, alone);
}

TEST_F(BatchCommand, LosesNoPatternBehindADamagedOne) {
  EXPECT_EQ(
      shell(R"(printf '3?o!\n2o$2o!\n3?o!\n5o!' | tilelife batch - -g 0 | cut -d, -f4 | paste -sd' ')").out,
      "population  4  5\n");
}

TEST_F(BatchCommand, LetsNoInputSpoilTheNext) {
  write("filler.rle", "x = 1, y = 1, rule = B1/S012345678\no!");
  const Result result = shell(
      "tilelife batch filler.rle glider -g 1e5 --engine tiles --max-memory 1M -t 1 | cut -d, -f1,4; exit "
      "${PIPESTATUS[0]}");
  EXPECT_EQ(result.status, 3);
  EXPECT_EQ(result.out, "input,population\nfiller.rle,\nglider,5\n");
  write("two.rle", "x=3,y=1\n3o\n#CXRLE Pos=100,100 Gen=7\nx=3,y=1\n3o!");
  EXPECT_EQ(out("tilelife batch two.rle -g +0 | tail -n 1 | cut -d, -f3-6"), "7,3,100,100\n");
  EXPECT_EQ(shell("tilelife fate o! -r B1/S012345678:T9999,9999 --max-memory 100K").status, 3);
}

TEST_F(BatchCommand, RefusesOutputsThatWouldLoseOrMislabelData) {
  expect_failure("tilelife batch --soups 1 -o same.csv --census ./same.csv", 2, "two outputs");
  expect_failure("tilelife batch --soups 1 -o rows.csv.gz", 2, "plain text");
}

TEST_F(BatchCommand, ListsEachPatternOfABoxOnceAndFiltersRows) {
  // Counted apart from the program, as sets of cells under the eight symmetries.
  EXPECT_EQ(out("tilelife batch --all 3x3 | tail -n +2 | wc -l"), "85\n");
  EXPECT_EQ(out("tilelife batch --all 2x2 -r B2/S34H -g 0 | tail -n +2 | wc -l"), "10\n");
  EXPECT_EQ(out("tilelife batch --all 3x3 --min-lifespan 1103 | cut -d, -f4,5"),
            "settled_at,population\n1104,116\n1103,116\n");
  EXPECT_EQ(out("tilelife batch --all 3x3 --kind spaceship --period 4 | cut -d, -f9 | uniq"),
            "census\nxq4_153:1\n");
  EXPECT_EQ(out("tilelife batch gosper-gun acorn --limit 2000 | cut -d, -f3"), "kind\ngrowing\nunknown\n");
}

}  // namespace
}  // namespace tilelife::test
