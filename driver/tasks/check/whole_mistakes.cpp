// Mistakes that leave every step right, or every cell but those at the edges.
#include <fmt/format.h>

#include "driver/patterns/canvas.hpp"
#include "driver/tasks/check/diagnosis.hpp"

namespace tilelife::driver {
namespace {

// By Orientation::numbered.
constexpr std::string_view kTurnNames[] = {"",
                                           "mirrored left to right",
                                           "upside down",
                                           "turned half round",
                                           "transposed, with rows and columns exchanged",
                                           "turned a quarter clockwise",
                                           "turned a quarter anticlockwise",
                                           "transposed about the other diagonal"};

class Trials {
 public:
  Trials(const Pattern& start, const Difference& difference, const Box& area, const Allowance& allowance,
         std::vector<std::string>& hints)
      : start_(start), difference_(difference), area_(area), allowance_(allowance), hints_(hints) {}

  // A trial that does not fit in memory is no bar to the rest.
  void try_all() {
    const Generation generation = difference_.generation;
    const bool has_earlier = generation != start_->generation();
    const Pattern earlier = has_earlier ? allowance_.run(start_, generation - 1) : start_;
    const Pattern right = allowance_.run(earlier, generation);
    if (right->tile_count() != 0) {
      allowance_.attempt([&] { try_turns(*right); });
      allowance_.attempt([&] { try_shifts(*right); });
    }
    if (has_earlier) allowance_.attempt([&] { try_generation(*earlier, "early"); });
    if (generation != ~Generation{0})
      allowance_.attempt([&] { try_generation(*allowance_.run(right, generation + 1), "late"); });
    if (area_.empty()) return;
    if (has_earlier) allowance_.attempt([&] { try_edges(); });
    try_inversion(*right);
  }

 private:
  [[nodiscard]] bool fits(const CellSource& cells) const {
    allowance_.require_time();
    return difference_.fits(cells);
  }

  void add_hint(const std::string& text) { hints_.push_back(text); }

  [[nodiscard]] Pattern run_in_place_of_start(const std::shared_ptr<TileMap>& cells,
                                              const tiles::Topology& grid) const {
    cells->set_rule(start_->rule().on(grid));
    cells->set_generation(start_->generation());
    return allowance_.run(Pattern(cells), difference_.generation);
  }

  // With no area, about the origin.
  void try_turns(const CellSource& right) {
    const Box frame = area_.empty() ? Box::at({}, 1, 1) : area_;
    const Box cells = right.summary().bounds.moved(Point{} - frame.corner());
    const PatternCopy copy(right);
    for (const int number : {4, 2, 1, 3, 5, 6, 7}) {
      const Orientation turn = Orientation::numbered(number);
      TileMap turned(options_);
      copy.turned(turn).put(turned,
                            frame.corner() + turn.apply(cells, frame.width(), frame.height()).corner());
      if (fits(turned))
        return add_hint(fmt::format("the output has the right cells, but {}", kTurnNames[number]));
    }
  }

  // What passes an edge may be lost, or come round.
  [[nodiscard]] bool fits_shifted(const CellSource& right, Point shift) const {
    if (fits(*part_of(right, tiles::kWholePlane, shift, options_))) return true;
    if (area_.empty()) return false;
    const auto inside = [&](Point by) { return area_.overlap(area_.moved(Point{} - by)); };
    const std::shared_ptr<TileMap> shifted = part_of(right, inside(shift), shift, options_);
    if (shifted->tile_count() != 0 && fits(*shifted)) return true;
    const Point round = {shift.x < 0 ? area_.width() : -area_.width(),
                         shift.y < 0 ? area_.height() : -area_.height()};
    for (const Point by : {shift + Point{round.x, 0}, shift + Point{0, round.y}, shift + round})
      shifted->add_part(right, inside(by), by);
    return fits(*shifted);
  }

  void try_shifts(const CellSource& right) {
    std::vector<Point> shifts = difference_.likely_shifts;
    shifts.insert(shifts.end(), {{1, 1}, {-1, -1}, {1, 0}, {-1, 0}, {0, 1}, {0, -1}, {1, -1}, {-1, 1}});
    // Counted from the middle and not the corner, or the other way about.
    const Point half = {area_.width() / 2, area_.height() / 2};
    shifts.insert(shifts.end(), {half, Point{} - half});
    for (const Point shift : shifts) {
      if (shift != Point{} && fits_shifted(right, shift))
        return add_hint(
            fmt::format("the output has the right cells, but shifted by {} {}", shift.x, shift.y));
    }
  }

  void try_generation(const CellSource& cells, std::string_view early_or_late) {
    if (fits(cells))
      add_hint(fmt::format("the output has generation {}, one too {}", cells.generation(), early_or_late));
  }

  void try_edges() {
    const tiles::Topology& own = start_->rule().topology();
    for (const bool wraps : {true, false}) {
      const tiles::Topology grid = {.width = area_.width(),
                                    .height = area_.height(),
                                    .wraps = wraps,
                                    .is_board = own.is_board || !own.bounded()};
      if (grid == own || grid.box() != area_) continue;
      if (!fits(*run_in_place_of_start(part_of(*start_, area_, {}, options_), grid))) continue;
      return add_hint(fmt::format("the output has the other kind of edge: it is what {} would give{}",
                                  wraps ? "a torus" : "dead walls",
                                  !grid.is_board ? ""
                                  : wraps        ? " (--board torus)"
                                                 : " (--board walls)"));
    }
    if (!own.bounded() || start_->rule().table()[0]) return;
    if (fits(*part_of(*run_in_place_of_start(part_of(*start_, area_, {}, options_), {}), area_)))
      add_hint("the output has another kind of edge: it is a part of what the open plane would give");
  }

  void try_inversion(const CellSource& right) {
    if (fits(*inverse_of(right, area_, options_)))
      return add_hint("the output has the right cells, but inverted, with live and dead exchanged");
    const Pattern misread =
        run_in_place_of_start(inverse_of(*start_, area_, options_), start_->rule().topology());
    if (fits(*inverse_of(*misread, area_, options_)))
      add_hint("the other program reads and writes inverted, with 0 alive; if that is meant, add --invert");
  }

  const Pattern& start_;
  const Difference& difference_;
  Box area_;
  const Allowance& allowance_;
  const tiles::EngineOptions& options_ = allowance_.options();
  std::vector<std::string>& hints_;
};

}  // namespace

std::vector<std::string> find_whole_mistakes(const Pattern& start, const Difference& difference,
                                             const Box& area, const Allowance& allowance) {
  std::vector<std::string> hints;
  allowance.attempt([&] { Trials(start, difference, area, allowance, hints).try_all(); });
  return hints;
}

}  // namespace tilelife::driver
