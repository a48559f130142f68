#include "driver/tasks/ranks/shared_cells.hpp"

#include <numeric>

#include "driver/patterns/rules/rule_text.hpp"
#include "driver/support/errors.hpp"
#include "driver/support/row_scan.hpp"
#include "driver/support/system/console.hpp"
#include "driver/tasks/bench/workloads.hpp"

namespace tilelife::driver {
namespace {

// So much of the halo's depth is used. The rest keeps the cells beside a band exact.
constexpr Generation kLongStep = 60;
constexpr Generation kShortStep = 15;
static_assert(kLongStep + 2 <= kHaloDepth);

// The heaviest band may be so much above its share.
constexpr double kLopsided = 1.15;

std::string_view grid_kind(const tiles::Topology& grid) {
  if (grid.twist == tiles::Twist::kNone) return "a shifted torus";
  if (grid.twist == tiles::Twist::kSphere) return "a sphere";
  return grid.twist == tiles::Twist::kMirrorBoth ? "a cross-surface" : "a Klein bottle";
}

std::vector<TileView> views_of(const std::vector<TileRecord>& records) {
  std::vector<TileView> views(records.size());
  std::ranges::transform(records, views.begin(), [](const TileRecord& record) {
    return TileView{record.tile, &record.rows};
  });
  return views;
}

}  // namespace

template <class Reply, class Details>
std::vector<Reply> SharedCells::ask(int first, int end, Task task, const Details& details) const {
  std::vector<Reply> replies;
  for (const std::string& bytes : team_.ask(first, end, {task, part_, pack(details)}))
    replies.push_back(unpack<Reply>(bytes));
  return replies;
}

template <class Details>
void SharedCells::change(int first, int end, Task task, const Details& details) {
  forget_readings();
  halos_last_for_ = 0;
  is_asleep_ = false;
  std::ranges::copy(ask<Load>(first, end, task, details), loads_.begin() + first);
}

SharedCells::SharedCells(Team& team, std::uint64_t part, const PartSettings& settings)
    : team_(team), part_(part), loads_(team.ranks_at_work()) {
  team_.ask(0, ranks(), {Task::kOpen, part_, pack(settings)});
}

SharedCells::~SharedCells() {
  try {
    team_.ask(0, ranks(), {Task::kClose, part_});
  } catch (const std::exception&) {
    // The parts go when the ranks are dismissed.
    return;
  }
}

void SharedCells::forget_readings() {
  summary_.reset();
  bands_read_.clear();
  tiles_listed_ = std::vector<TileRecord>();
}

tiles::Tally SharedCells::measure(bool with_digest) const {
  tiles::Tally total;
  for (const tiles::Tally& part : ask<tiles::Tally>(0, cuts_.busy_ranks(), Task::kMeasure, with_digest))
    total.include(part);
  return total;
}

tiles::Summary SharedCells::summary() const {
  if (!summary_) summary_ = measure(false).summary;
  return *summary_;
}

std::size_t SharedCells::tile_count() const {
  const auto counts = ask<std::uint64_t>(0, cuts_.busy_ranks(), Task::kCountTiles, 0);
  return std::reduce(counts.begin(), counts.end());
}

Band SharedCells::fetch(Box box, Coord first_row) const {
  box.top = std::max(box.top, first_row * kTileSide);
  const int owner = cuts_.owner_of(first_row);
  return std::move(ask<Band>(owner, owner + 1, Task::kFetch, box)[0]);
}

void SharedCells::for_each_band(const Box& box, const VisitBand& visit) const {
  const Box wanted = box.overlap(tiles::kWholePlane);
  for (Coord row = tiles::tile_of(wanted.top); !wanted.empty() && row <= tiles::tile_of(wanted.bottom);) {
    const Band band = fetch(wanted, row);
    if (!band.tiles.empty()) visit(views_of(band.tiles));
    row = band.last_row + 1;
  }
}

std::vector<TileView> SharedCells::tiles_in(const Box& box) const {
  tiles_listed_.clear();
  for_each_tile(*this, box, [&](const TileView& view) { tiles_listed_.push_back({view.tile, *view.rows}); });
  return views_of(tiles_listed_);
}

// Readers mostly go down the rows, and look a row back at most.
const TileRows& SharedCells::tile(Point tile) const {
  constexpr std::size_t kBandsKept = 3;
  if (!tiles::kWholePlane.meets(tiles::tile_box(tile))) return tiles::kBlankTile;
  auto read = std::ranges::find_if(
      bands_read_, [&](const auto& band) { return band.first <= tile.y && tile.y <= band.second.last_row; });
  if (read == bands_read_.end()) {
    if (bands_read_.size() == kBandsKept) bands_read_.pop_back();
    bands_read_.emplace_front(tile.y, fetch(tiles::kWholePlane, tile.y));
    read = bands_read_.begin();
  }
  const std::vector<TileRecord>& records = read->second.tiles;
  const auto found = std::ranges::lower_bound(records, tile, std::less(), &TileRecord::tile);
  return found != records.end() && found->tile == tile ? found->rows : tiles::kBlankTile;
}

void SharedCells::count_cells(DensityMap& map) const {
  const CountOrder order = {map.box(), map.bin()};
  const int first = cuts_.owner_of(tiles::tile_of(order.box.top));
  const int end = cuts_.owner_of(tiles::tile_of(order.box.bottom)) + 1;
  for (int rank = first;
       const auto& counts : ask<std::vector<std::uint64_t>>(first, end, Task::kCount, order)) {
    const Point corner = bins_meeting(order, cuts_.band(rank++)).corner();
    for (Coord bin = 0; bin < std::ssize(counts); ++bin) {
      map.add(corner + Point{bin % map.columns() * order.bin.width, bin / map.columns() * order.bin.height},
              counts[bin]);
    }
  }
}

void SharedCells::add(const CellSource& cells) {
  constexpr std::size_t kMostTilesAtOnce = 1024;
  cells.for_each_band(tiles::kWholePlane, [&](std::span<const TileView> views) {
    while (!views.empty()) {
      const int owner = cuts_.owner_of(views[0].tile.y);
      std::vector<TileRecord> records;
      for (; !views.empty() && records.size() < kMostTilesAtOnce && cuts_.owner_of(views[0].tile.y) == owner;
           views = views.subspan(1))
        records.push_back({views[0].tile, *views[0].rows});
      change(owner, owner + 1, Task::kAdd, records);
    }
  });
  if (!balance()) throw tiles::MemoryLimitError();
}

void SharedCells::erase(Point cell) {
  const int owner = cuts_.owner_of(tiles::tile_of(cell.y));
  change(owner, owner + 1, Task::kErase, cell);
}

void SharedCells::cut_evenly(const Box& box) {
  const Coord first = tiles::tile_of(box.top);
  const Coord height = tiles::tile_of(box.bottom) - first + 1;
  // A few rows stand for all, as they are alike.
  const Coord stride = divide_up(height, Coord{1} << 16);
  std::vector<RowWeight> rows;
  for (Coord row = 0; row < height; row += stride) rows.push_back({first + row, 1});
  recut(Cuts(rows, ranks_worth_using(height * divide_up(box.width(), kTileSide))));
}

void SharedCells::fill(const SoupOrder& soup) {
  cut_evenly(soup.box);
  change(0, ranks(), Task::kSoup, soup);
}

void SharedCells::fill(const CopiesOrder& copies) {
  set_rule(rule_for(*workload_on_torus(copies.workload), copies.copies));
  cut_evenly(rule_.topology().box());
  change(0, ranks(), Task::kCopies, copies);
}

std::uint64_t SharedCells::folded_digest(const CopiesOrder& copies) const {
  const auto parts = ask<std::uint64_t>(0, cuts_.busy_ranks(), Task::kFold, copies);
  return std::reduce(parts.begin(), parts.end());
}

void SharedCells::set_rule(const tiles::Rule& rule) {
  const tiles::Topology& grid = rule.topology();
  if (grid.is_twisted_or_shifted()) {
    throw BadValue(rule_name(rule) + " is on " + std::string(grid_kind(grid)) +
                   ", which cannot be shared among ranks; they run the open plane, tori and walled grids");
  }
  if (!grid.box().contains(summary().bounds)) throw std::out_of_range("live cells lie outside the grid");
  // Halos that have been stepped may have strayed off the new grid.
  recut(cuts_);
  change(0, ranks(), Task::kSetRule, RuleText{rule_name(rule.on({})), grid});
  rule_ = rule;
}

void SharedCells::recut(const Cuts& cuts) {
  change(0, ranks(), Task::kRecut, cuts);
  cuts_ = cuts;
  halos_last_for_ = kLongStep;
}

// One rank keeps it all where a part cannot be stepped by itself: under a rule that fills the empty space
// around the part, or where its engine might refuse to go on.
std::size_t SharedCells::ranks_worth_using(std::uint64_t tiles) const {
  constexpr std::uint64_t kFewestTilesEach = 4;
  if (rule_.fills_empty_space() || std::ranges::any_of(loads_, &Load::is_near_the_end_of_the_plane)) return 1;
  return std::clamp<std::size_t>(tiles / kFewestTilesEach, 1, loads_.size());
}

bool SharedCells::balance() {
  const std::size_t wanted = ranks_worth_using(std::transform_reduce(
      loads_.begin(), loads_.end(), std::size_t{0}, std::plus(), std::mem_fn(&Load::tiles)));
  const bool must_gather = wanted == 1 && cuts_.busy_ranks() > 1;
  double total = 0;
  for (const Load& load : loads_) total += static_cast<double>(load.weight);
  const auto heaviest = static_cast<double>(std::ranges::max(loads_, {}, &Load::weight).weight);
  const double imbalance = total == 0 ? 1 : heaviest * static_cast<double>(wanted) / total;
  const double tolerated = generation_ < tolerated_until_ ? tolerated_imbalance_ : 1;
  if (!must_gather && imbalance <= kLopsided * tolerated && fullest_memory() <= 1) return true;

  std::vector<RowWeight> rows;
  for (const auto& part : ask<std::vector<RowWeight>>(0, cuts_.busy_ranks(), Task::kWeigh, 0))
    rows.insert(rows.end(), part.begin(), part.end());
  const Cuts better(rows, wanted);
  if (must_gather || static_cast<double>(better.heaviest_band(rows)) < 0.95 * heaviest) {
    recut(better);
    tolerated_until_ = 0;
  } else {
    tolerated_imbalance_ = imbalance;
    tolerated_until_ = generation_ + std::min(~generation_, 16 * kLongStep);
  }
  return fullest_memory() <= 1;
}

// Signals and the memory limit are heeded between steps. In a long one, a tile may become nine.
Generation SharedCells::next_step_length() const {
  constexpr double kLongestSeconds = 0.3;
  return seconds_for_a_generation_ * kLongStep > kLongestSeconds || 9 * fullest_memory() > 1 ? kShortStep
                                                                                             : kLongStep;
}

tiles::Stop SharedCells::step(Generation goal, const tiles::Observer& observer) {
  const bool is_shared = cuts_.busy_ranks() > 1;
  const Generation first = generation_;
  const Generation length = is_shared ? std::min(goal - first, next_step_length()) : goal - first;
  const StepOrder order = {first, first + length, is_shared && halos_last_for_ < length,
                           static_cast<bool>(observer.on_generation), observer.digest != nullptr};
  forget_readings();
  // A rank can tell of a signal only in an answer, so those with no cells are asked something too.
  if (idle_ranks_timer_.due(age_.seconds())) team_.ask(cuts_.busy_ranks(), ranks(), {Task::kWeigh, part_});
  const Stopwatch stopwatch;
  const std::vector<StepAnswer> answers = ask<StepAnswer>(0, cuts_.busy_ranks(), Task::kStep, order);
  if (is_shared && std::ranges::count(answers, order.goal, &StepAnswer::generation) != std::ssize(answers))
    team_.give_up("a rank has run out of memory in the middle of a step; the last checkpoint stands");
  generation_ = answers[0].generation;
  std::ranges::transform(answers, loads_.begin(), &StepAnswer::load);
  is_asleep_ = std::ranges::all_of(answers, &StepAnswer::is_asleep);
  if (is_shared) {
    halos_last_for_ = (order.renews_halos ? kLongStep : halos_last_for_) - length;
    seconds_for_a_generation_ = stopwatch.seconds() / static_cast<double>(length);
  }
  for (Generation i = 0; order.tells_figures && i < generation_ - first; ++i) {
    tiles::Tally total;
    for (const StepAnswer& answer : answers) total.include(answer.figures[i]);
    if (observer.digest != nullptr) *observer.digest = total.digest;
    observer.on_generation(first + i + 1, total.summary);
  }
  return answers[0].stop == tiles::Stop::kAsked ? tiles::Stop::kArrived : answers[0].stop;
}

}  // namespace tilelife::driver
