// A source is reported only once its cells, run alone, have been seen to come back beside new cells that are
// all objects. Everything before that is a guess at which cells to run, and can only cost a source that is
// missed.
//
// The guess: after a source's period, it and all its streams stand as they did, moved or not, and each stream
// has one more object at its far end. So the clusters that come back are run without the others, which shows
// those objects. Taking their younger copies away leaves the sources.
#include <map>
#include <unordered_set>

#include "driver/analysis/cells/cell_bitmap.hpp"
#include "driver/analysis/cells/recurrence.hpp"
#include "driver/analysis/growth/emitter.hpp"
#include "driver/analysis/growth/growth.hpp"
#include "driver/analysis/settling/final_state.hpp"
#include "tiles/engines/make_engine.hpp"

namespace tilelife::driver {
namespace {

// Objects are told apart over at least this long, which several periods of a Cordership fit.
constexpr Coord kLeastObjectSpan = 480;
// A cluster that does not come back within this time by itself is *active*, and may be part of a source.
constexpr Coord kShortPeriod = 4;

CellList without(const CellList& cells, const CellList& others) {
  CellList rest;
  std::set_difference(cells.begin(), cells.end(), others.begin(), others.end(), std::back_inserter(rest));
  return rest;
}

class SourceSearch {
 public:
  SourceSearch(const CellSource& pattern, ShapeCache& shapes)
      : pattern_(pattern),
        shapes_(shapes),
        engine_(tiles::make_engine(shapes.options())),
        cells_(list_cells(pattern)),
        live_(pattern) {
    for (const CellList& cells : clusters_of(pattern))
      clusters_.push_back({cells, hash_of_form(cells), shapes.find(cells, kShortPeriod)});
  }

  // Of sources whose periods divide the span. Also says whether all other cells are objects.
  std::pair<std::optional<Growth>, bool> try_span(Coord span) {
    object_span_ = std::max(span, kLeastObjectSpan);
    run(cells_, span);
    Population gain = engine_->summary().population - cells_.size();
    later_.clear();
    for (const CellList& cells : clusters_of(*engine_)) later_[hash_of_form(cells)].insert(cells[0]);
    CellBitmap unexplained(pattern_);
    std::vector<Emitter> emitters;
    for (const Point shift : likely_shifts(span)) gain -= take_emitters({span, shift}, unexplained, emitters);
    if (emitters.empty()) return {};

    CellList rest = cells_;
    std::erase_if(rest, [&](Point cell) { return !unexplained.contains(cell); });
    // The rest is most likely still at work if it gains, and then not worth a long look.
    if (gain != 0) object_span_ = kLeastObjectSpan;
    work_ += Population{rest.size()} * static_cast<Generation>(object_span_);
    const std::optional<std::vector<Piece>> others = shapes_.pieces_among(rest, object_span_);
    // These may be mere parts of a larger machine.
    if (!others && gain != 0) return {};
    return {growth_of(emitters, others, span), others.has_value()};
  }

  // Of taking cells apart, beside which the rest is little.
  [[nodiscard]] Population work() const { return work_; }

 private:
  struct Cluster {
    CellList cells;
    std::uint64_t form;  // its hash_of_form
    const Shape* shape;  // null if it is active
  };
  // The clusters that may come back, by their first cells.
  using Kept = std::map<Point, const Cluster*>;

  void run(const CellList& cells, Generation generations) {
    engine_->load(pattern_of(cells, pattern_.rule()));
    advance_or_throw(*engine_, generations);
  }

  [[nodiscard]] bool engine_holds(const CellList& cells, Point shift) const {
    return std::ranges::all_of(cells, [&](Point cell) { return engine_->cell(cell + shift); });
  }

  // Whether the pattern has these cells, and none that touch them.
  [[nodiscard]] bool stands_free(const CellList& cells) const {
    return std::ranges::all_of(cells, [&](Point cell) {
      for (int i = 0; i < 9; ++i) {
        const Point place = cell + Point{i % 3 - 1, i / 3 - 1};
        if (live_.contains(place) != std::binary_search(cells.begin(), cells.end(), place)) return false;
      }
      return true;
    });
  }

