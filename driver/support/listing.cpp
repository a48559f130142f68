#include "driver/support/listing.hpp"

#include <fmt/format.h>

#include "driver/support/numbers.hpp"

namespace tilelife::driver {
namespace {

// The tile engine would need 300 GB for as many.
constexpr std::uint64_t kMostTilesListed = std::uint64_t{1} << 28;

std::string too_many_cells(const CellSource& pattern) {
  return fmt::format("generation {} has {}, too many", pattern.generation(),
                     counted(pattern.summary().population, "cell"));
}

[[noreturn]] void refuse_to_list(const CellSource& pattern, std::string_view purpose) {
  throw TooLargeToList(
      fmt::format("{} to list {}; save it as .mc or .tiles, or draw a --window of it on a page or in a .png",
                  too_many_cells(pattern), purpose));
}

}  // namespace

// Counting tiles may take a walk, and the population is known.
bool is_listable(const CellSource& pattern) {
  return pattern.summary().population <= kMostTilesListed || pattern.tile_count() <= kMostTilesListed;
}

void require_listable(const CellSource& pattern, std::string_view purpose) {
  if (!is_listable(pattern)) refuse_to_list(pattern, purpose);
}

void list_tiles(const CellSource& pattern, std::string_view purpose, const CellSource::VisitBand& visit,
                const std::function<void()>& begin) {
  require_listable(pattern, purpose);
  bool has_begun = false;
  try {
    pattern.for_each_band(tiles::kWholePlane, [&](std::span<const TileView> views) {
      if (!std::exchange(has_begun, true)) begin();
      visit(views);
    });
  } catch (const tiles::MemoryLimitError&) {
    refuse_to_list(pattern, std::string(purpose) + " within the memory limit");
  }
  if (!has_begun) begin();
}

std::uint64_t digest_of(const CellSource& pattern) {
  if (is_listable(pattern)) return pattern.digest();
  throw TooLargeToList(
      too_many_cells(pattern) +
      " for a digest; compare the population and bounds, a --window, or a .mc or .tiles file");
}

}  // namespace tilelife::driver
