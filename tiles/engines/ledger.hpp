#pragma once

#include <algorithm>

namespace tilelife::tiles {

// The accounts by which an engine is chosen. Nothing tells in advance whether a pattern hashes well, so
// hashing is tried. A generation is *worth* what it last cost on tiles, and hashing *loses* whatever time it
// takes beyond the worth of its generations. All other time is *useful*. The rule:
//
// - In all, hashing may lose an eighth of the useful time so far. While the end is far off it may lose more:
//   1/32 of the geometric mean of that time and the forecast for the whole run, since a forecast may be far
//   too high. It never loses more than the useful time.
// - Most patterns that hash well show it within 30 ms. So a *head start* of a quarter of a second counts as
//   useful, and one trial of that length takes the place of several that are too short.
// - A trial starts when it may lose half as much as all before it, and four times that is still to do.
// - While hashing is ahead, 1/32 of its time may go on *checks* of what tiles would now cost. The first price
//   is the least sure, so the head start brings the first check forward, and is forfeit if tiles win it.
// - A check is also made when hashing has lost all that it may, and then the faster engine carries on. But if
//   tiles have become dearer and hashing has over half their speed, the trial shows *promise*: the forecast
//   is then believed, and an eighth of it may be lost.
//
// So where tiles are the better engine, a run takes at most 9/8 of their time and 32 ms, or 5/4 after a false
// promise. If it ends far sooner than forecast, it takes at most twice their time and 250 ms. Where hashing
// must first lose L to fill its table, it is taken up within 36 L of useful time, or 5 L if the end is far
// off.
class Ledger {
 public:
  explicit Ledger(int threads = 1, bool has_head_start = false);

  // Whether a tree is expanded sooner than it could show whether hashing pays.
  [[nodiscard]] bool is_too_small_to_try(double tiles) const;
  // For a pattern that starts as a tree, whose speed on tiles can only be guessed.
  void assume_tiles(double tiles);

  void note_stepping(double seconds, double generations);
  [[nodiscard]] bool is_worth_a_trial(double generations_left, double tiles) const;
  // Returns the generations that are worth a first jump.
  double begin_trial(double tiles);

  // `jump` is the length of the one that is under way. Returns the seconds lost, which may be negative.
  double note_hashing(double seconds, double generations, double jump);
  void note_size(double tiles) { tiles_ = tiles; }
  [[nodiscard]] bool is_overdrawn(double generations_left) const;
  [[nodiscard]] bool is_check_due() const;

  // Given the time that it took to make the tiles, or to fail to.
  void begin_check(double seconds, double generations_left);
  [[nodiscard]] bool is_check_over() const;
  [[nodiscard]] bool keeps_hashing() const;
  void resume_hashing();
  void end_trial();

 private:
  // The latest quarter to half of some work.
  struct Recent {
    double all_seconds = 0;
    double all_generations = 0;
    double seconds = 0;
    double generations = 0;

    void add(double more_seconds, double more_generations);
    [[nodiscard]] double price() const { return seconds / std::max(generations, 1.0); }
  };

  [[nodiscard]] double hashing_price() const;
  [[nodiscard]] bool was_hashing_faster() const { return hashing_price() < price_; }
  [[nodiscard]] double seconds_of_trial() const { return hashing_.all_seconds + in_jump_; }
  [[nodiscard]] double left_to_lose(double generations_left) const;
  // What a trial or a check must have to spend, after others have spent so much.
  [[nodiscard]] double stake(double tiles, double spent) const;
  [[nodiscard]] double stake_of_trial(double tiles) const;
  [[nodiscard]] bool shows_promise() const;
  [[nodiscard]] bool may_tiles_warm_up() const;

  double speed_up_;  // a guess at what the threads give
  double head_start_;
  double useful_ = 0;
  double lost_ = 0;           // by trials that have ended
  double lost_in_trial_ = 0;  // and not yet won back
  double saved_ = 0;          // by this trial as a whole
  double checked_ = 0;        // since the trial began
  double spent_before_check_ = 0;
  double price_before_check_ = 0;
  bool is_promising_ = false;
  bool was_overdrawn_ = false;  // when the check began
  Recent stepping_;
  Recent hashing_;  // the jumps that are made
  double jump_ = 0;
  double in_jump_ = 0;  // seconds
  double price_ = 0;    // of a generation on tiles
  double tiles_ = 0;    // in the tree, when they were last counted
};

}  // namespace tilelife::tiles
