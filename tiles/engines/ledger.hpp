#pragma once

namespace tilelife::tiles {

// The accounts by which an engine is chosen. Nothing tells in advance whether a pattern hashes well, so
// hashing is tried. A generation is *worth* what it last cost on tiles, and hashing *loses* whatever time it
// takes beyond the worth of its generations. All other time is *useful*. The rule:
//
// - Hashing may lose a sixteenth of what the whole run is forecast to take, and never more than the useful
//   time so far, as a forecast may be far too high.
// - While it is ahead, a thirty-second of its time may go on *checks* of what tiles would now cost. One is
//   also made when it has lost all that it may. Whichever engine was last the faster carries on.
//
// So where tiles are the better engine, a run takes 17/16 of their time at most, or twice if it ends far
// sooner than forecast, and for each trial the worth of one jump. A trial starts only when it may lose as
// much as all before it. So where hashing must first lose L to fill its table, it is taken up within 4 L of
// useful time, if the forecast is 64 L or more.
class Ledger {
 public:
  explicit Ledger(int threads = 1);

  // Whether a tree is expanded sooner than it could show whether hashing pays.
  [[nodiscard]] bool is_too_small_to_try(double tiles) const;
  // For a pattern that starts as a tree, whose speed on tiles can only be guessed.
  void assume_tiles(double tiles);

  void note_stepping(double seconds, double generations);
  [[nodiscard]] bool is_worth_a_trial(double generations_left, double tiles) const;
  // Returns the generations that are worth a first jump.
  double begin_trial(double tiles);

  // The jump that is under way counts as made.
  void note_hashing(double seconds, double generations, double jump);
  void note_size(double tiles) { tiles_ = tiles; }
  [[nodiscard]] bool is_overdrawn(double generations_left) const;
  [[nodiscard]] bool is_check_due() const;

  // Given the time that it took to make the tiles, or to fail to.
  void begin_check(double seconds);
  [[nodiscard]] bool is_check_over() const;
  [[nodiscard]] bool was_hashing_faster() const { return hashing_.price(jump_) < price_; }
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
    [[nodiscard]] double price(double generations_under_way = 0) const;
  };

  [[nodiscard]] double left_to_lose(double generations_left) const;
  // What a trial or a check must have to spend, after others have spent so much.
  [[nodiscard]] double stake(double tiles, double spent) const;

  double speed_up_;  // a guess at what the threads give
  double useful_ = 0;
  double lost_ = 0;           // by trials that have ended
  double lost_in_trial_ = 0;  // and not yet won back
  double checked_ = 0;        // since the trial began
  double spent_before_check_ = 0;
  Recent stepping_;
  Recent hashing_;
  double jump_ = 0;
  double price_ = 0;  // of a generation on tiles
  double tiles_ = 0;  // in the tree, when they were last counted
};

}  // namespace tilelife::tiles
