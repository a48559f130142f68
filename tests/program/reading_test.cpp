// What the program says about the files that it reads and writes, and how it waits for them.
#include <algorithm>

#include "tests/support/shell.hpp"

namespace tilelife::test {
namespace {

using Caveats = Shell;

TEST_F(Caveats, AreGivenOnceForACommand) {
  out("echo '5000000000 0\n5000000001 0\n5000000002 0' | tilelife convert - far.tiles");
  write("wordy.rle", "#N " + std::string(25'000, 'o') + "\no!");
  write("moved.rle", "#R 5 5\nx = 3, y = 1\n3o!");
  write("plain.rle", "x = 3, y = 1\n3o!");
  write("leaf.mc", "[M2]\n.*$..*$***$\n");
  const std::pair<std::string, std::string> cases[] = {
      {"run far.tiles -g 9 -e 1 -f rle -o %d.rle", "32 bits"},
      {"run far.tiles -f rle", "32 bits"},
      {"convert far.tiles - --to lif", "32 bits"},
      {"run far.tiles -g 0 -f none -o a.cells", "position"},
      {"convert far.tiles a.cells", "position"},
      {"run glider -g 9 -e 1 -f none -o %d.lif", "generation"},
      {"convert glider a.cells -r HighLife", "ignores the rule"},
      {"run glider -r B0/S -f none -o a.mc -o b.mc.gz", "B0"},
      {"convert glider a.rle -r B3/S23:T3000000000,9", "no grid"},
      {"convert wordy.rle a.mc", "so long a comment"},
      {"run glider -r B0/S:T9,9 -f none", "inverted"},
      {"run plain.rle -r B3/S23:P12,12 -f none", "centred on the grid"},
      {"batch leaf.mc leaf.mc -g 1", "lone leaf"},
      {"batch moved.rle moved.rle moved.rle -g 1", "the position is obeyed"}};
  for (const auto& [command, warning] : cases) {
    const Result result = shell("tilelife " + command + " -q");
    EXPECT_EQ(result.status, 0) << command;
    EXPECT_TRUE(contains(result.err, warning)) << command;
    EXPECT_EQ(std::ranges::count(result.err, '\n'), 1) << command << '\n' << result.err;
  }
  EXPECT_EQ(
      shell("tilelife run -q far.tiles -f none -o a.mc -o a.tiles; tilelife convert glider a.cells").err, "");
}

using StandardInput = Shell;

TEST_F(StandardInput, IsWaitedForEvenIfItDoesNotBlock) {
  write("feed.py", R"(import os, subprocess
source, sink = os.pipe()
os.set_blocking(source, False)
child = subprocess.Popen("tilelife run - -g 0 -f csv".split(), stdin=source)
os.close(source)
# Far more than a pipe holds, a byte at a time, so that the reader often finds it empty.
for byte in b"x = 3, y = 1" + b"\n" * 200000 + b"3o!":
    os.write(sink, bytes([byte]))
os.close(sink)
exit(child.wait())
)");
  EXPECT_TRUE(contains(out("python3 feed.py"), "\n0,3,0,0,2,0\n"));
}

}  // namespace
}  // namespace tilelife::test
