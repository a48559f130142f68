#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "driver/support/record.hpp"
#include "driver/support/types.hpp"
#include "tiles/periodic/cycle.hpp"

namespace tilelife::driver {

inline constexpr Generation kDefaultFateLimit = 100'000;
// Searches are allowed a share of the work of the run, counted as cells times generations, or else this much.
inline constexpr Population kTriflingWork = 30'000'000;

// The last is only an answer to whether a pattern has some period, and so is not among the names of fates.
enum class Kind { kDies, kStill, kOscillator, kSpaceship, kAsh, kGrowing, kUnknown, kNo };
inline constexpr std::string_view kKindNames[] = {"dies", "still",   "oscillator", "spaceship",
                                                  "ash",  "growing", "unknown"};
constexpr std::string_view name_of(Kind kind) {
  return kind == Kind::kNo ? "no" : kKindNames[static_cast<int>(kind)];
}

// Stands in a census for an object, or a whole settled pattern, that has no apgcode.
inline constexpr const char* kUnnamedLabel = "zz_UNNAMED";

struct CensusEntry {
  std::string apgcode;
  std::string_view name;  // the common one, if there is one under this rule
  Generation period = 1;
  std::uint64_t count = 0;

  [[nodiscard]] bool comes_before(const CensusEntry& other) const {
    return count != other.count ? count > other.count : apgcode < other.apgcode;
  }
};

// Equal objects that leave a source in the same direction.
struct Emission {
  CensusEntry object;  // counted for each period of the source
  Point shift;         // in the object's own period
};

// A gun, puffer or rake: cells that come back, moved or not, and have made objects meanwhile.
struct GrowthSource {
  tiles::Motion motion;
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
  std::string evidence;        // for `growing`, `unknown` and `no`: what was seen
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
  static Fate recurring(const tiles::Motion& motion) {
    const auto [period, shift] = motion;
    if (shift != Point{}) return {.kind = Kind::kSpaceship, .period = period, .displacement = shift};
    return {.kind = period == 1 ? Kind::kStill : Kind::kOscillator, .period = period};
  }
};

// What a pattern adds to the census of a batch: its own census, or else one label that counts it.
inline std::vector<CensusEntry> census_of(const Fate& fate) {
  if (fate.census) return *fate.census;
  const char* by_kind = fate.kind == Kind::kUnknown   ? "PATHOLOGICAL"
                        : fate.kind == Kind::kGrowing ? "zz_GROWING"
                                                      : kUnnamedLabel;
  return {{fate.label.empty() ? by_kind : fate.label, "", 0, 1}};
}

// Adds up equal codes, and puts the commonest first.
void tidy_census(std::vector<CensusEntry>& census);

inline constexpr std::string_view kFateColumns = "kind,settled_at,population,period,dx,dy,census";

// The fields of kFateColumns, in that order, for `batch` rows and for `fate -f json`. In CSV the census reads
// "xs4_33:8 xq4_153:6". JSON also has `source`.
void add_fate_fields(const std::optional<Fate>& fate, Record& record);

std::string fate_in_words(const Fate& fate, Generation start);
// Of what check_period has found.
std::string period_in_words(const Fate& fate, Generation start);

}  // namespace tilelife::driver
