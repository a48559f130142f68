#pragma once

#include <atomic>
#include <filesystem>

#include "driver/patterns/writers/save.hpp"
#include "driver/tasks/check/difference.hpp"
#include "driver/tasks/tester/suite.hpp"
#include "tiles/threads/thread_pool.hpp"

namespace tilelife::driver {

struct TestRequest {
  Assignment assignment;
  std::vector<std::string> program;  // and its arguments
  std::string suffix;                // of the start's format, with no dot
  std::optional<double> timeout;
  int jobs = 1;
  std::optional<std::string> keep;
  std::optional<std::string> write;
  std::string format;  // "text", "json" or "junit"
  bool quiet = false;

  [[nodiscard]] bool mentions(std::string_view placeholder) const;
  [[nodiscard]] std::vector<std::string> arguments_for(const TestCase& test, const std::string& in,
                                                       const std::string& out) const;
  // The name and the bytes of a file in the start's format.
  [[nodiscard]] std::string file_name(const std::string& stem) const { return stem + "." + suffix; }
  [[nodiscard]] std::string file_of(const CellSource& cells) const;
};

// What came of running the program once.
struct Outcome {
  enum class Kind { kNotRun, kPassed, kWrong, kCrash, kTimeout, kUnreadable };

  Kind kind = Kind::kNotRun;
  std::string reason;
  std::optional<Difference> difference;
  bool had_only_a_shape = false;
  bool was_silent = false;  // and had never listed cells
  bool was_stopped = false;
  bool was_busy = false;  // and not mostly waiting
  double seconds = 0;
  std::string result;   // if it failed: what it gave for one
  std::string printed;  // and the end of whatever else it printed

  [[nodiscard]] bool failed() const { return kind > Kind::kPassed; }
  [[nodiscard]] std::string_view kind_name() const;
};

// A new folder in the temporary one.
std::filesystem::path make_temporary_folder();

// The program under test. These throw Interrupt::Raised when the command is stopped.
class Subject : Pinned {
 public:
  explicit Subject(const TestRequest& request);
  ~Subject() { clear_away(); }

  [[nodiscard]] const TestRequest& request() const { return request_; }
  // `patience` may shorten the timeout.
  Outcome run(const TestCase& test, double patience = kEndless);
  // Side by side, and begun in order. None is begun once `is_enough` has been true of an outcome.
  std::vector<Outcome> run_all(std::span<const TestCase> tests,
                               const std::function<bool(const Outcome&)>& is_enough,
                               double patience = kEndless);
  [[nodiscard]] bool lists_cells() const { return lists_cells_; }
  void run_one_at_a_time() { jobs_ = 1; }
  [[nodiscard]] bool runs_side_by_side() const { return jobs_ > 1; }
  void clear_away() const;

 private:
  static constexpr double kEndless = std::numeric_limits<double>::infinity();

  [[nodiscard]] Outcome judge(const TestCase& test, const std::string& result);

  const TestRequest& request_;
  std::filesystem::path scratch_;
  int jobs_;
  tiles::ThreadPool threads_;
  std::atomic<std::uint64_t> runs_ = 0;
  std::atomic<bool> lists_cells_ = false;
};

}  // namespace tilelife::driver
