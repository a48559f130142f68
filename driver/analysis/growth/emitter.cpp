#include "driver/analysis/growth/emitter.hpp"

#include <map>
#include <numeric>

#include "driver/analysis/growth/growth.hpp"

namespace tilelife::driver {
namespace {

using tiles::Wedge;

// A source, a piece, and the streams of a source that move alike are each bounded by a wedge. A stream's
// oldest copy moves as the object does, and the place of its newest as the source does.
std::vector<Wedge> wedges_of(const Emitter& emitter) {
  std::vector<Wedge> wedges = {{{emitter.path_at(0).in_whole_cells(), emitter.motion()}}};
  for (const Stream& stream : emitter.streams) {
    const Motion motion = stream.next.shape->motion();
    auto wedge = std::find_if(wedges.begin() + 1, wedges.end(), [&](const Wedge& known) {
      return relative_velocity(known.oldest.motion, motion) == Point{};
    });
    if (wedge == wedges.end()) wedge = wedges.insert(wedge, {{{}, motion}, {{}, emitter.motion()}});
    const auto box_of = [&](Coord number) { return stream.copy(number).path_at(0).in_whole_cells(); };
    wedge->oldest.box.include(box_of(stream.length - 1));
    wedge->newest.box.include(box_of(0));
    wedge->newest.box.include(box_of(-1));
  }
  return wedges;
}

// Wedges whose sources move alike have been seen side by side as far as they reach. So only the ground that
// `a` has yet to reach matters, as seen from its source, and not even that if both grow in one direction.
bool keep_apart_further_on(const Wedge& a, const Wedge& b) {
  const auto direction = [](const Wedge& wedge) {
    const Point way = relative_velocity(wedge.oldest.motion, wedge.newest.motion);
    const Coord length = std::max<Coord>(std::gcd(way.x, way.y), 1);
    return Point{way.x / length, way.y / length};
  };
  return direction(a) == direction(b) || never_meet({a.oldest, {a.oldest.box, a.newest.motion}}, b);
}

// Where objects move alike, those that exist have been seen not to touch. So only those that `a` has yet to
// emit matter.
bool keep_apart_from_now_on(const Wedge& a, const Wedge& b) {
  return never_meet({{a.newest.box, a.oldest.motion}, a.newest}, b);
}

bool keep_apart(const Wedge& a, const Wedge& b, Coord seen_for) {
  const auto both_ways = [&](const auto& test) {
    return (a.oldest.motion == a.newest.motion || test(a, b)) &&
           (b.oldest.motion == b.newest.motion || test(b, a));
  };
  if (never_meet(a, b)) return true;
  if (relative_velocity(a.newest.motion, b.newest.motion) == Point{} &&
      std::lcm(a.newest.motion.period, b.newest.motion.period) <= seen_for)
    return both_ways(keep_apart_further_on);
  return relative_velocity(a.oldest.motion, b.oldest.motion) == Point{} && both_ways(keep_apart_from_now_on);
}

// Each period adds the objects of the first, at the age that they then have.
std::string label_of(const Emitter& emitter) {
  constexpr Coord kLongestSpan = 1 << 20;
  std::map<const Shape*, std::uint64_t> counts;
  Coord span = emitter.period();
  for (const Stream& stream : emitter.streams) {
    ++counts[stream.next.shape];
    span = std::lcm(span, stream.next.shape->period());
    if (span > kLongestSpan) return "zz_LINEAR";
  }
  std::vector<Population> populations(3 * span);
  for (Coord time = 0; time < 3 * span; ++time) {
    const Coord age = time - emitter.period();
    populations[time] = age < 0 ? emitter.summary_at(time).population : populations[age];
    for (const auto& [shape, count] : counts)
      populations[time] += age < 0 ? 0 : count * shape->summary_at(age).population;
  }
  return linear_growth_label(populations, span);
}

}  // namespace

GrowthSource Emitter::describe(ShapeCache& shapes) const {
  std::map<std::pair<std::string_view, Point>, Emission> kinds;
  for (const Stream& stream : streams) {
    const auto [period, shift] = stream.next.shape->motion();
    for (const CensusEntry* object : shapes.objects_in(*stream.next.shape)) {
      const Coord share = period / static_cast<Coord>(object->period);
      const Point own_shift = {shift.x / share, shift.y / share};
      const Emission first = {{object->apgcode, object->name, object->period}, own_shift};
      ++kinds.try_emplace({object->apgcode, own_shift}, first).first->second.object.count;
    }
  }
  GrowthSource source = {motion(), {}, label_of(*this)};
  for (const auto& [key, emission] : kinds) source.emits.push_back(emission);
  std::ranges::stable_sort(source.emits, std::greater(),
                           [](const Emission& kind) { return kind.object.count; });
  return source;
}

bool have_clear_paths(std::span<const Emitter> emitters, std::span<const Piece> others, Coord seen_for) {
  std::vector<Wedge> seen;
  for (const Piece& piece : others)
    seen.push_back({{piece.path_at(0).in_whole_cells(), piece.shape->motion()}});
  for (const Emitter& emitter : emitters) {
    const std::vector<Wedge> own = wedges_of(emitter);
    for (const Wedge& wedge : own) {
      if (!std::ranges::all_of(seen, [&](const Wedge& other) { return keep_apart(wedge, other, seen_for); }))
        return false;
      if (&wedge != own.data() &&
          !std::ranges::all_of(own, [&](const Wedge& other) { return keep_apart_further_on(wedge, other); }))
        return false;
    }
    seen.insert(seen.end(), own.begin(), own.end());
  }
  return true;
}

}  // namespace tilelife::driver
