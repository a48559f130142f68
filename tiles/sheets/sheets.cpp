#include "tiles/sheets/sheets.hpp"

#include <cmath>

#include "tiles/store/measure.hpp"

namespace tilelife::tiles {
namespace {

// A review is due after half as long again as the sheets have lasted, up to this.
constexpr Generation kLatestReview = 512;
constexpr Generation kLongestWait = 4096;
// The sheets are sampled so long before a review, to be compared when it is due.
constexpr Generation kSampledGenerations = 2;
// Lifting and landing cost about as much as sheets save in so many generations.
constexpr Generation kGenerationsToRepayLifting = 8;
// They also cost a new plan this much of its gain.
constexpr double kWorthOfNewPlan = 0.9;

// A thread waits so long for a stage of its own to begin, before it takes over another's. That is for a
// thread that is missing: to stand in for one that is only slow would hold up its own neighbours in turn.
constexpr Nanoseconds kLeastPatience = 20us;
constexpr double kStagesOfPatience = 4;

}  // namespace

void Sheets::set_use(SheetUse use) {
  if (use == SheetUse::kNowhere) land();
  use_ = use;
}

// Adds the groups of the sheets, and returns how many threads all are worth. Threads take whole groups, so
// the fewer those are, the longer they wait for the last, which the prices then include.
int Sheets::weigh(std::vector<AwakeGroup>& awake) const {
  const Prices prices(map_.rule());
  for (const auto& [sheet, share] : sheets_) {
    for (const Group* group : sheet.groups()) awake.push_back({group->key, prices.of_windows(*group, share)});
  }
  double total = 0;
  double greatest = 0;
  for (const AwakeGroup& group : awake) total += group.cost, greatest = std::max(greatest, group.cost);
  const int threads = map_.threads().threads_for(total * kernel::kMaxGenerations *
                                                 prices.time_of_cell(*map_.options().kernel));
  const double waiting = total == 0 ? 0 : (threads - 1) * greatest / total;
  constexpr double kVastFactor = 1e9;
  for (AwakeGroup& group : awake) group.cost *= use_ == SheetUse::kEverywhere ? kVastFactor : 1 + waiting;
  return threads;
}

// From the groups of the sheets, in order. Nothing if any has stopped paying.
double Sheets::present_gain(std::span<const AwakeGroup> groups) const {
  const Prices prices(map_.rule());
  double total = 0;
  for (const auto& [sheet, share] : sheets_) {
    double gain = -prices.of_sheet(sheet.shape());
    for (const AwakeGroup& group : groups.first(sheet.groups().size())) gain += group.cost;
    groups = groups.subspan(sheet.groups().size());
    if (gain <= 0) return 0;
    total += gain;
  }
  return total;
}

// A sheet's cells need a tile in one buffer, and about as much again, and each band needs its scratch.
int Sheets::threads_that_fit(const SheetPlan& plan, std::size_t memory_limit) const {
  double spare = static_cast<double>(memory_limit) - static_cast<double>(map_.store().used_bytes());
  long columns = 0;
  for (const SheetShape& shape : plan.shapes) {
    spare -= static_cast<double>(shape.columns() * shape.extent.height()) * sizeof(Tile) / kTileSide;
    columns = std::max(columns, shape.columns());
  }
  if (spare < 0) return 0;
  const long scratch_words =
      kernel::band_scratch_vectors(columns, kernel::kMaxBandGenerations, true) * map_.options().kernel->lanes;
  return static_cast<int>(
      std::clamp<double>(spare / 2 / sizeof(Word) / scratch_words, 1, map_.threads().size()));
}

void Sheets::review(std::vector<AwakeGroup> awake, std::size_t memory_limit,
                    const std::function<void()>& before_lifting) {
  const std::size_t outside = awake.size();
  const int threads = weigh(awake);
  const SheetPlan plan = plan_sheets(awake, Prices(map_.rule()));
  const bool is_kept =
      (empty() || threads < 2 * threads_when_lifted_) &&
      (std::ranges::equal(sheets_, plan.shapes, {}, [](const Entry& entry) { return entry.sheet.shape(); }) ||
       present_gain(std::span(awake).subspan(outside)) > kWorthOfNewPlan * plan.gain);
  if (!is_kept && !empty()) {
    // Sheets that never paid make the next attempt wait twice as long as the last.
    const bool were_in_vain = clock_ - lifted_at_ < kGenerationsToRepayLifting;
    wait_ = were_in_vain ? std::min(2 * wait_, kLongestWait) : kSoonestReview;
    land();
  }
  next_review_ =
      clock_ + (empty() ? wait_ : std::clamp((clock_ - lifted_at_) / 2, kSoonestReview, kLatestReview));
  const int most_threads = is_kept || plan.shapes.empty() ? 0 : threads_that_fit(plan, memory_limit);
  if (most_threads == 0) return;
  before_lifting();
  ++lifts_;
  threads_when_lifted_ = threads;
  lift(plan, std::min(threads, most_threads));
  // Marks may only mean that the cells are new, so the first review is at once.
  lifted_at_ = clock_;
  next_review_ = clock_ + kSampledGenerations;
}

void Sheets::lift(const SheetPlan& plan, int all_threads) {
  const Prices prices(map_.rule());
  double total = 0;
  for (const SheetShape& shape : plan.shapes) total += prices.of_sheet(shape);
  for (const SheetShape& shape : plan.shapes) {
    const auto threads = static_cast<int>(std::ceil(all_threads * (prices.of_sheet(shape) / total)));
    bytes_ += sheets_.emplace_back(map_, shape, threads, interrupt_).sheet.bytes();
    cells_ += static_cast<std::uint64_t>(shape.cells.width() * shape.cells.height());
  }
}

Summary Sheets::summary() {
  if (tiles_are_current_) return map_.summary();
  if (summary_) return *summary_;
  const GroupStore& store = map_.store();
  auto total = store.reduce<Summary>(
      store.group_count() * kTimeToTallyTile,
      [&](const Group& group) {
        return group.in_sheet ? Summary{} : summarise(*map_.options().kernel, group, store.front());
      },
      [](Summary& sum, const Summary& part) { sum.include(part); });
  for (Entry& entry : sheets_) total.include(entry.sheet.summary());
  return summary_.emplace(total);
}

void Sheets::write_tiles(const Box& rows) {
  if (tiles_are_current_) return;
  map_.note_store_written();
  for (Entry& entry : sheets_) entry.sheet.write_tiles(rows);
  tiles_are_current_ = rows == kWholePlane;
}

void Sheets::replace_rows(std::span<const Box> rows, const std::function<void()>& replace) {
  for (Entry& entry : sheets_) {
    for (const Box& box : rows) entry.sheet.make_back_tiles(box);
  }
  const auto take_in = [rows](Sheets* sheets) {
    for (Entry& entry : sheets->sheets_) entry.sheet.read_tiles(rows);
    sheets->summary_.reset();
  };
  const std::unique_ptr<Sheets, decltype(take_in)> however_it_ends(this, take_in);
  replace();
}

void Sheets::land() {
  if (empty()) return;
  write_tiles();
  jobs_.clear();
  for (; !empty(); sheets_.pop_back()) {
    Sheet& sheet = sheets_.back().sheet;
    sheet.release();
    bytes_ -= sheet.bytes();
    cells_ -= static_cast<std::uint64_t>(sheet.shape().cells.width() * sheet.shape().cells.height());
  }
  outer_groups_.clear();
  // Whoever edits after every few generations is better served by windows.
  next_review_ = clock_ + (clock_ - lifted_at_ >= kGenerationsToRepayLifting ? 0 : kSoonestReview);
}

void Sheets::clear() {
  sheets_.clear();
  jobs_.clear();
  outer_groups_.clear();
  bytes_ = cells_ = clock_ = next_review_ = 0;
  wait_ = kSoonestReview;
  tiles_are_current_ = true;
}

void Sheets::prepare() {
  if (jobs_.empty() && !empty()) {
    std::vector<Job> jobs;
    outer_groups_.clear();
    for (auto& [sheet, share] : sheets_) {
      for (Band& band : sheet.bands()) jobs.push_back({&sheet, &band});
      outer_groups_.insert(outer_groups_.end(), sheet.outer_groups().begin(), sheet.outer_groups().end());
    }
    jobs_ = std::move(jobs);
  }
  for (Entry& entry : sheets_) entry.sheet.make_rim_tiles();
}

// The run is cut where the sample is taken, and where it is compared.
void Sheets::run(SheetRun run, std::span<Tally> tallies) {
  const Generation end = clock_ + static_cast<Generation>(run.generations);
  run.halo = run.generations;
  while (!empty() && clock_ < end) {
    const Generation sampled_at = next_review_ - kSampledGenerations;
    if (clock_ == sampled_at) std::ranges::for_each(sheets_, &Sheet::take_sample, &Entry::sheet);
    const Generation next = std::min(end, clock_ < sampled_at     ? sampled_at
                                          : clock_ < next_review_ ? next_review_
                                                                  : end);
    run.generations = static_cast<int>(next - clock_);
    run.ends_pass = next == end;
    run_jobs(run, tallies);
    if (run.tallied) tallies = tallies.subspan(run.generations);
    run.from += next - clock_;
    run.halo = 0;
    clock_ = next;
    tiles_are_current_ = false;
    summary_.reset();
    if (clock_ != next_review_) continue;
    for (auto& [sheet, share] : sheets_) share = sheet.compare_sample();
  }
  clock_ = end;
}

void Sheets::run_jobs(const SheetRun& run, std::span<Tally> tallies) {
  const std::uint64_t stages = jobs_[0].sheet->stages_of(run);
  cell_visits_ += cells_ * stages;
  for (Job& job : jobs_) {
    job.first_stage = job.band->stage();
    job.end_stage = job.first_stage + job.sheet->stages_of(run);
    if (run.tallied) job.tallies = {};
  }
  const Nanoseconds time =
      cells_ * run.generations * Prices(map_.rule()).time_of_cell(*map_.options().kernel);
  ThreadPool& threads = map_.threads();
  // All go at the pace of the thread with the most bands, so a few more threads may halve the time.
  const auto fewest_each = std::max<long>(1, std::ssize(jobs_) / threads.threads_for(time));
  const auto sharers = std::min<long>(divide_up(std::ssize(jobs_), fewest_each), threads.most_threads());
  const Nanoseconds patience = std::max(kLeastPatience, kStagesOfPatience * time / sharers / stages);
  threads.for_each_share(static_cast<int>(sharers), jobs_.size(),
                         [&](int, std::size_t first, std::size_t end) {
                           work(run, std::span(jobs_).subspan(first, end - first), patience);
                         });
  for (int i = 0; run.tallied && i < run.generations; ++i) {
    for (const Job& job : jobs_) tallies[i].include(job.tallies[i]);
  }
}

// Any one thread could finish all the jobs, so it does no harm if another starts late or never.
void Sheets::work(const SheetRun& run, std::span<Job> own, Nanoseconds patience) {
  const auto is_done = [](const Job& job) { return job.band->stage() == job.end_stage; };
  const auto moves_on = [&] { return std::ranges::all_of(own, is_done) || try_jobs(run, own); };
  while (!std::ranges::all_of(own, is_done)) {
    if (wait_until(moves_on, patience)) continue;
    wait_until([&] { return moves_on() || try_jobs(run, jobs_); });
  }
  // Only a sheet with bands to spare is cut so finely that a faster thread gains by taking some over.
  while (own.size() > 1 && try_jobs(run, jobs_)) continue;
}

// Runs a stage of each that is ready.
bool Sheets::try_jobs(const SheetRun& run, std::span<Job> jobs) {
  bool has_run = false;
  for (auto& [sheet, band, first_stage, end_stage, tallies] : jobs) {
    if (!band->claim(end_stage)) continue;
    sheet->run_stage(*band, run, band->stage() - first_stage, run.tallied ? tallies : std::span<Tally>());
    band->end_stage();
    has_run = true;
  }
  return has_run;
}

}  // namespace tilelife::tiles
