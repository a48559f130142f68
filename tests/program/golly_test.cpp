// The program beside bgolly, on the patterns that Debian's golly package installs.
#include <fmt/format.h>

#include "driver/patterns/rules/rule_text.hpp"
#include "driver/support/escape.hpp"
#include "tests/support/loaded.hpp"
#include "tests/support/rules.hpp"
#include "tests/support/shell.hpp"

namespace tilelife::test {
namespace {

namespace fs = std::filesystem;

constexpr const char* kGollyPatterns = "/usr/share/golly/Patterns";

class Golly : public Shell {
 protected:
  void SetUp() override {
    if (shell("command -v bgolly").status != 0 || !fs::exists(kGollyPatterns))
      GTEST_SKIP() << "golly is not installed";
  }

  // Both results go through our RLE writer, so equal cells give equal text. bgolly's RLE has no position.
  void expect_same_cells(const std::string& path, const std::string& bgolly_options = "") const {
    const std::string file = driver::shell_word(path);
    out("tilelife run " + file + " -g +101 -f csv -o ours.rle >ours.csv\nrm -f theirs.rle\nbgolly -q -q " +
        bgolly_options + " -m $(tail -n 1 ours.csv | cut -d, -f1) -o theirs.rle " + file);
    const auto body_of = [&](const std::string& name) {
      return out("tilelife convert " + name + " plain.rle -r Life\nsed '/^[#x]/d' plain.rle");
    };
    const std::string ours = body_of("ours.rle");
    EXPECT_TRUE(ours.ends_with("!\n")) << path;
    EXPECT_TRUE(ours == body_of("theirs.rle")) << path;
  }
};

class GollyFolder : public Golly, public testing::WithParamInterface<const char*> {};

TEST_P(GollyFolder, EverySupportedPatternGivesTheSameCells) {
  int compared = 0;
  for (const fs::directory_entry& entry :
       fs::recursive_directory_iterator(fs::path(kGollyPatterns) / GetParam())) {
    const std::string suffix = entry.path().extension();
    if (!entry.is_regular_file() || suffix == ".py" || suffix == ".lua" || suffix == ".pl") continue;
    const std::string file = driver::shell_word(entry.path().string());
    const Result loaded = shell("tilelife run -q -g +0 -f none " + file);
    if (loaded.status != 0) {
      write("refusal", loaded.err);
      EXPECT_EQ(shell("grep -qE 'MCell|zip archive|state 6|one-dimensional' refusal").status, 0)
          << loaded.err;
      continue;
    }
    const auto mentions = [&](const std::string& text) {
      return shell("gzip -dcf " + file + " | grep -q '" + text + "'").status == 0;
    };
    expect_same_cells(entry.path(), mentions("^x.*LifeHistory") ? "-a RuleLoader -s /usr/share/golly/Rules/"
                                    : mentions("^.M2")          ? "-h"
                                                                : "");
    ++compared;
  }
  EXPECT_GT(compared, 5);
  RecordProperty("compared", compared);
}

INSTANTIATE_TEST_SUITE_P(Patterns, GollyFolder, testing::Values("Life", "Life-Like", "Non-Totalistic"));

TEST_F(Golly, TheDemonoidIsASpaceship) {
  EXPECT_TRUE(contains(out(std::string("tilelife fate --period 2^21 -f json --max-memory 1G ") +
                           kGollyPatterns + "/HashLife/demonoid-c512-hashlife-friendly.mc.gz | tr -d -"),
                       R"("period":2097152,"dx":4096,"dy":4096,)"));
}

TEST_F(Golly, AgreesOnSoupsUnderEveryFamilyOfRules) {
  Random random(11);
  std::vector<std::string> rules = {"B3/S23:T70,65",   "B3/S23:P70,65",
                                    "B3/S23:T0,64",    "B2/S34H",
                                    "B2-a2-e/S12",     "B2a2/S2e2-a",
                                    "B3-/S23:T,64",    "B13/S012V",
                                    "B026/S1",         "B017/S1:T66,66",
                                    "B0123478/S34678", "B02/S1H",
                                    "B01/S4V",         "MAPFgFoF2gXgH5oF4B+gH4A6A",
                                    "MAPa5KU2Q",       "B017/S1:K66*+1,66",
                                    "B02/S1H:S61",     "B0123478/S34678:C61,62"};
  for (const auto make_table : {random_isotropic_table, random_isotropic_table, random_table}) {
    rules.push_back(driver::rule_name(tiles::Rule(make_table(random).reset(0), {})));
  }
  for (const std::string& rule : rules) {
    SCOPED_TRACE(rule);
    out("tilelife run --soup 60x60 -g 0 -f none -o soup.rle -r " + rule +
        "; sed -i 's|rule = .*|rule = " + rule + "|' soup.rle");
    expect_same_cells("soup.rle");
  }
}

// Macrocell keeps the position, and the rule as Golly spells it.
TEST_F(Golly, AgreesOnEveryKindOfGrid) {
  Random random(12);
  std::vector<std::pair<std::string, tiles::Rule>> rules;
  for (const std::string& name :
       std::vector<std::string>{"B1356/S1347", "B135/S1246H", "B12-a3/S2-i34q", "B13/S012V",
                                driver::rule_name(tiles::Rule(random_table(random).reset(0), {}))})
    rules.emplace_back(name, driver::parse_rule(name));
  int turn = 0;
  for (const auto& [width, height] : {std::pair{1, 1}, {2, 2}, {1, 4}, {4, 3}, {7, 10}, {66, 65}}) {
    for (const char* form :
         {"T{}+3,{}", "T{},{}-1", "K{}*,{}", "K{},{}", "K{}*+1,{}", "K{},{}*-3", "C{},{}", "S{}"}) {
      const auto& [name, on_plane] = rules[turn++ % rules.size()];
      const std::string grid = fmt::format(fmt::runtime(form), width, height);
      const std::string rule = fmt::format("{}:{}", name, grid);
      SCOPED_TRACE(rule);
      TileEngine engine;
      engine.set_rule(on_plane.on(driver::parse_grid(grid)));
      const Box box = engine.rule().topology().box();
      add_cells(engine, united(random_cells(random, box, 0.5), {box.corner()}));
      std::string rle = fmt::format("#CXRLE Pos={},{}\nx = 0, y = 0, rule = {}\n", box.left, box.top, rule);
      for (Coord y = box.top; y <= box.bottom; ++y, rle += "$\n") {
        for (Coord x = box.left; x <= box.right; ++x) rle += engine.cell({x, y}) ? 'o' : 'b';
      }
      write("a.rle", rle + "!\n");
      out("rm -f b.mc; bgolly -q -q -h -m 23 -o b.mc a.rle");
      engine.advance(23);
      EXPECT_EQ(cells_of(engine), Loaded(read("b.mc"), {.rule = engine.rule()}).cells());
      EXPECT_TRUE(contains(read("b.mc"), ":" + driver::grid_name(engine.rule().topology()) + "\n"));
    }
  }
}

TEST_F(Golly, AgreesOnAGliderThatCrossesAShiftedJoin) {
  write("a.rle", "x = 3, y = 3, rule = B3/S23:T8+2,8\nbo$2bo$3o!\n");
  expect_same_cells("a.rle");
  Loaded glider(read("a.rle"));
  glider.engine.advance(32);
  EXPECT_EQ(cells_of(glider.engine), (Cells{{2, -1}, {3, 0}, {1, 1}, {2, 1}, {3, 1}}));
}

// Macrocell is the one format in which bgolly gives a position back.
TEST_F(Golly, ReadsBackWhatWeWriteInItsPlace) {
  out("tilelife run --soup 90x70 -r B36/S23 -g 77 -f none -o start.rle");
  const std::string digest = " -g +0 -f csv --digest | cut -d, -f2-";
  for (const std::string name :
       {"a.rle", "a.rle.gz", "a.mc", "a.mc.gz", "a.lif", "a.lif.gz", "a.cells", "a.cells.gz"}) {
    out("tilelife convert start.rle " + name + "; rm -f back.mc; bgolly -q -q -h -m 0 -o back.mc " + name);
    EXPECT_EQ(out("tilelife run back.mc" + digest),
              out("tilelife run " + (name.starts_with("a.cells") ? name : "start.rle") + digest))
        << name;
  }
}

TEST_F(Golly, PlacesAnRleOnItsGridAsWeDo) {
  for (const std::string above : {"", "#CXRLE Pos=2,1\n"}) {
    for (const char* size : {"x = 3, y = 3", "x = 8, y = 5"}) {
      for (const char* grid : {"", ":P20,20", ":T0,20"}) {
        write("a.rle", above + size + ", rule = B3/S23" + grid + "\nb2o$2o$bo!\n");
        EXPECT_EQ(out("tilelife run a.rle -g 0 -f csv"),
                  out("rm -f b.mc; bgolly -q -q -h -m 0 -o b.mc a.rle >&2; tilelife run b.mc -g 0 -f csv"))
            << read("a.rle");
      }
    }
  }
}

TEST_F(Golly, RunsATorusUnderB0AsTheBoardRuns) {
  for (const std::string rule : {"B0/S8", "B013/S23", "B0123478/S34678"}) {
    for (const std::string saved_at : {"2", "3"}) {
      const std::string start = "tilelife run --soup 9x8 --board torus -f none -r " + rule;
      out(start + " -g " + saved_at + " -o a.rle; rm -f b.rle; bgolly -q -q -m 8 -o b.rle a.rle");
      const std::string body = " -g +0 -f rle -r Life | tail -n +3";
      out("tilelife run a.rle -g 8 -f none -o ours.rle; " + start + " -g 8 -o board.rle");
      EXPECT_EQ(out("tilelife run b.rle" + body), out("tilelife run ours.rle" + body)) << rule;
      EXPECT_EQ(out("tilelife run b.rle" + body), out("tilelife run board.rle" + body)) << rule;
    }
  }
}

TEST_F(Golly, HasLidkasPredecessorWhichSettlesAt29055) {
  EXPECT_TRUE(contains(
      out(std::string("tilelife fate -f json ") + kGollyPatterns + "/Life/Methuselahs/lidka-predecessor.rle"),
      R"({"kind":"ash","settled_at":29055,)"));
}

}  // namespace
}  // namespace tilelife::test
