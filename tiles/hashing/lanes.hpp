// Where the streams of a square lie. streams.hpp has the idea.
#pragma once

#include <array>
#include <span>

#include "tiles/model/geometry.hpp"

namespace tilelife::tiles {

inline constexpr int kShipPeriod = 4;

struct Axis {
  Point shift;   // of what goes forward, in kShipPeriod generations
  Point normal;  // its x is 0 or 1

  [[nodiscard]] constexpr Coord lane_of(Point cell) const { return normal.x * cell.x + normal.y * cell.y; }
  // A place may depend on two lanes that are this far apart, and no further.
  [[nodiscard]] constexpr Coord least_gap() const {
    return 2 * kShipPeriod * (normal.x + normal.y * normal.y);
  }
};

// Those of gliders, and of the light, middle and heavy ships.
inline constexpr Axis kAxes[] = {{{1, 1}, {1, -1}}, {{1, -1}, {1, 1}}, {{2, 0}, {0, 1}}, {{0, 2}, {1, 0}}};

// An interval of lanes, counted from that of the square's corner.
struct Stream {
  Coord low;
  Coord high;
  bool is_forward;
};

// Streams in order, of which no two that go opposite ways are within the axis's least gap.
class Streams {
 public:
  [[nodiscard]] std::span<const Stream> all() const { return std::span(streams_).first(count_); }
  [[nodiscard]] bool any_goes(bool forward) const {
    return std::ranges::count(all(), forward, &Stream::is_forward) != 0;
  }

  // False if that would not hold, or if the way changes too often. These are then spoilt.
  [[nodiscard]] bool add(Stream added, const Axis& axis) {
    std::size_t first = 0;
    while (first < count_ && streams_[first].high + axis.least_gap() < added.low) ++first;
    std::size_t end = first;
    for (const Coord reach = added.high + axis.least_gap(); end < count_ && streams_[end].low <= reach;
         ++end) {
      if (streams_[end].is_forward != added.is_forward) return false;
      added = {std::min(added.low, streams_[end].low), std::max(added.high, streams_[end].high),
               added.is_forward};
    }
    replace(first, end, added);
    return count_ <= kMost || merge_nearest();
  }

  // As they pass through a square within.
  [[nodiscard]] Streams within(Point corner, int level, const Axis& axis) const {
    const Coord last = (Coord{1} << level) - 1;
    const Coord lowest = axis.lane_of({0, axis.normal.y > 0 ? 0 : last});
    const Coord highest = axis.lane_of({last, axis.normal.y > 0 ? last : 0});
    Streams part;
    for (const auto& [low, high, is_forward] : all()) {
      part.streams_[part.count_] = {std::max(low - axis.lane_of(corner), lowest),
                                    std::min(high - axis.lane_of(corner), highest), is_forward};
      if (part.streams_[part.count_].low <= part.streams_[part.count_].high) ++part.count_;
    }
    return part;
  }

 private:
  static constexpr std::size_t kMost = 8;

  void replace(std::size_t first, std::size_t end, const Stream& stream) {
    const std::span rest = std::span(streams_).subspan(first);
    if (first == end) std::shift_right(rest.begin(), rest.begin() + (count_ + 1 - first), 1);
    if (first != end) std::shift_left(rest.begin(), rest.begin() + (count_ - first), end - first - 1);
    streams_[first] = stream;
    count_ += first + 1 - end;
  }

  // The lanes between them are then taken to go their way too, which can only cost a short cut.
  bool merge_nearest() {
    const auto gap_before = [this](std::size_t i) { return streams_[i].low - streams_[i - 1].high; };
    std::size_t best = 0;
    for (std::size_t i = 1; i < count_; ++i) {
      if (streams_[i].is_forward == streams_[i - 1].is_forward &&
          (best == 0 || gap_before(i) < gap_before(best)))
        best = i;
    }
    if (best != 0)
      replace(best - 1, best + 1, {streams_[best - 1].low, streams_[best].high, streams_[best].is_forward});
    return best != 0;
  }

  std::array<Stream, kMost + 1> streams_;
  std::size_t count_ = 0;
};

}  // namespace tilelife::tiles
