// Runs the inputs of a chunk, alone or in stacks, and makes their rows and totals.
#include <fmt/format.h>

#include "driver/analysis/arena/arena_finder.hpp"
#include "driver/patterns/start.hpp"
#include "driver/support/io/file_identity.hpp"
#include "driver/support/io/output.hpp"
#include "driver/support/listing.hpp"
#include "driver/support/row_scan.hpp"
#include "driver/support/system/memory_budget.hpp"
#include "driver/support/text.hpp"
#include "driver/tasks/batch/batch_input.hpp"
#include "driver/tasks/batch/chunk_executor.hpp"
#include "driver/tasks/run/schedule.hpp"
#include "driver/views/figures.hpp"
#include "tiles/engines/make_engine.hpp"

namespace tilelife::driver {
namespace {

using tiles::BoardStack;

// What is known of an input so far.
struct InputResult {
  BatchInput input;
  bool is_stacked = false;  // and so needs no engine
  std::string name;
  Generation start = 0;
  std::optional<Fate> fate;
  std::string error;
  std::string rows;
  std::vector<std::string> messages;
};

bool passes(const RowFilter& filter, const Fate& fate, Generation start) {
  const auto holds = [&](const auto& test) { return std::ranges::any_of(census_of(fate), test); };
  // What has not settled has outlived any lifespan, and one not yet worked out may be long enough.
  return (filter.kinds.empty() || std::ranges::count(filter.kinds, fate.kind) != 0) &&
         (!filter.period || fate.period == filter.period ||
          holds([&](const CensusEntry& entry) { return entry.period == filter.period; })) &&
         (filter.object.empty() ||
          holds([&](const CensusEntry& entry) { return entry.apgcode == filter.object; })) &&
         (!filter.least_lifespan || !fate.settled_at || *fate.settled_at - start >= *filter.least_lifespan);
}

tiles::EngineOptions on_one_thread(tiles::EngineOptions options) {
  options.threads = 1;
  return options;
}

class Worker {
 public:
  explicit Worker(const BatchRequest& request) : request_(request) {}

  ChunkResult process(const Chunk& chunk, Generation earlier_lifespan) {
    if (earlier_lifespan > longest_lifespan_.value_or(0)) longest_lifespan_ = earlier_lifespan;
    ChunkResult result;
    const InputLog placed;
    try {
      std::vector<InputResult> stacked = run_in_stacks(chunk);
      for (std::uint64_t& done = result.totals.numbers_used; done < chunk.count; ++done) {
        request_.engine.interrupt.throw_if_raised();
        const BatchInput input(request_, chunk, chunk.first + done);
        if (input.is_repeat()) continue;
        InputResult outcome = stacked.empty() ? InputResult{input} : std::move(stacked[done]);
        complete(outcome, result.totals);
        result.totals.fingerprint += input.fingerprint();
        ++result.totals.inputs;
        result.rows += outcome.rows;
        result.messages.insert(result.messages.end(), outcome.messages.begin(), outcome.messages.end());
      }
    } catch (const tiles::Interrupt::Raised&) {
      result.is_cut_short = true;
    }
    for (const std::string& path : placed.paths()) result.placed_files[path] = FilePrefix::of(path).checksum;
    return result;
  }

 private:
  struct Finders {
    Finders(Generation limit, const tiles::EngineOptions& options) : general(limit, options) {}

    FateFinder general;
    std::unique_ptr<ArenaFinder> quick;  // null where memory is short
  };

