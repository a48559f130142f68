#include "driver/tasks/check/expectations.hpp"

#include <fmt/format.h>

#include <filesystem>

#include "driver/patterns/readers/load.hpp"
#include "driver/patterns/readers/pattern_cutter.hpp"
#include "driver/support/io/file_identity.hpp"
#include "driver/support/io/numbered_path.hpp"
#include "driver/tasks/check/board_comparer.hpp"

namespace tilelife::driver {
namespace {

// Each call reads a file from its start.
using OpenAgain = std::function<std::unique_ptr<ByteSource>()>;

// What a pipe gives is kept, as it must be looked at before the run and again during it.
OpenAgain opener_of(const std::string& path) {
  if (path != "-" && is_plain_file(path)) return [path] { return open_file(path); };
  const std::unique_ptr<ByteSource> pipe = open_file(path);
  const auto bytes = std::make_shared<std::string>();
  pipe->pass(~std::uint64_t{0}, [&](std::string_view more) { *bytes += more; });
  return [name = pipe->name(), bytes] { return open_memory(name, *bytes); };
}

// Gives the warnings of its first board alone, since what is doubtful in one is so in all.
struct BoardChecker {
  BoardComparer comparer;
  Console& console;
  bool is_lone = false;
  bool has_warned = false;

  std::optional<Difference> check(const BoardComparer::ReadFile& read, const std::string& path,
                                  const CellSource& ours) {
    const BoardComparer::Comparison found = comparer.compare(read, path, ours, is_lone);
    if (std::exchange(has_warned, true)) return found.difference;
    for (const std::string& warning : found.warnings) console.warn(warning);
    return found.difference;
  }
};

Claims claims_of_numbered_files(const std::string& path, BoardChecker checker) {
  const std::vector<NumberedFile> files = find_numbered_files(path);
  if (files.empty())
    throw BadValue("--check: no file is named like " + path + ", with a generation for the %d");
  Claims claims = {path, "file"};
  for (const NumberedFile& file : files)
    InputLog::note(file.path), claims.generations.push_back(file.generation);
  claims.compare = [files, checker](std::size_t index, const Frame& frame) mutable {
    const auto read = [&](const LoadOptions& as) { return read_pattern(open_file(files[index].path), as); };
    return checker.check(read, files[index].path, *frame.pattern);
  };
  return claims;
}

// Boards that do not say which generations they are stand for those that the run shows, in turn.
std::vector<Generation> generations_of_boards(const CheckRequest& request, const OpenAgain& open,
                                              const CellSource& start, BoardChecker& checker) {
  const LoadOptions& options = checker.comparer.options;
  std::vector<Generation> generations;
  bool has_start = false;
  for (PatternCutter cutter(open(), options); const auto text = cutter.next(options.engine.memory_limit);) {
    if (generations.empty())
      has_start = !checker.check(std::bind_front(&PatternText::read, &*text), "", start);
    // A bad one is refused when its turn comes.
    generations.push_back(unless_bad_input([&] { return text->read(options).pattern->generation(); }));
  }
  if (generations.back() != 0 &&
      std::ranges::adjacent_find(generations, std::greater_equal()) == generations.end())
    return generations;
  if (generations.size() == 1)
    throw BadValue("--check: say with -g which generation " + open()->name() +
                   " holds, or put %d in the name");

  const Generation first = start.generation();
  if (generations.size() == 2 && has_start && request.last && !request.every) return {first, *request.last};
  const Schedule endless = {first, ~Generation{0}, request.every.value_or(Every())};
  Generation next = has_start ? first : endless.next_after(first);
  std::ranges::generate(generations, [&] { return std::exchange(next, endless.next_after(next)); });
  return generations;
}

Claims claims_of_boards(const CheckRequest& request, const OpenAgain& open, const CellSource& start,
                        BoardChecker checker) {
  const LoadOptions& options = checker.comparer.options;
  std::size_t count = 0;
  for (PatternCutter cutter(open(), options); count < 2 && cutter.next(0);) ++count;
  const std::string name = open()->name();
  checker.is_lone = count == 1 && request.last;
  Claims claims = {name, "board",
                   checker.is_lone ? std::vector{request.last.value_or(0)}
                                   : generations_of_boards(request, open, start, checker)};
  if (count == 1) {
    claims.compare = [open, name, checker](std::size_t, const Frame& frame) mutable {
      return checker.check([&](const LoadOptions& as) { return read_pattern(open(), as); }, name,
                           *frame.pattern);
    };
    return claims;
  }
  claims.compare = [name, checker, cutter = std::make_shared<PatternCutter>(open(), options),
                    passed = std::size_t{0}](std::size_t index, const Frame& frame) mutable {
    while (passed++ < index) cutter->next(0);
    const auto text = cutter->next(checker.comparer.options.engine.memory_limit).value_or(PatternText{name});
    return checker.check(std::bind_front(&PatternText::read, &text), fmt::format("{}#{}", name, index + 1),
                         *frame.pattern);
  };
  return claims;
}

Expectations expectations_in_file(const CheckRequest& request, const CellSource& start,
                                  const BoardChecker& checker) {
  // More rows than this, each with its own first number, are no list of cells.
  constexpr std::size_t kLongestDoubtfulTable = 1000;
  const OpenAgain open = opener_of(request.path);
  const auto boards = [&] { return claims_of_boards(request, open, start, checker); };
  std::optional<Claims> table =
      is_surely_a_pattern(open()) ? std::nullopt : claims_of_table(open(), checker.console);
  if (!table) return Expectations(boards());
  const std::vector<Generation>& rows = table->generations;
  if (table->has_header || rows.size() > kLongestDoubtfulTable) return Expectations(*std::move(table));

  // Bare numbers may be cells too. They are if they hold the start, as when a program has only copied its
  // list, or if as a table they would neither begin nor end with the run.
  const Generation first = start.generation();
  const auto hold_start = [&] {
    const Claims cells = claims_of_boards({.last = first, .every = request.every}, open, start, checker);
    return cells.generations[0] == first && !cells.compare(0, {{first}, &start});
  };
  if (unless_bad_input(hold_start)) return Expectations(boards());
  auto cells = request.last ? unless_bad_input([&] { return std::optional(boards()); }) : std::nullopt;
  if (cells && rows.front() != first && rows.back() != request.last) return Expectations(*cells);
  return Expectations(*table, cells && cells->generations.size() == 1 ? cells : std::nullopt);
}

}  // namespace

std::size_t Expectations::keep_between(const Schedule& run, bool is_asked) {
  const std::vector<Generation>& generations = claims_.generations;
  first_ = next_ = std::ranges::lower_bound(generations, run.first) - generations.begin();
  end_ = std::ranges::upper_bound(generations, run.last) - generations.begin();
  last_of_run_ = run.last;
  const Generation reached = size() == 0 ? run.first : generations[end_ - 1];
  // A stride may pass over the last generation.
  const bool is_last_shown = run.every && reached != run.first &&
                             run.every->count_up_to(reached) == run.every->count_up_to(run.last);
  const std::string opening = fmt::format("{}: there is no {}", claims_.file, noun());
  if (!is_asked && reached == run.first) {
    lack_ = {reached,
             {fmt::format("{} after generation {}, and the start alone proves nothing", opening, reached)}};
  } else if (size() == 0 || (reached != run.last && !is_last_shown)) {
    const std::string others =
        size() == 0 ? "nor is there for any other of the run" : fmt::format("those up to {} agree", reached);
    lack_ = {reached, {fmt::format("{} for generation {}, the last; {}", opening, run.last, others)}};
  }
  return generations.size() - size();
}

std::optional<Generation> Expectations::next() const {
  if (held_) return last_of_run_;
  if (next_ < end_) return claims_.generations[next_];
  return lack_ ? std::optional(lack_->generation) : std::nullopt;
}

std::optional<Difference> Expectations::compare(const Frame& frame) {
  for (; !held_ && next_ < end_ && claims_.generations[next_] == frame.generation; ++next_) {
    held_ = claims_.compare(next_, frame);
    if (held_ && next_ > first_) held_->right_until = claims_.generations[next_ - 1];
  }
  if (!held_ && next_ == end_) held_ = lack_;
  if (!held_ || (other_reading_ && frame.generation != last_of_run_)) return std::nullopt;
  next_ = end_;
  lack_.reset();
  if (other_reading_ && unless_bad_input([&] { return !other_reading_->compare(0, frame); })) {
    claims_.noun = other_reading_->noun;
    first_ = end_ - 1;
    held_.reset();
  }
  return std::exchange(held_, std::nullopt);
}

std::unique_ptr<Expectations> expect(const CheckRequest& request, const CellSource& start, Console& console) {
  const BoardChecker checker = {{request.reading, start.rule().topology(), request.likely_areas}, console};
  if (std::error_code ignored;
      numbered_path(request.path, 0) && !std::filesystem::exists(request.path, ignored))
    return std::make_unique<Expectations>(claims_of_numbered_files(request.path, checker));
  return std::make_unique<Expectations>(expectations_in_file(request, start, checker));
}

}  // namespace tilelife::driver
