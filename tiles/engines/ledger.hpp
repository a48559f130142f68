#pragma once

#include <cstddef>

namespace tilelife::tiles {

// Decides when to try hashing and when to give it up. All times are in seconds.
//
// The *price* of a generation is the time that tiles have lately taken for one. Hashing earns that for each
// generation that it makes, and pays for the time that it takes, changes of engine included. The sum is the
// *balance*, which is carried from one trial to the next. The invariant: hashing goes on only while the
// balance is no further below zero than an *allowance*, a small share of what tiles alone would take for the
// run. So a pattern that hashes badly loses about that share, and one that hashes well is never held back.
class Ledger {
 public:
  explicit Ledger(int threads = 1);

  // For a pattern that starts as a tree, whose speed in tiles can only be guessed.
  void assume_tiles(double tiles);
  void note_stepping(double seconds, double generations);
  [[nodiscard]] bool is_worth_a_trial(double generations_left, double tiles) const;

  void begin_trial(double tiles);
  void note_hashing(double seconds, double generations);
  // The pattern may have grown since tiles were timed.
  void note_size(double tiles);
  // The jump that is under way counts as made.
  [[nodiscard]] bool is_overdrawn(double generations_left, double jump) const;
  // For when hashing has to go on anyway.
  void forgive() { balance_ = hash_seconds_; }
  void end_trial(double seconds_to_leave);

 private:
  // `progress` is the worth of the generations that the trial has made.
  [[nodiscard]] double allowance(double generations_left, double tiles, double progress) const;

  // There, back, and as long again for hashing.
  [[nodiscard]] double seconds_to_try(double tiles) const { return 3 * tiles * seconds_to_convert_tile_; }

  double speed_up_;  // a guess at what the threads give
  double seconds_to_convert_tile_;
  double tile_seconds_ = 0;
  double tile_generations_ = 0;
  double hash_seconds_ = 0;
  double balance_ = 0;  // what hashing has saved
  // The latest stepping, which gives the price of a generation, and the size that it was for.
  double recent_seconds_ = 0;
  double recent_generations_ = 0;
  double price_ = 0;
  double priced_tiles_ = 1;
  double trial_seconds_ = 0;
  double trial_worth_ = 0;
  double trial_factor_ = 1;  // the most that trials may lose, as a multiple of tile_seconds_
};

}  // namespace tilelife::tiles
