#include "tiles/engines/ledger.hpp"

#include <algorithm>
#include <cmath>

namespace tilelife::tiles {
namespace {

// Trials may lose these shares of the time that tiles have had, and of the time that they would still take.
// The second is a guess, and for a soup that is settling it is far too high.
constexpr double kShareOfPast = 0.03;
constexpr double kShareOfFuture = 0.001;
// If the end is far off the second share is vast, so the loss is also capped at the *trial factor* times
// the time that tiles have had. Each failed trial sets that factor by its speed against tiles: chaos hashes
// some twenty times slower and gets the least, and a trial that came within a half gets the most.
constexpr double kLeastTrialFactor = 0.06;
constexpr double kMostTrialFactor = 8;
constexpr double kSpeedForFactorOfOne = 0.25;
// One trial may have been too short to tell, or judged by a guessed price.
constexpr double kMostFallOfFactor = 3;

// A long, steady run gets an *extension*, up to this share of the whole: a part of the time that tiles have
// had, once that is enough to tell anything, and a multiple of what the trial has earned.
constexpr double kShareForExtension = 0.06;
constexpr double kSecondsBeforeExtension = 0.04;
constexpr double kExtensionForPast = 0.5;
constexpr double kExtensionForProgress = 2;
// Not if the price is under this share of its mean: the pattern is settling, and the run will be shorter.
constexpr double kLeastSteadiness = 0.7;

// Until the table holds the common squares, any pattern looks like chaos.
constexpr double kSecondsToWarmUp = 0.025;
constexpr double kShortestTrial = 0.002;
constexpr double kSecondsToConvertTile = 1.5e-6;
constexpr double kSecondsToStepTile = 2e-8;
constexpr double kSerialShare = 0.15;

}  // namespace

Ledger::Ledger(int threads)
    : speed_up_(1 / (kSerialShare + (1 - kSerialShare) / threads)),
      seconds_to_convert_tile_(kSecondsToConvertTile / speed_up_) {}

void Ledger::assume_tiles(double tiles) {
  tile_seconds_ = tiles * seconds_to_convert_tile_;
  balance_ = tile_seconds_ / 2;  // lost if tiles win, so only a part of what they need to begin
  price_ = tiles * kSecondsToStepTile / speed_up_;
}

void Ledger::note_stepping(double seconds, double generations) {
  tile_seconds_ += seconds;
  tile_generations_ += generations;
  if (recent_seconds_ > tile_seconds_ / 4) {
    recent_seconds_ /= 2;
    recent_generations_ /= 2;
  }
  recent_seconds_ += seconds;
  recent_generations_ += generations;
  price_ = recent_seconds_ / std::max(recent_generations_, 1.0);
}

double Ledger::allowance(double generations_left, double tiles, double progress) const {
  const double future = generations_left * price_;
  const double plain = std::min(kShareOfPast * tile_seconds_ + kShareOfFuture * future,
                                trial_factor_ * tile_seconds_ + seconds_to_try(tiles) + kSecondsToWarmUp);
  const bool is_settling = price_ * tile_generations_ < kLeastSteadiness * tile_seconds_;
  if (tile_seconds_ < kSecondsBeforeExtension || is_settling) return plain;
  const double extension = kExtensionForPast * trial_factor_ * tile_seconds_ +
                           kExtensionForProgress * std::min(progress, tile_seconds_);
  return std::max(plain, std::min(extension, kShareForExtension * (tile_seconds_ + future)));
}

// Each trial starts with an empty table, so it must be able to last as long as all that have failed.
bool Ledger::is_worth_a_trial(double generations_left, double tiles) const {
  const double least = std::max({kShortestTrial, seconds_to_try(tiles), -balance_});
  return allowance(generations_left, tiles, 0) + balance_ >= least;
}

void Ledger::begin_trial(double tiles) {
  priced_tiles_ = std::max(tiles, 1.0);
  trial_seconds_ = trial_worth_ = 0;
}

void Ledger::note_hashing(double seconds, double generations) {
  hash_seconds_ += seconds;
  trial_seconds_ += seconds;
  trial_worth_ += generations * price_;
  // Old savings must not pay for long once the pattern has turned to chaos.
  balance_ = std::min(balance_ + generations * price_, std::max(balance_, hash_seconds_)) - seconds;
}

void Ledger::note_size(double tiles) {
  price_ *= std::max(tiles / priced_tiles_, 1.0);
  priced_tiles_ = std::max(tiles, priced_tiles_);
}

bool Ledger::is_overdrawn(double generations_left, double jump) const {
  const double credit = std::min(jump, generations_left) * price_;
  return balance_ + credit + allowance(generations_left, priced_tiles_, trial_worth_ + credit) < 0;
}

void Ledger::end_trial(double seconds_to_leave) {
  balance_ = std::min(balance_ - seconds_to_leave, -kShortestTrial);
  recent_seconds_ = recent_generations_ = 0;
  const double speed = trial_worth_ / std::max(trial_seconds_, kShortestTrial);
  trial_factor_ =
      std::clamp(std::pow(speed / kSpeedForFactorOfOne, 3),
                 std::max(kLeastTrialFactor, trial_factor_ / kMostFallOfFactor), kMostTrialFactor);
}

}  // namespace tilelife::tiles
