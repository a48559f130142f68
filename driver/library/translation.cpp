#include "driver/library/translation.hpp"

#include <fmt/format.h>

#include <chrono>
#include <cstring>

#include "driver/patterns/placement.hpp"
#include "driver/patterns/rules/rule_text.hpp"
#include "driver/support/listing.hpp"
#include "driver/support/system/machine.hpp"

namespace tilelife::library {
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

tiles::EngineOptions engine_options_for(const Options& options, Engine engine) {
  if (options.threads < 0 || options.threads > driver::kMostThreads)
    throw InputError("the number of threads is out of range");
  return {.threads = options.threads != 0 ? options.threads : recent_defaults().threads,
          .memory_limit = options.memory_limit != 0 ? options.memory_limit : recent_defaults().memory_limit,
          .interrupt = options.stop != nullptr ? tiles::Interrupt(*options.stop) : tiles::Interrupt(),
          .method = engine == Engine::kAuto   ? tiles::Method::kAuto
                    : engine == Engine::kHash ? tiles::Method::kHash
                                              : tiles::Method::kTiles};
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

// Arrays tend to come again and again in the same form, and compiling a rule costs more than stepping a small
// one.
const tiles::Rule& rule_for_array(const Setting& setting, tiles::Size size) {
  struct Form {
    Setting setting;
    tiles::Size size;
    tiles::Rule rule;
  };
  thread_local std::optional<Form> last;
  driver::check_size(size);
  if (!last || last->size != size || last->setting.rule != setting.rule ||
      last->setting.board != setting.board)
    last = Form{setting, size, driver::rule_for(load_options_for(setting), {}, size)};
  return last->rule;
}

// The search for a 0 usually ends within a few bytes.
void require_dead_value(std::span<const std::uint8_t> cells) {
  if (std::memchr(cells.data(), 0, cells.size()) == nullptr &&
      std::memcmp(cells.data(), cells.data() + 1, cells.size() - 1) != 0)
    throw InputError(
        "the array has several values and no 0, so which are dead is not known; give 0 for dead");
}

}  // namespace tilelife::library
