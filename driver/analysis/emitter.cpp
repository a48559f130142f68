#include "driver/analysis/emitter.hpp"

#include <map>
#include <numeric>

#include "driver/analysis/population_trend.hpp"
#include "driver/analysis/sweep.hpp"

namespace tilelife::driver {
namespace {

// Things that move alike, from the oldest to the newest. For one that is not emitted, those are the same.
struct Trail {
  MovingBox oldest;
  MovingBox newest = oldest;  // which moves with its source

  [[nodiscard]] Sweep whole() const { return {oldest, newest}; }
  [[nodiscard]] Sweep still_to_come() const { return {{newest.box, oldest.motion}, newest}; }
  // As seen from the source, the part that nothing has reached yet.
  [[nodiscard]] Sweep untrodden() const { return {oldest, {oldest.box, newest.motion}}; }
};

// The source itself comes first.
std::vector<Trail> trails_of(const Emitter& emitter) {
  std::vector<Trail> trails = {{{travelling_hull(emitter.boxes, emitter.motion.shift, 0), emitter.motion}}};
  for (const Stream& stream : emitter.streams) {
    const tiles::Motion motion = stream.next.cycle->motion();
    auto trail = std::find_if(trails.begin() + 1, trails.end(), [&](const Trail& known) {
      return relative_course(known.oldest.motion, motion) == Point{};
    });
    if (trail == trails.end()) trail = trails.insert(trail, {{{}, motion}, {{}, emitter.motion}});
    trail->oldest.box.include(stream.hull_of(stream.length - 1));
    trail->newest.box.include(stream.hull_of(0));
    trail->newest.box.include(stream.hull_of(-1));
  }
  return trails;
}

// Trails of sources that move alike have been seen side by side as far as they reach.
bool keep_apart_further_on(const Trail& a, const Trail& b) {
  const Point own = relative_course(a.oldest.motion, a.newest.motion);
  const Point other = relative_course(b.oldest.motion, b.newest.motion);
  const auto direction = [](Point course) {
    const Coord length = std::max<Coord>(std::gcd(course.x, course.y), 1);
    return Point{course.x / length, course.y / length};
  };
  return direction(own) == direction(other) || never_meet(a.untrodden(), b.whole());
}

// What is there already and moves alike has been seen not to touch.
bool keep_apart(const Trail& a, const Trail& b, Generation seen_for) {
  if (never_meet(a.whole(), b.whole())) return true;
  const auto is_steady = [](const Trail& trail) { return trail.oldest.motion == trail.newest.motion; };
  if (relative_course(a.newest.motion, b.newest.motion) == Point{} &&
      std::lcm(a.newest.motion.period, b.newest.motion.period) <= seen_for)
    return (is_steady(a) || keep_apart_further_on(a, b)) && (is_steady(b) || keep_apart_further_on(b, a));
  return relative_course(a.oldest.motion, b.oldest.motion) == Point{} &&
         (is_steady(a) || never_meet(a.still_to_come(), b.whole())) &&
         (is_steady(b) || never_meet(b.still_to_come(), a.whole()));
}

// Each period adds the objects of the first, at the age that they then have.
std::string label_of(const Emitter& emitter) {
  constexpr std::size_t kLongestSpan = 1 << 20;
  std::map<const Cycle*, std::uint64_t> counts;
  std::size_t span = emitter.motion.period;
  for (const Stream& stream : emitter.streams) {
    ++counts[stream.next.cycle];
    span = std::lcm(span, static_cast<std::size_t>(stream.next.cycle->period()));
    if (span > kLongestSpan) return "zz_LINEAR";
  }
  std::vector<Population> populations = emitter.populations;
  for (std::size_t age = 0; populations.size() < 3 * span; ++age) {
    Population population = populations[age];
    for (const auto& [cycle, count] : counts)
      population += Population{count} * cycle->population_at(static_cast<Coord>(age));
    populations.push_back(population);
  }
  return linear_growth_label(populations, span);
}

}  // namespace

GrowthSource Emitter::describe(CycleCache& cycles) const {
  std::map<std::pair<std::string_view, Point>, Emission> kinds;
  for (const Stream& stream : streams) {
    const Cycle& cycle = *stream.next.cycle;
    for (const CensusEntry& object : cycles.objects_in(cycle)) {
      const auto share = cycle.period() / static_cast<Coord>(object.period);
      const Point shift = {cycle.shift().x / share, cycle.shift().y / share};
      const auto [kind, is_new] = kinds.try_emplace({object.apgcode, shift}, Emission{object, shift});
      if (!is_new) kind->second.object.count += object.count;
    }
  }
  GrowthSource source = {motion.period, motion.shift, {}, label_of(*this)};
  for (const auto& [key, emission] : kinds) source.emits.push_back(emission);
  std::ranges::stable_sort(source.emits, std::greater(),
                           [](const Emission& kind) { return kind.object.count; });
  return source;
}

bool have_clear_paths(std::span<const Emitter> emitters, std::span<const Piece> others, Generation seen_for) {
  std::vector<Trail> seen;
  for (const auto& [cycle, origin] : others)
    seen.push_back({{cycle->travelling_hull().moved(origin), cycle->motion()}});
  for (const Emitter& emitter : emitters) {
    const std::vector<Trail> own = trails_of(emitter);
    for (const Trail& trail : own) {
      if (!std::ranges::all_of(seen, [&](const Trail& other) { return keep_apart(trail, other, seen_for); }))
        return false;
      if (&trail != own.data() &&
          !std::ranges::all_of(own, [&](const Trail& other) { return keep_apart_further_on(trail, other); }))
        return false;
    }
    seen.insert(seen.end(), own.begin(), own.end());
  }
  return true;
}

}  // namespace tilelife::driver
