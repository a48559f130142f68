// The engine beside the dense reference, for soups wide enough for sheets.
#pragma once

#include "driver/patterns/rules/rule_text.hpp"
#include "tests/support/dense_life.hpp"
#include "tests/support/lockstep.hpp"

namespace tilelife::test {

using tiles::Rule;
using tiles::SheetUse;
using tiles::Stop;
using tiles::Tally;
using tiles::Topology;
using tiles::WorkDone;

enum class Watch { kNothing, kSummaries, kDigests };
inline constexpr Watch kWatches[] = {Watch::kNothing, Watch::kSummaries, Watch::kDigests};

// B1356/S1347 keeps a soup half full and spreads it by a cell in every generation, so a halo or a reach
// that is one cell short shows at once.
inline kernel::RuleTable spreading_table() { return kernel::totalistic_table(0b1101010, 0b10011010); }

template <class Set>
void draw_noise(Random& random, const Box& box, int percent, const Set& set) {
  for (Coord y = box.top; y <= box.bottom; ++y) {
    for (Coord x = box.left; x <= box.right; ++x) set(Point{x, y}, std::cmp_less(random() % 100, percent));
  }
}

// Like Lockstep, with the dense reference. The first engine chooses for itself, on 64 threads. The others
// take turns at one thread and three, and at having sheets everywhere and nowhere.
class SoupLockstep {
 public:
  SoupLockstep(const Rule& rule, const Box& room) : reference_(rule, room) {
    add_engine(rule, {.threads = 64}, SheetUse::kWhereFaster);
    std::uint64_t turn = tiles::mix(rule.table().count() + room.width() + room.height());
    for (const kernel::Kernel* kernel : kernels_under_test()) {
      add_engine(rule, {kernel, turn / 2 % 2 == 0 ? 3 : 1},
                 turn % 2 == 0 ? SheetUse::kEverywhere : SheetUse::kNowhere);
      ++turn;
    }
  }

  void add_engine(const Rule& rule, const tiles::EngineOptions& options, SheetUse use) {
    engines_.push_back(std::make_unique<TileEngine>(options));
    engines_.back()->use_sheets(use);
    engines_.back()->set_rule(rule);
  }

  [[nodiscard]] const TileEngine& engine() const { return *engines_.front(); }

  void insist_on_sheets() { engines_.front()->use_sheets(SheetUse::kEverywhere); }

  void fill(const Box& box, int percent = 40) {
    draw_noise(random_, box.overlap(reference_.room()), percent, [this](Point cell, bool alive) {
      if (reference_.cell(cell) == alive) return;
      reference_.set_cell(cell, alive);
      for (const auto& engine : engines_) engine->set_cell(cell, alive);
    });
  }

  void set_table(const kernel::RuleTable& table) {
    reference_.set_table(table);
    for (const auto& engine : engines_) engine->set_rule(Rule(table, engine->rule().topology()));
  }

  // Returns what the stride cost the first engine.
  WorkDone advance(int generations, Watch watch = Watch::kNothing) {
    std::vector<Tally> expected;
    for (int step = 1; step <= generations; ++step) {
      reference_.step();
      if (watch != Watch::kNothing || step == generations) expected.push_back(reference_.tally());
    }
    const WorkDone before = engine().work_done();
    for (const auto& engine : engines_) {
      if (!testing::Test::HasFatalFailure()) advance_engine(*engine, watch, expected);
    }
    const WorkDone& after = engine().work_done();
    return {.passes = after.passes - before.passes,
            .cell_updates = after.cell_updates - before.cell_updates,
            .sheet_cell_updates = after.sheet_cell_updates - before.sheet_cell_updates};
  }

  // Passes of each kind of length, watched in each way. That is kTourGenerations in all.
  static constexpr int kTourGenerations = 116;
  void tour() {
    advance(3);
    for (const Watch watch : kWatches) {
      advance(static_cast<int>(pick(random_, 1, 8)), watch);
      advance(watch == Watch::kNothing ? 31 : static_cast<int>(pick(random_, 15, 29)), watch);
    }
  }

