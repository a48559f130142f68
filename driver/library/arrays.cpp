// Cells as a byte each: into and out of a World, and as boards that are stepped without one.
#include <cstring>

#include "driver/library/internals.hpp"
#include "driver/patterns/placement.hpp"
#include "driver/support/row_scan.hpp"
#include "driver/support/system/machine.hpp"
#include "tiles/stacks/board_stack.hpp"

namespace tilelife {
namespace {

using tiles::BoardStack;
using tiles::Coord;
using tiles::kTileSide;
using tiles::Word;

// Arrays tend to come again and again in the same form, and compiling a rule costs more than stepping a small
// one. The result is valid until this thread next asks.
const tiles::Rule& rule_for_array(const Setting& setting, tiles::Size size) {
  thread_local std::optional<std::tuple<std::string, std::string, tiles::Size>> last_form;
  thread_local tiles::Rule rule;
  driver::check_size(size);
  if (const auto form = std::tie(setting.rule, setting.board, size); last_form != form) {
    rule = driver::rule_for(load_options_for(setting), {}, size);
    last_form = form;
  }
  return rule;
}

// The search for a 0 usually ends within a few bytes.
void require_dead_value(const std::uint8_t* cells, std::size_t count) {
  if (std::memchr(cells, 0, count) == nullptr && std::memcmp(cells, cells + 1, count - 1) != 0)
    throw InputError(
        "the array has several values and no 0, so which are dead is not known; give 0 for dead");
}

// The 64 cells from column `x` of a row, which may reach past either end of it.
Word word_in_row(const std::uint8_t* row, Coord width, Coord x) {
  if (x >= 0 && x + kTileSide <= width) return driver::word_of_bytes(row + x);
  const Coord first = std::max<Coord>(x, 0);
  return driver::word_of_bytes(row + first, std::min(x + kTileSide, width) - first) << (first - x);
}

void write_in_row(Word cells, std::uint8_t* row, Coord width, Coord x) {
  if (x >= 0 && x + kTileSide <= width) return driver::spell_word(cells, 0, 1, row + x);
  const Coord first = std::max<Coord>(x, 0);
  driver::spell_word(cells >> (first - x), 0, 1, row + first, std::min(x + kTileSide, width) - first);
}

// The rows of tiles that an array meets. Each is converted a row of cells at a time, since the bytes are far
// larger than the tiles.
struct ArrayBands {
  tiles::Box box;

