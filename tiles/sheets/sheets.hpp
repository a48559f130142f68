#pragma once

#include <list>

#include "tiles/sheets/sheet_plan.hpp"

namespace tilelife::tiles {

enum class SheetUse { kNowhere, kWhereFaster, kEverywhere };

// All the sheets of a map. Every so often they are *reviewed*: those that have gone quiet *land* in the
// tiles, and groups that have become busy are lifted.
class Sheets {
 public:
  Sheets(TileMap& map, Interrupt interrupt) : map_(map), interrupt_(interrupt) {}

  [[nodiscard]] bool empty() const { return sheets_.empty(); }
  [[nodiscard]] std::size_t bytes() const { return bytes_; }
  [[nodiscard]] std::uint64_t cells() const { return cells_; }
  // Cells times stages, so far.
  [[nodiscard]] std::uint64_t cell_visits() const { return cell_visits_; }
  // How often lifting has been tried.
  [[nodiscard]] std::uint64_t lifts() const { return lifts_; }
  // Those with a rim.
  [[nodiscard]] std::span<Group* const> outer_groups() const { return outer_groups_; }

  void set_use(SheetUse use);
  [[nodiscard]] bool is_review_due() const { return use_ != SheetUse::kNowhere && clock_ >= next_review_; }
  [[nodiscard]] Generation until_review() const { return next_review_ - std::min(clock_, next_review_); }
  // `awake` is the groups outside the sheets. Calls `before_lifting` if it is going to.
  void review(std::vector<AwakeGroup> awake, std::size_t memory_limit,
              const std::function<void()>& before_lifting);

  // Of the whole map, which it leaves as it is.
  [[nodiscard]] Summary summary();
  // Brings the front buffer up to date, in some whole rows of tiles. The sheets stay.
  void write_tiles(const Box& rows = kWholePlane);
  // Takes in whatever `replace` leaves in such rows of it.
  void replace_rows(std::span<const Box> rows, const std::function<void()>& replace);
  void land();
  // Drops the sheets, cells and all, to go with GroupStore::clear.
  void clear();

  // All that can fail in a pass.
  void prepare();
  // Goes with every pass, even if there are no sheets. Adds to `tallies`, if there are any.
  void run(SheetRun run, std::span<Tally> tallies);

 private:
  static constexpr Generation kSoonestReview = 128;

  struct Entry {
    Entry(TileMap& map, const SheetShape& shape, int threads, Interrupt interrupt)
        : sheet(map, shape, threads, interrupt) {}

    Sheet sheet;
    double changing_share = 1;
  };
  // A band in the present run.
  struct alignas(64) Job {
    Sheet* sheet;
    Band* band;
    std::uint64_t first_stage;
    std::uint64_t end_stage;
    PassTallies tallies;
  };

  int weigh(std::vector<AwakeGroup>& awake) const;
  [[nodiscard]] double present_gain(std::span<const AwakeGroup> groups) const;
  [[nodiscard]] int threads_that_fit(const SheetPlan& plan, std::size_t memory_limit) const;
  void lift(const SheetPlan& plan, int all_threads);
  void run_jobs(const SheetRun& run, std::span<Tally> tallies);
  void work(const SheetRun& run, std::span<Job> own, Nanoseconds patience);
  static bool try_jobs(const SheetRun& run, std::span<Job> jobs);

  TileMap& map_;
  Interrupt interrupt_;
  SheetUse use_ = SheetUse::kWhereFaster;
  std::list<Entry> sheets_;
  std::vector<Job> jobs_;
  std::vector<Group*> outer_groups_;
  std::size_t bytes_ = 0;
  std::uint64_t cells_ = 0;
  std::uint64_t cell_visits_ = 0;
  std::uint64_t lifts_ = 0;
  int threads_when_lifted_ = 1;
  bool tiles_are_current_ = true;
  // In generations that have been stepped.
  Generation clock_ = 0;
  Generation next_review_ = 0;
  Generation lifted_at_ = 0;
  Generation wait_ = kSoonestReview;  // between reviews, while there are no sheets
  std::optional<Summary> summary_;
};

}  // namespace tilelife::tiles
