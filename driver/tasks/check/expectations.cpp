#include "driver/tasks/check/expectations.hpp"

#include <fmt/format.h>

#include <filesystem>

#include "driver/patterns/readers/load.hpp"
#include "driver/support/errors.hpp"
#include "driver/support/io/numbered_path.hpp"

namespace tilelife::driver {
namespace {

// What a pipe gives is kept, as it must be looked at before the run and again during it.
OpenAgain opener_of(const std::string& path) {
  if (path != "-" && is_plain_file(path)) return [path] { return open_file(path); };
  const std::unique_ptr<ByteSource> pipe = open_file(path);
  std::string bytes;
  pipe->pass(~std::uint64_t{0}, [&](std::string_view more) { bytes += more; });
  return [name = pipe->name(), bytes = std::move(bytes)] { return open_memory(name, bytes); };
}

template <class Attempt>
auto unless_bad_input(const Attempt& attempt) -> decltype(attempt()) try {
  return attempt();
} catch (const InputError&) {
  return {};
}

// As when a program has only copied its list of cells, which could pass for a table by chance.
bool holds_start(CheckRequest request, const OpenAgain& open, const CellSource& start, Console& console) {
  request.last = start.generation();
  const std::unique_ptr<Expectations> cells = expect_boards(request, open, start, console);
  return cells->next() == start.generation() && !cells->compare({{start.generation()}, &start});
}

}  // namespace

void Expectations::expect(std::string name, std::string_view noun, std::vector<Generation> generations) {
  name_ = std::move(name);
  noun_ = noun;
  generations_ = std::move(generations);
  end_ = generations_.size();
}

std::size_t Expectations::keep_between(const Schedule& run, bool is_asked) {
  const Generation first = run.first;
  const Generation last = run.last;
  first_ = next_ = std::ranges::lower_bound(generations_, first) - generations_.begin();
  end_ = std::ranges::upper_bound(generations_, last) - generations_.begin();
  last_of_run_ = last;
  const Generation reached = first_ == end_ ? first : generations_[end_ - 1];
  // A stride may pass over the last generation.
  const bool is_last_shown =
      run.every && reached != first && run.every->count_up_to(reached) == run.every->count_up_to(last);
  if (!is_asked && reached == first) {
    lack_ = {first,
             {fmt::format("{}: there is no {} after generation {}, and the start alone proves nothing", name_,
                          noun_, first)}};
  } else if (first_ == end_ || (reached != last && !is_last_shown)) {
    lack_ = {reached,
             {fmt::format("{}: there is no {} for generation {}, the last; {}", name_, noun_, last,
                          first_ == end_ ? "nor is there for any other of the run"
                                         : fmt::format("those up to {} agree", reached))}};
  }
  return generations_.size() - size();
}

std::optional<Generation> Expectations::next() const {
  if (held_) return last_of_run_;
  if (next_ < end_) return generations_[next_];
  return lack_ ? std::optional(lack_->generation) : std::nullopt;
}

std::optional<Difference> Expectations::compare(const Frame& frame) {
  for (; !held_ && next_ < end_ && generations_[next_] == frame.generation; ++next_) {
    held_ = compare_one(next_, frame);
    if (held_ && next_ > first_) held_->right_until = generations_[next_ - 1];
  }
  if (!held_ && next_ == end_) held_ = std::exchange(lack_, std::nullopt);
  if (!held_ || (other_reading_ && frame.generation != last_of_run_)) return std::nullopt;
  const bool is_cleared = other_reading_ && unless_bad_input([&] { return !other_reading_->compare(frame); });
  std::optional<Difference> difference = std::exchange(held_, std::nullopt);
  next_ = end_;
  lack_.reset();
  if (!is_cleared) return difference;
  noun_ = other_reading_->noun_;
  first_ = end_ - 1;
  return std::nullopt;
}

std::unique_ptr<Expectations> expect(const CheckRequest& request, const CellSource& start, Console& console) {
  // More rows than this, each with its own first number, are no list of cells.
  constexpr std::size_t kLongestDoubtfulTable = 1000;
  if (std::error_code ignored;
      numbered_path(request.path, 0) && !std::filesystem::exists(request.path, ignored))
    return expect_boards(request, nullptr, start, console);
  const OpenAgain open = opener_of(request.path);
  const auto boards = [&] { return expect_boards(request, open, start, console); };
  if (is_surely_a_pattern(open())) return boards();

  ExpectedTable table = expect_rows(open());
  if (!table.rows) return boards();
  for (const std::string& name : table.unknown_columns)
    console.warn("tilelife: warning: the column " + name + " is not checked");
  if (table.has_header || table.rows->size() > kLongestDoubtfulTable) return std::move(table.rows);
  if (unless_bad_input([&] { return holds_start(request, open, start, console); })) return boards();
  if (!request.last) return std::move(table.rows);
  // Bare numbers may be cells too, and are if as a table they would neither begin nor end with the run.
  std::unique_ptr<Expectations> cells = unless_bad_input(boards);
  if (cells && table.first_generation != start.generation() && table.rows->last_generation() != request.last)
    return cells;
  if (cells && cells->size() == 1) table.rows->allow_other_reading(std::move(cells));
  return std::move(table.rows);
}

}  // namespace tilelife::driver
