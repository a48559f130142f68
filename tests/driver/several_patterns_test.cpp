#include "driver/patterns/readers/pattern_cutter.hpp"
#include "tests/support/loaded.hpp"
#include "tests/support/shell.hpp"

namespace tilelife::test {
namespace {

using namespace std::string_literals;

std::vector<Cells> patterns_in(const std::string& bytes) {
  std::vector<Cells> patterns;
  for (driver::PatternCutter cutter(driver::open_memory("in", bytes), {});
       const auto piece = cutter.next(1 << 20);) {
    patterns.push_back(cells_of(*piece->read({}).pattern));
    EXPECT_EQ(Loaded(bytes, {.pick = patterns.size()}).cells(), patterns.back()) << bytes;
  }
  return patterns;
}

TEST(SeveralPatterns, AreCutAtTheEndOfEachRleAndProseIsPassedOver) {
  EXPECT_EQ(patterns_in("2o$2o! first\n3o! second\n#C wow!\nx = 1, y = 1\no!o$o!\nThe end!\n1 2\n"),
            (std::vector{picture("oo/oo"), picture("ooo"), picture("o"), picture("o/o")}));
}

TEST(SeveralPatterns, AreNeverFusedInAnyFormat) {
  const std::pair<std::string, std::string> formats[] = {
      {"!Name:\n.O.\n..O\nOOO\n", "!Name:\nO\n"},
      {"#Life 1.05\n#P 0 0\n.*\n..*\n***\n", "#Life 1.05\n#P 0 0\n*\n"},
      {"#Life 1.06\n1 0\n2 1\n0 2\n1 2\n2 2\n", "#Life 1.06\n0 0\n"},
      {"[M2]\n$$$$$$$.*$\n..*$***$\n4 0 1 0 2\n", "[M2]\n$$$$$$$*$\n4 0 1 0 0\n"},
      {"#MCell 4.20\n#L .A$2.A$3A\n", "#MCell 4.20\n#L A\n"},
      {"xq4_456\n", "xs1_1\n"},
      {"[[0,1,0],[0,0,1],[1,1,1]]\n", "[[1,0,0]]\n"},
      {"[(1,0),(2,1),(0,2),(1,2),(2,2)]\n", "[[1]]\n"},
      {"P1 3 3\n010 001 111\n", "P1 1 1\n1\n"},
      {"P5 3 3 1\n\0\1\0\0\0\1\1\1\1"s, "P4 1 1\n\x80"},
      {"# gen 0\n1 0\n2 1\n0 2\n1 2\n2 2\n", "# gen 1\n# x y\n0 0\n"},
      {"# step 0\n1 0\n2 1\n0 2\n1 2\n2 2\n", "# after 1 step\n# x y\n0 0\n"},
      {"Generation 0:\n.o\n..o\nooo\n", "Generation 1:\no\n"},
      {"+---+\n|.o.|\n|..o|\n|ooo|\n+---+\n", "+---+\n|o..|\n|...|\n|...|\n+---+\n"},
      {"0 1 0\n0 0 1\n1 1 1\n\n", "1\n\n"}};
  for (const auto& [glider, dot] : formats) {
    EXPECT_EQ(Loaded(glider + dot).cells(), picture(kGlider)) << glider;
    EXPECT_EQ(patterns_in(glider + dot + dot + glider),
              (std::vector{picture(kGlider), picture("o"), picture("o"), picture(kGlider)}))
        << glider;
  }
  for (const std::string between :
       {"\n", "\n\n", "# gen 1\n", "-----\n", "=====\n", "Step two\n", "% next\n"}) {
    for (const auto& [glider, dot] : {std::pair("0 1 0\n0 0 1\n1 1 1\n", "1 0 0\n0 0 0\n0 0 0\n"),
                                      {"010\n001\n111\n", "100\n000\n000\n"},
                                      {".o.\n..o\nooo\n", "o..\n...\n...\n"}}) {
      const std::string text = glider + between + dot + between;
      // Only a picture can have a blank line for a row.
      if (*glider != '.' || between[0] != '\n') {
        EXPECT_EQ(Loaded(text).cells(), picture(kGlider)) << text;
      }
      EXPECT_EQ(patterns_in(text), (std::vector{picture(kGlider), picture("o")})) << text;
    }
  }
  EXPECT_TRUE(contains(failure_of([] { Loaded("010\n\n\n111", {.pick = 3}); }),
                       "no pattern number 3; this file holds 2"));
}

TEST(SeveralPatterns, AreReadAsIfNothingFollowedThem) {
  const std::tuple<std::string, const char*, const char*> cases[] = {
      {"A remark\n 1\n", "# c\n.o.\n..o\n", "o"}, {" o\n oo\n", "# c\n  .o.\n", ".o/.oo"},
      {"o o\no o\n", "% c\n. o .\n", "o.o/o.o"},  {"000\n000\n", "\n.0.\n.0.\n", ""},
      {",1,\n1,,\n", "# c\n0,1,0\n", ".o/o"},     {".o.\nooo\n", "# c\n. o\noo.\n", ".o/ooo"},
      {"! r\n2O\n2O\n", "!Name: $\nO\n", "oo/oo"}};
  for (const auto& [first, rest, cells] : cases) {
    EXPECT_EQ(Loaded(first).cells(), picture(cells)) << first;
    EXPECT_EQ(Loaded(first + rest, {.pick = 1}).cells(), picture(cells)) << first;
    driver::PatternCutter cutter(driver::open_memory("in", first + rest), {});
    EXPECT_EQ(cutter.next(1 << 20).value().bytes, first);
  }
}

TEST(SeveralPatterns, ReadAlikeWholeAndCutOutHoweverTheyAreMixed) {
  const std::vector<std::string> kinds[] = {
      {".o.", "ooo", "o"},       {"  .o.", "  oo", " o o"}, {"010", "000", " 1"},  {"0 1 0", "1 1 1"},
      {"0,1,0", ",1,", ",,"},    {"0 1", "1 1", "5 7"},     {"-X-", "---", "XXX"}, {"###", ".#."},
      {". o .", "o o o", ".0."}, {"[0,1,0]", "|.o.|"}};
  const std::vector<std::string> between = {"",      "",        "# c", "# gen 1", "-----",
                                            "+---+", "A title", "! c", "3 3"};
  Random random(1);
  const auto any_of = [&](const auto& choices) -> auto& { return choices[random() % std::size(choices)]; };
  for (int trial = 0; trial < 5000; ++trial) {
    std::string text;
    for (int board = 0; board < 3; ++board) {
      const std::vector<std::string>& rows = any_of(kinds);
      for (Coord row = pick(random, 1, 3); row > 0; --row) text += any_of(rows) + "\n";
      text += any_of(between) + "\n";
    }
    const driver::LoadOptions options = {.pick = 1, .from = static_cast<driver::Reading>(trial % 5)};
    driver::PatternCutter cutter(driver::open_memory("in", text), options);
    const std::string first = cutter.next(1 << 20).value().bytes.value();
    for (std::size_t count = 0; cutter.next(0);) ASSERT_LT(++count, text.size()) << text;
    if (failure_of([&] { Loaded(text, options); }) != "(no failure)") continue;
    ASSERT_EQ(Loaded(text, options).cells(), Loaded(first, options).cells()) << text;
  }
}

TEST(SeveralPatterns, KeepTheKeysThatFollowTheirCells) {
  const std::string text = "{\"live\": [[1,2],\n[3,0]],\n \"gen\": 7\n}\n{\"live\": [[1,2],\n[3,0]]}\n";
  driver::PatternCutter cutter(driver::open_memory("in", text), {});
  for (const int generation : {7, 0})
    EXPECT_EQ(cutter.next(1 << 20).value().read({}).pattern->generation(), generation);
  EXPECT_FALSE(cutter.next(1 << 20));
}

TEST(SeveralPatterns, AreRefusedWhereTheyCouldBeOneWithASlipInIt) {
  for (const char* text :
       {"0 1 0\n0 0 1\n\n1 1 1", "010\n# a remark\n001\n111", "*****\nMy board\n.o.\n..o\nooo"}) {
    EXPECT_TRUE(contains(read_error(text), "give --pick 1")) << text;
    EXPECT_EQ(patterns_in(text).size(), 2) << text;
  }
}

}  // namespace
}  // namespace tilelife::test
