#include "driver/tasks/run/schedule.hpp"

#include <bit>

namespace tilelife::driver {

bool Schedule::shows(Generation generation) const {
  if (generation < shows_from) return false;
  if (generation == first || (generation == last && shows_last)) return true;
  if (!every) return false;
  return every->powers ? every->count_up_to(generation) != every->count_up_to(generation - 1)
                       : generation % every->number == 0;
}

Generation Schedule::next_after(Generation generation) const {
  if (!every) return last;
  const Generation number = every->number;
  if (!every->powers) return generation + std::min(last - generation, number - generation % number);
  Generation power = 1;
  for (; power <= generation; power *= number) {
    if (power > last / number) return last;
  }
  return std::min(power, last);
}

// An odd stride lets blinkers blink, but a long one is a power of two, which hashing takes in one leap.
Schedule Schedule::spread_over(std::uint64_t most) const {
  constexpr Generation kLongStride = 1024;
  if (every) return *this;
  const Generation stride = (last - first) / (most + 1) + 1;
  return {first, last, Every{stride < kLongStride ? stride | 1U : std::bit_ceil(stride)}, shows_from, true};
}

}  // namespace tilelife::driver
