#pragma once

#include <deque>

#include "driver/support/types.hpp"

namespace tilelife::driver {

// A list of points, kept as the steps between them: two bytes for one that is near the one before.
class PackedPoints {
 public:
  void push_back(Point point) {
    put(point.x - last_.x);
    put(point.y - last_.y);
    last_ = point;
    ++size_;
  }

  [[nodiscard]] std::size_t size() const { return size_; }

  template <class Visit>
  void for_each(const Visit& visit) const {
    Point point;
    for (std::size_t at = 0; at < bytes_.size();) {
      point.x += get(at);
      point.y += get(at);
      visit(point);
    }
  }

 private:
  // Seven bits a byte, lowest first. An odd byte has more after it; the last, which is even, has the sign.
  void put(Coord step) {
    for (; step < -64 || step > 63; step >>= 7) bytes_.push_back(static_cast<char>((step & 127) * 2 + 1));
    bytes_.push_back(static_cast<char>(step * 2));
  }
  Coord get(std::size_t& at) const {
    const auto byte = static_cast<unsigned char>(bytes_[at++]);
    return byte % 2 == 1 ? byte / 2 + get(at) * 128 : static_cast<signed char>(byte) / 2;
  }

  std::deque<char> bytes_;  // which grows without a second copy
  Point last_;
  std::size_t size_ = 0;
};

}  // namespace tilelife::driver