  // Each active cluster votes for the ways to the later clusters of its form.
  [[nodiscard]] std::vector<Point> likely_shifts(Coord span) const {
    constexpr std::size_t kMostVoters = 16;  // of one form
    constexpr std::size_t kMostShifts = 8;
    std::map<Point, std::size_t> votes;
    std::unordered_map<std::uint64_t, std::size_t> voters;
    for (const Cluster& cluster : clusters_) {
      const auto copies = later_.find(cluster.form);
      if (cluster.shape != nullptr || copies == later_.end()) continue;
      if (copies->second.contains(cluster.cells[0])) {
        votes[{}] += cluster.cells.size();
      } else if (++voters[cluster.form] <= kMostVoters) {
        for (const Point place : copies->second) {
          const Point shift = place - cluster.cells[0];
          if (std::max(std::abs(shift.x), std::abs(shift.y)) <= span) votes[shift] += cluster.cells.size();
        }
      }
    }
    std::vector<Point> shifts;
    shifts.reserve(votes.size());
    for (const auto& [shift, count] : votes) shifts.push_back(shift);
    std::ranges::stable_sort(shifts, std::greater(), [&](Point shift) { return votes[shift]; });
    shifts.resize(std::min(shifts.size(), kMostShifts));
    return shifts;
  }

  // A stream cannot be kept beyond a gap in it, as nothing would take the first one's place.
  static void drop_with_elders(const Cluster& cluster, Motion motion, Kept& kept) {
    if (kept.erase(cluster.cells[0]) == 0 || cluster.shape == nullptr) return;
    const Stream stream = {{cluster.shape, cluster.cells[0] + motion.shift}, motion};
    for (Coord number = 1; kept.erase(stream.cells_of(number)[0]) != 0;) ++number;
  }

  // Unexplained cells that come back by themselves, which the engine is left to show; empty if none are
  // found.
  CellList returning_cells(Motion motion, const CellBitmap& unexplained) {
    constexpr int kMostRounds = 8;
    Kept kept;
    for (const Cluster& cluster : clusters_) {
      const auto copies = later_.find(cluster.form);
      if (copies != later_.end() && copies->second.contains(cluster.cells[0] + motion.shift) &&
          unexplained.contains(cluster.cells[0]))
        kept[cluster.cells[0]] = &cluster;
    }
    const auto is_active = [](const auto& entry) { return entry.second->shape == nullptr; };
    for (int round = 0; round < kMostRounds && std::ranges::any_of(kept, is_active); ++round) {
      CellList cells;
      for (const auto& [first, cluster] : kept)
        cells.insert(cells.end(), cluster->cells.begin(), cluster->cells.end());
      std::sort(cells.begin(), cells.end());
      run(cells, motion.period);
      std::vector<const Cluster*> missing;
      for (const auto& [first, cluster] : kept) {
        if (!engine_holds(cluster->cells, motion.shift)) missing.push_back(cluster);
      }
      if (missing.empty()) return cells;
      for (const Cluster* cluster : missing) drop_with_elders(*cluster, motion, kept);
    }
    return {};
  }

  // Of what the engine holds beside `cells`, which have come back in it. Empty unless that is all objects.
  std::vector<Stream> streams_beside(const CellList& cells, Motion motion) {
    const CellList made = without(list_cells(*engine_), moved(cells, motion.shift));
    std::vector<Stream> streams;
    for (const Piece piece : shapes_.pieces_among(made, object_span_).value_or(std::vector<Piece>())) {
      const Stream& stream = streams.emplace_back(Stream{piece, motion});
      if (stream.cells_of(0) == stream.cells_of(1)) return {};
    }
    return streams;
  }

  // The youngest copies may look finished and yet be needed, so more and more are left until the rest runs
  // right.
  CellList cut_streams_off(const CellList& cells, std::vector<Stream> streams, Motion motion) {
    Coord longest = 0;
    for (Stream& stream : streams) {
      while (stands_free(stream.cells_of(-stream.length - 1))) ++stream.length;
      longest = std::max(longest, stream.length);
    }
    for (Coord left = 0; left < longest; left = 2 * left + 1) {
      CellList cut;
      CellList expected;
      for (const Stream& stream : streams) {
        const Coord youngest = -std::max<Coord>(stream.length - left, 0);
        for (Coord number = youngest; number < 0; ++number)
          std::ranges::copy(stream.cells_of(number), std::back_inserter(cut));
        std::ranges::copy(stream.cells_of(youngest), std::back_inserter(expected));
      }
      std::sort(cut.begin(), cut.end());
      CellList core = without(cells, cut);
      std::ranges::copy(core, std::back_inserter(expected));
      run(core, motion.period);
      if (engine_->summary().population == expected.size() && engine_holds(expected, motion.shift))
        return core;
    }
    return {};
  }

