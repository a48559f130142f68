#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "driver/support/types.hpp"
#include "tiles/model/period_finder.hpp"

namespace tilelife::driver {

// Searches are allowed a share of the work of the run, counted as cells times generations, or else this much.
inline constexpr Population kTriflingWork = 30'000'000;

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

// Equal objects that leave a source in the same direction.
struct Emission {
  CensusEntry object;  // counted for each period of the source
  Point shift;         // in the object's own period
};

// A gun, puffer or rake: cells that come back, moved or not, and have made objects meanwhile.
struct GrowthSource {
  Generation period = 1;
  Point shift;
  std::vector<Emission> emits;  // the commonest first
  std::string label;            // Catagolue's, which begins `yl`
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
  // Of a `growing` pattern. Its census has their labels, in place of all that they emit.
  std::vector<GrowthSource> sources;
  std::string label;  // stands for the whole pattern in census_of, if anything better than its kind does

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

// The kind, period and displacement of a pattern, from the motions of pieces that never meet.
class JointMotion {
 public:
  void add(const tiles::Motion& piece);
  [[nodiscard]] Fate verdict() const;

 private:
  std::optional<tiles::Motion> first_;
  Generation period_ = 1;  // 0 once it is too long to count
  bool parts_ = false;
};

// What a pattern adds to the census of a batch: its own census, or else one label that counts it.
inline std::vector<CensusEntry> census_of(const Fate& fate) {
  if (fate.census) return *fate.census;
  const char* by_kind = fate.kind == Kind::kUnknown   ? "PATHOLOGICAL"
                        : fate.kind == Kind::kGrowing ? "zz_GROWING"
                                                      : "zz_UNNAMED";
  return {{fate.label.empty() ? by_kind : fate.label, "", 0, 1}};
}

// Adds up equal codes, and puts the commonest first.
void tidy_census(std::vector<CensusEntry>& census);

}  // namespace tilelife::driver
