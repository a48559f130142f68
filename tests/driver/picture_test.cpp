#include "driver/support/text.hpp"
#include "driver/views/pictures/bitmap.hpp"
#include "driver/views/pictures/caption.hpp"
#include "tests/support/loaded.hpp"
#include "tests/support/shell.hpp"
#include "tiles/engines/make_engine.hpp"

namespace tilelife::test {
namespace {

struct Framed {
  Framed(const std::string& pattern, tiles::Generation generations,
         tiles::Method method = tiles::Method::kAuto) {
    const tiles::EngineOptions options = {.memory_limit = std::size_t{1} << 30, .method = method};
    const auto engine = tiles::make_engine(options);
    engine->load(driver::load_pattern(pattern, {options}).pattern);
    engine->advance(generations);
    box = driver::frame_body(*engine, 1600);
    caption = driver::Caption(*engine, box);
  }

  [[nodiscard]] std::string words() const {
    return driver::join(caption.sentences(driver::View::fitting(box, 1600)), "\n");
  }

  tiles::Box box;
  driver::Caption caption;
};

TEST(Picture, FramesTheAshAndCountsTheGliders) {
  for (const tiles::Method method : {tiles::Method::kTiles, tiles::Method::kHash}) {
    EXPECT_EQ(Framed("r-pentomino", 10'000, method).words(),
              "generation 10,000: 116 cells\n"
              "x -41..72, y -25..40; 1 cell = 8x8 pixels\n"
              "cells outside: 10 north-west, 5 north-east, 15 south-east\n"
              "all lie in x -2464..2484, y -2482..2490");
  }
  EXPECT_EQ(Framed("r-pentomino", 1ULL << 60).box, Framed("r-pentomino", 10'000).box);
}

TEST(Picture, PrefersALittleAshToTheGliderThatLeftIt) {
  const Framed framed("2o$2o5$9bo$10bo$8b3o!", 1'000'000);
  EXPECT_EQ(framed.box, (tiles::Box{-1, -1, 2, 2}));
  EXPECT_EQ(framed.caption.outside.back(), 5);
}

TEST(Picture, ShowsAllOfWhatFitsOrIsAllOfAPiece) {
  const std::pair<const char*, tiles::Generation> cases[] = {{"r-pentomino", 1103},
                                                             {"gosper-gun", 10'000},
                                                             {"gosper-gun", 1ULL << 40},
                                                             {"glider", 1ULL << 40},
                                                             {"diehard", 200}};
  for (const auto& [pattern, generations] : cases) {
    const Framed framed(pattern, generations);
    EXPECT_TRUE(framed.box.contains(framed.caption.summary.bounds)) << pattern;
    EXPECT_FALSE(framed.caption.has_cells_outside()) << pattern;
  }
}

TEST(Picture, HasAGlyphForEveryCharacterOfACaption) {
  driver::Caption caption;
  caption.generation = 1'234'567'890;
  caption.outside.fill(~std::uint64_t{0});
  for (const char character : driver::join(caption.sentences({{-1, -1, 1, 1}}), "")) {
    driver::Bitmap bitmap({6, 11}, 0);
    driver::draw_text({&character, 1}, {}, 1, 1, bitmap);
    EXPECT_EQ(std::ranges::count(bitmap.pixels, 1) == 0, character == ' ') << character;
  }
}

using PictureFiles = Shell;

TEST_F(PictureFiles, ShowTheBodyUnlessTheyAreBare) {
  if (!has_program("pngtopnm")) GTEST_SKIP() << "netpbm is not installed";
  // The pixels of ink above the caption.
  const auto seen = [&](const std::string& decode) {
    return out(decode +
               R"( > a.ppm; pnmcut -bottom -125 a.ppm | ppmhist -noheader | awk '$1 == 8 { print $5 }')");
  };
  const std::string run = "tilelife run r-pentomino -g 1e6 -f none ";
  out(run + "-e 5e5 -o a.png -o a.gif -o 'f%d.png'; cmp a.png f1000000.png");
  // 86 cells, in squares of 7 and 5 pixels.
  EXPECT_EQ(seen("pngtopnm a.png"), "4214\n");
  EXPECT_EQ(seen("giftopnm --image=3 a.gif"), "2150\n");
  EXPECT_EQ(out(run + "--window 0,0,200,100 -o a.png; pngtopnm a.png | sed -n 2p"), "1000 500\n");
  // A ship is followed.
  out("tilelife run glider -g 1e6 -e 5e5 -f none -o a.gif");
  EXPECT_EQ(out("giftopnm --image=2 a.gif | pnmcut -top 0 -height 105 | ppmhist -noheader | awk '$1 == 8 { "
                "print $5 }'"),
            "1125\n");
}

}  // namespace
}  // namespace tilelife::test
