#include "driver/patterns/readers/job_settings.hpp"

#include <fmt/format.h>

#include "driver/support/errors.hpp"
#include "driver/support/escape.hpp"
#include "driver/support/text.hpp"

namespace tilelife::driver {

Generation Goal::from(Generation present) const {
  if (relative && number > ~present)
    throw BadValue(fmt::format("generation {} + {} is beyond the last, 2^64 - 1", present, number));
  if (!relative && number < present) {
    throw BadValue(
        fmt::format("the pattern is already at generation {}, past {}; write +{} to run that many more",
                    present, number, number));
  }
  return relative ? present + number : number;
}

Goal parse_goal(std::string_view text) {
  const bool relative = take_prefix(text, "+");
  return {parse_count(text), relative};
}

std::uint64_t Every::count_up_to(Generation generation) const {
  if (!powers) return generation / number;
  std::uint64_t digits = 0;
  for (; generation != 0; generation /= number) ++digits;
  return digits;
}

Every parse_every(std::string_view text) {
  const bool powers = take_prefix(text, "x");
  return {parse_count(text, powers ? 2 : 1), powers};
}

Size parse_page_size(std::string_view text) {
  constexpr Size kSmallest = {20, 8};
  constexpr Coord kLongestSide = 1'000'000;
  const std::vector<std::string_view> parts = words(text);
  const Size size =
      parts.size() == 2 ? parse_size(fmt::format("{}x{}", parts[0], parts[1])) : parse_size(text);
  if (size.width < kSmallest.width || size.height < kSmallest.height ||
      std::max(size.width, size.height) > kLongestSide) {
    throw BadValue(fmt::format("a page of {} is not possible; it must be from {}x{} to {}x{}",
                               in_quotes(text), kSmallest.width, kSmallest.height, kLongestSide,
                               kLongestSide));
  }
  return size;
}

}  // namespace tilelife::driver
