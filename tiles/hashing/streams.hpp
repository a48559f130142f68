// Two streams of ships that pass each other make new squares for every offset between them, so HashLife's
// work is the product of their lengths. But if they keep to their own lanes, the future of a square that
// holds nothing else is known without stepping: each stream, moved along.
//
// Along an *axis*, ships move by d or by -d in 4 generations, and a *lane* is a line in that direction. A
// place *must go forward* if after 4 generations it differs from the square moved by -d, and likewise
// *backward*. The invariant: if no place depends both on a lane with a place that must go forward and on one
// with a place that must go backward, every lane moves as a whole for as long as the square can tell. A lane
// with no such places is the same moved either way. Nothing is assumed of the rule, or of what the ships are.
#pragma once

#include "tiles/hashing/lanes.hpp"
#include "tiles/hashing/node_table.hpp"

namespace tilelife::tiles {

// One thread's means to take that short cut.
class StreamMover {
 public:
  // `must_pause` is asked often.
  StreamMover(NodeTable& table, const kernel::Kernel& kernel, const Programs& programs, int thread,
              std::function<bool()> must_pause)
      : table_(table),
        kernel_(kernel),
        programs_(programs),
        thread_(thread),
        must_pause_(std::move(must_pause)) {}

  void begin_jump() { losses_ = {}; }
  // False if squares of the level have seldom been worth a look lately. `now` counts the solver's batches.
  [[nodiscard]] bool is_look_due(int level, std::int64_t now) const {
    return level >= kLowestLevel && level <= kHighestLevel && std::ranges::min(next_look_[level]) <= now;
  }
  // For when one is: the middle of a square, a quarter of its side in generations on, if it holds only
  // streams.
  std::optional<Id> future_of(Id square, int level, std::int64_t now);
  std::uint64_t take_squares_moved() { return std::exchange(squares_moved_, 0); }

 private:
  // Below these, ships move by less than a leaf. Above them, lanes do not fit 32 bits.
  static constexpr int kLowestLevel = kLeafLevel + 4;
  static constexpr int kHighestLevel = 30;

  // One try at a square, on one axis.
  struct Look {
    int level = 0;
    Id epoch = 0;
    std::int64_t squares_made = 0;
  };
  // Which of the squares of kTileLevel within a square are meant: all, or those on its middle lines.
  struct Cover {
    bool middle_column = false;
    bool middle_row = false;
  };

  struct Splice {
    Quarters question{};
    Id answer = kBlank;
    Id epoch = 0;
  };

  // These add the streams of a square whose corner is in some lane. False unless all keep apart.
  bool survey(const Quarters& square, Id id, int level, Cover cover, Coord lane, Streams& streams);
  bool survey_parts(const Quarters& square, int level, Cover cover, Coord lane, Streams& streams);
  bool survey_cells(const Quarters& square, Streams& streams);
  Future& survey_note(Id square, Cover cover);
  Id list(const Streams& streams);
  Id move(Id square, int level, const Streams& streams);
  Id cut_out(const Quarters& around, Point offset, int level);
  Id make(const Quarters& square);
  Id splice(Id forward, Id backward, int level, const Streams& streams);
  Id splice_leaves(Id forward, Id backward, const Streams& streams);
  [[nodiscard]] const Axis& axis() const { return kAxes[axis_]; }
  void count_visit();

  NodeTable& table_;
  const kernel::Kernel& kernel_;
  const Programs& programs_;
  int thread_;
  std::function<bool()> must_pause_;
  Look look_;  // under way, or else left unfinished
  Id axis_ = 0;
  std::size_t visits_ = 0;
  std::array<int, kHighestLevel + 1> losses_{};  // of looks, in a row and in this jump
  std::uint64_t squares_moved_ = 0;
  // Periodic streams ask the same again and again, and would take for ever without these.
  std::array<Splice, 2'048> splices_;
  std::array<std::array<std::int64_t, std::size(kAxes)>, kHighestLevel + 1> next_look_{};
};

}  // namespace tilelife::tiles
