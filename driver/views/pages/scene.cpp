#include "driver/views/pages/scene.hpp"

#include "driver/support/row_scan.hpp"
#include "tiles/threads/thread_pool.hpp"

namespace tilelife::driver {

bool can_be_laid_out(const CellSource& pattern, const Box& view) {
  // Laying out many tiles is as nothing beside stepping them, but would dwarf a leap to a far generation.
  constexpr Generation kFar = Generation{1} << 24;
  const std::uint64_t most = std::uint64_t{1} << (pattern.generation() < kFar ? 24 : 18);
  const tiles::Summary summary = pattern.summary();
  if (summary.population <= most) return true;
  const Box box = summary.bounds.overlap(view);
  const auto tiles_along = [](Coord length) { return static_cast<Population>(length) / kTileSide + 2; };
  if (tiles_along(box.width()) * tiles_along(box.height()) <= most) return true;
  if (pattern.tile_count() <= most) return true;
  if (box == summary.bounds) return false;
  DensityMap map(box, {box.width(), box.height()});
  pattern.count_cells(map);
  return map.largest_count() <= most;
}

TileRows Scene::marks_in(const TileView& view) const {
  TileRows rows = *view.rows;
  if (earlier != nullptr) std::ranges::transform(rows, earlier->tile(view.tile), rows.begin(), std::bit_or());
  return rows;
}

void Scene::for_each_index(std::size_t count, std::size_t tiles_in_all,
                           const std::function<void(std::size_t)>& visit) const {
  const bool can_share = count > 1 && (earlier == nullptr || earlier->threads().size() > 1);
  const tiles::Nanoseconds each(can_share ? 300 * tiles_in_all / count : 0);
  pattern.threads().for_each_index(each, count, [&](int, std::size_t index) { visit(index); });
}

void Scene::draw(const Box& box, const std::function<void(Coord, std::string_view)>& use) const {
  const Coord first_tile = tiles::tile_of(box.left);
  const auto tile_count = static_cast<std::size_t>(tiles::tile_of(box.right) - first_tile + 1);
  std::vector<std::pair<TileRows, TileRows>> band(tile_count);
  std::string text(tile_count * kTileSide, ' ');
  for (Coord y = box.top; y <= box.bottom; ++y) {
    const int row = tiles::within_tile(y);
    for (std::size_t i = 0; i < tile_count; ++i) {
      const Point tile = {first_tile + static_cast<Coord>(i), tiles::tile_of(y)};
      if (y == box.top || row == 0) {
        band[i].first = pattern.tile(tile);
        band[i].second = earlier != nullptr ? earlier->tile(tile) : band[i].first;
      }
      const Word now = band[i].first[row];
      char* characters = &text[i * kTileSide];
      spell_word(now, '.', 'o', characters);
      for_each_bit(now ^ band[i].second[row],
                   [&](int bit) { characters[bit] = ((now >> bit) & 1) != 0 ? '+' : '-'; });
    }
    use(y, std::string_view(text).substr(tiles::within_tile(box.left), box.width()));
  }
}

std::uint64_t PanelRow::add(const std::vector<std::string>& caption, const Scene& scene, const Box& box,
                            std::size_t width) {
  constexpr std::size_t kGap = 3;
  lines.resize(std::max(lines.size(), caption.size() + box.height()));
  auto line = lines.begin();
  const auto put = [&](std::string_view text) {
    line->resize(next_column, ' ');
    *line++ += text;
  };
  std::ranges::for_each(caption, put);
  std::uint64_t population = 0;
  scene.draw(box, [&](Coord, std::string_view row) {
    put(row);
    population += std::ranges::count_if(row, [](char mark) { return mark == 'o' || mark == '+'; });
  });
  next_column += width + kGap;
  return population;
}

}  // namespace tilelife::driver
