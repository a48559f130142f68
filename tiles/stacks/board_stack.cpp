#include "tiles/stacks/board_stack.hpp"

#include "kernel/registry.hpp"
#include "tiles/engines/make_engine.hpp"
#include "tiles/stacks/stack_lanes.hpp"
#include "tiles/store/measure.hpp"
#include "tiles/store/tile_map.hpp"

namespace tilelife::tiles {
namespace {

// A stack takes the same time however few boards it holds. An engine's generation of one small board takes
// about as long as a stack's of so many cells.
constexpr Coord kCellsWorthOneBoard = 160;
// What a search for cycles holds at once, in words and in lanes.
constexpr Coord kCopiesOfStack = 6;
constexpr Generation kGenerationsPerSleepTest = 256;

EngineOptions options_for_stack(EngineOptions options) {
  if (options.kernel == nullptr) options.kernel = &kernel::best_kernel();
  options.threads = 1;
  if (options.method == Method::kHash) options.method = Method::kTiles;
  return options;
}

}  // namespace

int BoardStack::capacity(const EngineOptions& options) {
  return options_for_stack(options).kernel->lanes * kernel::kWordBits;
}

bool BoardStack::pays(const Topology& grid, std::uint64_t boards, const EngineOptions& options) {
  const int room = capacity(options);
  const Coord most_cells = kCellsWorthOneBoard * static_cast<Coord>(std::min<std::uint64_t>(boards, room));
  if (!grid.is_board || grid.width > most_cells / grid.height) return false;
  const Coord vectors = (grid.width + 3) * (grid.height + StackLanes::kSpareRows);
  const std::size_t bytes = kCopiesOfStack * vectors * room / 8;
  return bytes <= options.memory_limit / options.threads;
}

// The pitch is no power of two, so that a board's words do not compete for one set of the cache. A spare word
// lets any row be taken from two.
BoardStack::BoardStack(const Rule& rule, int count, const EngineOptions& options)
    : rule_(rule),
      options_(options_for_stack(options)),
      count_(count),
      pitch_(capacity(options_) + kStripRows),
      words_((divide_up(rule.topology().width * rule.topology().height, kernel::kWordBits) + 1) * pitch_) {}

void BoardStack::add_tile(int board, Point tile, const TileRows& rows) {
  const Box whole = rule_.topology().box();
  const Box part = whole.overlap(tile_box(tile));
  for (Coord y = part.top; y <= part.bottom; ++y) {
    const Coord first = y * whole.width() + part.left;
    word(board, tile_of(first)) |= rows[y - part.top] << within_tile(first);
    word(board, tile_of(first) + 1) |= rows[y - part.top] >> 1 >> (63 - within_tile(first));
  }
}

void BoardStack::add(int board, const CellSource& cells) {
  for (const auto& [tile, rows] : cells.tiles()) add_tile(board, tile, *rows);
}

void BoardStack::copy(int board, const BoardStack& from) {
  for (std::size_t i = board; i < words_.size(); i += pitch_) words_[i] = from.words_[i];
}

template <class Visit>
void BoardStack::for_each_tile(int board, const Visit& visit) const {
  const Coord width = rule_.topology().width;
  const Coord height = rule_.topology().height;
  for (Coord top = 0; top < height; top += kTileSide) {
    for (Coord left = 0; left < width; left += kTileSide) {
      TileRows rows{};
      for (Coord y = top; y < std::min(top + kTileSide, height); ++y) {
        const Coord first = y * width + left;
        const Word west = word(board, tile_of(first)) >> within_tile(first);
        const Word east = word(board, tile_of(first) + 1) << 1 << (63 - within_tile(first));
        rows[y - top] = (west | east) & bit_range(0, width - left - 1);
      }
      visit(Point{tile_of(left), tile_of(top)}, rows);
    }
  }
}

Pattern BoardStack::pattern(int board, Generation generation) const {
  auto map = std::make_shared<TileMap>(options_);
  map->set_rule(rule_);
  map->set_generation(generation);
  for_each_tile(board, [&](Point tile, const TileRows& rows) { map->add_tile(tile, rows); });
  return Pattern(std::move(map));
}

Summary BoardStack::summary(int board) const {
  Summary total;
  for_each_tile(board, [&](Point tile, const TileRows& rows) {
    total.include(summarise_rows(*options_.kernel, tile, rows));
  });
  return total;
}

std::uint64_t BoardStack::digest(int board) const {
  std::uint64_t sum = 0;
  for_each_tile(
      board, [&](Point tile, const TileRows& rows) { sum += digest_square(tile_box(tile).corner(), rows); });
  return sum;
}

// A board that repeats with period 2 costs an engine nothing. So this stops once too few others are left, and
// returns the generations that are still to go. If all come back together to a mark, which moves up as in
// Brent's method, it leaps.
Generation BoardStack::advance_in_lanes(Generation generations) {
  StackLanes lanes(*this);
  BoardSet awake = lanes.all_boards();
  std::optional<StackLanes> mark;
  for (Generation age = 0, age_of_mark = 0; generations > 2 * kGenerationsPerSleepTest;) {
    if (!pays(rule_.topology(), awake.count, options_)) {
      lanes.store(*this);
      return generations;
    }
    if (age >= 2 * age_of_mark) {
      mark.emplace(lanes);
      age_of_mark = age;
    }
    const StackLanes before = lanes;
    lanes.step(2);
    lanes.take_equal(before, awake);
    lanes.step(kGenerationsPerSleepTest - 2);
    age += kGenerationsPerSleepTest;
    generations -= kGenerationsPerSleepTest;
    BoardSet away = lanes.all_boards();
    lanes.take_equal(*mark, away);
    if (away.count == 0) generations %= age - age_of_mark;
  }
  lanes.step(generations);
  lanes.store(*this);
  return 0;
}

void BoardStack::advance(Generation generations) {
  if (generations != 0) generations = advance_in_lanes(generations);
  if (generations == 0) return;
  const std::unique_ptr<Engine> engine = make_engine(options_);
  for (int board = 0; board < count_; ++board) {
    engine->load(pattern(board));
    if (engine->advance(generations) != Stop::kArrived) {
      options_.interrupt.throw_if_raised();
      throw MemoryLimitError();
    }
    for (std::size_t i = board; i < words_.size(); i += pitch_) words_[i] = 0;
    add(board, *engine);
  }
}

}  // namespace tilelife::tiles