  void expect_sheets_ran() const { EXPECT_GT(engine().work_done().sheet_cell_updates, 0U); }

 private:
  void advance_engine(TileEngine& engine, Watch watch, const std::vector<Tally>& expected) const {
    SCOPED_TRACE(testing::Message() << engine.options().kernel->name << " on " << engine.options().threads
                                    << " threads, from generation " << engine.generation() << " to "
                                    << reference_.generation());
    std::vector<Tally> seen;
    std::uint64_t digest = 0;
    tiles::Observer observer;
    if (watch == Watch::kDigests) observer.digest = &digest;
    if (watch != Watch::kNothing) {
      observer.on_generation = [&, next = engine.generation()](Generation generation,
                                                               const tiles::Summary& summary) mutable {
        EXPECT_EQ(generation, ++next);
        seen.push_back({summary, digest});
      };
    }
    ASSERT_EQ(engine.advance_to(reference_.generation(), observer), Stop::kArrived);
    ASSERT_EQ(engine.summary(), expected.back().summary);
    ASSERT_EQ(engine.digest(), expected.back().digest);
    ASSERT_EQ(seen.size(), watch == Watch::kNothing ? 0 : expected.size());
    for (std::size_t i = 0; i < seen.size(); ++i) {
      ASSERT_EQ(seen[i].summary, expected[i].summary) << "step " << i + 1;
      ASSERT_EQ(seen[i].digest, watch == Watch::kDigests ? expected[i].digest : 0) << "step " << i + 1;
    }
  }

  Random random_{1};
  DenseLife reference_;
  std::vector<std::unique_ptr<TileEngine>> engines_;
};

inline SoupLockstep toured(const Rule& rule, const Box& soup) {
  SoupLockstep run(rule, soup.grown(SoupLockstep::kTourGenerations));
  run.fill(soup);
  run.tour();
  return run;
}

// The whole of a bounded axis, and some of an endless one.
inline Box soup_on(const Topology& grid) {
  const Box some = Box::at({-500, -20}, 1000, 40);
  const Box all = grid.box();
  const Box& across = grid.width == 0 ? some : all;
  const Box& down = grid.height == 0 ? some : all;
  return {across.left, down.top, across.right, down.bottom};
}

inline testing::Message name_of(const Topology& grid) {
  return testing::Message() << driver::grid_name(grid) << (grid.is_board ? " board" : "");
}

// Has sheets run where the engine would never choose them.
inline void expect_sheets_alone_to_match(const Rule& rule, const kernel::Kernel& kernel) {
  SCOPED_TRACE(name_of(rule.topology()) << ", " << kernel.name);
  const Box soup = soup_on(rule.topology());
  DenseLife reference(rule, soup.grown(64));
  TileEngine engine({&kernel});
  engine.use_sheets(SheetUse::kEverywhere);
  engine.set_rule(rule);
  Random random(1);
  draw_noise(random, soup, 50, [&](Point cell, bool alive) {
    engine.set_cell(cell, alive);
    reference.set_cell(cell, alive);
  });
  const bool is_awake = !engine.asleep();
  std::uint64_t digest = 0;
  const auto compare = [&](Generation generation, const tiles::Summary& summary) {
    reference.step();
    const Tally expected = reference.tally();
    EXPECT_EQ(summary, expected.summary) << generation;
    EXPECT_EQ(digest, expected.digest) << generation;
  };
  for (const Generation stride : {3, 1, 15, 9, 7, 1, 1, 13}) {
    ASSERT_EQ(engine.advance(stride, {.on_generation = compare, .digest = &digest}), Stop::kArrived);
    ASSERT_EQ(engine.digest(), digest);
  }
  EXPECT_EQ(reference.generation(), 50U);
  EXPECT_EQ(engine.work_done().sheet_cell_updates > 0, is_awake);
}

}  // namespace tilelife::test
