// One pattern on several ranks, which here are threads.
#include <gtest/gtest.h>

#include "driver/patterns/generators/scatter.hpp"
#include "driver/patterns/readers/load.hpp"
#include "driver/patterns/rules/rule_text.hpp"
#include "driver/patterns/writers/save.hpp"
#include "driver/tasks/ranks/shared_engine.hpp"
#include "driver/views/pages/page_printer.hpp"
#include "tests/support/thread_ranks.hpp"

namespace tilelife::test {
namespace {

using driver::SharedEngine;

int busy_ranks(const SharedEngine& engine) {
  return static_cast<int>(std::ranges::count_if(engine.cells().loads(),
                                                [](const driver::Load& load) { return load.tiles != 0; }));
}

std::string saved_as(const std::string& format, const tiles::CellSource& cells) {
  driver::StringOutput output;
  driver::PatternFormat::named(format).value_or(driver::PatternFormat()).write_to(cells, {}, {}, output);
  return output.text();
}

tiles::Pattern pattern_from(const std::string& text, const driver::LoadOptions& options = {}) {
  return driver::read_pattern(driver::open_memory("text", text), options).pattern;
}

TEST(Ranks, StepAsOneEngineDoesOnEveryGridThatTheyTake) {
  struct Case {
    const char* rule;
    tiles::Size soup;
    bool is_board;
    int busy;
  };
  // The last row of tiles is as little as one cell high, so a halo spans two of them.
  const Case cases[] = {
      {"B3/S23", {300, 330}, false, 4},           {"B3/S23:T270,258", {270, 258}, false, 4},
      {"B3/S23:T300,257", {300, 257}, true, 4},   {"B2/S:T700,5", {700, 5}, false, 2},
      {"B2/S:P260,321", {260, 321}, true, 4},     {"B2-a/S12:T0,200", {300, 200}, false, 4},
      {"B2/S:T200,0", {200, 400}, false, 4},      {"B013/S23:T260,300", {260, 300}, false, 4},
      {"B013/S23:P260,300", {260, 300}, true, 1}, {"B2/S:T900,65", {900, 65}, true, 2}};
  ThreadRanks ranks(4);
  for (const Case& each : cases) {
    SCOPED_TRACE(each.rule);
    tiles::Topology grid = driver::parse_rule(each.rule).topology();
    grid.is_board = each.is_board;
    const tiles::Rule rule = driver::parse_rule(each.rule).on(grid);
    tiles::TileEngine one;
    one.load(driver::make_soup({.size = each.soup, .density = 0.3}, rule));
    SharedEngine shared(ranks.team(), {});
    shared.load(ranks.team().make_soup({.size = each.soup, .density = 0.3}, rule));
    for (const tiles::Generation stride : {0, 1, 59, 2, 60, 61, 130}) {
      one.advance(stride);
      ASSERT_EQ(shared.advance(stride), tiles::Stop::kArrived);
      ASSERT_EQ(saved_as("tiles", shared), saved_as("tiles", one)) << one.generation();
      ASSERT_EQ(shared.summary(), one.summary());
      ASSERT_EQ(shared.digest(), one.digest());
    }
    EXPECT_EQ(busy_ranks(shared), each.busy);
  }
}

TEST(Ranks, KeepDenseBandsInSheetsThroughManyExchanges) {
  ThreadRanks ranks(3);
  for (const char* text : {"B34/S34:T1100,3000", "B34/S34", "B3/S23:P1500,2500"}) {
    const tiles::Rule rule = driver::parse_rule(text);
    tiles::TileEngine one;
    one.load(driver::make_soup({.size = {1100, 2500}}, rule));
    SharedEngine shared(ranks.team(), {});
    shared.load(ranks.team().make_soup({.size = {1100, 2500}}, rule));
    for (const tiles::Generation stride : {200, 1, 1100}) {
      one.advance(stride);
      ASSERT_EQ(shared.advance(stride), tiles::Stop::kArrived);
      ASSERT_EQ(shared.tile_count(), one.tile_count()) << text;
      ASSERT_EQ(shared.digest(), one.digest()) << text;
    }
  }
}

TEST(Ranks, TellEveryGenerationsFiguresAloneOrInCompany) {
  ThreadRanks ranks(3);
  for (const tiles::Size size : {tiles::Size{20, 20}, {250, 250}}) {
    const auto figures = [&](tiles::Engine& engine) {
      engine.load(driver::make_soup({.size = size}));
      std::vector<std::tuple<tiles::Generation, tiles::Summary, std::uint64_t>> told;
      std::uint64_t digest = 0;
      engine.advance(130,
                     {.on_generation = [&](auto generation,
                                           auto summary) { told.emplace_back(generation, summary, digest); },
                      .digest = &digest});
      return told;
    };
    tiles::TileEngine one;
    SharedEngine shared(ranks.team(), {});
    EXPECT_EQ(figures(shared), figures(one));
  }
}

TEST(Ranks, MoveTheirCutsAsThePatternGrowsAndGatherItWhenItShrinks) {
  ThreadRanks ranks(5);
  SharedEngine shared(ranks.team(), {});
  tiles::TileEngine one;
  // It grows at the speed of light.
  for (tiles::Engine* engine : std::initializer_list<tiles::Engine*>{&shared, &one}) {
    engine->load(pattern_from("x = 2, y = 2, rule = B2/S:P640,0\n2o$2o!"));
    engine->advance(1500);
  }
  EXPECT_EQ(shared.digest(), one.digest());
  ASSERT_EQ(busy_ranks(shared), 5);
  for (const driver::Load& load : shared.cells().loads())
    EXPECT_LT(load.tiles * 5, shared.tile_count() * 14 / 10);

  shared.set_rule(driver::parse_rule("B/S"));
  shared.advance(1);
  shared.set_rule({});
  tiles::TileMap blinker;
  for (const tiles::Coord y : {900, 901, 902}) blinker.set_cell({0, y});
  const_cast<driver::SharedCells&>(shared.cells()).add(blinker);
  EXPECT_EQ(shared.advance(1'000'000'000'001), tiles::Stop::kArrived);
  EXPECT_EQ(shared.summary(), (tiles::Summary{3, {-1, 901, 1, 901}}));
  EXPECT_EQ(shared.cells().loads()[0].tiles, 2U);
}

TEST(Ranks, LeapOnceAllOfThemAreAsleepAndNoSooner) {
  ThreadRanks ranks(3);
  std::string job = "RULE B3/S23:T400,320\nPLACE glider AT -190 -150\nPLACE block AT 22 64\n";
  for (int y = -160; y < 158; y += 8)
    job += "PLACE blinker AT 190 " + std::to_string(y) + "\nPLACE beacon AT 120 " + std::to_string(y) +
           "\nPLACE toad AT 170 " + std::to_string(y + 2) + "\n";
  tiles::TileEngine one;
  SharedEngine shared(ranks.team(), {});
  for (tiles::Engine* engine : std::initializer_list<tiles::Engine*>{&one, &shared}) {
    engine->load(pattern_from(job));
    int steps = 0;
    ASSERT_EQ(engine->advance(1'000'000'000'000'001, {.keep_going = [&] { return ++steps < 1000; }}),
              tiles::Stop::kArrived);
  }
  EXPECT_EQ(busy_ranks(shared), 3);
  EXPECT_EQ(saved_as("rle", shared), saved_as("rle", one));
}

TEST(Ranks, StopAtOneGenerationWhenOneOfThemIsFull) {
  ThreadRanks ranks(3);
  ranks.team().configure({.threads = 1, .memory_limit = 100'000}, 3);
  SharedEngine shared(ranks.team(), {});
  tiles::TileEngine one;
  for (tiles::Engine* engine : std::initializer_list<tiles::Engine*>{&shared, &one})
    engine->load(pattern_from("x = 1, y = 1, rule = B1/S012345678\no!"));
  ASSERT_EQ(shared.advance(100'000), tiles::Stop::kOutOfMemory);
  one.advance(shared.generation());
  EXPECT_EQ(shared.digest(), one.digest());
  // More than one rank could have held.
  EXPECT_GT(tiles::TileMap::bytes_to_step(static_cast<double>(shared.tile_count()), 0), 150'000);
  EXPECT_THROW(shared.load(driver::make_soup({.size = {2000, 2000}})), tiles::MemoryLimitError);
  // This board is nearly empty, but would be full a generation later.
  EXPECT_THROW(
      shared.load(driver::make_soup({}, driver::on_board(driver::parse_rule("B0/S"), {}, {9000, 9000}))),
      tiles::MemoryLimitError);
}

TEST(Ranks, GiveTheBytesOfOneProcessInEveryFormatAndOnPages) {
  ThreadRanks ranks(3);
  const tiles::Pattern acorn = driver::load_pattern("acorn", {}).pattern;
  for (const tiles::Pattern& start :
       {driver::make_soup({.size = {4500, 3100}, .density = 0.002}),
        driver::make_soup({.size = {200, 300}}, driver::on_board({}, {true}, {201, 333})),
        driver::make_scatter({60, {3000, 3000}}, *acorn, {}, {})}) {
    SharedEngine shared(ranks.team(), {});
    shared.load(start);
    ASSERT_EQ(busy_ranks(shared), 3);
    for (const std::string format : {"rle", "cells", "lif", "mc", "tiles", "pbm"})
      EXPECT_TRUE(saved_as(format, shared) == saved_as(format, *start)) << format;
    for (const auto& window : {std::optional<tiles::Box>(), {{-3, 100, 60, 140}}, {{17, 33, 1500, 2500}}}) {
      const auto page = [&](const tiles::CellSource& cells, const tiles::CellSource* earlier = nullptr) {
        driver::StringOutput output;
        driver::PagePrinter({.window = window}, output).print(cells, {}, earlier);
        return output.text();
      };
      EXPECT_EQ(page(shared), page(*start));
      const auto moved = [&](driver::Backend* backend) {
        return driver::copy_of(*start, tiles::kWholePlane, {0, 70}, {}, backend);
      };
      EXPECT_EQ(page(shared, &*moved(&ranks.team())), page(*start, &*moved(nullptr)));
    }
  }
}

TEST(Ranks, AreDealtAFileAsItIsRead) {
  ThreadRanks ranks(4);
  const tiles::Pattern soup = driver::make_soup({.size = {5000, 5001}, .density = 0.001});
  const std::string rle = saved_as("rle", *soup);
  const std::string unplaced = rle.substr(rle.find("x ="));
  const std::pair<std::string, driver::LoadOptions> cases[] = {
      {saved_as("lif", *soup), {}},
      {saved_as("mc", *soup), {}},
      {unplaced, {.rule = driver::parse_rule("B36/S23:T5003,5111")}},
      {saved_as("pbm", *soup), {.board = driver::BoardRequest{true}, .invert = true}}};
  for (auto [text, options] : cases) {
    const tiles::Pattern whole = pattern_from(text, options);
    options.backend = &ranks.team();
    const auto dealt = pattern_from(text, options).sole_holder<driver::SharedCells>();
    ASSERT_NE(dealt, nullptr);
    EXPECT_EQ(dealt->digest(), whole->digest());
    EXPECT_EQ(dealt->rule(), whole->rule());
    for (const driver::Load& load : dealt->loads()) EXPECT_LT(load.tiles * 3, whole->tile_count());
  }
}

}  // namespace
}  // namespace tilelife::test
