#include "driver/patterns/rules/rule_text.hpp"
#include "driver/support/io/output.hpp"
#include "tests/support/loaded.hpp"
#include "tests/support/shell.hpp"

namespace tilelife::test {
namespace {

using namespace std::string_literals;

std::string replaced(std::string text, const std::string& from, const std::string& to) {
  for (std::size_t at = 0; (at = text.find(from, at)) != std::string::npos; at += to.size())
    text.replace(at, from.size(), to);
  return text;
}

std::string utf16(const std::string& ascii, bool big_endian) {
  std::string bytes;
  for (const char c : ascii) bytes += big_endian ? std::string{'\0', c} : std::string{c, '\0'};
  return bytes;
}

std::string gzipped(const std::string& bytes) {
  auto text = std::make_unique<driver::StringOutput>();
  driver::StringOutput& packed = *text;
  const auto output = driver::with_gzip(std::move(text));
  output->write(bytes);
  output->finish();
  return packed.text();
}

const char* const kGliderInEveryFormat[] = {
    "#N Glider\n#C A comment\nx = 3, y = 3, rule = B3/S23\nbo$2bo$\n3o!\n",
    "!Name: Glider\n!\n.O.\n..O\nOOO\n",
    ".o\n..o\nooo\n",
    "#Life 1.05\n#D A comment\n#N\n#P 0 0\n.*\n..*\n#P 0 2\n***\n",
    "#Life 1.06\n1 0\n2 1\n0 2\n1 2\n2 2\n",
    "x,y\n1,0\n2,1\n0,2\n1,2\n2,2\n",
    "[M2] (a program)\n#R B3/S23\n$$$$$$$.*$\n..*$***$\n4 0 1 0 2\n",
    "0 1 0\n0 0 1\n1 1 1\n",
    "3 3\n-X-\n--X\nXXX\n",
    "#MCell 4.20\n#D A comment\n#L .A$2.A$3A\n",
    "xq4_456\n",
    "GENERATIONS 4\nROWS\n.o\n..o\nEND\nSPOTS\n0 2\n1 2\n2 2\nEND\n"};

TEST(Readers, ReadAFileAsPeopleSaveItLikeACleanOne) {
  for (const std::string clean : kGliderInEveryFormat) {
    const std::string saved[] = {clean,
                                 replaced(clean, "\n", "\r\n"),
                                 replaced(clean, "\n", "\r"),
                                 replaced(clean, "\n", "\r\r\n"),
                                 replaced(clean, "\n", " \t\n"),
                                 replaced(clean, " ", "\xc2\xa0"),
                                 replaced(clean, "comment", "comm\xe9nt"),
                                 clean.substr(0, clean.size() - 1),
                                 clean + "\x1a",
                                 "\n\n" + clean + "\n\n",
                                 "My favourite pattern\n\n" + clean,
                                 "\xef\xbb\xbf" + clean,
                                 "\xff\xfe" + utf16(clean, false),
                                 "\xfe\xff" + utf16(clean, true),
                                 gzipped(clean),
                                 gzipped(gzipped(clean)),
                                 gzipped(clean.substr(0, 5)) + gzipped(clean.substr(5)),
                                 gzipped(clean) + "\nSent from my terminal\n"};
    for (const std::string& bytes : saved)
      EXPECT_EQ(Loaded(bytes).cells(), picture(kGlider)) << testing::PrintToString(bytes);
  }
}

TEST(Readers, RepairWhatHasOnlyOneReading) {
  for (const char* text :
       {"bo$2bo$3o!",
        "BO$2BO$3O!",
        "X = 3, Y = 3, RULE = b3/s23\nBO$2BO$3O!",
        "x=3,y=3\nbx$2by$3z!",
        "x = 3, y = 3\n.A$2.A$3A!",
        "x = 0, y = 0\nbo$2bo$3o!",
        "x = 99999999999999999999999, y = -1\nbo$2bo$3o!",
        "  x = 3, y = 3\n\tbo$ 2 bo\n\n$3\no! and then some prose, with 3o!",
        "x = 3, y = 3, rule = B3 / S23, colour = red\nbob$2bo$3o$!",
        "x = 3, y = 3, rule = B3/S23 bo$2bo$3o!",
        "x = 3,\ny = 3, rule =\nB3/S23\nbo$2bo$3o!",
        "#N Glider #C Pasted into one line x = 3, y = 3, rule = B3/S23 bo$2bo$3o!",
        "#C A comment that was\nwrapped, 2 times!\nx = 3, y = 3\nbo$\n#C inside\n2bo$3o!",
        "#Life 1.05\n#P 0 0\nx = 3, y = 3\nbo$2bo$3o!",
        "x = 3, y = 3, rule = LifeHistory\nBA$D.C$E2A!",
        "#C Joined x = 3, y = 3, rule = B3/S23 bo$2bo$\n3o!",
        "#Life 1.05\n#P\n.*\n..*\n***",
        "#Picture\n.o\n..o\nooo",
        "Bob\nbo$2bo$3o!",
        "Page 3\nx = 3, y = 3\nbo$2bo$3o!",
        "```\n1,0\n2,1\n0,2\n1,2\n2,2\n```",
        "!Name: g\n.*\n..*\n***",
        ".#.\n..#\n###",
        "\t.X\n\t..X\n\tXXX",
        " o\n  o\nooo",
        "[(1, 0), (2, 1), (0, 2), (1, 2), (2, 2)]",
        "row;col\n0;1\n1;2\n2;0\n2;1\n2;2\n;\n",
        "\"x\",\"y\"\n1.0,0.0\n+2,1\n0,2\n1,2\n2,2\n2,2",
        "x = 3, y = 3\nbo$2bo$3o",
        "x = 3, y = 3\nbo$2bo$3o$\nx = 1, y = 1\no!",
        "x = 3, y = 3, rule = LifeSuper\n.M$2.O$pAGA!",
        "#A\n1 0\n2 1\n0 2\n1 2\n2 2",
        "#R\n1 0\n2 1\n0 2\n1 2\n2 2",
        "# y x\n0 1\n1 2\n2 0\n2 1\n2 2",
        "cells = [\n [1, 0],\n [2, 1], [0, 2],\n [1, 2], [2, 2]\n]",
        "    .o.\n    ..o\n    ooo",
        ". o .\n. . o\n o o o",
        "-o\n--o\nooo",
        "#MCell 4.20\n#GAME Rules table\n#RULE 1,0,1\n#GOLLY B3/S23\n#L .A$2.A$3A",
        "P1 3 3\n010 001 111\nDrawn in 1970, by 3 people.",
        "PLACE glider",
        "#..........\n#C hi\nx = 3, y = 3\nbo$2bo$3o!",
        "#**********\n#C hi\n#**********\n\nx = 3, y = 3\nbo$2bo$3o!",
        "#.....\n# hi\n#.....\n0 1 0\n0 0 1\n1 1 1",
        "#R-pentomino\n#R pentomino\nx = 3, y = 3\nbo$2bo$3o!",
        "# head\n1 0\n2 1\n\n# tail\n0 2\n1 2\n2 2",
        "PLACE glider TURN 0",
        ".•\n..•\n•••",
        "1.000000000000000000e+00 0.000000000000000000e+00\n2e0 1E0\n-0.0e+00 2\n1.000000 2\n2 2",
        "x,y,Remarks\n1,0,first\n2,1,\"a, b\"\n0,2\n,,\n1,2,\n2,2,#5",
        "Glider\nNote;row;col\n\"a;b\";0;1\n;1;2\nc;2;0\nd;2;1\ne;2;2",
        ",x,y\n0,1,0\n1,2,1\n2,0,2\n3,1,2\n4,2,2",
        "x y coordinates\n1 0\n2 1\n0 2\n1 2\n2 2",
        "#R found by someone\n#P 30 guns make it\nx = 3, y = 3\nbo$\n#R seen again\n2bo$3o!",
        "#CXRLE Zoom=4 Pos=0,0 Generator=mine\nbo$2bo$3o!",
        "XQ4_456",
        "  generations: 5e4 # many\n  place GLIDER at (0, 0)"}) {
    EXPECT_EQ(Loaded(text).cells(), picture(kGlider)) << text;
  }
}

TEST(Readers, PutCellsWhereTheFileSays) {
  const std::pair<const char*, Cells> cases[] = {
      {"x = 2, y = 7\n2o$2o4$2o$2o!", picture("oo/oo////oo/oo")},
      {"x=4, y=5, rule=B3/S23\n2o2b$2o2b$4b$\n4b$b3o!", picture("oo/oo///.ooo")},
      {"x = 5003, y = 1\n3o4997b3o!", united(picture("ooo"), picture("ooo", {5000, 0}))},
      {"x = 12, y = 1\n1\n2o!", picture("oooooooooooo")},
      {"#N Name\n#CXRLE Pos=-65,2305843009213693951\nx = 2, y = 1\n2o!",
       picture("oo", {-65, tiles::kCoordinateLimit - 1})},
      {"#R -3 4\nx = 1, y = 1\no!", {{-3, 4}}},
      {"#Life 1.06\n100 -7\n5000000000 \xe2\x88\x92"
       "7",
       {{100, -7}, {5'000'000'000, -7}}},
      {"[M2]\n#R B3/S23\n**$**$\n4 1 0 0 1", united(picture("oo/oo", {-8, -7}), picture("oo/oo", {0, 1}))},
      {"[M2]\n1 1 0 0 1\n2 0 0 0 1", {{0, 1}, {1, 2}}},
      {"!Name: gap\nO\n\n!not a row\nO", picture("o//o")},
      {"##\n##", picture("oo/oo")},
      {"xp2_1yz1z01", {{0, 0}, {40, 0}, {1, 5}}},
      {"ROWS AT 10 20\no\n\n o\nEND\nPLACE xs4_33 AT -5 -5",
       united(picture("o//.o", {10, 20}), picture("oo/oo", {-5, -5}))},
      {"x = 3, y = 1, rule = B3/S23:T8,8\n3o!", picture("ooo", {-1, 0})},
      {"x = 0, y = 0, rule = B3/S23:T8,8\n3o!", picture("ooo", {-1, 0})},
      {"x = 6, y = 4, rule = B3/S23:P8,8\n3o!", picture("ooo", {-3, -2})},
      {"x = 0, y = 0\n!", {}}};
  for (const auto& [text, cells] : cases) EXPECT_EQ(Loaded(text).cells(), cells) << text;
  EXPECT_EQ(Loaded("70b5000o$5000o!").engine.summary(), (tiles::Summary{10'000, {0, 0, 5069, 1}}));
}

TEST(Readers, NameTheCauseAndThePlaceOfWhatTheyRefuse) {
  const std::pair<std::string, std::string> cases[] = {
      {"", "in:1:1: this is empty"},
      {"#C nothing else\n", "only comments"},
      {"Dear Sir,\nthank you.", "in:1:1: 'Dear Sir,' is not the start of a pattern"},
      {"x = 3, y = 3\nbo$2bk$3o!", "in:2:6: 'k' does not belong in RLE"},
      {"x = 3, y = 3\r\nbo$2bo$3", "in:2:9: the pattern ends in the middle of an item"},
      {"x = 1, y = 1, rule = B2/S\nx = 3, y = 1\n3o!", "in:2:5: this is a second header"},
      {"111\n111\n\n1.1\n.1.", "in:3:1: this blank line could be an empty row"},
      {"x = 3, y = 1\n0o!", "in:2:1: a count of 0"},
      {"x = 3, y = 3, rule = B3/S232o$2o!", "in:1:22: the header runs straight into the pattern"},
      {"x = 2, y = 1\nAB!", "in:2:2: the pattern has more than two states"},
      {"x = 1, y = 1\npA!", "more than two states"},
      {"x = 1, y = 1, rule = LifeHistory\nF!", "in:2:1: state 6"},
      {"x = 1, y = 1, rule = 345/2/4\no!", "in:1:22: the rule '345/2/4' is a Generations rule"},
      {"#CXRLE Pos=9,9\nx = 2, y = 2, rule = B3/S23:P4,4\n2o$2o!", "in:2:22: cells lie outside the grid"},
      {"#CXRLE Gen=99999999999999999999\no!", "in:1:12: '99999999999999999999' is too large"},
      {"x = 1, y = 1\n18446744073709551617o!", "this count is larger than"},
      {"2305843009213693952bo!", "passes the largest coordinate"},
      {"x = 1, y = 1\n999999999999o!", "in:2:13: the pattern would need"},
      {".o.\n.o0\n", "in:2:3: '0' does not belong in this picture"},
      {".o0\n.o.\n", "in:1:3: '0' does not belong in this picture"},
      {"oo\to\n", "in:1:3: a tab does not belong"},
      {"x = 3, y = 3, rule = B3/S23:T300,300o$o!", "the header runs straight into the pattern"},
      {"x = 3, y = 3, rule = B3/S2\n3\nbo!", "in:2:1: this could be the rest of the rule"},
      {"#Life 1.05\n#P 1 1 .* ..* ***", "in:2:4: a position is two whole numbers"},
      {"[M2] #R B36/S23\n*$", "run into the [M2] line"},
      {"XOX\nOXO", "either X or O"},
      {"x,y\nNaN,-7\n1,2", "in:2:1: 'NaN' is not a coordinate"},
      {"x,y\n#VALUE!,-7\n1,2", "in:2:1: a spreadsheet's error"},
      {"1,2\n#N/A,3", "in:2:1: a spreadsheet's error"},
      {"x,y,alive\n1,0,0", "in:1:5: beside this column"},
      {"x,y,note\n1,0,a\n2", "in:3:1: this row ends before"},
      {"1 2\n1.5e+00 2", "in:2:1: '1.5e+00' is not a coordinate"},
      {"1 2\n3 4\n1.000 2\n", "in:3:1: '1.000' is not a coordinate"},
      {"#CXRLE Pos=1,2.5\no!", "in:1:8: expected Pos=x,y"},
      {"#R 345/2/4\no!", "Generations"},
      {".•\n•…", "in:2:2: '…' (U+2026)"},
      {gzipped("x = 3, y = 1\n") + "?" + gzipped("3o!").substr(1), "gzip data is damaged"},
      {"x,y,note\nNaN,0,a\n1,2,b", "in:2:1: 'NaN' is not a coordinate"},
      {"5,(7)", "spreadsheet's negative"},
      {"#Life 1.06\nO 5\n1 2", "in:2:1: 'O' is not a coordinate"},
      {"PLACE glider AT 5", "like AT 10 -20"},
      {"x = 3, y = 3\nbo$2bo$", "short of the 3x3 cells that its header gives; the file is cut short"},
      {"x = 3, y = 3\n3o$2bo$b", "cut short"},
      {"# rule: WireWorld\n0 1 0", "more than two states"},
      {"x,y,is_alive\n0,0,True\n5,1,False", "in:1:5: beside this column"},
      {"x,y,iter\n4,4,0\n4,4,1", "in:1:5: beside this column"},
      {"1,3\n2,3\n3,3\n\n2,2\n2,3\n2,4", "in:4:1: cells above this line come again"},
      {".OO.\n.OO.\n\n.OO.\n.OO.\n", "in:3:1: this blank line could be an empty row"},
      {"Glider\n******\n.O.\n..O\nOOO", "a line of stars"},
      {".*.\n..*\n***\n**********\n.*.\n..*\n***", "a line of stars"},
      {"x = 300, y = 1\n20ob20o", "cut short"},
      {"[M2]\n*$\n.*$\n4 1 0 0 2\n**$", "in:5:1: the last node does not hold all the others"},
      {"[M2]\n#R LifeSuper\n1 0 6 0 0", "state 6"},
      {"[(1, 2),\n(3, 4),", "a bracket is still open"},
      {"#P 0 0\n**\n**\n#I blinker 20 0", "in:4:1: Xlife's includes"},
      {"#B blinker\n#P\n***\n#E", "in:1:1: Xlife's includes"},
      {"#I blinker 20 0", "in:1:1: Xlife's includes"},
      {"#R 5 5\n0 1\n7 7", "cannot be moved by a position"},
      {"#Life 1.06 1 0 2 1 0 2", "other lines have run into this one"},
      {"#R 3 4 (top left)\no!", "a position is two whole numbers"},
      {"#r WireWorld\nx = 1, y = 1\no!", "more than two states"},
      {"#r 23/36\nx = 1, y = 1, rule = B3/S23\no!", "in:2:22: the rule B36/S23 has been given above"},
      {"#Life 1.05\n#R 23/36\n#N\n#P 0 0\n***", "choose with --rule"},
      {"#CXRLE Gen=-3\nx = 1, y = 1, rule = B0/S\no!", "odd and even generations differ"},
      {"#MCell 4.20\n#DIV #SYSTEM,act=1\n#L A", "diversities"},
      {utf16("3o!", false), "UTF-16 with no byte-order mark"},
      {".o.\n.\xb7.", "in:2:2: a byte that is not UTF-8"},
      {"1 2\n1,500 2,500", "in:2:1: these commas could part"},
      {"0 2\n3", "in:2:1: this number has no partner"},
      {"1 2\n1.5 2", "in:2:1: '1.5' is not a coordinate"},
      {"1 2305843009213693952", "in:1:3: '2305843009213693952' is out of range"},
      {"[M2]\n*$\n4 1 0 0 2", "in:3:9: node 2 has not been defined"},
      {"[M2]\n*$\n5 1 0 0 0", "in:3:3: node 1 has level 3"},
      {"[M2]\n1 0 2 0 0", "in:2:5: the pattern has more than two states"},
      {"xs5_33", "draws 4 cells"},
      {"ov_s400", "only a census label"},
      {"GENERATONS 5\nROWS\no", "in:1:1: 'GENERATONS' is not a keyword"},
      {"ROWS\no\nEVERY 2", "in:3:1: put END"},
      {"EVERY 0\nROWS\no", "in:1:7: '0' is too small"},
      {"EVERY 2\nEVERY 3\nROWS\no", "in:2:1: this keyword has been given before"},
      {"GENERATIONS 5", "the job has no pattern"},
      {"PLACE nothing AT 0 0", "in:1:7: 'nothing' is not a built-in name"},
      {"#MCell 4.00\n#GAME Life", "MCell"},
      {"PK\3\4....", "zip archive"},
      {"<!DOCTYPE html>\n<html>", "web page"},
      {"abc\0def"s, "in:1:4: this is binary data"},
      {gzipped("x = 3, y = 1\n3o!").substr(0, 30), "gzip data is cut short"}};
  for (const auto& [bytes, message] : cases) EXPECT_TRUE(contains(read_error(bytes), message)) << bytes;
}

TEST(Readers, RefuseAFewBytesThatDescribeTooMuchWithoutFillingMemory) {
  std::string tree = "[M2]\n#R B3/S23:T2000000000,0\n*$\n";
  for (int level = 4; level < 50; ++level)
    tree += replaced(std::to_string(level) + " n n n n\n", "n", std::to_string(level - 3));
  std::string runs;
  for (int row = 0; row < 100; ++row) runs += "20000000o64$";
  // Had they been expanded until memory ran out, the message could not give the size.
  for (const std::string& bytes : {tree, runs + "!"})
    EXPECT_TRUE(contains(failure_of([&] { Loaded{bytes}; }), "of memory, and the limit is"));
  const std::string blanks = gzipped(std::string(1 << 20, ' '));
  std::string members = gzipped("x = 1, y = 1\no");
  for (int member = 0; member < 300; ++member) members += blanks;
  EXPECT_TRUE(contains(read_error(gzipped(gzipped(members))), "nested gzip unpacks"));
}

TEST(Readers, KeepTheRuleGenerationAndText) {
  const Loaded loaded(
      "#CXRLE Pos=1,2 Gen=77\n#N A \x1b[2Jname\n#O Caf\xc3\xa9\n#C one\n#r 23/36\nx = 1, y = 1\no!");
  EXPECT_EQ(loaded.engine.generation(), 77);
  EXPECT_EQ(driver::rule_name(loaded.engine.rule()), "B36/S23");
  EXPECT_EQ(loaded.info.name, "A ?[2Jname");
  EXPECT_EQ(loaded.info.author, "Caf\xc3\xa9");
  EXPECT_EQ(loaded.info.comments, std::vector<std::string>{"one"});
  EXPECT_EQ(Loaded("x = 1, y = 1, rule = Nonsense\no!", {.rule = tiles::Rule()}).cells().size(), 1);
  EXPECT_TRUE(Loaded("a = [[0,1,0],\n[1,1,1]]  # a board").file.warnings.empty());
  EXPECT_EQ(Loaded("x = 3, y = 3\nbo$2bo$3o").file.warnings, std::vector<std::string>{});
  EXPECT_TRUE(contains(Loaded("bo$2bo$").file.warnings.at(0), "nothing shows that the pattern is whole"));
  EXPECT_EQ(Loaded("!Name: x\n!Generation 30\nO").engine.generation(), 0);
  EXPECT_EQ(Loaded("#CXRLE Gen=-4\no!").engine.generation(), 0);
  EXPECT_EQ(Loaded("#O Caf\xe9\no!").info.author, "Caf\ufffd");
}

TEST(Readers, TakeCommentsUpToTheStatedLimit) {
  std::string comments;
  for (int line = 0; line < 500'000; ++line) comments += "#C hello there\n";
  EXPECT_EQ(Loaded(comments + "o!").info.comments.size(), 500'000);
  EXPECT_TRUE(contains(read_error(comments + comments + comments + "o!"), "16.0 MiB"));
}

TEST(Readers, FindTheRuleWhereverPastingHasLeftIt) {
  for (const char* text :
       {"[code]x = 3, y = 3, rule = B36/S23\n3o![/code]", "#CXRLE Pos=5,5 x = 3, y = 3, rule = B36/S23\n3o!",
        "x = 3, y = 1, rules = B36/S23\n3o!", "x = 3, y = 1, rule: B36/S23\n3o!", "#R B36/S23\nooo",
        "# rule: B36/S23\n0 1 0", "% Rule = HighLife (by Thompson)\n0 1 0", "Rule B36/S23, on a torus\n.o.",
        "# rule: B36/S23\n5 7", "010\n# rule: B36/S23", R"({"rule": "B36/S23", "grid": [[0,1,0]]})",
        R"({"grid": [[0,1,0]], "rule": "B36/S23"})",
        "{\n \"grid\": [\n  [0,1,0]\n ],\n \"rule\": \"B36/S23\"\n}", "P1\n# rule: B36/S23\n1 1 1",
        "x = 1, y = 1, rule = R1,C2,S2-3,B3,6\no!", "x = 1, y = 1, rule = B36/S23Super\nA!"}) {
    EXPECT_EQ(driver::rule_name(Loaded(text).engine.rule()), "B36/S23") << text;
  }
  EXPECT_EQ(Loaded("#CXRLE Pos=5,5\nGen=7\nx = 1, y = 1\no!").engine.generation(), 7);
}

TEST(Readers, TellARuleFromAComment) {
  const std::pair<const char*, const char*> cases[] = {
      {"# The rules are the usual ones\n0 1 0", "B3/S23"},
      {"# Conway rules: 2/3 to survive, 3 to be born\n0 1 0", "B3/S23"},
      {"# The rule seeds the board\n# Also works in rule B36/S23\n0 1 0", "B3/S23"},
      {R"({"name":"dies under rule B2/S","grid":[[0,1,0]],"rule":"B38/S23"})", "B38/S23"},
      {"Rule: B36/S23\n0 1 0", "B36/S23"},
      {"#C rule: B36/S23\n3o!", "B3/S23"},
      {"# RULE B36/S23\nPLACE glider", "B3/S23"},
      {"x = 1, y = 1, rule = R1,C2,S2-3,B3\no!", "B3/S23"},
      {"x = 1, y = 1, rule = R1,C0,M1,S3..4,B3..3,NM\no!", "B3/S23"},
      {"x = 1, y = 1, rule = R1,C2,S,B1,3,NN\no!", "B13/SV"},
      {"#Life 1.05\n#N\n#R 23/36\n#P 0 0\n***", "B36/S23"},
      {"#R Day & Night\n3o!", "B3678/S34678"},
      {"! Rule: B36/S23\nOOO", "B36/S23"},
      {"!Rule: be kind to gliders\nOOO", "B3/S23"},
      // As every release has written them.
      {"!Name:\n! Rule: B36/S23\nOOO\n", "B3/S23"},
      {"!Name:\n! Rule: works in HighLife too\n!Rule: B38/S23\nOOO\n", "B38/S23"}};
  for (const auto& [text, rule] : cases)
    EXPECT_EQ(driver::rule_name(Loaded(text).engine.rule()), rule) << text;
}

TEST(Readers, LetAFailedAllocationThrough) {
  class FailingSource final : public driver::ByteSource {
   public:
    explicit FailingSource(std::string bytes) : ByteSource("in"), bytes_(std::move(bytes)) {}
    [[nodiscard]] std::uint64_t stored_bytes_read() const override { return 0; }

   private:
    std::size_t read_some(std::span<char> bytes) override {
      if (bytes_.empty()) throw std::bad_alloc();
      const std::size_t count = bytes_.copy(bytes.data(), bytes.size());
      bytes_.erase(0, count);
      return count;
    }
    std::string bytes_;
  };
  for (const std::string text : kGliderInEveryFormat) {
    const std::string unfinished = replaced(text, "3o!", "3o") + std::string(20'000, '\n');
    EXPECT_THROW(driver::read_pattern(std::make_unique<FailingSource>(unfinished), {}), std::bad_alloc)
        << text;
  }
}

TEST(Readers, ReadDenseRleHoweverItsItemsAndLinesFall) {
  Random random(1);
  std::string text = "x = 0, y = 0\n";
  Cells expected;
  for (Coord y = 0; y < 12; ++y, text += '$') {
    const Coord rare = 40 << y;
    const Coord usual_length = 3 + y % 2 * 6;
    for (Coord x = 0; x < 20'000;) {
      const Coord length = pick(random, 1, pick(random, 0, rare) == 0 ? 150 : usual_length);
      const bool live = random() % 2 == 0;
      if (length > 1 || random() % 8 == 0) text += std::to_string(length);
      if (pick(random, 0, rare) == 0) text += '\n';
      text += live ? 'o' : 'b';
      if (random() % 30 == 0) text += '\n';
      for (const Coord end = x + length; x < end; ++x) {
        if (live) expected.insert({x, y});
      }
    }
  }
  EXPECT_TRUE(Loaded(text + "!").cells() == expected);
}

TEST(Readers, FindEveryStrayCharacterInDenseRle) {
  const std::string dense = replaced(std::string(40, '-'), "-", "2ob");
  for (std::size_t column = 0; const std::string stray : {"/", ":", "a", "c", "n", "0", "é", "\x0b"}) {
    const std::string line = dense + std::string(column++, 'b');
    EXPECT_TRUE(contains(read_error("x = 0, y = 0\n" + line + stray + "b" + dense + "!"),
                         ":2:" + std::to_string(line.size() + 1) + ":"))
        << stray;
  }
}

TEST(Readers, DecodeCharactersThatStraddleChunks) {
  for (std::size_t padding = 1010; padding < 1030; ++padding) {
    const Loaded loaded("#C " + std::string(padding, 'a') + "\xe2\x82\xac\r\n#C next\r\no!");
    EXPECT_EQ(loaded.info.comments,
              (std::vector<std::string>{std::string(padding, 'a') + "\xe2\x82\xac", "next"}));
  }
}

}  // namespace
}  // namespace tilelife::test
