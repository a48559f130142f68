// Mistakes that leave every step right, or every cell but those at the edges.
#include <fmt/format.h>

#include "driver/patterns/canvas.hpp"
#include "driver/tasks/check/diagnosis.hpp"

namespace tilelife::driver {
namespace {

// With their numbers as Orientations, and the likeliest first.
constexpr std::pair<int, std::string_view> kTurnNames[] = {{4, "transposed, with rows and columns exchanged"},
                                                           {2, "upside down"},
                                                           {1, "mirrored left to right"},
                                                           {3, "turned half round"},
                                                           {5, "turned a quarter clockwise"},
                                                           {6, "turned a quarter anticlockwise"},
                                                           {7, "transposed about the other diagonal"}};

// Each kind of trial ends with the first mistake that fits.
struct Trials {
  const Observation& wrong;
  const Box& area;
  const Allowance& allowance;
  Findings& findings;
  const tiles::EngineOptions& options = allowance.options();
  const tiles::Topology& own_grid = wrong.start->rule().topology();
  Pattern earlier = allowance.run(wrong.start, wrong.before(1));
  Pattern right = allowance.run(earlier, wrong.generation);
  bool has_stepped = wrong.generation != wrong.start->generation();

  // If the program gave these cells, adds the finding and returns true.
  bool try_cells(const CellSource& cells, const std::string& finding) {
    allowance.require_time();
    const bool fits = wrong.difference->fits(cells);
    if (fits) findings.push_back(finding);
    return fits;
  }

  [[nodiscard]] Pattern run_instead(const std::shared_ptr<TileMap>& start,
                                    const tiles::Topology& grid) const {
    start->set_rule(wrong.start->rule().on(grid));
    start->set_generation(wrong.start->generation());
    return allowance.run(Pattern(start), wrong.generation);
  }

  // With no area, about the origin.
  void try_turns() {
    if (right->tile_count() == 0) return;
    const Box frame = area.empty() ? Box::at({}, 1, 1) : area;
    const Box cells = right->summary().bounds.moved(Point{} - frame.corner());
    const PatternCopy copy(*right);
    for (const auto& [number, name] : kTurnNames) {
      const Orientation turn = Orientation::numbered(number);
      const Point corner = frame.corner() + turn.apply(cells, frame.width(), frame.height()).corner();
      TileMap turned(options);
      copy.turned(turn).put(turned, corner);
      if (try_cells(turned, fmt::format("the output has the right cells, but {}", name))) return;
    }
  }

  // What passes an edge may be kept, be lost, or come round.
  bool try_shift(Point shift) {
    const std::string finding =
        fmt::format("the output has the right cells, but shifted by {} {}", shift.x, shift.y);
    if (try_cells(*part_of(*right, tiles::kWholePlane, shift, options), finding)) return true;
    if (area.empty()) return false;
    const auto inside = [&](Point by) { return area.overlap(area.moved(Point{} - by)); };
    const std::shared_ptr<TileMap> shifted = part_of(*right, inside(shift), shift, options);
    if (shifted->tile_count() != 0 && try_cells(*shifted, finding)) return true;
    const Point round = {shift.x < 0 ? area.width() : -area.width(),
                         shift.y < 0 ? area.height() : -area.height()};
    for (const Point by : {shift + Point{round.x, 0}, shift + Point{0, round.y}, shift + round})
      shifted->add_part(*right, inside(by), by);
    return try_cells(*shifted, finding);
  }

  void try_shifts() {
    std::vector<Point> shifts = wrong.difference->likely_shifts;
    shifts.insert(shifts.end(), {{1, 1}, {-1, -1}, {1, 0}, {-1, 0}, {0, 1}, {0, -1}, {1, -1}, {-1, 1}});
    // Counted from the middle and not the corner, or the other way about.
    const Point half = {area.width() / 2, area.height() / 2};
    shifts.insert(shifts.end(), {half, Point{} - half});
    for (const Point shift : shifts) {
      if (right->tile_count() == 0 || (shift != Point{} && try_shift(shift))) return;
    }
  }

  void try_generations() {
    if (has_stepped)
      try_cells(*earlier, fmt::format("the output has generation {}, one too early", wrong.before(1)));
    if (const Generation next = wrong.generation + 1; next != 0)
      try_cells(*allowance.run(right, next), fmt::format("the output has generation {}, one too late", next));
  }

  void try_edges() {
    if (area.empty() || !has_stepped) return;
    const auto run_on = [&](const tiles::Topology& grid) {
      return run_instead(part_of(*wrong.start, area, {}, options), grid);
    };
    const bool is_board = own_grid.is_board || !own_grid.bounded();
    for (const bool wraps : {true, false}) {
      const tiles::Topology grid = {area.width(), area.height(), wraps, is_board};
      const std::string option = wraps ? " (--board torus)" : " (--board walls)";
      const std::string finding =
          fmt::format("the output has the other kind of edge: it is what {} would give",
                      wraps ? "a torus" : "dead walls");
      if (grid == own_grid || grid.box() != area) continue;
      if (try_cells(*run_on(grid), is_board ? finding + option : finding)) return;
    }
    if (!own_grid.bounded() || wrong.start->rule().table()[0]) return;
    try_cells(*part_of(*run_on({}), area),
              "the output has another kind of edge: it is a part of what the open plane would give");
  }

  void try_inversions() {
    const auto inverse = [&](const Pattern& cells) { return inverse_of(*cells, area, options); };
    if (area.empty() ||
        try_cells(*inverse(right),
                  "the output has the right cells, but inverted, with live and dead exchanged"))
      return;
    try_cells(*inverse(run_instead(inverse(wrong.start), own_grid)),
              "the other program reads and writes inverted, with 0 alive; if that is meant, add --invert");
  }
};

}  // namespace

// A trial that does not fit in memory is no bar to the rest.
Findings find_whole_mistakes(const Observation& wrong, const Box& area, const Allowance& allowance) {
  Findings findings;
  allowance.attempt([&] {
    Trials trials = {wrong, area, allowance, findings};
    for (const auto kind : {&Trials::try_turns, &Trials::try_shifts, &Trials::try_generations,
                            &Trials::try_edges, &Trials::try_inversions})
      allowance.attempt([&] { (trials.*kind)(); });
  });
  return findings;
}

}  // namespace tilelife::driver
