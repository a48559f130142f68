#include "driver/analysis/fate.hpp"

#include <numeric>

namespace tilelife::driver {

void JointMotion::add(const tiles::Motion& piece) {
  if (!first_) first_ = piece;
  const Generation both = piece.period * first_->period;
  parts_ = parts_ || piece.shift_in(both) != first_->shift_in(both);
  if (period_ % piece.period == 0) return;
  const Generation factor = piece.period / std::gcd(period_, piece.period);
  period_ = period_ <= std::numeric_limits<Coord>::max() / factor ? period_ * factor : 0;
}

Fate JointMotion::verdict() const {
  if (!first_) return {.kind = Kind::kDies};
  if (parts_) return {.kind = Kind::kAsh};
  if (period_ == 0) return {.kind = first_->shift == Point{} ? Kind::kOscillator : Kind::kSpaceship};
  return Fate::recurring(period_, first_->shift_in(period_));
}

void tidy_census(std::vector<CensusEntry>& census) {
  std::ranges::sort(census, {}, &CensusEntry::apgcode);
  std::size_t kept = 0;
  for (CensusEntry& entry : census) {
    if (kept > 0 && census[kept - 1].apgcode == entry.apgcode) {
      census[kept - 1].count += entry.count;
    } else {
      std::swap(census[kept++], entry);
    }
  }
  census.resize(kept);
  std::ranges::sort(census, [](const CensusEntry& a, const CensusEntry& b) {
    return std::tie(b.count, a.apgcode) < std::tie(a.count, b.apgcode);
  });
}

}  // namespace tilelife::driver
