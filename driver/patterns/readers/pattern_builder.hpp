#pragma once

#include "driver/patterns/placement.hpp"
#include "driver/patterns/readers/pattern_file.hpp"
#include "driver/support/errors.hpp"
#include "tiles/hashing/tree.hpp"

namespace tilelife::driver {

using tiles::Id;
using tiles::Tree;

// What every reader fills. Cells go straight into tiles or a tree, on the open plane; finish()
// then applies the rule, and puts the pattern on its board or, if it stated no position, in the middle of its
// grid.
class PatternBuilder {
 public:
  explicit PatternBuilder(const LoadOptions& options);

  // To draw on, and not to read.
  [[nodiscard]] TileMap& map() { return canvas_.map(); }
  [[nodiscard]] const CellSource& cells();
  [[nodiscard]] Box bounds() { return cells().summary().bounds; }
  [[nodiscard]] PatternInfo& info() { return file_.info; }
  [[nodiscard]] PatternFile& file() { return file_; }
  [[nodiscard]] const LoadOptions& options() const { return options_; }
  // Where the cells begin, for errors that have no better place.
  void note_start(const Place& place) { start_ = place; }

  // For a format that is a tree, in place of drawing on the map, and after the rule. It is expanded only
  // where tiles are needed, or refused at `place`.
  void set_tree(std::shared_ptr<Tree> tree, const Place& place);

  // A file may give its rule twice, but not two rules.
  void set_rule(std::string_view text, const Place& place);
  // That of the options, or else of the file so far.
  [[nodiscard]] const std::optional<tiles::Rule>& rule() const { return rule_; }
  // Under a History or Super rule odd states are alive, and those above 1 are marks, which are dropped.
  [[nodiscard]] bool has_marked_states() const { return has_marked_states_; }
  // Of a state above 1. Refuses one that two states cannot express.
  bool is_live_state(std::uint64_t state, const std::function<Place()>& place);

  // Says that the file gives the cells' places: their own coordinates, or those of the corner to draw from.
  void set_corner(Point corner) { corner_ = corner, file_.is_placed = true; }
  // Moves what has been drawn.
  void move(Point offset) { canvas_.move(offset); }
  [[nodiscard]] Point corner() const { return corner_; }
  void set_generation(Generation number, bool is_negative, const Place& place);
  // The size of the rectangle to centre, if the cells turn out to lie in it.
  void declare_size(Size size) { declared_size_ = size; }
  // Says that the cells are those of a picture, matrix or image of this size, drawn from the corner.
  void set_extent(Size size);
  // The options' board comes first, though it may take its size from this.
  void request_board(const BoardRequest& board, const Place& place);

  [[nodiscard]] bool has_name() const { return has_name_; }
  void set_name(std::string_view text);
  void set_author(std::string_view text);
  void add_comment(std::string_view text, const Place& place);
  void warn(const Place& place, std::string_view message);

  // A few bytes can ask for a run longer than memory, so these wait until all are known to fit.
  static constexpr Coord kLongRun = 1024;
  void add_long_run(Point start, Coord length, const std::function<Place()>& place);

  PatternFile finish();

 private:
  void draw_long_runs();
  [[nodiscard]] std::optional<Box> own_rectangle();
  void centre_on(const tiles::Topology& grid);
  std::optional<Size> move_to_corner(const BoardRequest& board);
  void put_on_board(BoardRequest board);

  const LoadOptions& options_;
  Canvas canvas_;
  std::shared_ptr<Tree> tree_;
  PatternFile file_ = {Pattern(nullptr)};
  Place start_;
  std::optional<BoardRequest> own_board_;
  Place own_board_place_;
  std::optional<tiles::Rule> rule_ = options_.rule;
  std::optional<tiles::Rule> own_rule_;  // the file's, if it can be run, even if another is forced
  std::optional<Place> rule_place_;
  bool has_marked_states_ = false;
  Point corner_;
  bool has_lost_parity_ = false;  // an odd, negative generation has been read as 0
  // Even an empty one, after which a comment with the same label stays a comment.
  bool has_name_ = false;
  bool has_author_ = false;
  Size declared_size_;
  std::size_t comment_bytes_ = 0;
  std::vector<Box> long_runs_;
  Place first_long_run_;
};

}  // namespace tilelife::driver
