// Cells as a byte each. Both ways go a row at a time, since the bytes are far larger than the tiles.
#include "driver/library/world_state.hpp"
#include "driver/patterns/placement.hpp"
#include "driver/support/row_scan.hpp"

namespace tilelife {

using library::with_public_errors;

namespace {

using library::is_small_array;
using tiles::Coord;
using tiles::kTileSide;
using tiles::Word;

// The 64 cells from column `x` of a row, which may reach past either end of it.
Word word_in_row(const std::uint8_t* row, Coord width, Coord x) {
  if (x >= 0 && x + kTileSide <= width) return driver::word_of_bytes(row + x);
  const Coord first = std::max<Coord>(x, 0);
  return driver::word_of_bytes(row + first, std::min(x + kTileSide, width) - first) << (first - x);
}

void write_in_row(Word cells, std::uint8_t* row, Coord width, Coord x) {
  if (x >= 0 && x + kTileSide <= width) return driver::spell_word(cells, 0, 1, row + x);
  const Coord first = std::max<Coord>(x, 0);
  driver::spell_word(cells >> (first - x), 0, 1, row + first, std::min(x + kTileSide, width) - first);
}

// The rows of tiles that the box meets.
std::size_t bands_in(const tiles::Box& box) {
  return box.empty() ? 0 : tiles::tile_of(box.bottom) - tiles::tile_of(box.top) + 1;
}
tiles::Nanoseconds time_for_band(const tiles::Box& box) {
  return tiles::Nanoseconds(box.width() * kTileSide / 4);
}
// The first and last y of the box in one of those.
std::pair<Coord, Coord> rows_of_band(const tiles::Box& box, std::size_t index) {
  const Coord top = (tiles::tile_of(box.top) + static_cast<Coord>(index)) * kTileSide;
  return {std::max(box.top, top), std::min(box.bottom, top + kTileSide - 1)};
}

void draw_array(const std::uint8_t* cells, const tiles::Box& box, tiles::TileMap& map) {
  const Coord left = tiles::tile_of(box.left);
  map.draw_shares(time_for_band(box), bands_in(box), [&](int thread, std::size_t index, std::size_t end) {
    for (; index < end; ++index) {
      map.options().interrupt.throw_if_raised();
      const auto [first, last] = rows_of_band(box, index);
      std::vector<tiles::TileRows> band(tiles::tile_of(box.right) - left + 1);
      for (Coord y = first; y <= last; ++y) {
        const std::uint8_t* row = cells + (y - box.top) * box.width();
        for (Coord i = 0; i < std::ssize(band); ++i)
          band[i][tiles::within_tile(y)] = word_in_row(row, box.width(), (left + i) * kTileSide - box.left);
      }
      for (Coord i = 0; i < std::ssize(band); ++i)
        map.add_tile({left + i, tiles::tile_of(first)}, band[i], thread);
    }
  });
}

}  // namespace

void World::load_array(const std::uint8_t* cells, std::int64_t width, std::int64_t height,
                       const Setting& setting) {
  with_public_errors([&] {
    const tiles::Size size = {width, height};
    const tiles::Rule& rule = library::rule_for_array(setting, size);
    const tiles::Box box = tiles::Box::at(driver::default_corner(rule.topology(), size), width, height);
    driver::require_on_grid(box, rule.topology());
    library::require_dead_value({cells, static_cast<std::size_t>(width * height)});
    auto map = std::make_shared<tiles::TileMap>(state_->options());
    map->set_rule(rule);
    draw_array(cells, box, *map);
    // What has fitted the map fits the engine's own, which has the same limit.
    if (!is_small_array(box) || state_->options().method == tiles::Method::kHash)
      return state_->replace({tiles::Pattern(std::move(map))}, setting);
    state_->engine->load(tiles::Pattern(std::move(map)));
    state_->rule_origin = setting.rule.empty() ? State::RuleOrigin::kDefault : State::RuleOrigin::kCaller;
    state_->info = {};
    state_->warnings.clear();
  });
}

void World::to_array(const Bounds& window, std::uint8_t* cells) const {
  with_public_errors([&] {
    const tiles::Box box = library::box_for(window);
    const std::vector<tiles::TileView> views = state_->engine->tiles_in(box);
    state_->threads.for_each_index(time_for_band(box), bands_in(box), [&](int, std::size_t index) {
      state_->options().interrupt.throw_if_raised();
      const auto [first, last] = rows_of_band(box, index);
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
