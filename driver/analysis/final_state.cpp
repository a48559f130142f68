#include "driver/analysis/final_state.hpp"

#include <map>

namespace tilelife::driver {
namespace {

// The cells at the start and the end of a span, and all that lived during it.
struct Exposure {
  CellList first;
  CellList last;
  CellList envelope;
};

std::optional<Exposure> expose(Universe& universe, Coord span) {
  Exposure exposure;
  std::map<Point, TileRows> envelope;
  for (Coord step = 0; step <= span; ++step) {
    if (step > 0 && universe.advance(1) != tiles::Stop::kArrived) return std::nullopt;
    const std::vector<TileView> views = universe.tiles();
    if (step == 0) exposure.first = list_cells(views);
    if (step == span) exposure.last = list_cells(views);
    for (const auto& [tile, rows] : views) {
      TileRows& sum = envelope[tile];
      std::ranges::transform(*rows, sum, sum.begin(), std::bit_or());
    }
  }
  std::vector<TileView> views;
  views.reserve(envelope.size());
  for (const auto& [tile, rows] : envelope) views.push_back({tile, &rows});
  exposure.envelope = list_cells(views);
  return exposure;
}

// Lays a torus out twice in each joined direction, so that everything on it appears whole somewhere.
void unroll(CellList& cells, const tiles::Grid& grid) {
  for (const Point step : {Point{grid.width, 0}, Point{0, grid.height}}) {
    const CellList copy = step == Point{} ? CellList() : moved_cells(cells, step);
    cells.insert(cells.end(), copy.begin(), copy.end());
  }
  std::sort(cells.begin(), cells.end());
}

// Of the copies of a piece on an unrolled torus, just one begins in the first turn and is cut by no edge.
bool is_the_whole_copy(const Box& piece, const tiles::Grid& grid) {
  const auto along = [](Coord first, Coord last, Coord start, Coord size) {
    return size == 0 || (first >= start + kInteractionRange && first < start + kInteractionRange + size &&
                         last < start + 2 * size - kInteractionRange);
  };
  return along(piece.left, piece.right, grid.box().left, grid.width) &&
         along(piece.top, piece.bottom, grid.box().top, grid.height);
}

// Some of the envelope's cells, sorted by cluster.
class Clustered {
 public:
  Clustered(const CellList& cells, const CellList& envelope, const std::vector<std::size_t>& labels,
            std::size_t clusters)
      : cells_(cells.size()), ends_(clusters + 1) {
    std::vector<std::size_t> own_labels(cells.size());
    for (std::size_t i = 0, at = 0; i < cells.size(); ++i) {
      while (envelope[at] != cells[i]) ++at;
      ++ends_[(own_labels[i] = labels[at]) + 1];
    }
    std::partial_sum(ends_.begin(), ends_.end(), ends_.begin());
    for (std::size_t i = 0; i < cells.size(); ++i) cells_[ends_[own_labels[i]]++] = cells[i];
  }

  std::span<const Point> operator[](std::size_t cluster) const {
    const std::size_t start = cluster == 0 ? 0 : ends_[cluster - 1];
    return std::span(cells_).subspan(start, ends_[cluster] - start);
  }

