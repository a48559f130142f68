#include "driver/tasks/tester/subject.hpp"

#include <fmt/format.h>
#include <sys/wait.h>

#include <cstring>
#include <fstream>

#include "driver/patterns/readers/load.hpp"
#include "driver/patterns/readers/pattern_cutter.hpp"
#include "driver/support/io/part_file.hpp"
#include "driver/support/system/console.hpp"
#include "driver/support/system/stopping.hpp"
#include "driver/support/text.hpp"
#include "driver/tasks/check/board_comparer.hpp"
#include "driver/tasks/tester/child_process.hpp"

namespace tilelife::driver {
namespace {

namespace fs = std::filesystem;

// Ranks that spin on too few cores take a turn of the scheduler for each message.
constexpr double kUsualTimeout = 10;
constexpr double kUsualTimeOfGeneration = 0.04;
// Output is endless beyond this, and as many bytes for each cell.
constexpr std::uintmax_t kMostOutputBytes = 32 << 20;
constexpr std::uintmax_t kMostBytesForCell = 32;
constexpr std::uintmax_t kBytesOfExcerpt = 2000;
constexpr std::size_t kMemoryToRead = std::size_t{256} << 20;

// 0 for anything but an ordinary file.
std::uintmax_t size_of_file(const fs::path& path) {
  std::error_code error;
  const std::uintmax_t size = fs::file_size(path, error);
  return error ? 0 : size;
}

std::string end_of_file(const fs::path& path, std::uintmax_t most) {
  const std::uintmax_t size = size_of_file(path);
  std::string bytes(std::min(size, most), '\0');
  if (!bytes.empty())
    std::ifstream(path).seekg(static_cast<long>(size - bytes.size())).read(bytes.data(), std::ssize(bytes));
  return bytes;
}

std::string ending_in_words(int status) {
  if (WIFEXITED(status)) return fmt::format("it ended with status {}", WEXITSTATUS(status));
  // NOLINTNEXTLINE(concurrency-mt-unsafe): glibc keeps its buffer for each thread
  return fmt::format("it was ended by signal {} ({})", WTERMSIG(status), strsignal(WTERMSIG(status)));
}

// Rows of blanks could be anything to a reader, but not to one that knows the size of the board.
std::string with_dead_cells_marked(std::string text, const tiles::Topology& board) {
  const std::size_t first_mark = text.find_first_not_of(" \n");
  const char mark = first_mark == std::string::npos ? 'o' : text[first_mark];
  if (std::ssize(text) != (board.width + 1) * board.height || is_one_of(mark, "0123456789.-_")) return text;
  for (Coord i = 0; i < std::ssize(text); ++i) {
    if (i % (board.width + 1) == board.width ? text[i] != '\n' : text[i] != ' ' && text[i] != mark)
      return text;
  }
  std::ranges::replace(text, ' ', '.');
  return text;
}

}  // namespace

bool TestRequest::mentions(std::string_view placeholder) const {
  return std::ranges::any_of(
      program, [&](const std::string& word) { return word.find(placeholder) != std::string::npos; });
}

std::vector<std::string> TestRequest::arguments_for(const TestCase& test, const std::string& in,
                                                    const std::string& out) const {
  const std::pair<std::string_view, std::string> values[] = {
      {"{in}", in},
      {"{out}", out},
      {"{generations}", std::to_string(test.generations)},
      {"{width}", std::to_string(test.size().width)},
      {"{height}", std::to_string(test.size().height)}};
  std::vector<std::string> arguments;
  for (std::string_view rest : program) {
    std::string& word = arguments.emplace_back();
    while (!rest.empty()) {
      const auto* value =
          std::ranges::find_if(values, [&](const auto& each) { return rest.starts_with(each.first); });
      word += value != std::end(values) ? value->second : rest.substr(0, 1);
      rest.remove_prefix(value != std::end(values) ? value->first.size() : 1);
    }
  }
  return arguments;
}

std::string TestRequest::file_of(const CellSource& cells) const {
  StringOutput output;
  const PatternFormat start_format = parse_format(suffix);
  // A list would otherwise count from the middle of a board, as Golly does.
  const bool is_bare = start_format.write == write_life_106 && assignment.board_wraps;
  start_format.write_to(is_bare ? *part_of(cells, tiles::kWholePlane) : cells, {}, {}, output);
  // A simple program would trip on the heading that settles a doubtful list.
  std::string_view bytes = output.text();
  take_prefix(bytes, "# x,y\n");
  return std::string(bytes);
}

std::string_view Outcome::kind_name() const {
  constexpr std::string_view kNames[] = {"not run", "passed", "wrong", "crash", "timeout", "unreadable"};
  return kNames[static_cast<int>(kind)];
}

fs::path make_temporary_folder() {
  std::string name = fs::absolute(temporary_folder() / "tilelife-test-XXXXXX");
  if (mkdtemp(name.data()) == nullptr) throw IoError("make a folder in", temporary_folder().string(), errno);
  return name;
}

Subject::Subject(const TestRequest& request)
    : request_(request), scratch_(make_temporary_folder()), jobs_(request.jobs), threads_(jobs_) {}

void Subject::clear_away() const {
  std::error_code ignored;
  fs::remove_all(scratch_, ignored);
}

Outcome Subject::run(const TestCase& test, double patience) {
  const double usual = kUsualTimeout + kUsualTimeOfGeneration * static_cast<double>(test.generations);
  const double timeout = std::min(patience, request_.timeout.value_or(usual));
  const fs::path folder = scratch_ / std::to_string(++runs_);
  const std::string in = folder / request_.file_name("start");
  const std::string out = folder / request_.file_name("end");
  const ChildRequest child = {request_.arguments_for(test, in, out),
                              request_.mentions("{in}") ? "/dev/null" : in, folder / "stdout",
                              folder / "stderr", folder};
  std::error_code ignored;
  fs::create_directory(folder, ignored);
  if (!(std::ofstream(in) << request_.file_of(*test.start) << std::flush)) throw IoError("write", in, errno);

  const tiles::Topology& grid = test.start->rule().topology();
  const std::uintmax_t most_bytes = kMostOutputBytes + kMostBytesForCell * grid.width * grid.height;
  const auto is_endless = [&] {
    return size_of_file(out) + size_of_file(child.output) + size_of_file(child.errors) > most_bytes;
  };
  const Stopwatch stopwatch;
  const ChildEnding ending = run_child(
      child, [&] { return stopwatch.seconds() > timeout || is_endless() || stop_token().raised(); });
  const double seconds = stopwatch.seconds();
  stop_token().throw_if_raised();

  const bool has_file = request_.mentions("{out}");
  std::string result =
      end_of_file(has_file ? out : child.output, is_endless() ? kBytesOfExcerpt : most_bytes);
  Outcome outcome = [&]() -> Outcome {
    using enum Outcome::Kind;
    if (is_endless())
      return {kUnreadable,
              "its output seems endless, at over " + bytes_text(static_cast<double>(most_bytes))};
    if (ending.was_stopped) return {kTimeout, "it had not ended after " + duration_text(timeout)};
    if (ending.status != 0) return {kCrash, ending_in_words(ending.status)};
    if (has_file && !fs::is_regular_file(out, ignored)) return {kUnreadable, "it wrote no file at {out}"};
    return judge(test, result);
  }();
  outcome.was_stopped = ending.was_stopped || is_endless();
  outcome.was_busy = ending.busy_seconds > seconds / 10;
  outcome.seconds = seconds;
  if (outcome.failed()) {
    outcome.result = std::move(result);
    if (has_file || !outcome.difference) outcome.printed = end_of_file(child.output, kBytesOfExcerpt);
    outcome.printed += end_of_file(child.errors, kBytesOfExcerpt);
  }
  fs::remove_all(folder, ignored);
  return outcome;
}

// Of several boards, the last counts. Only from a program that has listed cells is silence a result.
Outcome Subject::judge(const TestCase& test, const std::string& result) {
  using enum Outcome::Kind;
  const tiles::Topology& grid = test.start->rule().topology();
  std::string bytes = with_dead_cells_marked(result, grid);
  if (has_only(bytes, " \t\r\n")) {
    if (!lists_cells_) return {.kind = kUnreadable, .reason = "its output is empty", .was_silent = true};
    bytes = "# x,y\n";
  }
  const BoardComparer comparer({.engine = {.memory_limit = kMemoryToRead}, .places_files = false}, grid);
  const Pattern right = test.right_result();
  try {
    std::optional<PatternText> last;
    int count = 0;
    PatternCutter cutter(open_memory("output", bytes), comparer.options);
    while (std::optional<PatternText> text = cutter.next(kMemoryToRead)) last.swap(text), ++count;
    const auto read = [&](const LoadOptions& options) {
      return count > 1 && last ? last->read(options) : read_pattern(open_memory("output", bytes), options);
    };
    const BoardComparer::Comparison found = comparer.compare(read, "output", *right, /*is_lone=*/true);
    if (found.was_a_list) lists_cells_ = true;
    return {found.difference ? kWrong : kPassed, found.difference ? "its result is wrong" : "",
            found.difference, found.was_only_a_shape && right->summary().population != 0};
  } catch (const std::exception&) {
    return {kUnreadable, std::string("its output cannot be read: ") + current_failure().what()};
  }
}

std::vector<Outcome> Subject::run_all(std::span<const TestCase> tests,
                                      const std::function<bool(const Outcome&)>& is_enough, double patience) {
  std::vector<Outcome> outcomes(tests.size());
  std::atomic<std::size_t> next = 0;
  threads_.run(static_cast<int>(std::min<std::size_t>(jobs_, tests.size())), [&](int) {
    try {
      for (std::size_t i = 0; (i = next++) < tests.size();) {
        outcomes[i] = run(tests[i], patience);
        if (is_enough(outcomes[i])) next = tests.size();
      }
    } catch (...) {
      next = tests.size();
      throw;
    }
  });
  return outcomes;
}

}  // namespace tilelife::driver
