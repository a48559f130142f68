// Stepping many boards at once: in stacks where that pays, and otherwise each in a World.
#include <fmt/format.h>

#include "driver/library/world_state.hpp"
#include "driver/support/row_scan.hpp"
#include "tiles/stacks/board_stack.hpp"

namespace tilelife {
namespace {

using tiles::BoardStack;
using tiles::Coord;
using tiles::Generation;
using tiles::kTileSide;

// The generations that are written: the first, and then one after each stride.
struct Frames {
  std::uint8_t* cells;
  std::uint64_t count = 1;
  Generation first = 0;
  Generation stride = 0;

  [[nodiscard]] Generation leading_to(std::uint64_t frame) const { return frame == 0 ? first : stride; }
};

// For small boards, on one thread: making a world takes as long as stepping one of those.
World& kept_world(const Options& options) {
  thread_local std::optional<World> world;
  if (!world || world->options().memory_limit != options.memory_limit ||
      world->options().stop != options.stop)
    world.emplace(options, Engine::kAuto);
  return *world;
}

class BoardsRun {
 public:
  BoardsRun(const Boards& boards, const Frames& frames, const Setting& setting, const Options& options)
      : boards_(boards),
        frames_(frames),
        setting_{setting.rule, setting.board.empty() ? "torus" : setting.board},
        rule_(library::rule_for_array(setting_, {boards.width, boards.height})),
        engine_(library::engine_options_for(options, Engine::kAuto)),
        stop_(options.stop) {}

  void run() {
    if (boards_.count < 0) throw InputError("the number of boards is negative");
    if (rule_.topology().box() != tiles::Box::at({}, boards_.width, boards_.height))
      throw InputError("the board has the size of the arrays; write only torus or walls");
    if (boards_.count == 0) return;
    library::require_dead_value({boards_.cells, static_cast<std::size_t>(boards_.count * area())});
    const Coord capacity = BoardStack::capacity(engine_);
    const Coord stacks = tiles::divide_up(boards_.count, capacity);
    if (BoardStack::pays(rule_.topology(), boards_.count, options_for(stacks))) {
      share_out(stacks, [&](Coord stack, const tiles::EngineOptions& options) {
        step_in_stack(stack * capacity, std::min(capacity, boards_.count - stack * capacity), options);
      });
    } else if (library::is_small_array(rule_.topology().box()) &&
               (boards_.count > 1 || engine_.threads == 1)) {
      share_out(boards_.count, [&](Coord board, const tiles::EngineOptions& options) {
        step_in_world(board, kept_world({1, options.memory_limit, stop_}));
      });
    } else {
      World world({engine_.threads, engine_.memory_limit, stop_}, Engine::kAuto);
      for (Coord board = 0; board < boards_.count; ++board) step_in_world(board, world);
    }
  }

 private:
  [[nodiscard]] Coord area() const { return boards_.width * boards_.height; }
  [[nodiscard]] std::uint8_t* result(std::uint64_t frame, Coord board) const {
    return frames_.cells + (frame * boards_.count + board) * area();
  }

  // With no more threads than there are jobs, or than the memory allows.
  [[nodiscard]] tiles::EngineOptions options_for(Coord jobs) const {
    constexpr std::size_t kBytesForThread = std::size_t{8} << 20;
    tiles::EngineOptions options = engine_;
    const auto most = static_cast<Coord>(std::max<std::size_t>(options.memory_limit / kBytesForThread, 1));
    options.threads = static_cast<int>(std::min<Coord>({options.threads, jobs, most}));
    return options;
  }

  // Each job has one thread, and that thread's share of the memory.
  template <class Job>
  void share_out(Coord jobs, const Job& job) const {
    tiles::EngineOptions options = options_for(jobs);
    tiles::ThreadPool threads(std::exchange(options.threads, 1));
    options.memory_limit /= threads.size();
    threads.for_each_index(std::chrono::milliseconds(1), jobs,
                           [&](int, std::size_t index) { job(index, options); });
  }

  void step_in_world(Coord board, World& world) const {
    world.load_array(boards_.cells + board * area(), boards_.width, boards_.height, setting_);
    for (std::uint64_t frame = 0; frame < frames_.count; ++frame) {
      world.step(frames_.leading_to(frame));
      world.to_array({{}, {boards_.width - 1, boards_.height - 1}}, result(frame, board));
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

  void step_in_stack(Coord first, Coord count, const tiles::EngineOptions& options) const {
    BoardStack stack(rule_, static_cast<int>(count), options);
    for_each_word_of(stack,
                     [bytes = boards_.cells + first * area()](tiles::Word& word, Coord offset, int cells) {
                       word = driver::word_of_bytes(bytes + offset, cells);
                     });
    for (std::uint64_t frame = 0; frame < frames_.count; ++frame) {
      options.interrupt.throw_if_raised();
      stack.advance(frames_.leading_to(frame));
      for_each_word_of(stack, [bytes = result(frame, first)](tiles::Word word, Coord offset, int cells) {
        driver::spell_word(word, 0, 1, bytes + offset, cells);
      });
    }
  }

  Boards boards_;
  Frames frames_;
  Setting setting_;
  tiles::Rule rule_;
  tiles::EngineOptions engine_;
  const StopFlag* stop_;
};

tiles::Population count_frames(Generation generations, Generation every) {
  if (every == 0) throw InputError("every must be at least 1");
  return tiles::Population{generations / every} + 1;
}

}  // namespace

void step(const Boards& boards, std::uint8_t* after, std::uint64_t generations, const Setting& setting,
          const Options& options) {
  library::with_public_errors(
      [&] { BoardsRun(boards, {.cells = after, .first = generations}, setting, options).run(); });
}

void history(const Boards& boards, std::uint8_t* frames, std::uint64_t generations, std::uint64_t every,
             const Setting& setting, const Options& options) {
  const auto count = static_cast<std::uint64_t>(count_frames(generations, every));
  library::with_public_errors(
      [&] { BoardsRun(boards, {.cells = frames, .count = count, .stride = every}, setting, options).run(); });
}

std::size_t history_bytes(std::uint64_t frame_bytes, std::uint64_t generations, std::uint64_t every,
                          const Options& options) {
  const tiles::Population bytes = count_frames(generations, every) * frame_bytes;
  const std::size_t limit = library::engine_options_for(options, Engine::kAuto).memory_limit;
  if (bytes <= limit) return static_cast<std::size_t>(bytes);
  throw LimitError(fmt::format(
      "the history would need {} of memory, and the limit is {}; keep fewer frames or boards",
      driver::bytes_text(static_cast<double>(bytes)), driver::bytes_text(static_cast<double>(limit))));
}

}  // namespace tilelife
