#include "driver/tasks/ranks/shared_cells.hpp"

#include <numeric>

#include "driver/patterns/placement.hpp"
#include "driver/patterns/rules/rule_text.hpp"
#include "driver/support/errors.hpp"
#include "driver/support/row_scan.hpp"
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
  std::vector<TileView> views;
  views.reserve(records.size());
  for (const auto& [tile, rows] : records) views.push_back({tile, &rows});
  return views;
}

}  // namespace

// Calls a function of Part on the ranks from `first` up to `end`, and gives what each returns.
template <auto kFunction>
auto SharedCells::ask(int first, int end, const auto&... arguments) const {
  using Reply = typename Task<kFunction>::Reply;
  const Order order = {Order::task_for<kFunction>(), part_, Task<kFunction>::pack_arguments(arguments...)};
  std::vector<Reply> replies;
  for (const std::string& bytes : team_.ask(first, end, order)) replies.push_back(unpack<Reply>(bytes));
  return replies;
}

template <auto kFunction>
void SharedCells::change(int first, int end, const auto&... arguments) {
  forget_readings();
  halos_last_for_ = 0;
  is_asleep_ = false;
  std::ranges::copy(ask<kFunction>(first, end, arguments...), loads_.begin() + first);
}

SharedCells::SharedCells(Team& team, const Soup& soup, const tiles::Rule& rule) : SharedCells(team) {
  const Box box = Box::at(default_corner(rule.topology(), soup.size), soup.size.width, soup.size.height);
  set_rule(rule);
  cut_evenly(box);
  change<&Part::make_soup>(0, ranks(), box, soup.density, soup.seed, soup.index, soup.symmetry);
}

SharedCells::SharedCells(Team& team, const CopiesOrder& order) : SharedCells(team) {
  set_rule(rule_for(*workload_on_torus(order.workload), order.copies));
  cut_evenly(rule_.topology().box());
  change<&Part::make_copies>(0, ranks(), order.workload, order.copies);
}

SharedCells::~SharedCells() {
  try {
    team_.ask(0, ranks(), {Order::kClosePart, part_});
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
  for (const tiles::Tally& part : ask<&Part::measure>(0, cuts_.busy_ranks(), with_digest))
    total.include(part);
  return total;
}

tiles::Summary SharedCells::summary() const {
  if (!summary_) summary_ = measure(false).summary;
  return *summary_;
}

std::size_t SharedCells::tile_count() const {
  const auto counts = ask<&Part::count_tiles>(0, cuts_.busy_ranks());
  return std::reduce(counts.begin(), counts.end());
}

Band SharedCells::fetch(Box box, Coord first_row) const {
  box.top = std::max(box.top, first_row * kTileSide);
  const int owner = cuts_.owner_of(first_row);
  return std::move(ask<&Part::fetch>(owner, owner + 1, box)[0]);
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
  const Size bin = map.bin();
  const int first = cuts_.owner_of(tiles::tile_of(map.box().top));
  const int end = cuts_.owner_of(tiles::tile_of(map.box().bottom)) + 1;
  for (int rank = first; const auto& counts : ask<&Part::count>(first, end, map.box(), bin)) {
    const Point corner = bins_meeting(map.box(), bin, cuts_.band(rank++)).corner();
    for (Coord i = 0; i < std::ssize(counts); ++i)
      map.add(corner + Point{i % map.columns() * bin.width, i / map.columns() * bin.height}, counts[i]);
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
      change<&Part::add>(owner, owner + 1, records);
    }
  });
  if (!balance()) throw tiles::MemoryLimitError();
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

std::uint64_t SharedCells::folded_digest(const CopiesOrder& copies) const {
  const auto parts = ask<&Part::fold_copies>(0, cuts_.busy_ranks(), copies.workload);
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
  change<&Part::set_rule>(0, ranks(), rule_name(rule.on({})), grid);
  rule_ = rule;
}

