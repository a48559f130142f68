// Whatever threads make, read, write or count is what one thread would have.
#include <fmt/format.h>
#include <fmt/ranges.h>

#include "driver/patterns/generators/scatter.hpp"
#include "driver/patterns/generators/soup.hpp"
#include "driver/patterns/writers/save.hpp"
#include "tests/support/loaded.hpp"
#include "tests/support/shell.hpp"

namespace tilelife::test {
namespace {

class SideBySide : public Shell {
 protected:
  SideBySide() : path_(out("printf %s \"$PWD/in\"")) {}

  // Dense rows, far specks, a long run and an empty stretch.
  static std::shared_ptr<TileMap> sample(int threads, double density = 0.4) {
    auto map = std::make_shared<TileMap>(tiles::EngineOptions{.threads = threads});
    driver::draw_soup({.size = {1500, 1300}, .density = density}, {-333, -77}, tiles::kWholePlane, *map);
    Random random(5);
    for (int i = 0; i < 300; ++i) map->set_cell({pick(random, -400, 1500), pick(random, -700, 2500)});
    for (Coord x = 0; x < 1100; ++x) map->set_cell({x, 2000});
    return map;
  }

  static std::string saved(const tiles::CellSource& cells, std::string_view format) {
    driver::StringOutput output;
    driver::parse_format(format).write_to(cells, {}, {}, output);
    return output.text();
  }

  // The digest of what the bytes hold, or the error, which must not depend on the threads.
  std::string expect_same_reading(const std::string& bytes, std::size_t limit = std::size_t{1} << 30) {
    write("in", bytes);
    const auto read_on = [&](int threads) {
      std::string found;
      const std::string failure = failure_of([&] {
        const driver::PatternFile file =
            driver::load_pattern(path_, {.engine = {.threads = threads, .memory_limit = limit}});
        found = fmt::format("{} {}", file.pattern->digest(), fmt::join(file.warnings, " "));
        was_shared_ = file.pattern->threads().shared_time().count() != 0;
      });
      return found.empty() ? failure : found;
    };
    std::string alone = read_on(1);
    EXPECT_EQ(read_on(3), alone);
    EXPECT_EQ(read_on(64), alone);
    return alone;
  }

  std::string path_;
  bool was_shared_ = false;
};

TEST_F(SideBySide, WritersGiveTheSameBytes) {
  for (const std::string_view format : {"tiles", "rle", "pbm", "npy", "txt", "csv", "lif"}) {
    const double density = format == "csv" || format == "lif" ? 0.02 : 0.4;
    const std::shared_ptr<TileMap> shared = sample(64, density);
    // Enough for several chunks, and for a PBM to have several pieces.
    const std::shared_ptr<TileMap> alone = sample(1, density);
    for (Coord i = 0; i < 1000 && (format == "tiles" || format == "pbm"); ++i) {
      for (const auto& map : {shared, alone}) map->set_cell({i % 30 * 64, 2600 + i / 30 * 64});
    }
    EXPECT_TRUE(saved(*shared, format) == saved(*alone, format)) << format;
  }
}

TEST_F(SideBySide, ReadersFindTheSameCellsAndTheSameFirstError) {
  const std::shared_ptr<TileMap> map = sample(1);
  driver::draw_soup({.size = {3000, 2000}, .density = 0x1p-8}, {-400, 2600}, tiles::kWholePlane, *map);
  Random random(9);
  for (const std::string_view format : {"tiles", "rle", "pbm"}) {
    SCOPED_TRACE(format);
    const std::string bytes = saved(*map, format);
    const std::string found = expect_same_reading(bytes);
    EXPECT_TRUE(was_shared_);
    if (format != "pbm") {
      EXPECT_EQ(found, fmt::format("{} ", map->digest()));
    }
    expect_same_reading(bytes + "x");
    expect_same_reading(bytes.substr(0, bytes.size() - 2));
    for (const std::string_view slip : {"?", "b0o", "!", "\n#C 3$\n#", "$1\n2$"}) {
      std::string spoiled = bytes;
      for (int i = 0; i < 2; ++i)
        spoiled.replace(pick(random, 200, std::ssize(bytes) - 20), slip.size(), slip);
      expect_same_reading(spoiled);
      if (format != "rle") break;
    }
  }
}

TEST_F(SideBySide, ReadersKeepToTheMemoryLimit) {
  std::string rle = "x = 0, y = 0\n";
  for (int row = 0; row < 4000; ++row) rle += std::string(140, 'b') + "\no600bo512$\n";
  EXPECT_TRUE(contains(expect_same_reading(rle + "!", std::size_t{16} << 20), "memory limit"));
}

TEST_F(SideBySide, ValuesOfAnImageAreComparedAcrossShares) {
  const std::string head = "P5 1500 1536 9\n";
  const std::string half(std::size_t{1500} * 768, '\1');
  std::string other(half.size(), '\2');
  EXPECT_TRUE(contains(expect_same_reading(head + half + other), "several values"));
  other.back() = '\0';
  expect_same_reading(head + half + other);
  EXPECT_TRUE(was_shared_);
  other[5] = other[1'000'000] = '\12';
  EXPECT_TRUE(contains(expect_same_reading(head + half + other), "x = 5, y = 768"));
}

TEST_F(SideBySide, ScattersAndInversesAreTheSame) {
  TileMap acorn;
  add_cells(acorn, picture(kAcorn));
  const auto digest = [&](int threads) {
    const tiles::EngineOptions options = {.threads = threads};
    const tiles::Pattern cells = driver::make_scatter({5000, {5000, 5000}}, acorn, {}, options);
    return std::pair(cells->digest(), driver::inverse_of(*cells, {-9, 7, 4999, 4900}, options)->digest());
  };
  EXPECT_EQ(digest(64), digest(1));
}

}  // namespace
}  // namespace tilelife::test
