// The squares of HashLife's tree. Equal squares are stored once, so an Id stands for its cells.
#pragma once

#include <algorithm>
#include <array>
#include <atomic>
#include <optional>

#include "kernel/leaf_bundle.hpp"
#include "tiles/model/pattern.hpp"

namespace tilelife::tiles {

using Id = std::uint32_t;
inline constexpr Id kBlank = 0;  // of any size
inline constexpr Id kLeafBit = Id{1} << 30;

inline constexpr int kTileLevel = 6;

// For the first, third, ... generation of a jump, and for the others.
using Programs = std::array<const kernel::Program*, 2>;

// Where a quarter of a square starts. The level must be below 64.
constexpr Point corner_of_quarter(Point corner, int level, int quarter) {
  return corner + Point{Coord{quarter % 2} << (level - 1), Coord{quarter / 2} << (level - 1)};
}

// The middle half of a node, some generations on, if that is known.
class Future {
 public:
  // What to make of load().
  static constexpr bool is_known(Id word) { return word >= kFirstKnown; }
  static constexpr bool was_reused(Id word) { return (word & kReused) != 0; }
  static constexpr bool awaits_reuse(Id word) { return word >= kFirstKnown && word < kReused; }
  static constexpr Id id_of(Id word) { return (word & ~kReused) - kFirstKnown; }

  [[nodiscard]] Id load() { return atomic().load(std::memory_order_acquire); }
  void set(Id id) { atomic().store(id + kFirstKnown, std::memory_order_release); }
  void forget() { atomic().store(kUnknown, std::memory_order_relaxed); }
  // Tells the collector that it is worth keeping.
  void note_reuse(Id word) { atomic().store(word | kReused, std::memory_order_release); }
  // Its Id if it is known, which counts as reuse.
  std::optional<Id> reuse() {
    const Id word = load();
    if (awaits_reuse(word)) note_reuse(word);
    return is_known(word) ? std::optional(id_of(word)) : std::nullopt;
  }
  // True for the first to ask, who must see that it is set or forgotten.
  bool claim(bool is_shared) {
    Id unknown = kUnknown;
    if (load() != kUnknown) return false;
    if (is_shared) return atomic().compare_exchange_strong(unknown, kClaimed, std::memory_order_relaxed);
    word_ = kClaimed;
    return true;
  }

 private:
  static constexpr Id kUnknown = 0;
  static constexpr Id kClaimed = 1;
  static constexpr Id kFirstKnown = 2;
  static constexpr Id kReused = Id{1} << 31;

  std::atomic_ref<Id> atomic() { return std::atomic_ref(word_); }

  Id word_ = kUnknown;
};

// A square's own future is a quarter of its side in generations away.
struct Node {
  Quarters quarters;
  Future future;
};

// A *note* is a node that is no square: its quarters are a question about the first of them, the last marked
// with its kind, and its future is the answer. So the table shares and collects all that is remembered in one
// way.
enum class Note : Id {
  kStream,     // no question, but an item of a list: the rest, and two lanes
  kShortStep,  // a square's future after fewer generations, so that futures outlast a change of stride
  kSurvey,     // where a square's streams lie
};

// The bits below it are the note's own.
constexpr Id mark_of(Note kind) { return Id{1} << 31 | static_cast<Id>(kind) << 29; }

constexpr Quarters short_step_key(Id square, Generation generations, bool from_odd_generation) {
  return {square, static_cast<Id>(generations), static_cast<Id>(generations >> 32),
          mark_of(Note::kShortStep) | static_cast<Id>(from_odd_generation)};
}

// How many of a node's quarters are Ids.
constexpr int ids_among(const Quarters& quarters) { return quarters[3] < mark_of(Note::kStream) ? 4 : 1; }

// Calls visit(i) for each i below `count` that passes a test whose outcome cannot be predicted. The tests
// are made 64 at a time with no branch, so that their reads of memory overlap.
template <class Test, class Visit>
[[gnu::always_inline]] inline void for_each_where(std::size_t count, const Test& test, const Visit& visit) {
  for (std::size_t first = 0; first < count; first += kernel::kWordBits) {
    Word passed = 0;
    for (std::size_t i = std::min<std::size_t>(count, first + kernel::kWordBits); i-- > first;)
      passed = 2 * passed + static_cast<Word>(test(i));
    for_each_bit(passed, [&](int bit) { visit(first + static_cast<unsigned>(bit)); });
  }
}

}  // namespace tilelife::tiles