  [[nodiscard]] std::size_t count() const { return tiles::tile_of(box.bottom) - tiles::tile_of(box.top) + 1; }
  [[nodiscard]] tiles::Nanoseconds time_each() const {
    return tiles::Nanoseconds(box.width() * kTileSide / 4);
  }
  // The first and last y of the array in one.
  [[nodiscard]] std::pair<Coord, Coord> rows(std::size_t index) const {
    const Coord top = (tiles::tile_of(box.top) + static_cast<Coord>(index)) * kTileSide;
    return {std::max(box.top, top), std::min(box.bottom, top + kTileSide - 1)};
  }
};

tiles::Pattern read_array(const std::uint8_t* cells, const tiles::Box& box, const tiles::Rule& rule,
                          const tiles::EngineOptions& options) {
  auto map = std::make_shared<tiles::TileMap>(options);
  map->set_rule(rule);
  const Coord left = tiles::tile_of(box.left);
  const ArrayBands bands = {box};
  map->draw_shares(bands.time_each(), bands.count(), [&](int thread, std::size_t index, std::size_t end) {
    for (; index < end; ++index) {
      options.interrupt.throw_if_raised();
      const auto [first, last] = bands.rows(index);
      std::vector<tiles::TileRows> band(tiles::tile_of(box.right) - left + 1);
      for (Coord y = first; y <= last; ++y) {
        const std::uint8_t* row = cells + (y - box.top) * box.width();
        for (Coord i = 0; i < std::ssize(band); ++i)
          band[i][tiles::within_tile(y)] = word_in_row(row, box.width(), (left + i) * kTileSide - box.left);
      }
      for (Coord i = 0; i < std::ssize(band); ++i)
        map->add_tile({left + i, tiles::tile_of(first)}, band[i], thread);
    }
  });
  return tiles::Pattern(std::move(map));
}

void write_array(const tiles::Engine& engine, const tiles::Box& box, std::uint8_t* cells) {
  const std::vector<tiles::TileView> views = engine.tiles_in(box);
  const ArrayBands bands = {box};
  engine.threads().for_each_index(bands.time_each(), bands.count(), [&](int, std::size_t index) {
    engine.options().interrupt.throw_if_raised();
    const auto [first, last] = bands.rows(index);
    const std::span<const tiles::TileView> band = driver::tiles_in_rows(views, first, last);
    for (Coord y = first; y <= last; ++y) {
      std::uint8_t* row = cells + (y - box.top) * box.width();
      std::fill_n(row, box.width(), 0);
      for (const auto& [tile, rows] : band)
        write_in_row((*rows)[tiles::within_tile(y)], row, box.width(), tile.x * kTileSide - box.left);
    }
  });
}

// For small boards, on one thread: to make an engine and touch its memory takes as long as to step one.
tiles::Engine& kept_engine(const tiles::EngineOptions& options, const StopFlag* stop) {
  thread_local std::unique_ptr<tiles::Engine> engine;
  thread_local const StopFlag* its_stop = nullptr;
  if (!engine || its_stop != stop || engine->options().memory_limit != options.memory_limit)
    engine = tiles::make_engine(options);
  its_stop = stop;
  return *engine;
}

// Steps boards in stacks where that pays, and otherwise each in an engine.
struct BoardsRun {
  Boards boards;
  // So many frames are written here: one for the generation `first`, and then one after each stride.
  std::uint8_t* results;
  std::uint64_t frames = 1;
  tiles::Generation first = 0;
  tiles::Generation stride = 0;

  void run(Setting setting, const Options& wishes) const {
    if (setting.board.empty()) setting.board = "torus";
    const tiles::Rule& rule = rule_for_array(setting, {boards.width, boards.height});
    const tiles::EngineOptions options = engine_options_for(wishes);
    if (boards.count < 0) throw InputError("the number of boards is negative");
    if (rule.topology().box() != tiles::Box::at({}, boards.width, boards.height))
      throw InputError("the board has the size of the arrays; write only torus or walls");
    if (boards.count == 0) return;
    require_dead_value(boards.cells, boards.count * area());

    // A larger board is worth all the threads by itself.
    const bool is_small = area() <= 1 << 20;
    const Coord capacity = BoardStack::capacity(options);
    const Coord stacks = tiles::divide_up(boards.count, capacity);
    const bool stacks_pay = BoardStack::pays(rule.topology(), boards.count, for_jobs(stacks, options));
    const Coord jobs = stacks_pay ? stacks : boards.count;
    // Jobs that run side by side have one thread each, and that thread's share of the memory.
    const bool side_by_side = stacks_pay || (is_small && boards.count > 1);
    tiles::ThreadPool threads(side_by_side ? for_jobs(jobs, options).threads : 1);
    tiles::EngineOptions each = options;
    if (side_by_side) each.threads = 1;
    each.memory_limit /= threads.size();
    threads.for_each_index(std::chrono::milliseconds(1), jobs, [&](int, Coord job) {
      if (stacks_pay)
        return step_in_stack(job * capacity, std::min(capacity, boards.count - job * capacity), rule, each);
      if (is_small && each.threads == 1) return step_in_engine(job, rule, kept_engine(each, wishes.stop));
      step_in_engine(job, rule, *tiles::make_engine(each));
    });
  }

  [[nodiscard]] Coord area() const { return boards.width * boards.height; }
  [[nodiscard]] std::uint8_t* result(std::uint64_t frame, Coord board) const {
    return results + (frame * boards.count + board) * area();
  }

