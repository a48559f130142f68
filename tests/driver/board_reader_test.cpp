// Boards as other programs write them: matrices, pictures, sized lists, images and arrays.
#include <fmt/format.h>
#include <fmt/ranges.h>

#include "driver/patterns/rules/rule_text.hpp"
#include "tests/support/loaded.hpp"
#include "tests/support/shell.hpp"

namespace tilelife::test {
namespace {

using namespace std::string_literals;
using driver::Reading;

driver::PatternFile read_board(const std::string& bytes, driver::LoadOptions options = {}) {
  options.engine.memory_limit = std::size_t{1} << 30;
  return driver::read_pattern(driver::open_memory("in", bytes), options);
}

Cells board_cells(const std::string& bytes, const driver::LoadOptions& options = {}) {
  return cells_of(*read_board(bytes, options).pattern);
}

std::string board_error(const std::string& bytes, const driver::LoadOptions& options = {}) {
  return failure_of([&] { return read_board(bytes, options); });
}

std::string board_warnings(const std::string& bytes, const driver::LoadOptions& options = {}) {
  return fmt::format("{}", fmt::join(read_board(bytes, options).warnings, "\n"));
}

driver::LoadOptions with_board(const char* board) { return {.board = driver::parse_board(board)}; }

std::string npy(const std::string& type, const std::string& shape, const std::string& samples) {
  const std::string header = "{'descr': " + type + ", 'fortran_order': False, 'shape': " + shape + ", }\n";
  return "\x93NUMPY\1\0"s + static_cast<char>(header.size()) + '\0' + header + samples;
}

// No turn or reflection of this board is the same, and it has a dead margin to the right and below.
const char* const kLopsided = ".o/..o/ooo";
constexpr tiles::Size kLopsidedSize = {5, 4};

TEST(BoardReading, ACellInBracketsMayTakeSeveralLines) {
  const Cells listed = board_cells("5,-3\n2,7\n");
  for (const char* text :
       {"[\n  [\n    5,\n    -3\n  ],\n  [\n    2,\n    7\n  ]\n]\n", "[(5,\n -3), (2,\n 7)]",
        "{\n \"cells\": [\n  [\n   5,\n   -3\n  ],\n  [2, 7]\n ],\n \"name\": \"two\"\n}\n"})
    EXPECT_EQ(board_cells(text), listed) << text;
  EXPECT_TRUE(board_error("[[5,3],[\n2\n],[\n7\n]]").starts_with("in:3:1: this number has no partner"));
  EXPECT_TRUE(board_error("[[5,3],[2,\n7,\n4,\n9]]").starts_with("in:3:1: expected two numbers"));
  EXPECT_EQ(read_board(R"({"gen": 4.0, "cells": [[5,3],[2,7]]})").pattern->generation(), 4U);
}

TEST(BoardReading, AreReadInEveryUsualShape) {
  // NOLINTBEGIN(bugprone-suspicious-missing-comma): the longer texts take two lines
  const std::string shapes[] = {
      "01000\n00100\n11100\n00000\n",
      "0 1 0 0 0\n0 0 1 0 0\n1 1 1 0 0\n0 0 0 0 0",
      "0,1,0,0,0,\n0,0,1,0,0,\n1,1,1,0,0,\n0,0,0,0,0,\n,,,,,\n",
      "5 4\n  0\t255\t0\t0\t0\n\n  0\t0\t255\t0\t0\n\n255\t255\t255\t0\t0\n\n  0\t0\t0\t0\t0\n",
      "\"0\";\"1\";\"0\";\"0\";\"0\"\n0;0;1;0;0\n1;1;1;0;0\n0;0;0;0;0\n",
      "0,0;1,0;0,0;0,0;0,0\n0,0;0,0;1,0;0,0;0,0\n1,0;1,0;1,0;0,0;0,0\n0,0;0,0;0,0;0,0;0,0\n",
      "# by savetxt\n0.0e+00 1.0e+00 0.0e+00 -0.0e+00 0\n0. 0. 1. 0. 0.\n1 1.0 +1 0 0\n0 0 0 0 0\n",
      ",1,,,\n,,1,,\n1,1,1,,\n,,,,\n",
      ";x;;;\n;;x;;\nx;x;x;;\n;;;;\n",
      ",0,1,2,3,4\n0,0,1,0,0,0\n1,0,0,1,0,0\n2,1,1,1,0,0\n3,0,0,0,0,0\n",
      "\"V1\" \"V2\" \"V3\" \"V4\" \"V5\"\n\"1\" 0 1 0 0 0\n\"2\" 0 0 1 0 0\n\"3\" 1 1 1 0 0\n\"4\" 0 0 0 0 "
      "0\n",
      "[[0,1,0,0,0],[0,0,1,0,0],[1,1,1,0,0],[0,0,0,0,0]]",
      "[0, 1, 0, 0, 0]\n[0, 0, 1, 0, 0]\n[1, 1, 1, 0, 0]\n[0, 0, 0, 0, 0]\n",
      "[[0 1 0\n  0 0]\n [0 0 1\n  0 0]\n [1 1 1\n  0 0]\n [0 0 0\n  0 0]]\n",
      "array([[0, 1, 0, 0, 0],\n       [0, 0, 1, 0, 0],\n [1, 1, 1, 0, 0],\n [0, 0, 0, 0, 0]], dtype=uint8)",
      "[[False  True False False False]\n [False False True False False]\n [True True True False False]\n"
      " [False False False False False]]",
      "{\n \"cells\": [\n  [\n   0,\n   1,\n0,0,0],\n[0,0,1,0,0],[1,1,1,0,0],[0,0,0,0,0]\n ]\n}\n",
      "% MATLAB\nA = [0 1 0 0 0; 0 0 1 0 0\n1 1 1 0 0;\n 0,0,0,0,0];\n",
      "// C\nint a[4][5] = {\n {0, 1, 0, 0, 0},  // top\n {0, 0, 1, 0, 0},\n {1, 1, 1, 0, 0},\n "
      "{0,0,0,0,0},\n};",
      "char a[] = {0, 1, 0, 0, 0,\n0, 0, 1, 0, 0,\n1, 1, 1, 0, 0,\n0, 0, 0, 0, 0};",
      "((0, 1, 0, 0, 0), (0, 0, 1, 0, 0), (1, 1, 1, 0, 0), (0, 0, 0, 0, 0))",
      "| 0 | 1 | 0 | 0 | 0 |\n|---|---|---|---|---|\n|0|0|1|0|0|\n|1|1|1|0|0|\n|0|0|0|0|0|\n",
      R"([".o...", "..o..", "ooo..", "....."])",
      "[['.', '*', '.', '.', '.'], ['.','.','*','.','.'], ['*','*','*','.','.'], ['.','.','.','.','.']]",
      ".o...\n..o\nooo\n.\n\n",
      " o   \n  o  \nooo  \n     \n",
      ". * . . .\n. . * . .\n* * * . .\n. . . . .\n",
      ".\t#\t.\t.\t.\n.\t.\t#\t.\t.\n#\t#\t#\t.\t.\n.\t.\t.\t.\t.\n",
      "-X---\n--X--\nXXX--\n-----\n# the end\n",
      "-0---\n--0--\n000--\n-----\n",
      "_#___\n__#__\n###__\n_____\n",
      ".1...\n..1..\n111..\n.....\n",
      "0X000\n00X00\nXXX00\n00000\n",
      "□■□□□\n□□■□□\n■■■□□\n□□□□□\n",
      "+-----+\n|.o...|\n|..o..|\n|ooo..|\n|.....|\n+-----+\n",
      "4 5\n.o...\n..o..\nooo..\n.....\n",
      "5,4\n.#...\n..#..\n###..\n.....\n",
      "5x4\n o   \n  o  \nooo  \n     \n",
      "# A comment\n4\n5\n-X---\n--X--\nXXX--\n-----\n",
      "4\n01000\n00100\n11100\n00000\n",
      "5 4\n\n0 1 0 0 0\n0 0 1 0 0\n1 1 1 0 0\n0 0 0 0 0\n",
      "5 4 5\n1 0\n2 1\n0 2\n1 2\n2 2\n",
      "5\n4\n1 0\n2 1\n0 2\n1 2\n2 2\n",
      "5 4\n5\n1 0\n2 1\n0 2\n1 2\n2 2\n",
      "!Name: dblife\n.O3.\n2.O\n3O\n.\n",
      "P1\n# a comment\n5 4\n01000\n0 0 1 0 0 111\n00 # another\n00000",
      "\xef\xbb\xbfP2\r\n5 4 65535\r\n0 7 0 0 0 0 0 65535 0 0 1 01 1 0 0 0 0 0 0 000\r\n",
      "P5 5 4 1#a comment\n\0\1\0\0\0\0\0\1\0\0\1\1\1\0\0\0\0\0\0\0"s,
      "P4 5 4#a comment\n\n\x47\x20\xe0\x00"s,
      "P4 5#\n4\n\x47\x20\xe0\x00"s,
      "P5\r\n5 4\r\n255\r\n\0\n\0\0\0\0\0 \0\0#\xff\1\0\0\0\0\0\0\0\n"s,
      npy("'|b1'", "(1, 4L, 5L)", "\0\1\0\0\0\0\0\1\0\0\1\1\1\0\0\0\0\0\0\0"s)};
  // NOLINTEND(bugprone-suspicious-missing-comma)
  for (const std::string& bytes : shapes) {
    ASSERT_EQ(board_error(bytes), "(no failure)") << bytes;
    const driver::PatternFile file = read_board(bytes);
    EXPECT_EQ(cells_of(*file.pattern), picture(kLopsided)) << bytes;
    EXPECT_EQ(file.extent, kLopsidedSize) << bytes;
    EXPECT_EQ(file.warnings, std::vector<std::string>{}) << bytes;
  }
}

TEST(BoardReading, TellRowsFromWhatStandsAboveThem) {
  const std::pair<const char*, const char*> cases[] = {
      {"-----\n-XXX-\n-----", "/.ooo"},
      {"-----\nXXXXX\n-----\n", "/ooooo"},
      {"A blinker\n---------\n-----\n-XXX-", "/.ooo"},
      {"-----\n.o.\n.o.", ".o/.o"},
      {"####\n#..#\n", "oooo/o..o"},
      {"# # #\n# . #\n", "ooo/o.o"},
      {"3 3\n###\n#.#\n###", "ooo/o.o/ooo"},
      {"3 2\n#--\n###", "o/ooo"},
      {"111\n...", "ooo"},
      {"XXX--\nXXXXX", "ooo/ooooo"},
      {"---\nXXX", "/ooo"},
      {"9 9 3\n1 1\n2 2\n3 0", "...o/.o/..o"},
      {"3 3\n110\n101\n000", "oo/o.o"},
      {"3 3\n---\n---\n---", ""},
      {"1111\n----\n---1", "oooo//...o"},
      {"- - -\n- 1 1", "/.oo"},
      {"t = 0\n+---+\n|   |\n|## |\n+---+", "/oo"},
      {",0,1\n0,0,1\n1,1,0\n2,1,0", ".o/o/o"},
      {"A = [0; 0; 1];", "//o"},
      {"110\n101\n\n000\n010", "oo/o.o"},
      {"3 2\n■□□\n□■□\n\n3 2\n□□□\n□□□", "o/.o"},
      {"XXX\n---\nXXX", "ooo//ooo"},
      {"----\n-XXX-", "/.ooo"},
      {"# A glider\n#\n.#.\n..#\n###", ".o/..o/ooo"},
      {"o\n\n.o\n..o", "o//.o/..o"},
      {"1 1\n1 1", "oo/oo"},
      {"0,1\n1,0\n0,1", ".o/o/.o"},
      {"1 1 1\n\n1 1 1\n\n1 1 1", "ooo"},
      {"10\n2\n01\n10\n00\n00\n00\n00\n00\n00\n00\n00", ".o/o"},
      {"3 2\n___\n###", "/ooo"},
      {"#\t.\t.\n.\t#\t.", "o/.o"},
      {"...\n111\n1.1", "/ooo/o.o"},
      {"003\n.o.\n...\n...", ".o"},
      {"-X-\n=====\n", ".o"},
      {"111\n101\n111", "ooo/o.o/ooo"},
      {"3\n111\n101\n111", "ooo/o.o/ooo"},
      {"1 1 1\n1 1 1", "ooo/ooo"},
      {"2\n2\n01\n10", ".o/o"},
      {"2\n2\n0 1\n1 1", ".o/oo"},
      {"1\n0\n1", "o//o"},
      {"3 3 100\n0 1 0\n0 1 0\n0 1 0", ".o/.o/.o"},
      {"0,1,2\n0,1,0\n1,0,0", ".o/o"},
      {"A,B,C\n0,1,0\n1,0,0\nPopulation: 2", ".o/o"},
      {"0.0\n.0.", "o.o/.o"},
      {"0.0\n1.0\n1.00", "/o/o"},
      {"1\n###", "ooo"},
      {"1\n---", ""},
      {"# gen 0\n###\n# gen 1\n#\n#\n#", "ooo"},
      {"000\n000\n0*0", "//.o"},
      {"2 3\n   \n o ", "/.o"},
      {"P2 oscillator\nooo", "ooo"},
      {"Board 1\nooo", "ooo"},
      {"-----\n2,0", "..o"},
      {"o o\no o", "o.o/o.o"},
      {"! r\n.2O\n2O\n.O", ".oo/oo/.o"},
      {"! r\n2O\n2O", "oo/oo"},
      {"! r\n1k1h@!\n.2O", "/.oo"},
      {"! r\n2O$2O!", "oo/oo"},
      {"#MCell 4.20\n#GAME Life\n#RULE 23/3\n#L .AA$AA$.A", ".oo/oo/.o"},
      {"#MCell 4.20\n#L 1\n#L 0.B2$A", "..........o//o"}};
  for (const auto& [text, cells] : cases) {
    ASSERT_EQ(board_error(text), "(no failure)") << text;
    EXPECT_EQ(board_cells(text), picture(cells)) << text;
  }
}

TEST(BoardReading, KeepTheirDeadMarginOnAGrid) {
  EXPECT_EQ(board_cells("ooo...\n......\n......\n......", {.rule = driver::parse_rule("B3/S23:P6,4")}),
            picture("ooo", {-3, -2}));
  EXPECT_EQ(board_cells("   \n o \n   \n", with_board("walls")), picture("/.o"));
  EXPECT_EQ(read_board("    ...\n    .o.\n", with_board("torus")).extent, (tiles::Size{3, 2}));
}

TEST(BoardReading, TakeTheirGenerationFromATitle) {
  for (const char* text :
       {"Generation 7:\n3 5\n.....\n.***.\n.....", "3 1\nGen: 7\n111", "--- generation 7 ---\n-X",
        "Generation 7:\n.o.", "# gen 7\n5 8", R"({"generation": 7, "live": [[1,2],[3,0]]})",
        R"({"live": [[1,2],[3,0]], "generation": 7})", "{\"live\": [[1,2],\n[3,0]],\n \"gen\": 7\n}",
        R"({"grid": [[0,1,0]], "generation": 7})", "Generation 7\n0 1 0"})
    EXPECT_EQ(read_board(text).pattern->generation(), 7) << text;
}

TEST(BoardReading, WithTwoReadingsAreRefusedUntilAnOptionSettlesIt) {
  const char* const diagonal = "0 1\n1 0\n1 1";
  EXPECT_TRUE(contains(board_error(diagonal), "--from coordinates or --from matrix"));
  EXPECT_EQ(board_cells(diagonal, {.from = Reading::kMatrix}), picture(".o/o/oo"));
  EXPECT_EQ(board_cells("2 2\n1 1\n1 1", with_board("torus")), picture("oo/oo"));
  EXPECT_EQ(board_cells(diagonal, with_board("torus")), picture(".o/o/oo"));
  EXPECT_EQ(board_cells(diagonal, {.from = Reading::kCoordinates}), picture(".o/oo"));
  EXPECT_EQ(board_cells(diagonal, with_board("torus:5x5")), picture(".o/oo"));
  EXPECT_EQ(board_cells("2 3\n0 1\n1 0\n1 1", {.from = Reading::kMatrix}), picture(".o/o/oo"));

  const char* const sized = "6 6\n4 5\n5 4\n4 4";
  const Cells below_size = picture("oo/o", {4, 4});
  for (const char* text : {sized, "4 8\n5 0\n6 1\n4 2\n5 2\n6 2"})
    EXPECT_TRUE(contains(board_error(text), "in:1:1: this line could be a cell or the board's size"));
  EXPECT_EQ(board_cells(sized, {.from = Reading::kCoordinates}), united(below_size, {{6, 6}}));
  EXPECT_EQ(board_cells(sized, with_board("walls")), below_size);
  EXPECT_EQ(board_cells(sized, with_board("walls:6x6")), below_size);
  EXPECT_EQ(board_cells(sized, with_board("walls:9x9")), united(below_size, {{6, 6}}));
  EXPECT_EQ(read_board("3 9\n8 2", with_board("torus")).extent, (tiles::Size{9, 3}));
  EXPECT_EQ(board_cells("0 0\n0 1\n0 2", with_board("walls:10x10")), picture("o/o/o"));
  EXPECT_TRUE(contains(board_error("3 3\n4 5", with_board("torus")), "in:1:1: the size 3 3 does not hold"));

  EXPECT_EQ(board_cells(". o o", {.from = Reading::kPlaintext}), picture("..o.o"));
  for (const char* text : {". o\noo.", ".o.\n ..o\nooo"})
    EXPECT_TRUE(contains(board_error(text), "--from plaintext"));
  EXPECT_EQ(board_cells(". o\noo.", {.from = Reading::kPlaintext}), picture("..o/oo"));
  for (const std::string& bytes :
       {"0 2 0\n0 1 0"s, "-1 1 -1\n1 1 1"s, "0 0 1\n1 0 0\n2 0 1"s, "P5 2 1 255\n\x19\xff"s,
        "P2 2 1 255\n25 255"s, npy("'|i1'", "(1, 3)", "\xff\1\1"),
        npy("'<f2'", "(1, 3)", "\0\xbc\0\x3c\0\x3c"s), npy("'|u1'", "(3, 2)", "\0\1\0\2\0\3"s)}) {
    EXPECT_TRUE(contains(board_error(bytes), "--from matrix")) << bytes;
    EXPECT_EQ(board_error(bytes, {.from = Reading::kMatrix}), "(no failure)") << bytes;
  }
  EXPECT_EQ(board_cells("1 2 5\n3 0 5", {.from = Reading::kMatrix}), picture("ooo/o.o"));
  EXPECT_TRUE(contains(board_error("0 1 0", {.from = Reading::kCoordinates}), "expected two numbers"));
  EXPECT_TRUE(contains(board_warnings("3 1 100\n010"), "the number 100 after the size is passed over"));
}

TEST(BoardReading, OfOneRowOrAFewDigitsAreNotGuessedAt) {
  const char* const rows = "1 0 1\n\n0 1 0\n\n1 1 0\n";
  const driver::LoadOptions as_matrix = {.from = Reading::kMatrix};
  const std::tuple<const char*, const char*, driver::LoadOptions, const char*> cases[] = {
      {rows, "--from matrix", as_matrix, "o.o/.o/oo"},
      {rows, "--pick 1", {.pick = 2}, ".o"},
      {rows, "one row high", with_board("torus:3x3"), "o.o/.o/oo"},
      {rows, "one row high", with_board("torus:3x1"), "o.o"},
      {"101\n\n010", "--from matrix", as_matrix, "o.o/.o"},
      {".1\n11\n\n.1\n11", "--from plaintext", {.from = Reading::kPlaintext}, ".o/oo//.o/oo"},
      {".1\n11\n\n.1\n11", "--pick 1", {.pick = 1}, ".o/oo"},
      {"2 1\n1 1", "--board torus", with_board("torus"), "oo"},
      {"2 2\n0 255\n255 0", "--board torus", with_board("torus"), ".o/o"},
      {"0.0\n0.0", "--from matrix", as_matrix, ""},
      {"0.0\n0.0", "--from picture", {.from = Reading::kPicture}, "o.o/o.o"},
      {"25", "--from matrix", as_matrix, "o"},
      {"3 3 3", "--from matrix", as_matrix, "ooo"}};
  for (const auto& [text, advice, options, cells] : cases) {
    EXPECT_TRUE(contains(board_error(text), advice)) << text;
    EXPECT_EQ(board_cells(text, options), picture(cells)) << text;
  }
}

TEST(BoardReading, KeepTitlesAsCommentsButNotTheCodeBeforeTheCells) {
  for (const std::string text : {"A = [0 1 0; 1 1 1]", "A =\n\n0 1 0", "board = np.array([[0,1,0]])",
                                 "int a[1][3] = {\n{0,1,0}};", R"({"grid": [[0,1,0]]})", "cells = [(5,7)]"}) {
    EXPECT_EQ(read_board("=== My board ===\n% B =\n" + text).info.comments,
              (std::vector<std::string>{"=== My board ===", "B ="}))
        << text;
  }
}

TEST(BoardReading, NameTheCauseAndThePlaceOfWhatIsRefused) {
  const std::pair<std::string, std::string> cases[] = {
      {"0 1 0\n0 1\n0 1 0", "in:2:4: this row has 2 cells, and the first has 3"},
      {"[[0,1,0],[0,1,0,0]]", "in:1:18: this row has 4 cells"},
      {"010\n0100", "in:2:5: this row has 4 cells"},
      {"010\n020", "in:2:2: '2' does not belong"},
      {"0101\n01 1", "in:2:3: there is a gap"},
      {"-X-\n-Y-", "in:2:2: 'Y' does not belong in this picture, where '-' is dead and 'X' is alive"},
      {"0,1,0\n0,,1,0", "in:2:4: the cell before this one is empty"},
      {"0 1 0\nnan 1 0", "in:2:1: 'nan' is not a number"},
      {"NaN,1,0\n0,1,0", "in:1:1: 'NaN' is not a number"},
      {"n/a,1,0\n0,1,0", "in:1:1: 'n/a' is not a number"},
      {"#N/A,1,0\n0,1,0", "in:1:1: a spreadsheet's error"},
      {"0,1,0\n#N/A,1,0", "in:2:1: a spreadsheet's error"},
      {"[[0 1 0 ... 0 0 0]\n [0 1 0 ... 0 0 0]]", "in:1:9: cells have been left out"},
      {"[[0,1,0],\n[0,1,0],", "a bracket is still open"},
      {"[[[0,1,0]],[[0,1,0]]]", "in:1:12: these brackets hold several boards"},
      {"[[0,1,0]] [[0,1,0]]", "more cells follow the end of the board"},
      {"id,delta,c0,c1,c2\n0,1,0,1,0\n1,1,1,1,0", "in:1:1: this column holds no cells"},
      {"first,5\n1,2\n0,7", "in:1:1: this could be a title, or a row"},
      {"[[0., 1.,\n 0.], [0]]", "this row has 1 cell"},
      {"[[0, 1], [0], [0, 1]]", "this row has 1 cell"},
      {"x y state\n0 0 1\n1 0 0", "in:1:5: beside this column"},
      {"0 1 0\nnan nan nan", "in:2:1: 'nan' is not a number"},
      {"0,1 1,1\n1,0 0,0", "these commas could part"},
      {"    .o\n    .oo\n    o\n    o" + std::string(5000, '\n') + "  o", "indented less"},
      {R"({"rule": "B3/S23/4", "grid": [[0,1,0]]})", "Generations"},
      {R"({"rule": {"b": [3, 6]},
           "grid": [[0,1,0]]})",
       "this rule is not understood"},
      {"1 2 5\n3 4 5", "--from matrix"},
      {"A title\n3 4\n.....\n.***.\n.....",
       "in:2:1: the size 3 4 does not fit what follows, which is 3 rows of 5"},
      {"4\n4\n0000\n0110\n0110", "in:1:1: the size 4 4 does not fit"},
      {"9 9 3\n1 1\n2 2", "in:1:1: 3 should be the count of cells, but the list has 2"},
      {"P1\n3 2\n1 1 1\n1", "in:4:2: the data ends at x = 1, y = 1 of 3x2 cells"},
      {"P1\n3 1\n1 2 1", "in:3:3: this is above the image's largest value, 1"},
      {"P2\n3 1\n0 1 0", "in:3:1: '0' is too small"},
      {"P2\n1 1 9\n1 1", "in:3:3: more data follows"},
      {"P2\n2 1 9\n1 -1", "in:3:3: '-' does not belong"},
      {"P5\n3", "in:2:2: expected the image's height; the file is cut short"},
      {"P5 3 2 65536\n", "in:1:8: '65536' is too large"},
      {"P5 3 2 256\n12345678", "above the image's largest value, 256"},
      {"P5 3 2 255\nabcd", "the data ends at x = 1, y = 1 of 3x2 cells"},
      {"P5 3 1 255\nabcd", "more data follows the 3x1 cells"},
      {"P5 3 1 1\n\0\1"s + "0", "the cell at x = 2, y = 0 is above"},
      {"P4 2000000000 2000000000\n", "of memory, and the limit is"},
      {"P1 2000000000 2000000000\n", "of memory, and the limit is"},
      {"P6 1 1 255\nabc", "in colour"},
      {npy("'|u1'", "(99999999, 99999999)", ""), "of memory, and the limit is"},
      {npy("'|u1'", "(2, 2)", "abc"), "the data ends at x = 1, y = 1"},
      {npy("'|u1'", "(2, 2)", "").substr(0, 30), "header is cut short"},
      {npy("'|u1'", "(4,)", "abcd"), "shape is '(4,)'"},
      {npy("'|O'", "(1, 1)", ""), "pickled"},
      {npy("'<c8'", "(1, 1)", ""), "the type '<c8' is not read"},
      {npy("[('x', '<i4')]", "(1, 1)", ""), "records"},
      {npy("'>f2'", "(1, 2)", "\x7c\0\xfc\1"s), "the cell at x = 1, y = 0 is NaN"},
      {"! r\n99999999999999O", "of memory, and the limit is"},
      {"! r\n99999999999999999999O", "this count is larger than"},
      {"#MCell 4.20\n#GAME Generations\n#RULE 345/2/4\n#L AB", "in:2:7: of MCell's games only Life"},
      {"#MCell 4.20\n#L A3", "cut short"},
      {"#MCell 4.20\n#L A?", "in:2:5: '?' does not belong"},
      {"#MCell 4.20\n#BOARD 2x2\n#L 3A", "outside the grid"}};
  for (const auto& [bytes, message] : cases) EXPECT_TRUE(contains(board_error(bytes), message)) << bytes;
}

