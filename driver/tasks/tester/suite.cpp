#include "driver/tasks/tester/suite.hpp"

#include <fmt/format.h>

#include "driver/patterns/board.hpp"
#include "driver/patterns/generators/soup.hpp"
#include "driver/patterns/readers/load.hpp"
#include "tiles/engines/tile_engine.hpp"

namespace tilelife::driver {
namespace {

constexpr Coord kSides[] = {1,  2,  3,  4,   5,   7,   8,   9,   13,  15,  16,  17,  31,   32,   33,  63,
                            64, 65, 97, 127, 128, 129, 255, 256, 257, 511, 512, 513, 1023, 1024, 1025};
constexpr Generation kRunLengths[] = {1, 2, 3, 4, 7, 8, 15, 16, 17, 31, 32, 33, 64, 100};
constexpr Generation kLongRuns[] = {255, 256, 257, 1000, 1001};
constexpr double kLivelyDensity = 0.4;

struct Heading {
  const char* name;
  Point step;
};
constexpr Heading kDiagonals[] = {
    {"south-east", {1, 1}}, {"south-west", {-1, 1}}, {"north-east", {1, -1}}, {"north-west", {-1, -1}}};
constexpr Heading kStraights[] = {{"east", {1, 0}}, {"west", {-1, 0}}, {"south", {0, 1}}, {"north", {0, -1}}};

CellList centred(std::string_view built_in) {
  const CellList cells = list_cells(*read_pattern(open_built_in(built_in), {}).pattern);
  const Box box = box_around(cells);
  return moved(cells, Point{-box.width() / 2, -box.height() / 2});
}

// A glider or a lightweight spaceship of Life, that is so many cells short of a place. Under other rules
// these are just small patterns.
CellList ship_toward(Point place, Point step, Coord distance) {
  const bool is_diagonal = step.x != 0 && step.y != 0;
  CellList cells = centred(is_diagonal ? "glider" : "lwss");
  for (Point& cell : cells) {
    cell = is_diagonal   ? Point{cell.x * step.x, cell.y * step.y}
           : step.y == 0 ? Point{-cell.x * step.x, cell.y}
                         : Point{cell.y, -cell.x * step.y};
  }
  return moved(cells, place - Point{step.x * distance, step.y * distance});
}

CellList operator+(CellList cells, const CellList& more) {
  cells.insert(cells.end(), more.begin(), more.end());
  return cells;
}

// No case has more than about 300,000 cell updates unless its size is given, so that slow languages keep up.
struct SuiteMaker {
  const Assignment& assignment;
  std::vector<TestCase> cases;

  void add(const std::string& name, Size size, const CellList& cells, Generation generations) {
    cases.push_back(assignment.make_case(name, size, cells, generations));
  }
  CellList soup(const Box& box, double density = kLivelyDensity) {
    return assignment.soup(box, density, cases.size());
  }
  void add_soup(Size size, Generation generations, double density = kLivelyDensity) {
    add(fmt::format("soup, {:.0f}% alive", 100 * density), size, soup(area_of(size), density), generations);
  }
  [[nodiscard]] Point middle_of(Size size) const {
    return assignment.board_wraps ? Point{size.width / 2, size.height / 2} : Point{};
  }
  [[nodiscard]] Box area_of(Size size) const {
    return Box::at(middle_of(size) - Point{size.width / 2, size.height / 2}, size.width, size.height);
  }

  void add_for_any_ground(const std::optional<Size>& only) {
    const auto size = [&](Coord width, Coord height) {
      return only.value_or(assignment.allowing({width, height}));
    };
    const auto alone = [&](const std::string& name, Size board, Generation generations) {
      add(name, board, moved(centred(name), middle_of(board)), generations);
    };
    alone("glider", size(8, 7), 1);
    add_neighbourhoods(size(98, 50));
    add("nothing", size(9, 8), {}, 3);
    for (const double density : {0.1, 0.7, 0.9, 1.0}) add_soup(size(21, 18), density == 0.7 ? 2 : 1, density);
    for (const Generation generations : kRunLengths) add_soup(size(27, 22), generations);
    for (const Generation generations : kLongRuns) {
      // Large boards of one's own would take too long.
      if (only && only->width * only->height * generations > Coord{1} << 28) break;
      alone(assignment.board_wraps != false ? "glider" : "pentadecathlon", size(19, 13), generations);
    }
    alone("pulsar", size(19, 18), 101);
    add_fleets(size(133, 70));
    add_sleeping_ash(size(48, 48));
    if (assignment.board_wraps) add_edge_crossings(size(22, 20));
    for (const Coord boundary : {32, 64}) {
      const Size board = size(boundary + 11, boundary + 13);
      if (boundary + 8 >= std::min(board.width, board.height)) break;
      const Coord place = assignment.board_wraps ? boundary : 64 - 2 * boundary;
      add_lone_ships(board, {place, place});
      if (boundary == 64 || only) add_corner_wakings(board, {place, place});
    }
    if (only) add_soup(*only, 1), add_soup(*only, 2, 0.5);
  }

