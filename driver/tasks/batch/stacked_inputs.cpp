#include "driver/tasks/batch/stacked_inputs.hpp"

#include "driver/support/row_scan.hpp"

namespace tilelife::driver {
namespace {

using tiles::BoardStack;

class StackedChunk {
 public:
  StackedChunk(const BatchRequest& request, const Chunk& chunk, const FindFates& find_fates)
      : request_(request),
        chunk_(chunk),
        find_fates_(find_fates),
        options_(request.engine),
        results_(chunk.count) {
    options_.threads = 1;
  }

  std::vector<std::optional<StackedResult>> run() {
    std::map<const tiles::Rule*, std::vector<std::uint64_t>> by_rule;
    for (std::uint64_t i = 0; i < chunk_.count; ++i)
      by_rule[request_.sweep.rule(input(i).setting())].push_back(i);
    const std::size_t capacity = BoardStack::capacity(options_);
    for (const auto& [rule, members] : by_rule) {
      for (std::size_t first = 0; first < members.size(); first += capacity)
        run_stack(std::span(members).subspan(first, std::min(capacity, members.size() - first)));
    }
    return std::move(results_);
  }

 private:
  // An input is known here by its place in the chunk.
  using Members = std::span<const std::uint64_t>;

  [[nodiscard]] BatchInput input(std::uint64_t member) const {
    return {request_, chunk_, chunk_.first + member};
  }
  [[nodiscard]] bool has_soups() const { return request_.source == BatchRequest::Source::kSoups; }

  // The boards of an array have one size, and no name, rule or generation of their own.
  [[nodiscard]] std::optional<Pattern> read_board(std::uint64_t member) const try {
    PatternFile file = input(member).load(options_);
    return file.warnings.empty() ? std::optional(std::move(file.pattern)) : std::nullopt;
  } catch (const Failure&) {
    return std::nullopt;
  }

  // Gives each board's result, or null for one that could not be read.
  std::vector<std::optional<StackedResult>*> draw(Members members, BoardStack& stack) {
    std::vector<std::optional<StackedResult>*> results(members.size());
    for (int board = 0; board < stack.count(); ++board) {
      if (has_soups()) {
        draw_soup(input(members[board]).soup(), stack, board);
      } else if (const std::optional<Pattern> cells = read_board(members[board])) {
        stack.add(board, **cells);
      } else {
        continue;
      }
      results[board] = &results_[members[board]];
    }
    return results;
  }

  void run_stack(Members members) {
    std::optional<tiles::Rule> rule;
    if (has_soups()) rule = input(members[0]).soup_rule();
    for (std::size_t i = 0; !rule && i < members.size(); ++i) {
      if (const std::optional<Pattern> cells = read_board(members[i])) rule = (*cells)->rule();
    }
    if (!rule || !BoardStack::pays(rule->topology(), members.size(), request_.engine)) return;
    BoardStack stack(*rule, static_cast<int>(members.size()), options_);
    const std::vector<std::optional<StackedResult>*> places = draw(members, stack);
    std::vector<StackedResult> found(members.size());
    if (request_.goal) {
      follow(stack, request_.goal->from(0), found);
    } else {
      for (int board = 0; std::optional<Fate> & fate : find_fates_(input(members[0]), stack))
        found[board++].fate = std::move(fate);
    }
    for (int board = 0; board < stack.count(); ++board) {
      if (places[board] != nullptr && (request_.goal || found[board].fate))
        *places[board] = std::move(found[board]);
    }
  }

  void follow(BoardStack& stack, Generation last, std::vector<StackedResult>& found) const {
    const Schedule schedule = {0, last, request_.every};
    for (Generation now = 0;;) {
      for (int board = 0; request_.has_row_at(schedule, now) && board < stack.count(); ++board) {
        found[board].figures.push_back(
            {now, stack.summary(board),
             request_.with_digest ? std::optional(stack.digest(board)) : std::nullopt});
      }
      if (now == last) break;
      const Generation before = std::exchange(now, schedule.next_after(now));
      stack.advance(now - before);
    }
    const Coord area = stack.rule().topology().width * stack.rule().topology().height;
    for (int board = 0; request_.writes_boards && board < stack.count(); ++board) {
      std::string& cells = found[board].cells;
      cells.resize(area);
      for (Coord first = 0; first < area; first += kTileSide) {
        spell_word(stack.word(board, first / kTileSide), 0, 1, &cells[first],
                   static_cast<int>(std::min<Coord>(area - first, kTileSide)));
      }
    }
  }

  const BatchRequest& request_;
  const Chunk& chunk_;
  const FindFates& find_fates_;
  tiles::EngineOptions options_;
  std::vector<std::optional<StackedResult>> results_;
};

}  // namespace

std::vector<std::optional<StackedResult>> run_in_stacks(const BatchRequest& request, const Chunk& chunk,
                                                        const FindFates& find_fates) try {
  if (chunk.count == 1 || !chunk.is_stack) return {};
  return StackedChunk(request, chunk, find_fates).run();
} catch (const std::bad_alloc&) {
  return {};
}

}  // namespace tilelife::driver
