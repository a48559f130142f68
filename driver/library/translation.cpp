#include "driver/library/translation.hpp"

#include <fmt/format.h>

#include <chrono>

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
  } catch (const std::bad_alloc&) {
    throw;
  } catch (const tiles::Interrupt::Raised&) {
    throw Interrupted("interrupted");
  } catch (const tiles::MemoryLimitError& error) {
    throw LimitError(error.what());
  } catch (const driver::TooLargeToList& error) {
    throw LimitError(error.what());
  } catch (const driver::TooLargeForMemory& error) {
    throw LimitError(error.what());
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

tiles::EngineOptions engine_options_for(const Options& options, Engine engine, const StopFlag* stop) {
  if (options.threads < 0 || options.threads > driver::kMostThreads)
    throw InputError("the number of threads is out of range");
  return {.threads = options.threads != 0 ? options.threads : recent_defaults().threads,
          .memory_limit = options.memory_limit != 0 ? options.memory_limit : recent_defaults().memory_limit,
          .interrupt = stop != nullptr ? tiles::Interrupt(*stop) : tiles::Interrupt(),
          .method = engine == Engine::kAuto   ? tiles::Method::kAuto
                    : engine == Engine::kHash ? tiles::Method::kHash
                                              : tiles::Method::kTiles};
}

driver::Soup soup_for(const Soup& soup) {
  if (!soup.root) {
    if (!(soup.density >= 0 && soup.density <= 1))
      throw InputError(fmt::format("{} is not a density; give a share from 0 to 1", soup.density));
    return {size_for(soup.width, soup.height), soup.density, soup.seed, soup.index,
            driver::parse_symmetry(soup.symmetry)};
  }
  if (const Soup usual; soup.width != usual.width || soup.height != usual.height ||
                        soup.density != usual.density || soup.seed != usual.seed)
    throw InputError("a size, density or seed cannot go with Catagolue's soups, which their ids settle");
  const auto* symmetry = driver::parse_catagolue_symmetry(soup.symmetry);
  return {.size = symmetry->size(),
          .index = soup.index,
          .catagolue = driver::CatagolueSoup{*soup.root, symmetry}};
}

tiles::Size size_for(std::int64_t width, std::int64_t height) {
  if (std::min(width, height) < 1 || std::max(width, height) > tiles::kCoordinateLimit)
    throw InputError(fmt::format("{}x{} is not a size; each side must be from 1 to 2^61", width, height));
  return {width, height};
}

tiles::Box box_for(const Bounds& window) {
  const tiles::Box box = {window.min.x, window.min.y, window.max.x, window.max.y};
  if (box.empty() || !tiles::kWholePlane.contains(box))
    throw InputError("a window must have cells, all within the range of coordinates, -2^61 to 2^61 - 1");
  return box;
}

Overrides::Overrides(const Setting& setting) {
  if (!setting.rule.empty()) rule = driver::parse_rule(setting.rule);
  if (!setting.board.empty()) board = driver::parse_board(setting.board);
  if (board && rule && rule->topology().bounded())
    throw InputError("a board cannot go with a rule that has a grid; write the size as in torus:100x80");
}

tiles::Rule Overrides::rule_for(const tiles::Rule& own, tiles::Size size) const {
  const tiles::Rule& chosen = rule ? *rule : own;
  if (!board) return chosen;
  if (!board->size && size == tiles::Size{})
    throw InputError(fmt::format("an empty board needs a size, like {}:100x80", board->text()));
  return driver::on_board(chosen, *board, size);
}

}  // namespace tilelife::library