  // An input that a request to stop may have cut short throws Interrupt::Raised, and adds nothing to the
  // totals.
  void complete(InputResult& outcome, Totals& totals) try {
    if (!outcome.is_stacked) request_.goal ? run_to_goal(outcome) : find_fate(outcome);
    if (outcome.fate) count_fate(*outcome.fate, outcome, totals);
  } catch (const std::exception&) {
    request_.engine.interrupt.throw_if_raised();
    const Overdraft overdraft;
    const Failure failure = current_failure();
    ++totals.bad_inputs;
    totals.status = std::max(totals.status, failure.status());
    outcome.error = failure.what();
    const bool names_itself = failure.has_place() || outcome.input.is_unreadable();
    outcome.messages.push_back(names_itself ? outcome.error : outcome.input.label() + ": " + outcome.error);
    if (!request_.goal) add_to_census(outcome.input, {.apgcode = "zz_ERROR", .count = 1}, totals);
    add_row(outcome);
  }

  Pattern read(InputResult& outcome) {
    PatternFile file = outcome.input.load(engine_->options());
    outcome.name = std::move(file.info.name);
    outcome.messages = std::move(file.warnings);
    return std::move(file.pattern);
  }

  void load(InputResult& outcome) {
    Pattern pattern = read(outcome);
    check_method(request_.engine, pattern->rule());
    engine_->load(std::move(pattern));
  }

  // Calls `stop_at` with each generation on the way to the goal that may have a row, and whether it has.
  void for_each_stop(const Schedule& schedule, const auto& stop_at) const {
    for (Generation now = schedule.first;; now = schedule.next_after(now)) {
      stop_at(now, request_.format && (request_.every ? schedule.shows(now) : now == schedule.last));
      if (now == schedule.last) return;
    }
  }

  [[nodiscard]] Schedule schedule_from(Generation first) const {
    const Schedule schedule = {first, request_.goal.value_or(Goal()).from(first), request_.every};
    if (schedule.count_after_first() > kMostRowsForInput)
      throw BadValue("this would give over " + counted(kMostRowsForInput, "row") + "; use a larger --every");
    return schedule;
  }

  void run_to_goal(InputResult& outcome) {
    load(outcome);
    const Schedule schedule = schedule_from(engine_->generation());
    const tiles::Observer observer = {.cells_unread_until = request_.with_digest ? 0 : schedule.last,
                                      .last = schedule.last};
    for_each_stop(schedule, [&](Generation now, bool has_row) {
      if (engine_->advance_to(now, observer) != tiles::Stop::kArrived)
        throw Failure(kStoppedAtLimit, Fate::stopped(engine_->generation()).evidence);
      if (!has_row) return;
      const auto digest = request_.with_digest ? std::optional(digest_of(*engine_)) : std::nullopt;
      add_row(outcome, Figures{now, engine_->summary(), digest});
    });
    if (!request_.writes_boards) return;
    const tiles::Topology& grid = engine_->rule().topology();
    outcome.rows.resize(grid.width * grid.height);
    for_each_cell({engine_->tiles()}, [&](Point cell) { outcome.rows[cell.y * grid.width + cell.x] = 1; });
  }

  void run_to_goal(BoardStack& stack, std::span<InputResult* const> boards) const {
    Generation before = 0;
    for_each_stop(schedule_from(0), [&](Generation now, bool has_row) {
      if (now != 0) stack.advance(now - std::exchange(before, now));
      for (int board = 0; has_row && board < stack.count(); ++board) {
        const auto digest = request_.with_digest ? std::optional(stack.digest(board)) : std::nullopt;
        add_row(*boards[board], Figures{now, stack.summary(board), digest});
      }
    });
    const Coord area = stack.rule().topology().width * stack.rule().topology().height;
    for (int board = 0; request_.writes_boards && board < stack.count(); ++board) {
      std::string& cells = boards[board]->rows;
      cells.resize(area);
      for (Coord first = 0; first < area; first += kTileSide) {
        spell_word(stack.word(board, first / kTileSide), 0, 1, &cells[first],
                   static_cast<int>(std::min<Coord>(area - first, kTileSide)));
      }
    }
  }