  // They are packed three by three, a cell clear of the edges if there is room, on as many boards as it
  // takes.
  void add_neighbourhoods(Size size) {
    const Box area = area_of(size).grown(std::min(size.width, size.height) >= 5 ? -1 : 0);
    const Coord across = area.width() / 3;
    const Coord on_each = across * (area.height() / 3);
    for (Coord first = 0; on_each != 0 && first < kernel::kNeighbourhoods; first += on_each) {
      const Coord count = std::min<Coord>(on_each, kernel::kNeighbourhoods - first);
      CellList cells;
      for (Coord i = 0; i < count; ++i) {
        for_each_bit(first + i, [&](int bit) {
          cells.push_back(area.corner() + Point{i % across * 3 + bit % 3, i / across * 3 + bit / 3});
        });
      }
      add(fmt::format("neighbourhoods {} to {}", first, first + count - 1), size, cells, 1);
    }
  }

  void add_edge_crossings(Size size) {
    for (const auto& [name, step] : kDiagonals) {
      const Point corner = {step.x > 0 ? size.width : -1, step.y > 0 ? size.height : -1};
      add(fmt::format("glider into the {} corner", name), size, ship_toward(corner, step, 4), 32);
      add(fmt::format("gliders {} into two edges", name), size,
          ship_toward({corner.x, size.height / 2}, step, 3) +
              ship_toward({size.width / 2, corner.y}, step, 3),
          25);
    }
  }

  // Between them they cross every line, wherever a program's words or its threads' shares may meet.
  void add_fleets(Size size) {
    constexpr Coord kSpacing = 7;
    const Box area = area_of(size);
    for (const auto& [name, step] : kDiagonals) {
      CellList cells;
      const CellList glider = ship_toward({}, step, 0);
      for (Coord y = area.top + 2; y <= area.bottom - 3; y += kSpacing) {
        for (Coord x = area.left + 2; x <= area.right - 3; x += kSpacing)
          cells = std::move(cells) + moved(glider, {x, y});
      }
      add(fmt::format("fleet of gliders {}", name), size, cells, 4 * kSpacing + 1);
    }
  }

  // Nothing else is alive to keep the far side of the place awake.
  void add_lone_ships(Size size, Point place) {
    for (const auto& headings : {std::span(kDiagonals), std::span(kStraights)}) {
      for (const auto& [name, step] : headings) {
        const bool is_diagonal = step.x != 0 && step.y != 0;
        add(fmt::format("ship {} through {} {}", name, place.x, place.y), size, ship_toward(place, step, 4),
            is_diagonal ? 32 : 17);
      }
    }
  }

  // Under Life, the first step changes cells in one quarter around the place, and the second in the opposite
  // one.
  void add_corner_wakings(Size size, Point place) {
    for (const auto& [name, step] : kDiagonals) {
      CellList cells = {{-4, -4}, {-4, -3}, {-2, -2}, {-2, 0}, {-1, 0}, {-2, 1}, {-1, 1}};
      for (Point& cell : cells)
        cell = place + Point{step.x > 0 ? cell.x : -1 - cell.x, step.y > 0 ? cell.y : -1 - cell.y};
      add(fmt::format("ash woken {} across {} {}", name, place.x, place.y), size, cells, 3);
    }
  }

  void add_sleeping_ash(Size size) {
    const Point middle = middle_of(size);
    const char* const kinds[] = {"block", "blinker", "beehive", "boat"};
    for (int i = 0; i < 4; ++i) {
      add(fmt::format("{} woken by a glider", kinds[i]), size,
          moved(centred(kinds[i]), middle) + ship_toward(middle, kDiagonals[i].step, 19), 90 + i);
    }
  }

  void add_board_sizes() {
    constexpr Coord kOtherSides[] = {5, 12, 7, 6, 11};
    for (std::size_t i = 0; i < std::size(kSides); ++i) {
      if (assignment.is_square && kSides[i] <= 257) add_soup({kSides[i], kSides[i]}, 1 + i % 3);
      if (assignment.is_square) continue;
      add_soup({kSides[i], kOtherSides[i % 5]}, 1 + i % 3);
      add_soup({kOtherSides[(i + 1) % 5], kSides[i]}, 1 + (i + 1) % 3);
    }
    for (const Size size : {Size{1, 1}, {2, 1}, {1, 2}, {2, 2}, {3, 3}})
      add_soup(assignment.allowing(size), 1, size.width == 3 ? 0.5 : 0.75);
    for (const Size size : {Size{16, 16}, {32, 32}, {64, 64}, {63, 65}, {128, 120}, {129, 127}, {256, 256}})
      add_soup(assignment.allowing(size), size.width < 200 ? 8 : 3);
  }