 private:
  CellList cells_;
  std::vector<std::size_t> ends_;
};

// A range of whole spans, counted from the one observed.
struct Spans {
  Coord first;
  Coord last;
};

// The spans in which an interval, moving by `speed` each, is within range of one that stands still.
Spans spans_in_range(Coord low, Coord high, Coord speed, Coord other_low, Coord other_high) {
  constexpr Coord kEver = std::numeric_limits<Coord>::max();
  Coord least = other_low - kInteractionRange - high;
  Coord most = other_high + kInteractionRange - low;
  if (speed == 0) return least <= 0 && most >= 0 ? Spans{-kEver, kEver} : Spans{kEver, -kEver};
  if (speed < 0) {
    least = -std::exchange(most, -least);
    speed = -speed;
  }
  const auto divide_down = [speed](Coord value) { return value / speed - (value % speed < 0 ? 1 : 0); };
  return {-divide_down(-least), divide_down(most)};
}

}  // namespace

std::optional<FinalState> FinalState::observe(Universe& universe, Coord span, Catalogue& catalogue) {
  FinalState state;
  state.generation_ = universe.generation();
  state.span_ = span;
  std::optional<Exposure> exposure = expose(universe, span);
  if (!exposure || exposure->first.size() != exposure->last.size()) return std::nullopt;
  auto& [first, last, envelope] = *exposure;
  std::size_t cells_unexplained = first.size();
  const tiles::Grid& grid = universe.rule().grid();
  if (grid.wraps) {
    for (CellList* cells : {&first, &last, &envelope}) unroll(*cells, grid);
  }

  const std::vector<std::size_t> labels = label_clusters(envelope);
  const std::size_t clusters = labels.empty() ? 0 : std::ranges::max(labels) + 1;
  std::vector<Box> boxes(clusters);
  for (std::size_t i = 0; i < envelope.size(); ++i) boxes[labels[i]].include(envelope[i]);
  const Clustered before(first, envelope, labels, clusters);
  const Clustered after(last, envelope, labels, clusters);
  std::vector<std::span<const Point>> shapes;
  shapes.reserve(clusters);
  state.pieces_.reserve(clusters);
  for (std::size_t cluster = 0; cluster < clusters; ++cluster) {
    if (grid.wraps && !is_the_whole_copy(boxes[cluster], grid)) continue;
    const std::optional<Point> shift = shift_between(before[cluster], after[cluster]);
    if (!shift || before[cluster].empty()) return std::nullopt;
    shapes.push_back(before[cluster]);
    state.pieces_.push_back({nullptr, before[cluster][0], boxes[cluster], *shift});
    cells_unexplained -= before[cluster].size();
  }
  if (cells_unexplained != 0) return std::nullopt;
  // Only something that leans on a wall can fail to recur by itself.
  for (std::size_t i = 0; i < shapes.size(); ++i) {
    Piece& piece = state.pieces_[i];
    piece.cycle = catalogue.find(shapes[i], span);
    if (piece.cycle == nullptr || span % piece.cycle->period() != 0 ||
        piece.cycle->offset_at(span) != piece.shift)
      return std::nullopt;
  }
  return state;
}

// Pieces that move alike keep the distance that they were seen to have; the others are judged by their boxes.
template <class Visit>
void FinalState::for_each_meeting(const Visit& visit) const {
  for (const Piece& ship : pieces_) {
    if (ship.shift == Point{}) continue;
    for (const Piece& other : pieces_) {
      if (other.shift == ship.shift || (other.shift != Point{} && &other < &ship)) continue;
      const Point speed = ship.shift - other.shift;
      const Box& a = ship.envelope;
      const Box& b = other.envelope;
      const Spans across = spans_in_range(a.left, a.right, speed.x, b.left, b.right);
      const Spans down = spans_in_range(a.top, a.bottom, speed.y, b.top, b.bottom);
      const Spans both = {std::max(across.first, down.first), std::min(across.last, down.last)};
      if (both.first <= both.last) visit(both);
    }
  }
}

std::optional<Coord> FinalState::next_meeting() const {
  std::optional<Coord> soonest;
  for_each_meeting([&](Spans spans) {
    const Coord wait = std::clamp<Coord>(spans.first, 1, tiles::kCoordinateLimit / span_) * span_;
    if (spans.last >= 1) soonest = std::min(wait, soonest.value_or(wait));
  });
  return soonest;
}

std::optional<Coord> FinalState::last_meeting() const {
  std::optional<Coord> latest;
  for_each_meeting([&](Spans spans) {
    const Coord ago = (std::clamp<Coord>(-spans.last, 1, tiles::kCoordinateLimit / span_) - 1) * span_;
    if (spans.first <= -1) latest = std::min(ago, latest.value_or(ago));
  });
  return latest;
}

CellList FinalState::cells_at(Generation generation) const {
  const auto time = static_cast<Coord>(generation - generation_);
  CellList cells;
  for (const Piece& piece : pieces_) {
    const Point offset = piece.origin + piece.cycle->offset_at(time);
    for (const Point cell : piece.cycle->phase_at(time)) cells.push_back(cell + offset);
  }
  std::sort(cells.begin(), cells.end());
  return cells;
}

std::uint64_t FinalState::population_at(Generation generation) const {
  std::uint64_t population = 0;
  for (const Piece& piece : pieces_)
    population += piece.cycle->phase_at(static_cast<Coord>(generation - generation_)).size();
  return population;
}

Fate FinalState::verdict() const {
  if (pieces_.empty()) return {.kind = Kind::kDies};
  Coord period = 1;
  for (const Piece& piece : pieces_) {
    if (piece.shift != pieces_[0].shift) return {.kind = Kind::kAsh};
    period = std::lcm(period, piece.cycle->period());
  }
  return Fate::recurring(static_cast<Generation>(period), pieces_[0].cycle->offset_at(period));
}

std::vector<CensusEntry> FinalState::census() const {
  std::vector<CensusEntry> entries;
  std::unordered_map<std::string_view, std::size_t> places;
  for (const Piece& piece : pieces_) {
    for (const CensusEntry& object : piece.cycle->objects) {
      const auto [place, is_new] = places.try_emplace(object.apgcode, entries.size());
      if (is_new) entries.push_back(object);
      if (!is_new) ++entries[place->second].count;
    }
  }
  std::ranges::sort(entries, [](const CensusEntry& a, const CensusEntry& b) {
    return std::tie(b.count, a.apgcode) < std::tie(a.count, b.apgcode);
  });
  return entries;
}

}  // namespace tilelife::driver
