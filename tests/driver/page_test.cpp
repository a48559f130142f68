#include "driver/support/text.hpp"
#include "driver/views/pages/page_printer.hpp"
#include "tests/support/loaded.hpp"
#include "tests/support/shell.hpp"

namespace tilelife::test {
namespace {

std::string page_of(const Cells& cells, const driver::PageOptions& options) {
  TileMap map;
  add_cells(map, cells);
  driver::StringOutput output;
  driver::PagePrinter(options, output).print(map, 0, nullptr);
  return output.text();
}

// Drawn cells are the `o`s of words that hold nothing but `o` and `.`.
std::size_t cells_drawn(const std::string& page) {
  std::size_t count = 0;
  for (const std::string_view word : driver::words(page, " \n")) {
    if (driver::has_only(word, "o.")) count += std::ranges::count(word, 'o');
  }
  return count;
}

std::uint64_t cells_left_out(const std::string& page) {
  const std::vector<std::string_view> words = driver::words(page, " \n");
  const auto label = std::ranges::find(words, "out:");
  return label == words.end() ? 0 : driver::parse_count(label[1]);
}

TEST(Pages, AccountForEveryCellAndKeepToTheirWidth) {
  Random random(5);
  for (int round = 0; round < 300; ++round) {
    const driver::PageOptions options = {.size = {pick(random, 20, 140), pick(random, 8, 70)},
                                         .most_pages = pick(random, 1, 6)};
    const Coord reach = std::array<Coord, 4>{1, 200, 1'000'000, tiles::kCoordinateLimit - 200}[round % 4];
    Cells cells;
    for (Coord patches = pick(random, 1, 6); patches > 0; --patches) {
      const Point corner = {pick(random, -reach, reach), pick(random, -reach, reach)};
      const Coord width = pick(random, 1, 150);
      cells = united(cells, random_cells(random, Box::at(corner, width, pick(random, 1, 60)), 0.1));
    }
    const std::string page = page_of(cells, options);
    ASSERT_EQ(cells_drawn(page) + cells_left_out(page), cells.size()) << page;
    for (const std::string_view line : driver::split(page, "\n"))
      ASSERT_LE(std::ssize(line), options.size.width) << page;
  }
}

TEST(Pages, ShowWholeWhatJustFits) {
  for (const Point corner : {Point{}, Point{-1'000'000'000'000, 1'000'000'000'000}}) {
    const std::string page = page_of({corner, corner + Point{79, 23}}, {.size = {80, 24}});
    EXPECT_TRUE(contains(page, "\no" + std::string(79, '.') + "\n"));
    EXPECT_TRUE(contains(page, "\n" + std::string(79, '.') + "o\n"));
  }
}

using PageOptions = Shell;

TEST_F(PageOptions, ChangesMarkEveryBirthAndDeathOfALargeGeneration) {
  // Under Seeds every cell dies, so some tiles have only deaths.
  const std::string run = "tilelife run --soup 900x700 --density 0.002 -r B2/S -g 1 ";
  const auto count = [&](const std::string& mark) {
    return out(run +
               "--changes --max-pages 1e6 | sed '1,/^Generation 1/d' | sed '1,/^Clusters/d' | "
               "grep -v , | tr -dc -- '" +
               mark + "' | wc -c");
  };
  EXPECT_EQ(count("-") + count("+"), out(run + "-f csv | tail -n 2 | cut -d, -f2"));
}

TEST_F(PageOptions, AWindowWithChangesAndFormFeeds) {
  EXPECT_EQ(out("tilelife run blinker -g 2 -e 1 --changes --window -1,-1,5,3 --page 44x11 --form-feed"),
            "Generation 0: population 3, x 0..2, y 0..0\n   -1  3\n-1 .....\n 0 .ooo.\n 1 .....\n\n"
            "Generation 1: population 3, x 1..1, y -1..1\n   -1  3\n-1 ..+..\n 0 .-o-.\n 1 ..+..\n\f"
            "Generation 2: population 3, x 0..2, y 0..0\n   -1  3\n-1 ..-..\n 0 .+o+.\n 1 ..-..\n\f");
}

}  // namespace
}  // namespace tilelife::test
