#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "driver/support/types.hpp"

namespace tilelife::driver {

enum class Kind { kDies, kStill, kOscillator, kSpaceship, kAsh, kGrowing, kUnknown };
inline constexpr std::string_view kKindNames[] = {"dies", "still",   "oscillator", "spaceship",
                                                  "ash",  "growing", "unknown"};
constexpr std::string_view name_of(Kind kind) { return kKindNames[static_cast<int>(kind)]; }

struct CensusEntry {
  std::string apgcode;
  std::string_view name;  // the common one, if there is one under this rule
  Generation period = 1;
  std::uint64_t count = 0;
};

// What becomes of a pattern. Whatever does not apply, or was not asked for, is left empty.
struct Fate {
  Kind kind = Kind::kUnknown;
  std::optional<Generation> settled_at;
  std::optional<Population> population;  // at settled_at
  std::optional<Generation> period;
  std::optional<Point> displacement;
  // The commonest first. Empty where objects have no canonical names, or cannot be told apart.
  std::optional<std::vector<CensusEntry>> census;
  std::string evidence;        // for `growing` and `unknown`: what was seen
  bool stopped_early = false;  // `unknown` for want of memory or coordinates, and not of generations

  static Fate stopped(Generation generation) {
    return {.evidence = "stopped at the memory limit or the edge of the coordinates, at generation " +
                        std::to_string(generation),
            .stopped_early = true};
  }

  // Of a pattern that comes back as a whole.
  static Fate recurring(Generation period, Point shift) {
    if (shift != Point{}) return {.kind = Kind::kSpaceship, .period = period, .displacement = shift};
    return {.kind = period == 1 ? Kind::kStill : Kind::kOscillator, .period = period};
  }
};

}  // namespace tilelife::driver