  // Runs a source alone until it first comes back, which is after a divisor of the span.
  std::optional<Emitter> follow_source(const CellList& cells, Motion whole) {
    constexpr Coord kShortestStream = 2;
    run(cells, 0);
    std::vector<tiles::Summary> phases = {engine_->summary()};
    const auto note = [&](Generation, const tiles::Summary& summary) { phases.push_back(summary); };
    for (Coord period = 1; period <= whole.period; ++period) {
      const Coord share = whole.period / period;
      const Motion motion = {period, {whole.shift.x / share, whole.shift.y / share}};
      if (period * share != whole.period || motion.shift * share != whole.shift) continue;
      advance_or_throw(*engine_, period - engine_->generation(), {.on_generation = note});
      if (!engine_holds(cells, motion.shift)) continue;
      std::vector<Stream> streams = streams_beside(cells, motion);
      if (streams.empty()) continue;
      for (Stream& stream : streams) {
        while (stands_free(stream.cells_of(stream.length))) ++stream.length;
        if (stream.length < kShortestStream) return std::nullopt;
      }
      phases.pop_back();
      return Emitter{{std::move(phases), motion.shift}, std::move(streams)};
    }
    return std::nullopt;
  }

  // Returns how many cells they gain in the span.
  Population take_emitters(Motion motion, CellBitmap& unexplained, std::vector<Emitter>& emitters) {
    const CellList cells = returning_cells(motion, unexplained);
    if (cells.empty()) return 0;
    const Population gain = engine_->summary().population - cells.size();
    const CellList core = cut_streams_off(cells, streams_beside(cells, motion), motion);
    if (core.empty()) return 0;
    const auto explain = [&](const CellList& list) {
      for (const Point cell : list) unexplained.remove(cell);
    };
    work_ += Population{core.size()} * motion.period;
    for (const CellList& part : separate_objects(core, motion, *engine_)) {
      if (shapes_.find(part, motion.period) != nullptr) continue;
      std::optional<Emitter> emitter = follow_source(part, motion);
      if (!emitter) return 0;
      explain(part);
      for (const Stream& stream : emitter->streams) {
        for (Coord number = 0; number < stream.length; ++number) explain(stream.cells_of(number));
      }
      emitters.push_back(std::move(*emitter));
    }
    return gain;
  }

  Growth growth_of(const std::vector<Emitter>& emitters, const std::optional<std::vector<Piece>>& others,
                   Coord span) {
    Growth growth = {.others = others.value_or(std::vector<Piece>()), .generation = pattern_.generation()};
    if (others) {
      FinalState ash(pattern_.generation(), object_span_);
      for (const Piece& piece : *others) ash.add_piece(*piece.shape, piece.origin);
      growth.census = ash.fate(shapes_).census.value_or(growth.census);
      growth.is_endless = ash.next_meeting() == kNever && have_clear_paths(emitters, *others, span);
    }
    for (const Emitter& emitter : emitters) {
      const GrowthSource& source = growth.sources.emplace_back(emitter.describe(shapes_));
      growth.census.push_back(
          {source.label, shapes_.name_of(source.label), static_cast<Generation>(emitter.period()), 1});
    }
    tidy_census(growth.census);
    return growth;
  }

  const CellSource& pattern_;
  ShapeCache& shapes_;
  std::unique_ptr<Engine> engine_;
  CellList cells_;
  CellBitmap live_;
  std::vector<Cluster> clusters_;
  // The first cells of the clusters that there are a span later, by form.
  std::unordered_map<std::uint64_t, std::unordered_set<Point, tiles::PointHash>> later_;
  Coord object_span_ = 0;
  Population work_ = 0;
};

}  // namespace

std::optional<Growth> find_growth(const CellSource& pattern, std::span<const Population> populations,
                                  Coord longest, ShapeCache& shapes) {
  std::vector<Coord> spans = likely_source_periods(populations);
  std::erase_if(spans, [longest](Coord span) { return span > longest; });
  if (spans.empty()) return std::nullopt;
  SourceSearch search(pattern, shapes);
  // Taking cells apart is several times as dear as a span of any other search, even where they rest.
  const Population allowed =
      std::max(kTriflingWork, populations.back() * static_cast<Generation>(longest / 32)) / 8;
  std::optional<Growth> partial;
  for (const Coord span : spans) {
    auto [growth, is_complete] = search.try_span(span);
    if (is_complete) return std::move(growth);
    if (!partial) partial = std::move(growth);
    if (search.work() > allowed) break;
  }
  return partial;
}

}  // namespace tilelife::driver
