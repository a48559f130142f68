#pragma once

#include "driver/base/errors.hpp"
#include "driver/base/stamp.hpp"
#include "driver/formats/pattern_info.hpp"

namespace tilelife::driver {

// Throws BadValue, with the size that it would take, unless so many tiles and groups fit the memory limit.
void require_room(const Universe& universe, double tiles, double groups);

// What every reader fills. Cells go straight into the universe's tiles, on the open plane; finish()
// then applies the rule, and centres on its grid a pattern that stated no position.
class Canvas {
 public:
  // Clears `universe`. A `forced_rule` overrides the file's.
  Canvas(Universe& universe, std::optional<tiles::Rule> forced_rule);

  [[nodiscard]] Universe& universe() { return universe_; }
  [[nodiscard]] PatternInfo& info() { return info_; }

  void set_rule(std::string_view text, const Place& place);
  [[nodiscard]] bool has_history_states() const { return has_history_states_; }

  // Says that the cells' coordinates are meant as they stand.
  void fix_position() { position_fixed_ = true; }
  // The size of the rectangle to centre, if the cells turn out to lie in it.
  void declare_size(Size size) { declared_size_ = size; }

  void set_name(std::string_view text);
  void add_comment(std::string_view text, const Place& place);
  void warn(const Place& place, std::string_view message);

  // A few bytes can ask for a run longer than memory, so these wait until all are known to fit.
  static constexpr Coord kLongRun = 1024;
  void add_long_run(Point start, Coord length, const Place& place);

  // `start` is where the pattern begins, for errors that have no better place.
  PatternInfo finish(const Place& start);

 private:
  struct Run {
    Point start;
    Coord length;
  };

  void draw_long_runs();
  void centre_on_grid();

  Universe& universe_;
  PatternInfo info_;
  std::optional<tiles::Rule> rule_;
  bool rule_is_forced_;
  std::optional<Place> rule_place_;
  bool has_history_states_ = false;
  bool position_fixed_ = false;
  Size declared_size_;
  std::size_t comment_bytes_ = 0;
  std::vector<Run> long_runs_;
  Place first_long_run_;
};

// The corner that centres a rectangle on a bounded grid, and the origin on the open plane.
Point default_corner(const tiles::Grid& grid, Size size);

// Says that cells with these bounds do not all lie on the grid.
std::string off_grid_message(const Box& cells, const tiles::Grid& grid);

}  // namespace tilelife::driver
