#include "tiles/engines/ledger.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

namespace tilelife::tiles {
namespace {

// The rule's own.
constexpr double kShareToLose = 1.0 / 8;
constexpr double kShareOfMeanToLose = 1.0 / 32;
constexpr double kHeadStart = 0.25;
constexpr double kShareForChecks = 1.0 / 32;
constexpr double kShareOfRestToStake = 1.0 / 4;
constexpr double kMostPromisingRatio = 2;

// Anything shorter is mostly noise, or the slow start of fresh tiles, which would flatter a trial.
constexpr double kShortestTiming = 1e-3;
constexpr double kGenerationsToPrice = 256;
// Fresh tiles are slower, by at most about this, until they have found what sleeps, coasts or belongs in
// sheets.
constexpr double kGenerationsToWarmUp = 2'048;
constexpr double kSlownessWhenCold = 8;

// Rough, as they only say when a first timing is worth making.
constexpr double kSecondsToConvertTile = 1.5e-6;
constexpr double kSecondsToStepTile = 2e-8;
// A new table takes about so many times as long to show a gain as a check does.
constexpr double kChecksToWarmTable = 3;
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

Ledger::Ledger(int threads, bool has_head_start)
    : speed_up_(1 / (kSerialShare + (1 - kSerialShare) / threads)),
      head_start_(has_head_start ? kHeadStart : 0) {}

// The jump under way can show that hashing has become slower, but not yet that it is faster.
double Ledger::hashing_price() const {
  const Recent if_it_ended_now = {.seconds = hashing_.seconds + in_jump_,
                                  .generations = hashing_.generations + jump_};
  return std::max(hashing_.price(), if_it_ended_now.price());
}

double Ledger::left_to_lose(double generations_left) const {
  const double forecast = useful_ + generations_left * price_;
  const double earned = useful_ + head_start_;
  const double in_all = is_promising_ ? earned
                                      : std::clamp(kShareOfMeanToLose * std::sqrt(earned * forecast),
                                                   kShareToLose * earned, earned);
  return std::min(in_all - lost_, kShareToLose * forecast);
}

// There, back, and as long again in between.
double Ledger::stake(double tiles, double spent) const {
  return std::max({kShortestTiming, 3 * tiles * kSecondsToConvertTile / speed_up_, spent});
}

// So that trials grow longer, and are few.
double Ledger::stake_of_trial(double tiles) const { return stake(kChecksToWarmTable * tiles, lost_ / 2); }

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
  const bool is_priced =
      stepping_.all_seconds >= kShortestTiming && stepping_.all_generations >= kGenerationsToPrice;
  return is_priced && std::min(left_to_lose(generations_left),
                               kShareOfRestToStake * generations_left * price_) >= stake_of_trial(tiles);
}

double Ledger::begin_trial(double tiles) {
  tiles_ = tiles;
  hashing_ = {};
  checked_ = spent_before_check_ = saved_ = in_jump_ = 0;
  return stake(0, lost_) / 4 / price_;
}

double Ledger::note_hashing(double seconds, double generations, double jump) {
  const double loss = seconds - generations * price_;
  const double lost = std::max(lost_in_trial_ + loss, 0.0);
  useful_ += seconds - (lost - lost_in_trial_);
  lost_in_trial_ = lost;
  saved_ -= loss;
  in_jump_ += seconds;
  if (generations > 0) hashing_.add(std::exchange(in_jump_, 0), generations);
  jump_ = jump;
  return loss;
}

// The jump under way is taken to go at the pace of the last. It costs a conversion to leave.
bool Ledger::is_overdrawn(double generations_left) const {
  const double made = hashing_.generations > 0 ? std::min(jump_, in_jump_ / hashing_.price()) : 0;
  return lost_in_trial_ - made * price_ > std::max(left_to_lose(generations_left), stake(tiles_, 0) / 3);
}

// While hashing is known to be the slower, its allowance ends the trial, and a cold price would only flatter
// it.
bool Ledger::is_check_due() const {
  const double forward = checked_ == 0 ? std::min(head_start_, 3 * seconds_of_trial()) : 0;
  const double earned = seconds_of_trial() + forward;
  return was_hashing_faster() && kShareForChecks * earned - checked_ >= stake(tiles_, checked_);
}

void Ledger::begin_check(double seconds, double generations_left) {
  was_overdrawn_ = is_overdrawn(generations_left);
  spent_before_check_ = seconds;
  price_before_check_ = price_;
  stepping_ = {};
}

// A table that is nearly level has found much that repeats, and a price that rises makes no forecast too
// high.
bool Ledger::shows_promise() const {
  return price_ > price_before_check_ && hashing_price() < kMostPromisingRatio * price_;
}

bool Ledger::keeps_hashing() const {
  return !was_overdrawn_ || was_hashing_faster() || (!is_promising_ && shows_promise());
}

bool Ledger::may_tiles_warm_up() const {
  const bool is_close = price_ < kSlownessWhenCold * hashing_price();
  if (was_overdrawn_)
    return stepping_.all_generations < (is_close ? kGenerationsToWarmUp : kGenerationsToPrice);
  // They are only being sampled, so they get little time: their generations will be made again.
  return is_close && stepping_.all_generations < kGenerationsToWarmUp &&
         stepping_.all_seconds < kShareToLose * seconds_of_trial();
}

bool Ledger::is_check_over() const {
  if (!keeps_hashing()) return true;
  return !may_tiles_warm_up() && stepping_.all_seconds >= stake(tiles_, checked_) * 2 / 3;
}

void Ledger::resume_hashing() {
  checked_ += std::max(spent_before_check_ + stepping_.all_seconds, stake(tiles_, checked_));
  // What seemed lost was reckoned at the wrong price.
  if (was_overdrawn_ && was_hashing_faster()) useful_ += std::exchange(lost_in_trial_, 0);
  if (!was_overdrawn_ && !was_hashing_faster()) head_start_ = 0;
  is_promising_ = is_promising_ || (was_overdrawn_ && shows_promise());
}

// One that saved more than all have lost leaves no debt, or a run whose work keeps changing would be kept
// from hashing for longer each time.
void Ledger::end_trial() {
  is_promising_ = false;
  const double lost = std::exchange(lost_in_trial_, 0) + spent_before_check_;
  if (saved_ <= lost_ + spent_before_check_) lost_ += std::max(lost, stake_of_trial(0));
}

}  // namespace tilelife::tiles