TEST(BoardReading, AreReadTheSameAtEveryWidthAndBehindAnyMargin) {
  struct Spelling {
    const char *dead, *live, *between;
  };
  Random random(1);
  for (const auto& [dead, live, between] : {Spelling{"0", "1", ""},
                                            {"0", "1", " "},
                                            {"0", "1", ","},
                                            {"0", "1", ", "},
                                            {"0", "255", " "},
                                            {"0", "X", ""},
                                            {".", "1", ""},
                                            {".", "*", " "},
                                            {"-", "#", ""}}) {
    for (const Coord width : {3, 4, 8, 9, 63, 64, 65, 131, 5000}) {
      const Coord margin = width == 5000 ? 20 : 1;
      Cells cells = {{0, margin}};
      std::string text;
      for (Coord y = 0; y < margin + 3; ++y, text += '\n') {
        for (Coord x = 0; x < width; ++x) {
          if (y >= margin && random() % 3 == 0) cells.insert({x, y});
          text.append(x == 0 ? "" : between).append(y >= margin && cells.contains({x, y}) ? live : dead);
        }
      }
      const driver::PatternFile file = read_board(text);
      EXPECT_TRUE(cells_of(*file.pattern) == cells) << text.substr(0, 200);
      EXPECT_EQ(file.extent, (tiles::Size{width, margin + 3})) << text.substr(0, 200);
    }
  }
}

