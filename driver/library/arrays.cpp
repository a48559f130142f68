// Cells as a byte each. Both ways go a row at a time, since the bytes are far larger than the tiles.
#include <cstring>
#include <mutex>

#include "driver/library/world_state.hpp"
#include "driver/patterns/placement.hpp"
#include "driver/support/row_scan.hpp"

namespace tilelife {

using library::with_public_errors;

namespace {

using tiles::Coord;
using tiles::kTileSide;
using tiles::Word;

// A smaller array is not worth waking threads for, nor making an engine.
constexpr double kCellsOfSmallArray = 1 << 20;

bool is_small_array(const tiles::Box& box) {
  return static_cast<double>(box.width()) * static_cast<double>(box.height()) <= kCellsOfSmallArray;
}

Word word_of_bytes(const std::uint8_t* bytes) {
  Word cells = 0;
#pragma GCC unroll 8
  for (int first = 0; first < kTileSide; first += 8) {
    Word eight = 0;
    std::memcpy(&eight, bytes + first, sizeof eight);
    cells |= tiles::occupied_eighths(eight) << first;
  }
  return cells;
}

void write_word_as_bytes(Word cells, std::uint8_t* bytes) {
  static constexpr auto kSpread = [] {
    std::array<Word, 256> spread{};
    for (Word eight = 1; eight < spread.size(); ++eight) spread[eight] = spread[eight / 2] << 8 | eight % 2;
    return spread;
  }();
#pragma GCC unroll 8
  for (int first = 0; first < kTileSide; first += 8)
    std::memcpy(bytes + first, &kSpread[cells >> first & 0xff], 8);
}

// The 64 cells from column `x` of a row, which may reach past either end of it.
Word word_in_row(const std::uint8_t* row, Coord width, Coord x) {
  if (x >= 0 && x + kTileSide <= width) return word_of_bytes(row + x);
  std::array<std::uint8_t, kTileSide> padded{};
  const Coord first = std::max<Coord>(x, 0);
  std::copy(row + first, row + std::min(x + kTileSide, width), padded.begin() + (first - x));
  return word_of_bytes(padded.data());
}

void write_in_row(Word cells, std::uint8_t* row, Coord width, Coord x) {
  if (x >= 0 && x + kTileSide <= width) return write_word_as_bytes(cells, row + x);
  std::array<std::uint8_t, kTileSide> all;
  write_word_as_bytes(cells, all.data());
  const Coord first = std::max<Coord>(x, 0);
  std::copy(all.begin() + (first - x), all.begin() + (std::min(x + kTileSide, width) - x), row + first);
}

// Calls visit(first_y, last_y) for the part of the box in each row of tiles.
template <class Visit>
void for_each_band_of(const tiles::Box& box, tiles::ThreadPool& threads, tiles::Interrupt interrupt,
                      const Visit& visit) {
  const Coord top = tiles::tile_of(box.top);
  threads.for_each_index(
      !is_small_array(box), tiles::tile_of(box.bottom) - top + 1, [&](int, std::size_t index) {
        interrupt.throw_if_raised();
        const Coord y = top + static_cast<Coord>(index);
        visit(std::max(box.top, y * kTileSide), std::min(box.bottom, y * kTileSide + kTileSide - 1));
      });
}

void draw_array(const std::uint8_t* cells, const tiles::Box& box, tiles::TileMap& map) {
  const Coord left = tiles::tile_of(box.left);
  std::mutex drawing;
  for_each_band_of(box, map.threads(), map.options().interrupt, [&](Coord first, Coord last) {
    std::vector<tiles::TileRows> band(tiles::tile_of(box.right) - left + 1);
    for (Coord y = first; y <= last; ++y) {
      const std::uint8_t* row = cells + (y - box.top) * box.width();
      for (Coord i = 0; i < std::ssize(band); ++i)
        band[i][tiles::within_tile(y)] = word_in_row(row, box.width(), (left + i) * kTileSide - box.left);
    }
    const std::scoped_lock lock(drawing);
    for (Coord i = 0; i < std::ssize(band); ++i) map.add_tile({left + i, tiles::tile_of(first)}, band[i]);
  });
}

}  // namespace

const tiles::Rule& World::State::rule_for_array(const Setting& setting, tiles::Size size) {
  if (!last_array || last_array->size != size || last_array->setting.rule != setting.rule ||
      last_array->setting.board != setting.board)
    last_array = ArrayForm{setting, size, library::Overrides(setting).rule_for({}, size)};
  return last_array->rule;
}

void World::load_array(const std::uint8_t* cells, std::int64_t width, std::int64_t height,
                       const Setting& setting) {
  with_public_errors([&] {
    const tiles::Size size = library::size_for(width, height);
    const tiles::Rule& rule = state_->rule_for_array(setting, size);
    const tiles::Box box = tiles::Box::at(driver::default_corner(rule.topology(), size), width, height);
    driver::require_on_grid(box, rule.topology());
    auto map = std::make_shared<tiles::TileMap>(state_->options());
    map->set_rule(rule);
    draw_array(cells, box, *map);
    // What has fitted the map fits the engine's own, which has the same limit.
    if (!is_small_array(box) || state_->options().method == tiles::Method::kHash)
      return state_->replace({tiles::Pattern(std::move(map))});
    state_->engine->load(tiles::Pattern(std::move(map)));
    state_->info = {};
    state_->warnings.clear();
  });
}

void World::to_array(const Bounds& window, std::uint8_t* cells) const {
  with_public_errors([&] {
    const tiles::Box box = library::box_for(window);
    const std::vector<tiles::TileView> views = state_->engine->tiles_in(box);
    for_each_band_of(box, state_->threads, state_->options().interrupt, [&](Coord first, Coord last) {
      const std::span<const tiles::TileView> band = driver::tiles_in_rows(views, first, last);
      for (Coord y = first; y <= last; ++y) {
        std::uint8_t* row = cells + (y - box.top) * box.width();
        std::fill_n(row, box.width(), 0);
        for (const auto& [tile, rows] : band)
          write_in_row((*rows)[tiles::within_tile(y)], row, box.width(), tile.x * kTileSide - box.left);
      }
    });
  });
}

}  // namespace tilelife