  // With no more threads than there are jobs, or than the memory allows.
  static tiles::EngineOptions for_jobs(Coord jobs, tiles::EngineOptions options) {
    const int wanted = static_cast<int>(std::min<Coord>(options.threads, jobs));
    options.threads = driver::threads_within(wanted, options.memory_limit, std::size_t{8} << 20);
    return options;
  }

  void step_in_engine(Coord board, const tiles::Rule& rule, tiles::Engine& engine) const {
    const tiles::Box box = rule.topology().box();
    engine.load(read_array(boards.cells + board * area(), box, rule, engine.options()));
    for (std::uint64_t frame = 0; frame < frames; ++frame) {
      require_arrival(engine.advance(frame == 0 ? first : stride), engine);
      write_array(engine, box, result(frame, board));
    }
  }

  // Calls visit(word, offset, cells) for each word of the stack, with the place and number of its bytes.
  template <class Visit>
  void for_each_word_of(BoardStack& stack, const Visit& visit) const {
    const Coord cells = area();
    const Coord whole_words = cells / kTileSide;
    for (int board = 0; board < stack.count(); ++board) {
      for (Coord i = 0; i < whole_words; ++i)
        visit(stack.word(board, i), board * cells + i * kTileSide, kTileSide);
      visit(stack.word(board, whole_words), board * cells + whole_words * kTileSide, cells % kTileSide);
    }
  }

  void step_in_stack(Coord board, Coord count, const tiles::Rule& rule,
                     const tiles::EngineOptions& options) const {
    BoardStack stack(rule, static_cast<int>(count), options);
    for_each_word_of(stack, [bytes = boards.cells + board * area()](Word& word, Coord offset, int cells) {
      word = driver::word_of_bytes(bytes + offset, cells);
    });
    for (std::uint64_t frame = 0; frame < frames; ++frame) {
      options.interrupt.throw_if_raised();
      stack.advance(frame == 0 ? first : stride);
      for_each_word_of(stack, [bytes = result(frame, board)](Word word, Coord offset, int cells) {
        driver::spell_word(word, 0, 1, bytes + offset, cells);
      });
    }
  }
};

tiles::Population count_frames(tiles::Generation generations, tiles::Generation every) {
  if (every == 0) throw InputError("every must be at least 1");
  return tiles::Population{generations / every} + 1;
}

}  // namespace

void World::load_array(const std::uint8_t* cells, std::int64_t width, std::int64_t height,
                       const Setting& setting) {
  state_->replace(setting, [&](const driver::LoadOptions& reading) {
    driver::check_size({width, height});
    const tiles::Rule rule = driver::rule_for(reading, {}, {width, height});
    const auto box = tiles::Box::at(driver::default_corner(rule.topology(), {width, height}), width, height);
    driver::require_on_grid(box, rule.topology());
    require_dead_value(cells, width * height);
    return driver::PatternFile{read_array(cells, box, rule, reading.engine)};
  });
}

void World::to_array(const Bounds& window, std::uint8_t* cells) const {
  with_public_errors([&] { write_array(*state_->engine, box_for(window), cells); });
}

// NOLINTBEGIN(readability-non-const-parameter): it overlooks what an aggregate does with them
void step(const Boards& boards, std::uint8_t* after, std::uint64_t generations, const Setting& setting,
          const Options& options) {
  with_public_errors([&] { BoardsRun{boards, after, 1, generations}.run(setting, options); });
}

void history(const Boards& boards, std::uint8_t* frames, std::uint64_t generations, std::uint64_t every,
             const Setting& setting, const Options& options) {
  const auto count = static_cast<std::uint64_t>(count_frames(generations, every));
  with_public_errors([&] { BoardsRun{boards, frames, count, 0, every}.run(setting, options); });
}
// NOLINTEND(readability-non-const-parameter)

std::size_t history_bytes(std::uint64_t frame_bytes, std::uint64_t generations, std::uint64_t every,
                          const Options& options) {
  const tiles::Population frames = count_frames(generations, every);
  require_memory("the history", frames, frame_bytes, engine_options_for(options),
                 "; keep fewer frames or boards");
  return static_cast<std::size_t>(frames * frame_bytes);
}

}  // namespace tilelife
