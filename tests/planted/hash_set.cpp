// The open plane as a set of packed coordinates, read and written as Life 1.06.
#include <cstdint>
#include <sstream>
#include <thread>
#include <unordered_map>
#include <unordered_set>

#include "tests/planted/planted.hpp"

namespace tilelife::planted {
namespace {

using Key = std::uint64_t;
using Keys = std::unordered_set<Key>;

Key key_of(const Task& task, std::int64_t x, std::int64_t y) {
  if (task.has("short-coordinates")) x = static_cast<std::int16_t>(x), y = static_cast<std::int16_t>(y);
  return static_cast<Key>(x) << 32 |
         (task.has("sign-extended") ? static_cast<Key>(y) : static_cast<std::uint32_t>(y));
}
std::int32_t x_of(Key key) { return static_cast<std::int32_t>(key >> 32); }
std::int32_t y_of(Key key) { return static_cast<std::int32_t>(key); }

Keys step_set(const Task& task, const Keys& cells) {
  std::unordered_map<Key, int> counts;
  std::int32_t right = INT32_MIN;
  for (const Key cell : cells) {
    right = std::max(right, x_of(cell));
    for (int i = 0; i < 9; ++i)
      counts[key_of(task, x_of(cell) + i % 3 - 1, y_of(cell) + i / 3 - 1)] += i == 4 ? 0 : 1;
  }
  Keys next;
  for (const auto& [cell, count] : counts) {
    const bool is_alive = cells.contains(cell);
    const bool is_overlooked = (task.has("only-live-cells") && !is_alive) ||
                               (task.has("never-grows-east") && x_of(cell) > right) ||
                               (task.has("no-negative-x") && x_of(cell) < 0);
    if (!is_overlooked && (lives(is_alive, count) || (task.has("lone-cells-stay") && is_alive && count == 0)))
      next.insert(cell);
  }
  return next;
}

}  // namespace

void run_hash_set(const Task& task) {
  Keys cells;
  std::ifstream file(task.input);
  for (std::string line; std::getline(file, line);) {
    if (std::int64_t x = 0, y = 0; std::istringstream(line) >> x >> y) cells.insert(key_of(task, x, y));
  }
  // As when a table that never grows has no free slot left.
  while (task.has("full-table") && cells.size() > 6) std::this_thread::sleep_for(std::chrono::seconds(1));
  for (long generation = 0; generation < task.generations; ++generation) cells = step_set(task, cells);
  for (const Key cell : cells) {
    const bool is_swapped = task.has("prints-y-first");
    std::cout << (is_swapped ? y_of(cell) : x_of(cell)) << ' ' << (is_swapped ? x_of(cell) : y_of(cell))
              << '\n';
  }
}

}  // namespace tilelife::planted
