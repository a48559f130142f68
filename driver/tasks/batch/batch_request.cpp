#include "driver/tasks/batch/batch_request.hpp"

#include "driver/patterns/start.hpp"
#include "driver/support/errors.hpp"
#include "driver/support/system/machine.hpp"
#include "driver/tasks/fate.hpp"

namespace tilelife::driver {

void BatchRequest::check() const {
  FateRequest{limit}.check();
  if (count > ~first) throw BadValue("the soups' indices would pass 2^64 - 1");
  if (count > ~std::uint64_t{0} / sweep.size()) throw BadValue("this sweep would have over 2^64 inputs");
  if (source != Source::kFiles && every && goal && every->count_up_to(goal->number) > kMostRowsForInput)
    throw BadValue("each input would have over " + counted(kMostRowsForInput, "row") +
                   "; use a larger --every");
  LoadOptions options = reading;
  for (std::size_t i = 0; i < sweep.rule_count(); ++i) {
    if (!sweep.rules.empty()) check_method(engine, options.rule.emplace(sweep.rules[i]));
    check_board(options);
    if (has_soups()) check_soup(soup, rule_for(options, {}, soup.size), engine);
  }
}

void BatchRequest::divide_memory_among_cores() {
  inputs_with_room = default_threads(cgroup_limits());
  engine.memory_limit /= inputs_with_room;
}

tiles::Topology BatchRequest::board_for(Size size) const {
  if (!reading.board) return {};
  const auto [width, height] = reading.board->size.value_or(size);
  return {width, height, reading.board->wraps, true};
}

// A full stack for each rule, unless that would leave threads idle or hold too many bytes at once.
std::uint64_t BatchRequest::numbers_to_stack(std::uint64_t inputs, Size size,
                                             std::uint64_t bytes_of_input) const {
  constexpr std::uint64_t kBytesOfFate = 1024;
  constexpr std::uint64_t kBytesOfRow = 256;
  constexpr std::uint64_t kMostBytes = 16 << 20;
  constexpr std::size_t kLeastMemory = 4 << 20;
  const tiles::Topology grid = board_for(size);
  const std::uint64_t capacity = tiles::BoardStack::capacity(engine);
  const std::size_t memory = memory_per_thread();
  if (memory < kLeastMemory || !tiles::BoardStack::pays(grid, capacity, engine)) return 0;
  // An engine steps only what is near life, and a stack the whole board.
  const Size used = {std::min(size.width, grid.width), std::min(size.height, grid.height)};
  if (grid.width * grid.height > std::max<Coord>(4 * used.width * used.height, Coord{kTileSide} * kTileSide))
    return 0;
  const std::uint64_t rows =
      goal && every ? std::min(every->count_up_to(goal->number), kMostRowsForInput) + 1 : 1;
  const std::uint64_t bytes = bytes_of_input + (goal ? rows * kBytesOfRow : kBytesOfFate) +
                              (writes_boards ? grid.width * grid.height : 0);
  const std::uint64_t room = std::min<std::uint64_t>(memory / 64, kMostBytes);
  const std::uint64_t rules = sweep.rule_count();
  std::uint64_t most = std::min({capacity * rules, (inputs - 1) / engine.threads + 1, room / bytes});
  if (most > sweep.size()) most -= most % sweep.size();
  return most > 1 && tiles::BoardStack::pays(grid, most / rules, engine) ? most : 0;
}

}  // namespace tilelife::driver