void SharedCells::recut(const Cuts& cuts) {
  change<&Part::recut>(0, ranks(), cuts);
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

// Moves the cuts if the load has become lopsided. False if some rank is then over its memory limit.
bool SharedCells::balance() {
  std::uint64_t tiles = 0;
  double total = 0;
  for (const Load& load : loads_) {
    tiles += load.tiles;
    total += static_cast<double>(load.weight);
  }
  const std::size_t wanted = ranks_worth_using(tiles);
  const bool must_gather = wanted == 1 && cuts_.busy_ranks() > 1;
  const auto heaviest = static_cast<double>(std::ranges::max(loads_, {}, &Load::weight).weight);
  const double imbalance = total == 0 ? 1 : heaviest * static_cast<double>(wanted) / total;
  const double tolerated = generation_ < tolerated_until_ ? tolerated_imbalance_ : 1;
  if (!must_gather && imbalance <= kLopsided * tolerated && fullest_memory() <= 1) return true;

  std::vector<RowWeight> rows;
  for (const auto& part : ask<&Part::weigh_rows>(0, cuts_.busy_ranks()))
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

tiles::Stop SharedCells::advance_to(Generation goal, const tiles::Observer& observer,
                                    tiles::Interrupt interrupt) {
  while (generation_ < goal) {
    if (observer.asks_to_stop(interrupt)) return tiles::Stop::kAsked;
    if (is_asleep_ && !observer.on_generation) generation_ = goal - (goal - generation_) % 2;
    if (generation_ == goal) break;
    if (!balance()) return tiles::Stop::kOutOfMemory;
    if (const tiles::Stop stop = step(goal, observer); stop != tiles::Stop::kArrived) return stop;
  }
  return tiles::Stop::kArrived;
}

// Goes toward the goal for a short while, at most as far as the halos allow.
tiles::Stop SharedCells::step(Generation goal, const tiles::Observer& observer) {
  // Signals and the memory limit are heeded between steps. In a long one, a tile may become nine.
  constexpr double kLongestSeconds = 0.3;
  const bool is_short = seconds_for_a_generation_ * kLongStep > kLongestSeconds || 9 * fullest_memory() > 1;
  const Generation first = generation_;
  const Generation length = std::min(goal - first, is_short ? kShortStep : kLongStep);
  const StepOrder order = {first, first + length, halos_last_for_ < length,
                           static_cast<bool>(observer.on_generation), observer.digest != nullptr};
  forget_readings();
  // A rank can tell of a signal only in an answer, so those with no cells are asked something too.
  if (idle_ranks_timer_.due(age_.seconds())) ask<&Part::weigh_rows>(cuts_.busy_ranks(), ranks());
  const Stopwatch stopwatch;
  const std::vector<StepAnswer> answers = ask<&Part::step>(0, cuts_.busy_ranks(), order);
  if (answers.size() > 1 &&
      std::ranges::count(answers, order.goal, &StepAnswer::generation) != std::ssize(answers))
    team_.give_up("a rank has run out of memory in the middle of a step; the last checkpoint stands",
                  kStoppedAtLimit);
  generation_ = answers[0].generation;
  std::ranges::transform(answers, loads_.begin(), &StepAnswer::load);
  is_asleep_ = std::ranges::all_of(answers, &StepAnswer::is_asleep);
  halos_last_for_ = (order.renews_halos ? kLongStep : halos_last_for_) - length;
  seconds_for_a_generation_ = stopwatch.seconds() / static_cast<double>(length);
  for (Generation i = 0; order.tells_figures && i < generation_ - first; ++i) {
    tiles::Tally total;
    for (const StepAnswer& answer : answers) total.include(answer.figures[i]);
    if (observer.digest != nullptr) *observer.digest = total.digest;
    observer.on_generation(first + i + 1, total.summary);
  }
  return answers[0].stop;
}

}  // namespace tilelife::driver
