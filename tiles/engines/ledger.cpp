#include "tiles/engines/ledger.hpp"

#include <algorithm>
#include <utility>

namespace tilelife::tiles {
namespace {

// The rule's own.
constexpr double kShareOfForecast = 1.0 / 16;
constexpr double kShareForChecks = 1.0 / 32;
// Anything shorter is mostly noise.
constexpr double kShortestTiming = 1e-3;
// Fresh tiles are slower, by at most about this, until they have found what sleeps, coasts or belongs in
// sheets.
constexpr double kGenerationsToWarmUp = 2'048;
constexpr double kSlownessWhenCold = 8;

// Rough, as they only say when a first timing is worth making.
constexpr double kSecondsToConvertTile = 1.5e-6;
constexpr double kSecondsToStepTile = 2e-8;
constexpr double kSerialShare = 0.15;

}  // namespace

void Ledger::Recent::add(double more_seconds, double more_generations) {
  all_seconds += more_seconds;
  all_generations += more_generations;
  if (seconds > all_seconds / 2 && more_generations > 0) {
    seconds /= 2;
    generations /= 2;
  }
  seconds += more_seconds;
  generations += more_generations;
}

double Ledger::Recent::price(double generations_under_way) const {
  return seconds / std::max(generations + generations_under_way, 1.0);
}

Ledger::Ledger(int threads) : speed_up_(1 / (kSerialShare + (1 - kSerialShare) / threads)) {}

double Ledger::left_to_lose(double generations_left) const {
  const double forecast = useful_ + generations_left * price_;
  return std::min(kShareOfForecast * forecast, useful_) - lost_;
}

// There, back, and as long again in between.
double Ledger::stake(double tiles, double spent) const {
  return std::max({kShortestTiming, 3 * tiles * kSecondsToConvertTile / speed_up_, spent});
}

bool Ledger::is_too_small_to_try(double tiles) const { return stake(tiles, 0) <= kShortestTiming; }

void Ledger::assume_tiles(double tiles) {
  useful_ = stake(tiles, 0);
  price_ = tiles * kSecondsToStepTile / speed_up_;
  tiles_ = tiles;
}

void Ledger::note_stepping(double seconds, double generations) {
  useful_ += seconds;
  stepping_.add(seconds, generations);
  price_ = stepping_.price();
}

bool Ledger::is_worth_a_trial(double generations_left, double tiles) const {
  return left_to_lose(generations_left) >= stake(tiles, lost_);
}

double Ledger::begin_trial(double tiles) {
  tiles_ = tiles;
  hashing_ = {};
  checked_ = spent_before_check_ = 0;
  return stake(0, lost_) / 4 / price_;
}

void Ledger::note_hashing(double seconds, double generations, double jump) {
  const double lost = std::max(lost_in_trial_ + seconds - generations * price_, 0.0);
  useful_ += seconds - (lost - lost_in_trial_);
  lost_in_trial_ = lost;
  hashing_.add(seconds, generations);
  jump_ = jump;
}

// It costs a conversion to leave.
bool Ledger::is_overdrawn(double generations_left) const {
  return lost_in_trial_ - jump_ * price_ > std::max(left_to_lose(generations_left), stake(tiles_, 0) / 3);
}

// While hashing is known to be the slower, it is on trial, and a check could only end that too soon.
bool Ledger::is_check_due() const {
  return was_hashing_faster() && kShareForChecks * hashing_.all_seconds - checked_ >= stake(tiles_, checked_);
}

void Ledger::begin_check(double seconds) {
  spent_before_check_ = seconds;
  stepping_ = {};
}

bool Ledger::is_check_over() const {
  const bool may_get_faster =
      stepping_.all_generations < kGenerationsToWarmUp && price_ < kSlownessWhenCold * hashing_.price(jump_);
  return !was_hashing_faster() ||
         (!may_get_faster && stepping_.all_seconds >= stake(tiles_, checked_) * 2 / 3);
}

// What seemed lost was reckoned at the wrong price.
void Ledger::resume_hashing() {
  checked_ += std::max(spent_before_check_ + stepping_.all_seconds, stake(tiles_, checked_));
  useful_ += std::exchange(lost_in_trial_, 0);
}

void Ledger::end_trial() {
  lost_ += std::max(spent_before_check_ + lost_in_trial_, stake(0, lost_));
  lost_in_trial_ = 0;
}

}  // namespace tilelife::tiles