  void add_growth() {
    add("one cell", {}, {{0, 0}}, 1);
    add("r-pentomino", {}, centred("r-pentomino"), 300);
    add("diehard", {}, centred("diehard"), 131);
    // A line grows sideways at a cell a generation, which nothing can outrun.
    add("a row that spreads", {}, soup(Box::at({0, 0}, 60, 1), 1), 25);
    add("a column that spreads", {}, soup(Box::at({0, 0}, 1, 60), 1), 25);
    for (const auto& [name, step] : kStraights)
      add(fmt::format("ship far {}", name), {}, ship_toward({}, step, 0), 301);
    for (const Point corner : {Point{5, 3}, {40, 50}, {-50, 30}, {30, -50}, {-50, -40}})
      add(fmt::format("soup at {} {}", corner.x, corner.y), {}, soup(Box::at(corner, 12, 10)), 2);
    add_soup({160, 130}, 3);
  }

  // At the ends of the types that hold coordinates, and at distances that a packed key or a hash may not tell
  // from 0.
  void add_far_cells() {
    constexpr Coord kMargin = 50;
    const auto soup_around = [&](Point place) { return soup(Box::at(place - Point{6, 5}, 12, 10)); };
    const auto add_around = [&](Point place) {
      add(fmt::format("soup across {} {}", place.x, place.y), {}, soup_around(place), 4);
    };
    const Coord far = assignment.reach - kMargin;
    for (const int bits : {7, 8, 15, 16, 20, 24, 31, 32, 53}) {
      const Coord place = Coord{1} << bits;
      if (place > far) break;
      for (const Point corner : {Point{place, 20}, {20, place}, {-place, -place}}) add_around(corner);
      if (bits % 8 != 0) continue;
      for (const Point apart : {Point{place, 0}, {0, place}})
        add(fmt::format("soups {} {} apart", apart.x, apart.y), {},
            soup_around({20, 20}) + soup_around(apart + Point{20, 20}), 3);
    }
    for (const auto& [name, step] : kDiagonals) add_around({step.x * far, step.y * far});
  }
};

}  // namespace

Size TestCase::size() const {
  const tiles::Topology& grid = start->rule().topology();
  const Box box = grid.is_board ? grid.box() : array_box(*start, {});
  return {box.width(), box.height()};
}

Pattern TestCase::right_result() const {
  if (known_result) return *known_result;
  tiles::TileEngine engine;
  engine.load(start);
  if (engine.advance(generations) != tiles::Stop::kArrived) throw tiles::MemoryLimitError();
  return known_result.emplace(engine.snapshot());
}

Size Assignment::allowing(Size size) const {
  const Coord side = std::max(size.width, size.height);
  return is_square ? Size{side, side} : size;
}

TestCase Assignment::make_case(std::string name, Size size, const CellList& cells, Generation wanted) const {
  auto map = std::make_shared<TileMap>();
  map->set_rule(board_wraps ? on_board(rule, {*board_wraps, size}) : rule);
  const tiles::Topology& grid = map->rule().topology();
  const Box allowed = board_wraps ? grid.box() : Box{-reach, -reach, reach, reach};
  const Point origin = board_wraps || keeps_position ? Point{} : box_around(cells).corner();
  for (const Point place : cells) {
    if (const Point cell = grid.cell_at(place - origin); allowed.contains(cell)) map->set_cell(cell);
  }
  return {std::move(name), Pattern(std::move(map)), generations.value_or(wanted)};
}

CellList Assignment::soup(const Box& box, double density, std::uint64_t index) const {
  return list_cells(*make_soup({{box.width(), box.height()}, density, seed, index}, {}, {}, box.corner()));
}

std::vector<TestCase> make_suite(const Assignment& assignment) {
  SuiteMaker maker = {assignment};
  for (const Size size : assignment.sizes) maker.add_for_any_ground(size);
  if (assignment.sizes.empty()) maker.add_for_any_ground(std::nullopt);
  if (assignment.sizes.empty() && assignment.board_wraps) maker.add_board_sizes();
  if (!assignment.board_wraps) maker.add_growth();
  if (!assignment.board_wraps && assignment.keeps_position) maker.add_far_cells();
  // A fault that is everywhere is best met first in a plain case, and not on a board of one cell or far away.
  const auto weight = [](const TestCase& each) {
    const auto [width, height] = each.size();
    const Box cells = each.start->summary().bounds;
    const bool is_odd =
        std::min(width, height) < 4 || cells.empty() || !Box{-2000, -2000, 2000, 2000}.contains(cells);
    return (static_cast<double>(width) * static_cast<double>(height) + (is_odd ? 1000 : 0)) *
           static_cast<double>(each.generations);
  };
  std::ranges::stable_sort(maker.cases.begin() + 1, maker.cases.end(), {}, weight);
  return std::move(maker.cases);
}

}  // namespace tilelife::driver