  // The boards of an array have one size, and no rule or generation of their own. If one of them is bad,
  // all are left to run alone.
  void run_stack(std::span<InputResult* const> boards) try {
    const BatchInput& first = boards[0]->input;
    const tiles::Rule rule = request_.has_soups() ? first.soup_rule() : read(*boards[0])->rule();
    if (!BoardStack::pays(rule.topology(), boards.size(), request_.engine)) return;
    BoardStack stack(rule, static_cast<int>(boards.size()), engine_->options());
    for (int board = 0; InputResult* const outcome : boards)
      request_.has_soups() ? draw_soup(outcome->input.soup(), stack, board++)
                           : stack.add(board++, *read(*outcome));
    if (request_.goal) {
      run_to_goal(stack, boards);
    } else {
      for (int board = 0; auto& fate : finders_for(first).general.fates_of(stack, *engine_))
        boards[board++]->fate = std::move(fate);
    }
    for (InputResult* outcome : boards) outcome->is_stacked = request_.goal || outcome->fate;
  } catch (const Failure&) {
    return;
  }

  // Gives an outcome for each input, or none at all. Those that are not stacked are to run alone, because
  // that is quicker, and so that errors and a shortage of memory have one path.
  std::vector<InputResult> run_in_stacks(const Chunk& chunk) try {
    if (chunk.count == 1 || !chunk.is_stack) return {};
    std::vector<InputResult> outcomes;
    outcomes.reserve(chunk.count);
    std::map<const tiles::Rule*, std::vector<InputResult*>> by_rule;
    for (std::uint64_t i = 0; i < chunk.count; ++i) {
      InputResult& outcome = outcomes.emplace_back(InputResult{{request_, chunk, chunk.first + i}});
      by_rule[outcome.input.rule()].push_back(&outcome);
    }
    const std::size_t capacity = BoardStack::capacity(request_.engine);
    for (const auto& [rule, boards] : by_rule) {
      for (std::size_t first = 0; first < boards.size(); first += capacity)
        run_stack(std::span(boards).subspan(first, std::min(capacity, boards.size() - first)));
    }
    return outcomes;
  } catch (const std::bad_alloc&) {
    return {};
  }

  Finders& finders_for(const BatchInput& input) {
    constexpr std::size_t kMostFinders = 16;
    constexpr std::size_t kAmpleMemory = std::size_t{32} << 20U;
    // Past that many, the rest share one, as rules come round in turn and none would be kept for long.
    const tiles::Rule* rule =
        finders_.size() < kMostFinders || finders_.contains(input.rule()) ? input.rule() : nullptr;
    Finders& finders = finders_.try_emplace(rule, request_.limit, request_.engine).first->second;
    if (!finders.quick && request_.memory_per_thread() >= kAmpleMemory)
      finders.quick = std::make_unique<ArenaFinder>(request_.limit, request_.engine);
    return finders;
  }

  // Making a map for a small soup, and loading it, would take about as long as finding its fate.
  bool draw_small_soup(const BatchInput& input) {
    if (!request_.has_soups() || !ArenaFinder::takes(request_.soup.size)) return false;
    small_soup_.clear();
    if (small_soup_rule_ != input.rule()) small_soup_.set_rule(input.soup_rule());
    small_soup_rule_ = input.rule();
    if (small_soup_.rule().topology().bounded()) return false;
    draw_soup(input.soup(), {}, tiles::kWholePlane, small_soup_);
    return true;
  }

  Fate fate_of(InputResult& outcome, bool seeks_longest) {
    Finders& finders = finders_for(outcome.input);
    const bool is_drawn = finders.quick && draw_small_soup(outcome.input);
    if (!is_drawn) load(outcome);
    const CellSource& start = is_drawn ? static_cast<const CellSource&>(small_soup_) : *engine_;
    outcome.start = start.generation();
    // An exact lifespan is dear, so it is worked out only for a row, or for a soup that could be the longest.
    const auto test_of_need = [&](auto latest_settling) -> FateTest {
      if (!request_.format && !seeks_longest) return {};
      return [&, latest_settling](const Fate& fate) {
        return (request_.format && passes(request_.filter, fate, outcome.start)) ||
               (seeks_longest && latest_settling() > longest_lifespan_);
      };
    };
    if (ArenaFinder* quick = finders.quick.get()) {
      if (auto fate = quick->fate_of(start, test_of_need([quick] { return quick->latest_settling(); })))
        return std::move(*fate);
    }
    if (is_drawn) load(outcome);
    return finders.general.fate_of(*engine_, test_of_need([this] { return engine_->generation(); }));
  }

