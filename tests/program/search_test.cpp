// A soup search as its users run it: Catagolue's soups, samples, merging and sweeps.
#include "driver/patterns/known_patterns.hpp"
#include "driver/support/errors.hpp"
#include "driver/tasks/batch/resumable_output.hpp"
#include "tests/support/shell.hpp"

namespace tilelife::test {
namespace {

using Search = Shell;

// Defined by symmetry about the origin, where the program lays squares side by side.
constexpr const char* kCatagolueByOrbits = R"(
import hashlib, subprocess
def soup(id, name):
    length = int(name.split("x")[1]) if name[0].isdigit() else 16
    bits = f"{int(hashlib.sha256(id.encode()).hexdigest(), 16):0256b}"
    cells = {(i % length, i // length) for i in range(256) if bits[i] == "1"}
    if name == "C2_2" and not id.startswith("l_"):
        cells = {(y, x) for x, y in cells}
    a, b = {"2": (1, 0), "4": (1, 1)}.get(name[-1], (0, 0))
    a, b = (0, a) if name == "D2_+2" else (a, b)
    mirror, flip, swap = lambda x, y: (-a - x, y), lambda x, y: (x, -b - y), lambda x, y: (y, x)
    half, quarter = lambda x, y: (-a - x, -b - y), lambda x, y: (y, -a - x)
    if name.startswith("D4_x"):
        cells = {(x, y) for x, y in cells if x >= y} | {quarter(x, y) for x, y in cells if x <= y}
    elif name[:2] == "D8" or name == "D2_x":
        cells = {(x, y) for x, y in cells if x >= y}
    moves = {"C2": [half], "C4": [quarter], "D2_+": [flip], "D2_x": [swap], "D4_+": [mirror, flip],
             "D4_x": [swap, half], "D8": [swap, quarter]}
    for move in moves.get(name[:2], moves.get(name[:4], [])) * 3:
        cells |= {move(*cell) for cell in cells}
    top = 15 + b if name[:2] in ("C2", "C4", "D4", "D8") or name.startswith("D2_+") else 0
    return {(length - 1 - x, y + top) for x, y in cells}
for name in """C1 C2_1 C2_2 C2_4 C4_1 C4_4 D2_+1 D2_+2 D2_x D4_+1 D4_+2 D4_+4 D4_x1 D4_x4 D8_1 D8_4
               8x32 4x64 2x128 1x256""".split():
    for id in "k_4vUqDtW7yCgF1207", "l_x9":
        text = subprocess.check_output(["tilelife", "run", "--soup-id", id, "--symmetry", name, "-qg0", "-flif"])
        cells = {tuple(map(int, line.split())) for line in text.splitlines()[1:]}
        print(end="." if cells == soup(id, name) else f" {name} {id} ")
)";

TEST_F(Search, MakesCataloguesSoupsInEverySymmetry) {
  write("soups.py", kCatagolueByOrbits);
  EXPECT_EQ(out("python3 soups.py"), std::string(40, '.'));
  // The SHA-256 of "abc" begins ba78.
  EXPECT_EQ(out("tilelife run --soup-id abc -g 0 -f matrix --window 0,0,16,1"),
            "0 0 0 1 1 1 1 0 0 1 0 1 1 1 0 1\n");
  expect_failure("tilelife batch --soups 1 --root a --symmetry C2", 2, "C2_1, C2_2");
  expect_failure("tilelife batch --soups 1 --root a --seed 2", 2, "--seed cannot go with");
}

TEST_F(Search, SaysHowToReproduceEachRowOfASweep) {
  write("a.txt", "0 1 0 0\n0 0 1 0\n1 1 1 0\n");
  write("rules.csv", "\xef\xbb\xbfrule\r\n\"B3/S23\"\r\n\r\nHighLife # with a replicator\r\n");
  for (const std::string input :
       {"--soups 2 --first 9 --root='-a b' --symmetry d4_+2 -r B36/S23 -r B2/S",
        "--soups 2 --soup 9x9 --board torus --density 0.1:0.3:0.1 --rules rules.csv",
        "a.txt a.txt --board walls --invert --rules rules.csv -r B013/S2"}) {
    const std::string rows = "tilelife batch " + input + " -g 7 --digest -f json";
    EXPECT_EQ(
        out(rows + R"( | sed 's/.*"reproduce":"//; s/","rule.*/ -g 7 --digest -f json | tail -n 1/' | bash)"),
        out(rows + R"( | sed 's/.*"generation"/{"generation"/; s/,"error".*/}/')"));
  }
  expect_failure("echo B3/S23 B9 > bad; tilelife batch --soups 1 --rules bad", 2, "bad:1:1");
  expect_failure("tilelife batch --soups 1 --rules rules.csv -o rules.csv", 2, "both an input and an output");
  expect_failure("tilelife batch --soups 1 --density 0.5:0.1:0.1", 2, "does not rise");
}

TEST_F(Search, SweepsEveryInputUnderEveryRuleAndDensity) {
  const std::string soups = "tilelife batch --soups 2 --soup 20x20 --board torus ";
  EXPECT_EQ(out(soups + "-r B3/S23 -r 23/36 --density 0.1:0.35:0.2 -g 0 | cut -d, -f1,11- | paste -sd' '"),
            "input,rule,density soup 0,B3/S23,0.1 soup 0,B3/S23,0.3 soup 0,B36/S23,0.1 soup 0,B36/S23,0.3 "
            "soup 1,B3/S23,0.1 soup 1,B3/S23,0.3 soup 1,B36/S23,0.1 soup 1,B36/S23,0.3\n");
  for (const std::string every : {"4", "x3"}) {
    EXPECT_EQ(
        out(soups + "--density 0.1:0.3:0.1 -g 30 -e " + every + " | grep '^soup 1.*,0.3$' | cut -d, -f3-8"),
        out("tilelife run --soup 20x20 --index 1 --density 0.3 --board torus -f csv -g 30 -e " + every +
            " | tail -n +2"));
  }
  expect_failure(soups + "-e 2", 2, "goes only with --generations");
  expect_failure(soups + "-g 1e9 -e 2", 2, "use a larger --every");

  out("tilelife batch --soups 40 --soup 6x6 -r B3/S23 -r B38/S23 -f none --census both.csv");
  EXPECT_EQ(out("sed -n 's|,B38/S23,0.5$||p' both.csv"),
            out("tilelife batch --soups 40 --soup 6x6 -r B38/S23 -f none --census - | tail -n +2"));
}

TEST_F(Search, ASweepCarriesOnAndGivesTheSameBytesOnAnyThreads) {
  write("rules", "B3/S23\nB38/S23\nB3/S238\n");
  const std::string batch =
      "tilelife batch --soup 6x6 --rules rules --density 0.3:0.5:0.2 --samples 3 --soups ";
  const auto finds = [](const std::string& command) {
    return command + " 2>&1 >/dev/null | grep -vE 'inputs/s|carrying on'";
  };
  out(batch + "7 -o rows.csv --census a.csv -t 1");
  EXPECT_EQ(out(finds(batch + "30 -o rows.csv --census a.csv --resume -t 1")),
            out(finds(batch + "30 -o whole.csv --census b.csv -t 4")));
  EXPECT_EQ(read("rows.csv"), read("whole.csv"));
  EXPECT_EQ(read("a.csv"), read("b.csv"));
  expect_failure("sed -i s/38/37/ rules; " + batch + "31 -o rows.csv --census a.csv --resume", 2,
                 "was begun with");

  out("tilelife batch glider -r B3/S23 -r B2/S -g 4 -e 2 -o files.csv");
  EXPECT_EQ(
      out("tilelife batch glider acorn -r B3/S23 -r B2/S -g 4 -e 2 -o files.csv --resume; cat files.csv"),
      out("tilelife batch glider acorn -r B3/S23 -r B2/S -g 4 -e 2"));
}

TEST_F(Search, KeepsTheFirstSamplesAndChoosesRowsByObject) {
  const std::string ponds = out("tilelife batch --soups 100 --samples 3 --census a.csv | grep xs8_6996:");
  EXPECT_TRUE(read("a.csv").starts_with("apgcode,name,count,sample,sample2,sample3\n"));
  write("ponds", ponds);
  EXPECT_EQ(out("grep ^xs8_6996, a.csv | cut -d, -f4-"), out("head -n 3 ponds | cut -d, -f11 | paste -sd,"));
  // The last is a pond drawn a column to the right.
  for (const std::string object : {"xs8_6996", "Pond", "xs8_06996"})
    EXPECT_EQ(out("tilelife batch --soups 100 --object " + object + " | tail -n +2"), ponds);
  expect_failure("tilelife batch --soups 1 --object pnod", 2, "not an apgcode");
}

TEST_F(Search, TellsItsRarestFindsAndLongestLifeWithOrWithoutRows) {
  for (const std::string soups : {"--soups 300", "--soups 90 --soup 9x9 --board torus"}) {
    const Result rows = shell("tilelife batch " + soups + " -t 1 --census a.csv -o rows.csv");
    const auto finds = [](const Result& result) {
      return result.err.substr(0, result.err.rfind("tilelife: "));
    };
    EXPECT_EQ(finds(shell("tilelife batch " + soups + " -f none -t 3")), finds(rows));
    write("said", rows.err);
    EXPECT_EQ(out("sed -n 's/.*longest-lived: .* generations: //p' said | sed 's/$/ -f json/' | bash | "
                  "sed 's/.*settled_at\":\\([0-9]*\\).*/\\1/'"),
              out("cut -d, -f4 rows.csv | sort -n | tail -n 1"));
    out(R"sh(read -r _ _ count _ code _ < said; code=${code%:}
             test "$count" = "$(grep -v zz_UNNAMED a.csv | tail -n 1 | cut -d, -f3)"
             sed -n '1s/.*: //p' said | bash | grep "$code")sh");
  }
}

// So little memory leaves no room for an arena.
TEST_F(Search, GivesTheSameBytesWithAndWithoutTheArena) {
  const std::string batch =
      "tilelife batch --soups 40 --soup 9x9 --symmetry C4 -r B3/S23 -r B3/S23:T20,20 -r B38/S23 -t 1 "
      "--census - -f none ";
  const auto all_but_the_time = [&](const std::string& options) {
    return out(batch + options + " 2>&1 | sed '$d'");
  };
  EXPECT_EQ(all_but_the_time(""), all_but_the_time("--max-memory 30M"));
}

TEST_F(Search, CountsEveryInputInTheCensus) {
  write("bad.rle", "x = 1, y = 1\n?!");
  write("hex.rle", "x = 2, y = 1, rule = B/S012H\n2o!");
  EXPECT_EQ(
      shell("tilelife batch bad.rle hex.rle acorn block --limit 99 -f none --census - | cut -d, -f1,3").out,
      "apgcode,count\nPATHOLOGICAL,1\nxs4_33,1\nzz_ERROR,1\nzz_UNNAMED,1\n");
  EXPECT_EQ(
      out("tilelife batch '2b3o$bo2bo$o3bo$o2bo$3o!' -r HighLife --object zz_REPLICATOR --census a.csv | "
          "wc -l; cut -d, -f1,3 a.csv"),
      "2\napgcode,count\nzz_REPLICATOR,1\n");
}

TEST_F(Search, WritesItsCensusWhenNoMoreRowsCanBe) {
  for (const std::string end : {"| head -n 1", "> /dev/full"}) {
    out("rm -f a.csv*; tilelife batch --soups 1e9 --soup 5x5 --census a.csv 2> said " + end + " || true");
    EXPECT_EQ(out("tilelife batch --soup 5x5 -f none --census - --soups "
                  "$(sed -n 's/,//g; s/.*census covers \\([0-9]*\\).*/\\1/p' said)"),
              read("a.csv"));
    EXPECT_TRUE(contains(read("a.csv"), "xs4_33,block"));
  }
}

TEST_F(Search, KnowsEachNamedObjectByItsOwnCode) {
  std::string codes;
  std::string expected;
  for (const auto& [name, apgcode, rle] : driver::named_objects()) {
    if (apgcode.starts_with("yl")) continue;
    codes.append(" ").append(apgcode);
    expected.append(apgcode).append(",").append(name).append(",1\n");
  }
  EXPECT_EQ(out("tilelife batch -f none --census -" + codes + " | tail -n +2 | cut -d, -f1-3"), expected);
}

using Merge = Shell;

TEST_F(Merge, GivesTheCensusOfTheWhole) {
  for (const std::string options :
       {"", "--samples 3", "--samples 2 --density 0.3:0.4:0.1 -r B3/S23:T20,20 -r 23/38"}) {
    const std::string batch = "tilelife batch -f none --soup 7x7 " + options + " --census ";
    out(batch + "a.csv --soups 20; " + batch + "b.csv --soups 30 --first 20; " + batch + "c.csv --soups 0");
    EXPECT_EQ(out("tilelife merge a.csv c.csv - -o all.csv < b.csv 2>&1; cat all.csv"),
              out(batch + "- --soups 50"));
  }
  EXPECT_EQ(out("tilelife merge all.csv --samples 1 | sed -n 1p"),
            "apgcode,name,count,sample,rule,density\n");
}

TEST_F(Merge, ReadsCensusesAsSpreadsheetsSaveThem) {
  const std::string clean =
      "apgcode,name,count,sample\nxs4_33,block,1234567,\"tilelife run 'a,\"\"b\"\".rle'\"\n"
      "xp2_7,'=name,12,\n";
  const std::string sample = R"("tilelife run 'a,""b"".rle'")";
  for (const std::string& text :
       {clean,
        "\xef\xbb\xbfsep=;\r\nAPGcode;Name;Count;Sample;;\r\nxs4_33;block;1.234.567;" + sample +
            ";;\r\nxp2_7;=name;12,00;;;\r\n;;;;;\r\n",
        "count\tnote\tapgcode\tsample\tname\r12.0\trare?\txp2_7\t\t=name\r1\xc2\xa0"
        "234\xc2\xa0"
        "567\t\txs4_33\t" +
            sample + "\tblock",
        "My census,,,\n\"apgcode\",\"name\",\"count\",\"sample\"\n\"xs4_33\",\"block\",\"1,234,567\"," +
            sample + "\nxp2_7,'=name,12\n"}) {
    write("a.csv", text);
    EXPECT_EQ(out("tilelife merge a.csv"), clean);
    EXPECT_EQ(out("iconv -f utf-8 -t utf-16 a.csv | tilelife merge -"), clean);
  }
  EXPECT_EQ(out("printf 'sample2,sample,count,apgcode\\nb,a,2,xs4_33' | tilelife merge - | tail -n 1"),
            "xs4_33,,2,a,b\n");
  for (const std::string row :
       {"xs4_33,1.23457E+06", "xs4_33,1.5", "xs4_33,-3", "xs4_33,", "Total,9", "xs4_33,1,234"}) {
    write("a.csv", "apgcode,count\n" + row);
    expect_failure("tilelife merge a.csv", 2, "a.csv:2:");
  }
}

TEST_F(Merge, NamesWhatAnOlderCensusOfLifeLeftUnnamed) {
  for (const auto& [rule, name] : {std::pair("", "loop"), std::pair(" -r B36/S23", "")}) {
    write("a.csv", std::string("apgcode,name,count,sample\nxs10_69ar,,1,tilelife run --soup 16x16") + rule);
    EXPECT_EQ(out("tilelife merge a.csv | tail -n 1 | cut -d, -f2"), std::string(name) + "\n");
  }
}

TEST_F(Merge, RefusesWhatCannotBeAddedUp) {
  const std::string batch = "tilelife batch -f none --soups 9 --soup 7x7 --census ";
  out(batch + "a.csv; " + batch + "b.csv -r B38/S23; " + batch + "c.csv -r 23/3 -r 23/38; cp a.csv copy.csv");
  expect_failure("tilelife merge a.csv b.csv", 2, "a.csv is a census of B3/S23, and b.csv of B38/S23");
  expect_failure("tilelife merge a.csv c.csv", 2, "is of a sweep");
  expect_failure("tilelife merge a.csv ./a.csv", 2, "given twice");
  expect_failure("tilelife merge a.csv -o a.csv", 2, "both an input and an output");
  expect_failure("tilelife batch glider > rows.csv; tilelife merge rows.csv", 2, "no census");
  expect_failure("tilelife merge a.csv copy.csv", 2, "would count twice");
  expect_failure("cat a.csv a.csv | tilelife merge -", 2, "would count twice");
}

TEST_F(Merge, RefusesSoupsThatOverlapAndFillsAGap) {
  for (const std::string soups : {"--seed 1", "--root k_"}) {
    out("for range in 0+100 50+100 51+1 100+100 200+100 0+300; do tilelife batch -f none " + soups +
        " --census $range --first ${range%+*} --soups ${range#*+}; done");
    for (const std::string pair : {"0+100 50+100", "50+100 0+100", "0+100 51+1", "51+1 0+300"})
      expect_failure("tilelife merge " + pair, 2, "overlap");
    expect_failure("tilelife merge 100+100 | tilelife merge - 0+300", 2, "overlap");
    EXPECT_EQ(out("tilelife merge 0+100 200+100 | tilelife merge - 100+100 | cut -d, -f1-3"),
              out("cut -d, -f1-3 0+300"));
  }
  EXPECT_EQ(out("for name in a b; do echo 3o! | tilelife batch -f none --census $name; done; tilelife merge "
                "a b | cut -d, -f1,3"),
            "apgcode,count\nxp2_7,2\n");
}

using ResumeFiles = Shell;

TEST_F(ResumeFiles, MatchOptionsInAnyOrderButTheValuesOfOneOnlyInTheirs) {
  const std::string census = out("printf %s \"$PWD/c.csv\"");
  driver::ResumableOutput first("/dev/null", census, "batch --seed 4 --rule A --rule B");
  first.open("");
  first.add({.totals = {.numbers_used = 3}}, 1);
  first.close();
  const auto numbers_done = [&](const std::string& settings) {
    driver::ResumableOutput again("/dev/null", census, settings);
    again.take_up_earlier_work(false, true, [](const driver::Totals&, bool) { return true; });
    return again.totals().numbers_used;
  };
  EXPECT_EQ(numbers_done("batch --rule A --rule B --seed 4"), 3);
  EXPECT_THROW(numbers_done("batch --rule B --rule A --seed 4"), driver::BadValue);
  EXPECT_THROW(numbers_done("batch --rule A --rule B --seed 5"), driver::BadValue);
}

}  // namespace
}  // namespace tilelife::test
