// Files of patterns that only a tree can hold.
#include "tests/support/shell.hpp"

namespace tilelife::test {
namespace {

class VastFiles : public Shell {
 protected:
  // 2^74 blinkers.
  VastFiles() {
    out("(echo '[M2]'; echo '$$$..***$'; for n in {1..37}; do echo $((n + 3)) $n $n $n $n; done) >vast.mc");
  }

  [[nodiscard]] std::string as_macrocell(const std::string& file) const {
    return out("tilelife convert " + file + " - --to mc | grep -v '^#'");
  }
};

TEST_F(VastFiles, AreConvertedWithinASmallLimit) {
  out("tilelife convert vast.mc a.tiles --max-memory 1M; tilelife convert a.tiles b.mc.gz --max-memory 1M");
  EXPECT_EQ(out("gzip -dc b.mc.gz | tail -n +3"), out("tail -n +2 vast.mc"));
}

TEST_F(VastFiles, AreRefusedAtOnceWhereTilesAreNeeded) {
  out("tilelife convert vast.mc vast.tiles");
  for (const std::string file : {"vast.mc", "vast.tiles"}) {
    write("a.job", "PLACE " + file + " AT 0 0\n");
    for (const std::string& start :
         {file + " -r B3/S23:T64,64", std::string("a.job"), "--scatter " + file + " --count 1 --area 9x9"})
      expect_failure("tilelife run " + start, 2, "of memory, and the limit is");
  }
}

TEST_F(VastFiles, AreRescuedOnceIfNotSavedAsAsked) {
  expect_failure("tilelife run vast.mc -g 2 -f none -o a.rle -o a.cells", 2, "saved in a.rle.mc instead");
  EXPECT_EQ(shell("tilelife run vast.mc -g 2 -f none -o b.rle -o b.mc").status, 2);
  EXPECT_EQ(out("ls | paste -sd' '"), "a.rle.mc b.mc vast.mc\n");
  expect_failure("tilelife run vast.mc -g 2 -f csv --digest -o c.mc >/dev/null", 2, "c.mc was not written");
}

TEST_F(VastFiles, CarryAHashingRunOnFromItsCheckpoint) {
  const std::string options = " --engine hash -f none --max-memory 100M";
  out("tilelife run gosper-gun -g 2^40 --checkpoint c.tiles" + options);
  EXPECT_EQ(read("c.tiles").at(8), 2);
  out("tilelife run c.tiles -g 1e15 -o resumed.mc" + options);
  out("tilelife run gosper-gun -g 1e15 -o unbroken.mc" + options);
  EXPECT_EQ(read("resumed.mc"), read("unbroken.mc"));
}

class VastFilesInGolly : public VastFiles {
 protected:
  void SetUp() override {
    if (shell("command -v bgolly && test -d /usr/share/golly/Patterns/HashLife").status != 0)
      GTEST_SKIP() << "golly is not installed";
  }

  // Both results go through our writer, so equal cells in equal places give equal text.
  void expect_agreement(const std::string& file, const std::string& generation) const {
    out("rm -f theirs.mc; bgolly -q -q -h -M 1000 -m " + generation + " -o theirs.mc " + file);
    out("tilelife run " + file + " -g " + generation + " --engine hash --max-memory 1G -f none -o ours.mc");
    const std::string ours = as_macrocell("ours.mc");
    EXPECT_GT(ours.size(), 100) << file;
    EXPECT_TRUE(ours == as_macrocell("theirs.mc")) << file;
  }
};

TEST_F(VastFilesInGolly, AreReadAsWeWriteThem) {
  out("tilelife convert vast.mc a.tiles; tilelife convert a.tiles written.mc");
  EXPECT_TRUE(contains(out("bgolly -h -m 0 written.mc"), "0: 56,668,397,794,435,742,564,352\n"));
  expect_agreement("written.mc", "1001");
}

TEST_F(VastFilesInGolly, AgreeAtAFarGeneration) {
  const std::vector<std::pair<std::string, std::string>> cases = {{"catacryst", "262144"},
                                                                  {"gotts-dots", "100003"},
                                                                  {"linear-propagator-p237228340", "65536"},
                                                                  {"logarithmic-width", "1048576"},
                                                                  {"metacatacryst", "1048576"},
                                                                  {"metapixel-galaxy", "4096"},
                                                                  {"ruler", "1000000007"},
                                                                  {"wedge-grow", "8388611"}};
  for (const auto& [name, generation] : cases)
    expect_agreement("$(find /usr/share/golly/Patterns/HashLife -name '" + name + ".*')", generation);
}

}  // namespace
}  // namespace tilelife::test
