#include "driver/analysis/arena/run.hpp"

#include <numeric>

#include "driver/support/row_scan.hpp"

namespace tilelife::driver::arena {
namespace {

// Whole strips, from which no stride can carry a cell within two strips of the outermost bands or rows.
constexpr Box kWithinRim = {2 * kBandWidth, 4 * kStripRows, kWholeArena.right - 2 * kBandWidth,
                            kWholeArena.bottom - 4 * kStripRows};
static_assert(std::min(kWithinRim.left - kBandWidth, kWithinRim.top) >= Run::kStride + 2 * kStripRows);

// A ship costs little to step, so they are not looked for at every stride.
constexpr Coord kSearchStride = 4 * Run::kStride;
constexpr Coord kLongestShipPeriod = 120;

Word any_band(const StripSet& strips) {
  return std::reduce(std::begin(strips.bands), std::end(strips.bands), Word{0}, std::bit_or());
}

}  // namespace

void Run::begin(const CellSource& start, const Box& bounds) {
  // The last is not blank if a search ran out of memory.
  clear(arena_.used, arena_.planes[0], arena_.planes[1], unsorted_);
  searched_ = {};
  program_ = &start.rule().program_from(0);
  age_ = 0;
  ships_.clear();
  const Box place =
      Box::at({(kWholeArena.width() - bounds.width()) / 2, (kWholeArena.height() - bounds.height()) / 2},
              bounds.width(), bounds.height());
  for_each_word({start.tiles()}, [&](Point left, Word cells) {
    // A band at a time, from the first cell that is still to go.
    while (cells != 0) {
      const int first = tiles::lowest_bit(cells);
      const Point cell = left + Point{first, 0} + place.corner() - bounds.corner();
      arena_.planes[0].words[index_of(cell)] |= (cells >> first) * bit_of(cell) & kBandCells;
      cells &= ~tiles::bit_range(first, first + kBandWidth - 1 - cell.x % kBandWidth);
    }
  });
  arena_.awake = arena_.used = with_box({}, place.grown(kArenaHalo));
}

// Waking the strips around also mends the generation before, which is stepped over.
void Run::toggle_cells(const CellList& cells, const Box& box) {
  for (const Point cell : cells) arena_.planes[0].words[index_of(cell)] ^= bit_of(cell);
  arena_.awake = with_box(arena_.awake, box.grown(kArenaHalo));
  arena_.used = with_box(arena_.used, box.grown(kArenaHalo));
}

bool Run::stride(const std::function<void()>& on_pair) {
  if (age_ % kSearchStride == 0 && age_ != 0) lift_ships(take_likely_ships(), false);
  if (!land_ships() || is_at_the_rim()) {
    // This is how a new kind of ship becomes known.
    lift_ships(arena_.awake, true);
    if (!land_ships() || is_at_the_rim()) return false;
  }

  if (!on_pair) {
    kernel_.step_arena(arena_, *program_, kStride / kArenaHalo, kArenaHalo);
    age_ += kStride;
    return true;
  }
  for (const Coord end = age_ + kStride; age_ < end; on_pair()) {
    kernel_.step_arena(arena_, *program_, 1, 2);
    age_ += 2;
  }
  return true;
}

bool Run::is_at_the_rim() const {
  static constexpr StripSet kWithin = with_box({}, kWithinRim);
  StripSet rim;
  for (int band = 0; band < kArenaBands; ++band) rim.bands[band] = used().bands[band] & ~kWithin.bands[band];
  return any_band(rim) != 0 && !is_blank(cells(), rim);
}

// A ship that is leaving breaks new ground, and keeps at most four strips in a row awake.
StripSet Run::take_likely_ships() {
  StripSet likely;
  for (int band = 0; band < kArenaBands; ++band) {
    const Word awake = arena_.awake.bands[band];
    const Word middles_of_five = awake & awake << 1 & awake << 2 & awake >> 1 & awake >> 2;
    const Word new_ground = arena_.used.bands[band] & ~searched_.bands[band];
    likely.bands[band] = awake & tiles::dilate(new_ground) & ~tiles::dilate(tiles::dilate(middles_of_five));
  }
  searched_ = arena_.used;
  return likely;
}

// This only guesses. What looks like a ship and is part of something else is put back at once.
void Run::lift_ships(const StripSet& strips, bool learns) {
  unite(strips, unsorted_, cells());
  for (Clusters<kInteractionRange> clusters(unsorted_, strips); clusters.next(cells(), cluster_);) {
    const bool is_far_out = !kWithinRim.grown(-3 * kStride).contains(cluster_[0]);
    const Shape* shape =
        learns && is_far_out ? shapes_.find(cluster_, kLongestShipPeriod) : shapes_.recall(cluster_);
    // Chaos so far out will most likely end the run, and is dear to follow.
    if (is_far_out && shape == nullptr) learns = false;
    if (shape == nullptr || !shape->moves()) continue;
    const Piece ship = {shape, cluster_[0], age_};
    if (meets_a_ship(ship.path_at(age_))) continue;
    toggle_cells(cluster_, ship.box_at(age_));
    ships_.push_back({ship});
  }
}

// The longer a ship has been away, the further it most likely is, and the longer it can be left alone.
inline bool Run::is_in_reach(Lifted& ship) const {
  const auto is_clear_for = [&](Coord span) {
    const Box track = ship.shape->track(age_ - ship.seen_at, span).moved(ship.origin);
    if (!is_blank_around(cells(), used(), track.grown(span + kInteractionRange))) return false;
    ship.clear_until = age_ + span;
    return true;
  };
  const Coord longer = kStride * (1 + (age_ - ship.seen_at) / (5 * kStride));
  return ship.clear_until < age_ + kStride && !(longer > kStride && is_clear_for(longer)) &&
         !is_clear_for(kStride);
}

// Puts back each ship that a cell could reach within a stride. One that lands may bring down others.
[[gnu::flatten]] bool Run::land_ships() {
  for (;; ++landings_) {
    const auto ship = std::ranges::find_if(ships_, [this](Lifted& lifted) { return is_in_reach(lifted); });
    if (ship == ships_.end()) return true;
    const Box box = ship->box_at(age_);
    if (!kWithinRim.contains(box)) return false;
    toggle_cells(ship->cells_at(age_), box);
    ships_.erase(ship);
    for (Lifted& other : ships_) other.clear_until = 0;
  }
}

bool Run::asleep() const { return any_band(arena_.awake) == 0; }

std::pair<int, std::uint64_t> Run::activity() const {
  int strips = 0;
  std::uint64_t digest = 0;
  for_each_strip(arena_.awake, [&](int start) {
    Word sum = 0;
#pragma GCC unroll 8
    for (int row = 0; row < kStripRows; ++row)
      sum += std::rotl(cells().words[start + row] & kBandCells, 7 * row);
    digest += tiles::mix(sum + static_cast<Word>(start));
    ++strips;
  });
  return {strips, digest};
}

bool Run::meets_a_ship(const Path& path) const {
  return std::ranges::any_of(
      ships_, [&](const Piece& ship) { return first_meeting(ship.path_at(age_), path, 0) != kNever; });
}

bool Run::ships_have_left() const { return ships_.empty() || !meets_a_ship({box_around(used())}); }

}  // namespace tilelife::driver::arena
