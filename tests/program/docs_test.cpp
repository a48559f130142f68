// Keeps the documents true: every `console` block is run, and must print what it shows.
// With TILELIFE_UPDATE_DOCS=1 the blocks are rewritten instead.
#include <fstream>

#include "driver/support/text.hpp"
#include "tests/support/shell.hpp"

namespace tilelife::test {
namespace {

std::string source_file(const std::string& name) { return read_file(TILELIFE_SOURCE_DIR "/" + name); }

std::string fenced_block(const std::string& document, const std::string& language) {
  const std::size_t start = document.find('\n', document.find("```" + language)) + 1;
  return document.substr(start, document.find("```", start) - start);
}

class Documents : public Shell, public testing::WithParamInterface<const char*> {};

TEST_P(Documents, ShowWhatTheirCommandsReallyPrint) {
  const std::string document = source_file(GetParam());
  out("cp -r \"$SOURCE/docs/examples\" .");
  std::string actual;
  bool in_console = false;
  int commands = 0;
  for (const std::string_view line : driver::split(driver::trim_end(document, "\n"), "\n")) {
    if (line.starts_with("```")) in_console = line == "```console";
    if (in_console && !line.starts_with("```") && !line.starts_with("$ ")) continue;
    actual.append(line).append("\n");
    if (!in_console || !line.starts_with("$ ")) continue;
    // The closing summary has timings in it, and the finds of a search would crowd every example.
    actual += shell("{ " + std::string(line.substr(2)) +
                    "; } 2>&1 | grep -vE '^tilelife: (.* (gen|inputs)/s|rarest|longest)'")
                  .out;
    ++commands;
  }
  EXPECT_GT(commands, 0);
  if (secure_getenv("TILELIFE_UPDATE_DOCS") != nullptr)
    std::ofstream(std::string(TILELIFE_SOURCE_DIR "/") + GetParam()) << actual;
  EXPECT_EQ(actual, document);
}

INSTANTIATE_TEST_SUITE_P(Manual, Documents,
                         testing::Values("README.md", "docs/guide.md", "docs/running.md", "docs/formats.md",
                                         "docs/testing.md", "docs/analysis.md"));

using ReferenceCode = Shell;

TEST_F(ReferenceCode, InTheManualGivesTheProgramsDigestsSoupsAndScatters) {
  write("reference.py", fenced_block(source_file("docs/testing.md"), "python"));
  const std::pair<std::string, std::string> cases[] = {
      {"soup(16, 16)", "--soup 16x16"},
      {"soup(131, 9, 0.37, 2**63, 5)", "--soup 131x9 --density 0.37 --seed 2^63 --index 5"},
      {"scatter({(1,0),(3,1),(0,2),(1,2),(4,2),(5,2),(6,2)}, 40, 300, 2**40, 9)",
       "--scatter acorn --count 40 --area 300x2^40 --seed 9"},
      {"{(-1, -1), (-65, 2**60), (63, 0), (64, 0)}",
       "<(echo '(-1,-1) (-65,1152921504606846976) (63,0) (64,0)')"}};
  for (const auto& [python, options] : cases) {
    EXPECT_EQ(out("python3 -c 'from reference import *; print(digest(" + python + "))'"),
              out("tilelife run " + options + " -g 0 -f csv --digest | tail -n 1 | cut -d, -f7"));
  }
}

TEST(LibraryPage, ShowsTheProgramThatIsBuiltAgainstTheInstalledLibrary) {
  EXPECT_EQ(fenced_block(source_file("docs/install.md"), "cpp"),
            source_file("tests/consumer/r_pentomino.cpp"));
}

}  // namespace
}  // namespace tilelife::test
