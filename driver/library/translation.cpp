#include "driver/library/internals.hpp"

#include <fmt/format.h>

#include "driver/patterns/rules/rule_text.hpp"
#include "driver/support/listing.hpp"
#include "driver/support/system/machine.hpp"

namespace tilelife {
namespace {

// Finding them reads a dozen files, which takes longer than all else in making a small world.
const Options& recent_defaults() {
  thread_local Options defaults;
  thread_local std::chrono::steady_clock::time_point stale_at;
  if (const auto now = std::chrono::steady_clock::now(); now >= stale_at) {
    const driver::CgroupLimits limits = driver::cgroup_limits();
    defaults = {driver::default_threads(limits), driver::default_memory_limit(limits)};
    stale_at = now + std::chrono::milliseconds(100);
  }
  return defaults;
}

}  // namespace

void rethrow_as_public() {
  try {
    throw;
  } catch (const Error&) {
    throw;
  } catch (const tiles::MemoryLimitError&) {
    throw LimitError(driver::current_failure().what());
  } catch (const std::bad_alloc&) {
    throw;
  } catch (const tiles::Interrupt::Raised&) {
    throw Interrupted("interrupted");
  } catch (const driver::TooLargeToList& error) {
    throw LimitError(error.what());
  } catch (const driver::IoError& error) {
    throw FileError(error.what(), error.error_number());
  } catch (const driver::Failure& failure) {
    if (failure.status() == driver::kStoppedAtLimit) throw LimitError(failure.what());
    if (failure.status() == driver::kBadInput) throw InputError(failure.what());
    throw FileError(failure.what());
  } catch (const std::logic_error& error) {
    throw InputError(error.what());
  } catch (const std::exception& error) {
    throw FileError(error.what());
  }
}

void require_arrival(tiles::Stop stop, const tiles::Engine& engine) {
  if (stop == tiles::Stop::kAsked)
    throw Interrupted(fmt::format("interrupted at generation {}", engine.generation()));
  if (stop != tiles::Stop::kArrived)
    throw LimitError("stopped " + driver::limit_reached(stop, engine.options()));
}

void require_memory(std::string_view what, tiles::Population items, std::uint64_t bytes_each,
                    const tiles::EngineOptions& options, std::string_view advice) {
  if (bytes_each == 0 || items <= options.memory_limit / bytes_each) return;
  throw LimitError(
      fmt::format("{} would need {} of memory, and the limit is {}{}", what,
                  driver::bytes_text(static_cast<double>(items) * static_cast<double>(bytes_each)),
                  driver::bytes_text(static_cast<double>(options.memory_limit)), advice));
}

// An engine is passed on by its number.
static_assert(static_cast<tiles::Method>(Engine::kHash) == tiles::Method::kHash);

tiles::EngineOptions engine_options_for(const Options& options, Engine engine) {
  if (options.threads < 0 || options.threads > driver::kMostThreads)
    throw InputError("the number of threads is out of range");
  return {.threads = options.threads != 0 ? options.threads : recent_defaults().threads,
          .memory_limit = options.memory_limit != 0 ? options.memory_limit : recent_defaults().memory_limit,
          .interrupt = options.stop != nullptr ? tiles::Interrupt(*options.stop) : tiles::Interrupt(),
          .method = static_cast<tiles::Method>(engine)};
}

driver::LoadOptions load_options_for(const Setting& setting, const tiles::EngineOptions& engine) {
  driver::LoadOptions options = {.engine = engine};
  if (!setting.rule.empty()) options.rule = driver::parse_rule(setting.rule);
  if (!setting.board.empty()) options.board = driver::parse_board(setting.board);
  driver::check_board(options);
  return options;
}

driver::Soup soup_for(const Soup& soup) {
  driver::Soup made = {{soup.width, soup.height}, soup.density, soup.seed, soup.index};
  if (soup.root) {
    made.catagolue = {*soup.root, driver::parse_catagolue_symmetry(soup.symmetry)};
    if (made.size == driver::Soup().size) made.size = made.catagolue->symmetry->size();
  } else {
    made.symmetry = driver::parse_symmetry(soup.symmetry);
  }
  return made;
}

tiles::Box box_for(const Bounds& window) {
  const tiles::Box box = {window.min.x, window.min.y, window.max.x, window.max.y};
  if (box.empty() || !tiles::kWholePlane.contains(box))
    throw InputError("a window must have cells, all within the range of coordinates, -2^61 to 2^61 - 1");
  return box;
}

}  // namespace tilelife
