#include "tiles/hashing/streams.hpp"

#include "tiles/hashing/leaves.hpp"

namespace tilelife::tiles {
namespace {

// HashLife would make each new square of the result at every offset on the way, so a short cut saves about
// the square of their number. Each look puts off the next, at its level and on its axis, and savings bring it
// forward. So levels at which looks do not pay get only a trifle of the time.
constexpr std::int64_t kBatchesForLook = 2'048;
constexpr std::int64_t kSavingThatPays = 16;
constexpr std::int64_t kMostLooksInHand = 256;

// Smaller seams cost less to survey again than to look up.
constexpr int kLowestNotedLevel = 9;
constexpr std::int64_t kSquaresWorthANote = 8;
constexpr std::size_t kVisitsPerAsk = 1'024;
// A collection drops what an unfinished look had made, so one that needs too much of the table would never
// end. Squares of its level are then left to be cut up by the solver, whose work is kept.
constexpr int kMostLosses = 2;

struct Paused {};

bool is_blank(const Quarters& square) { return (square[0] | square[1] | square[2] | square[3]) == kBlank; }

// The square that starts so many halves of `square`'s quarters from its corner.
Quarters part_of(const std::array<Quarters, 4>& square, int x, int y) {
  Quarters part;
  for (int i = 0; i < 4; ++i) {
    const int column = x + i % 2;
    const int row = y + i / 2;
    part[i] = square[row / 2 * 2 + column / 2][row % 2 * 2 + column % 2];
  }
  return part;
}

std::array<Quarters, 4> quarters_of(const NodeTable& table, const Quarters& square) {
  return {table.quarters(square[0]), table.quarters(square[1]), table.quarters(square[2]),
          table.quarters(square[3])};
}

}  // namespace

std::optional<Id> StreamMover::future_of(Id square, int level, std::int64_t now) try {
  const Look unfinished = std::exchange(look_, {});
  if (unfinished.level != 0 && unfinished.epoch != table_.epoch()) ++losses_[unfinished.level];
  if (losses_[level] >= kMostLosses) return std::nullopt;
  for (axis_ = 0; axis_ < std::size(kAxes); ++axis_) {
    std::int64_t& next_look = next_look_[level][axis_];
    if (next_look > now) continue;
    look_ = {level, table_.epoch()};
    Streams streams;
    std::optional<Id> future;
    if (survey(table_.quarters(square), square, level, {}, 0, streams)) future = move(square, level, streams);
    const std::int64_t made = std::min(std::exchange(look_, {}).squares_made, kMostLooksInHand);
    next_look = std::max(next_look + kBatchesForLook - kBatchesForLook * made * made / kSavingThatPays,
                         now - kMostLooksInHand * kBatchesForLook);
    if (!future) continue;
    ++squares_moved_;
    losses_[level] = 0;
    return future;
  }
  return std::nullopt;
} catch (const Paused&) {
  return std::nullopt;
}

void StreamMover::count_visit() {
  if (++visits_ % kVisitsPerAsk == 0 && must_pause_()) throw Paused();
}

// Its answer is a list of streams, or else the square itself.
Future& StreamMover::survey_note(Id square, Cover cover) {
  const Id lines = (cover.middle_column ? 1 : 0) + (cover.middle_row ? 2 : 0);
  return table_.node(table_.join({square, axis_, lines, mark_of(Note::kSurvey)}, thread_)).future;
}

Id StreamMover::list(const Streams& streams) {
  Id rest = kBlank;
  for (const auto& [low, high, is_forward] : streams.all()) {
    rest = table_.join(
        {rest, static_cast<Id>(low), static_cast<Id>(high), mark_of(Note::kStream) | (is_forward ? 1 : 0)},
        thread_);
  }
  return rest;
}

// `id` is the square's, or kBlank if it may have none yet.
bool StreamMover::survey(const Quarters& square, Id id, int level, Cover cover, Coord lane,
                         Streams& streams) {
  if (is_blank(square)) return true;
  count_visit();
  if (level == kTileLevel) {
    cover = {};
  } else if (id == kBlank && (level < kLowestNotedLevel || (cover.middle_column && cover.middle_row))) {
    return survey_parts(square, level, cover, lane, streams);
  }
  if (id == kBlank) id = table_.join(square, thread_);
  Future& note = survey_note(id, cover);
  std::optional<Id> answer = note.reuse();
  if (!answer) {
    Streams own;
    const bool keep_apart =
        level == kTileLevel ? survey_cells(square, own) : survey_parts(square, level, cover, 0, own);
    note.set(answer.emplace(keep_apart ? list(own) : id));
  }
  if (answer == id) return false;
  for (Id rest = *answer; rest != kBlank; rest = table_.quarters(rest)[0]) {
    const auto [next, low, high, mark] = table_.quarters(rest);
    const Stream stream = {static_cast<std::int32_t>(low) + lane, static_cast<std::int32_t>(high) + lane,
                           (mark & 1) != 0};
    if (!streams.add(stream, axis())) return false;
  }
  return true;
}

// The quarters come first, as they are most likely known. Of the five squares between, only the seams are
// new.
bool StreamMover::survey_parts(const Quarters& square, int level, Cover cover, Coord lane, Streams& streams) {
  const std::array<Quarters, 4> quarters = quarters_of(table_, square);
  return std::ranges::all_of(std::array{0, 2, 6, 8, 1, 3, 4, 5, 7}, [&](int place) {
    const int x = place % 3;
    const int y = place / 3;
    return (cover.middle_column && x != 1) || (cover.middle_row && y != 1) ||
           survey(part_of(quarters, x, y), x != 1 && y != 1 ? square[y + x / 2] : kBlank, level - 1,
                  {cover.middle_column || x == 1, cover.middle_row || y == 1},
                  lane + axis().lane_of({x, y}) * (Coord{1} << (level - 2)), streams);
  });
}

bool StreamMover::survey_cells(const Quarters& square, Streams& streams) {
  constexpr int kLast = kTileSide - 1 - kShipPeriod;
  const TileRows before = rows_of(leaves_of(table_, square));
  const TileRows after = step_alone(kernel_, programs_, leaves_of(table_, square), kShipPeriod);
  for (const bool is_forward : {false, true}) {
    const Point other_way = is_forward ? Point{} - axis().shift : axis().shift;
    for (Coord y = kShipPeriod; y <= kLast; ++y) {
      const Word moved = std::rotl(before[y - other_way.y], static_cast<int>(other_way.x));
      // A run at a time, as another stream may pass between two.
      for (Word wrong = (after[y] ^ moved) & bit_range(kShipPeriod, kLast); wrong != 0;) {
        const int first = lowest_bit(wrong);
        const Word run = wrong & bit_range(first, first + axis().least_gap());
        if (!streams.add({axis().lane_of({first, y}), axis().lane_of({highest_bit(run), y}), is_forward},
                         axis()))
          return false;
        wrong ^= run;
      }
    }
  }
  return true;
}

// The whole square is moved both ways, and each lane is taken from the copy that is right there.
Id StreamMover::move(Id square, int level, const Streams& streams) {
  const Coord quarter = Coord{1} << (level - 2);
  const Streams in_middle = streams.within({quarter, quarter}, level - 1, axis());
  const auto moved = [&](bool forward) {
    const Coord periods = (forward ? quarter : -quarter) / kShipPeriod;
    return cut_out(table_.quarters(square),
                   {quarter - axis().shift.x * periods, quarter - axis().shift.y * periods}, level - 1);
  };
  if (!in_middle.any_goes(false)) return moved(true);
  const Id backward = moved(false);
  return in_middle.any_goes(true) ? splice(moved(true), backward, level - 1, in_middle) : backward;
}

// The square that starts at an offset within four of its own level. That must be in whole leaves.
Id StreamMover::cut_out(const Quarters& around, Point offset, int level) {
  if (offset == Point{} || is_blank(around)) return around[0];
  const std::array<Quarters, 4> quarters = quarters_of(table_, around);
  const Coord half = Coord{1} << (level - 1);
  Quarters square;
  for (int i = 0; i < 4; ++i) {
    square[i] = cut_out(part_of(quarters, static_cast<int>(offset.x / half) + i % 2,
                                static_cast<int>(offset.y / half) + i / 2),
                        {offset.x % half, offset.y % half}, level - 1);
  }
  return make(square);
}

Id StreamMover::make(const Quarters& square) {
  const Id unused = table_.next_node(thread_);
  const Id id = table_.join(square, thread_);
  look_.squares_made += id == unused ? 1 : 0;
  return id;
}

Id StreamMover::splice(Id forward, Id backward, int level, const Streams& streams) {
  if (forward == backward || !streams.any_goes(false)) return forward;
  if (!streams.any_goes(true)) return backward;
  if (level == kLeafLevel) return splice_leaves(forward, backward, streams);
  count_visit();
  const Quarters question = {forward, backward, level >= kLowestLevel - 1 ? list(streams) : kBlank, axis_};
  Splice& recent = splices_[mix(mix(Word{forward} << 32 | backward) + question[2]) % splices_.size()];
  if (question[2] != kBlank && recent.question == question && recent.epoch == table_.epoch())
    return recent.answer;
  const std::int64_t made_before = look_.squares_made;
  Quarters square;
  for (int i = 0; i < 4; ++i) {
    const Id forward_part = table_.quarters(forward)[i];
    const Id backward_part = table_.quarters(backward)[i];
    square[i] = forward_part == backward_part
                    ? forward_part
                    : splice(forward_part, backward_part, level - 1,
                             streams.within(corner_of_quarter({}, level, i), level - 1, axis()));
  }
  const Id spliced = square == table_.quarters(forward)    ? forward
                     : square == table_.quarters(backward) ? backward
                                                           : make(square);
  if (question[2] == kBlank) return spliced;
  recent = {question, spliced, table_.epoch()};
  // Its streams can only be among these, which spares a survey. But a square with little in it turns up in
  // other places too, where lanes that it does not use would be in the way.
  if (look_.squares_made - made_before >= kSquaresWorthANote) survey_note(spliced, {}).set(question[2]);
  return spliced;
}

Id StreamMover::splice_leaves(Id forward, Id backward, const Streams& streams) {
  constexpr Coord kLast = kernel::kLeafSide - 1;
  Leaf leaf = table_.leaf(forward);
  for (const Stream& stream : streams.all()) {
    for (Coord y = 0; y <= kLast && !stream.is_forward; ++y) {
      const Coord low = stream.low - axis().lane_of({0, y});
      const Coord high = stream.high - axis().lane_of({0, y});
      const Word row = axis().normal.x != 0    ? bit_range(low, std::min(high, kLast))
                       : low <= 0 && high >= 0 ? bit_range(0, kLast)
                                               : 0;
      leaf[y / 2] ^= (leaf[y / 2] ^ table_.leaf(backward)[y / 2]) & row << y % 2 * kernel::kLeafSide;
    }
  }
  return table_.keep(leaf, thread_);
}

}  // namespace tilelife::tiles