TEST(Jobs, TurnFlipAndStepWhatTheyPlace) {
  const std::pair<const char*, const char*> cases[] = {
      {"TURN 90", "o/o.o/oo"},         {"TURN 180", "ooo/o/.o"},
      {"turn 270", ".oo/o.o/..o"},     {"FLIP", ".o/o/ooo"},
      {"TURN 90 FLIP", "..o/o.o/.oo"}, {"FLIP TURN 90", "oo/o.o/o"},
      {"PHASE 1", "o.o/.oo/.o"},       {"PHASE 4e9", ".o/..o/ooo"},
      {"PHASE 1 FLIP", "o.o/oo/.o"},   {"PHASE 1\nRULE B/S012345678", ".o/..o/ooo"}};
  for (const auto& [pose, cells] : cases) {
    EXPECT_EQ(board_cells("PLACE bo$2bo$3o! AT 5 -7 "s + pose, {.engine = {.method = tiles::Method::kAuto}}),
              picture(cells, {5, -7}))
        << pose;
  }
  EXPECT_EQ(board_cells("PLACE 3o! AT 0 0 PHASE 1", {.rule = driver::parse_rule("B/S2")}), picture("o"));
  const std::pair<const char*, const char*> errors[] = {{"TURN 45", "in:1:25: '45' is not a turn"},
                                                        {"PHASE", "in:1:20: a number must follow"},
                                                        {"FLIP FLIP", "in:1:25: this has been given before"},
                                                        {"FLIP X", "in:1:25: expected TURN"},
                                                        {"PHASE 1\nRULE B0/S", "PHASE must be even"}};
  for (const auto& [pose, message] : errors)
    EXPECT_TRUE(contains(board_error("PLACE block AT 0 0 "s + pose), message));
}

TEST(Jobs, StepAPhaseUnderTheirRuleHoweverItIsGiven) {
  for (const std::string rule : {"!Rule: B36/S23", "RULE B36/S23", "#R B36/S23"})
    EXPECT_EQ(board_cells(rule + "\nPLACE 2b3o$bo2bo$o3bo$o2bo$3o! AT 0 0 PHASE 12").size(), 24) << rule;
}

TEST(Jobs, AskForABoard) {
  const driver::PatternFile file = read_board("BOARD torus:8x6\nPLACE block AT 6 4");
  EXPECT_EQ(driver::BoardRequest::of(file.pattern->rule().topology()).text(), "torus:8x6");
  EXPECT_EQ(cells_of(*file.pattern), picture("oo/oo", {6, 4}));
  EXPECT_TRUE(contains(board_error("BOARD klein\nPLACE block AT 0 0"), "in:1:7: 'klein' is not a board"));
}

}  // namespace
}  // namespace tilelife::test