  void find_fate(InputResult& outcome) {
    Fate& fate = outcome.fate.emplace(fate_of(outcome, request_.has_soups()));
    // A lifespan takes memory too, and is not worth the loss of a verdict.
    if (request_.has_soups() && fate.stopped_early) fate = fate_of(outcome, false);
    request_.engine.interrupt.throw_if_raised();
    if (fate.stopped_early) throw Failure(kStoppedAtLimit, fate.evidence);
  }

  void count_fate(const Fate& fate, InputResult& outcome, Totals& totals) {
    if (request_.has_soups() && fate.settled_at && fate.settled_at > longest_lifespan_) {
      longest_lifespan_ = fate.settled_at;
      totals.longest = {*fate.settled_at, outcome.input.number(), outcome.input.command()};
    }
    ++totals.kinds[std::string(name_of(fate.kind))];
    for (const CensusEntry& entry : census_of(fate)) add_to_census(outcome.input, entry, totals);
    if (passes(request_.filter, fate, outcome.start)) add_row(outcome);
  }

  void add_to_census(const BatchInput& input, const CensusEntry& entry, Totals& totals) const {
    Totals::Row& row =
        request_.sweep.has_columns
            ? totals.row_of(CensusKey{input.rule_text(), input.density_text(), entry.apgcode}.text(),
                            entry.name)
            : totals.row_of(entry.apgcode, entry.name);
    totals.add_sample(row, request_.samples, [&] { return input.command(); });
    row.second.count += entry.count;
  }

  void add_row(InputResult& outcome, const std::optional<Figures>& figures = {}) const {
    if (!request_.format) return;
    const BatchInput& input = outcome.input;
    std::string row;
    Record record(*request_.format, row);
    record.text("input", input.label());
    record.text("name", outcome.name);
    if (!request_.goal) {
      add_fate_fields(outcome.fate, record);
    } else if (figures) {
      add_figure_fields(*figures, record);
    } else {
      const std::string columns = figure_columns(request_.with_digest);
      for (const std::string_view key : split(columns, ",")) record.null(key);
    }
    record.text("error", outcome.error);
    record.text("reproduce", input.command());
    if (request_.sweep.has_columns) {
      record.text("rule", input.rule_text());
      request_.has_soups() ? record.literal("density", input.density_text()) : record.null("density");
    }
    record.end();
    outcome.rows += row;
  }

  const BatchRequest& request_;
  std::unique_ptr<Engine> engine_ = tiles::make_engine(on_one_thread(request_.engine));
  TileMap small_soup_{engine_->options()};
  std::optional<const tiles::Rule*> small_soup_rule_;  // the one of the sweep that it has
  // One for each rule of late, as each remembers the objects of its rule.
  std::map<const tiles::Rule*, Finders> finders_;
  // Of inputs that come before all those that this worker will have.
  std::optional<Generation> longest_lifespan_;
};

}  // namespace

BatchWorker make_batch_worker(const BatchRequest& request) {
  return std::bind_front(&Worker::process, std::make_shared<Worker>(request));
}

std::string batch_header(const BatchRequest& request) {
  if (request.format != RowFormat::kCsv) return "";
  return fmt::format("input,name,{},error,reproduce{}\n",
                     request.goal ? figure_columns(request.with_digest) : std::string(kFateColumns),
                     request.sweep.has_columns ? ",rule,density" : "");
}

}  // namespace tilelife::driver
