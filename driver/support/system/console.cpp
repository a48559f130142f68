#include "driver/support/system/console.hpp"

#include <fmt/format.h>
#include <sys/ioctl.h>
#include <unistd.h>

#include <cstdio>
#include <set>
#include <utility>

#include "driver/support/errors.hpp"
#include "driver/support/escape.hpp"

namespace tilelife::driver {
namespace {

std::optional<Size> size_of_terminal(int descriptor) {
  winsize size{};
  if (ioctl(descriptor, TIOCGWINSZ, &size) != 0 || size.ws_col == 0 || size.ws_row == 0) return std::nullopt;
  return Size{size.ws_col, size.ws_row};
}

// There is nowhere to report a failure to write here.
void put_on_standard_error(const std::string& text) { static_cast<void>(std::fputs(text.c_str(), stderr)); }

}  // namespace

std::optional<Size> terminal_size() { return size_of_terminal(STDOUT_FILENO); }

Console::Console(bool quiet) : quiet_(quiet), on_terminal_(isatty(STDERR_FILENO) != 0) {}

void Console::warn(std::string_view line) {
  clear_progress();
  put_on_standard_error(printable(line) + "\n");
}

void Console::warn_once(std::string_view place, std::string_view message) {
  static std::set<std::string> said;
  if (said.emplace(message).second) warn(fmt::format("{}: warning: {} (said once)", place, message));
}

void Console::note(std::string_view line) {
  if (!quiet_) warn(line);
}

void Console::show_progress(std::string_view position, double done, std::optional<double> total,
                            std::string_view rate_unit, double seconds) {
  constexpr double kSecondsPerMark = 3;
  if (quiet_ || !on_terminal_ || seconds < 1) return;
  if (seconds - newer_mark_.first > kSecondsPerMark)
    older_mark_ = std::exchange(newer_mark_, {seconds, done});
  const double rate = (done - older_mark_.second) / (seconds - older_mark_.first);
  std::string line = fmt::format("{}, {} {}/s", position, metric_text(rate), rate_unit);
  if (total && rate > 0)
    line += fmt::format(", {} left", duration_text(std::max(1.0, (*total - done) / rate)));
  const auto width = static_cast<std::size_t>(size_of_terminal(STDERR_FILENO).value_or(Size{80, 0}).width);
  put_on_standard_error("\r" + line.substr(0, width - 1) + "\x1b[K");
  progress_shown_ = true;
}

// NOLINTNEXTLINE(readability-convert-member-functions-to-static): callers need not know that it is shared
void Console::clear_progress() {
  if (std::exchange(progress_shown_, false)) put_on_standard_error("\r\x1b[K");
}

int report_failure(std::string_view program) {
  const Failure failure = current_failure();
  if (failure.status() != kPipeClosed) {
    Console(false).warn(failure.has_place() ? failure.what()
                                            : fmt::format("{}: {}", program, failure.what()));
  }
  return failure.status();
}

}  // namespace tilelife::driver
