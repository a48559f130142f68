#include "driver/support/errors.hpp"

#include <fmt/format.h>

#include <system_error>

#include "driver/support/numbers.hpp"
#include "driver/support/system/memory_budget.hpp"

namespace tilelife::driver {

IoError::IoError(std::string_view action, std::string_view path, int error_number)
    : Failure(kIoFailed,
              fmt::format("cannot {} {}: {}", action, path, std::generic_category().message(error_number))),
      error_number_(error_number) {}

std::string limit_reached(tiles::Stop stop, const tiles::EngineOptions& options) {
  return stop == tiles::Stop::kOutOfRange
             ? "at the edge of the range of coordinates"
             : "at the memory limit of " + bytes_text(static_cast<double>(options.memory_limit));
}

Failure current_failure() {
  const Overdraft overdraft;
  try {
    throw;
  } catch (const Failure& failure) {
    return failure;
  } catch (const tiles::MemoryLimitError& error) {
    const std::string place = error.place.empty() ? "" : error.place + ": ";
    return {kBadInput, place + error.what() + " (see --max-memory)", !place.empty()};
  } catch (const std::bad_alloc&) {
    return {kStoppedAtLimit,
            last_failure_was_at_limit()
                ? "stopped at the memory limit (see --max-memory)"
                : "the system has no more memory to give; a lower --max-memory stops cleanly before that"};
  } catch (const std::exception& error) {
    return {kIoFailed, error.what()};
  }
}

}  // namespace tilelife::driver
