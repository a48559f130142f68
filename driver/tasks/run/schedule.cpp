#include "driver/tasks/run/schedule.hpp"

namespace tilelife::driver {

bool Schedule::shows(Generation generation) const {
  if (generation == first) return shows_first;
  if (!every) return generation == last;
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

}  // namespace tilelife::driver
