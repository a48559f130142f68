#include "driver/patterns/readers/pattern_builder.hpp"

#include <fmt/format.h>

#include "driver/patterns/rules/rule_text.hpp"
#include "driver/support/escape.hpp"
#include "driver/support/system/console.hpp"
#include "driver/support/text.hpp"

namespace tilelife::driver {
namespace {

constexpr std::size_t kMostCommentBytes = std::size_t{16} << 20;

// How many squares of side 2^`shift` the boxes, each one row high, meet.
double squares_met(std::vector<Box> rows, int shift) {
  for (Box& row : rows) row = {row.left >> shift, row.top >> shift, row.right >> shift, row.top >> shift};
  std::ranges::sort(rows, [](const Box& a, const Box& b) { return a.corner() < b.corner(); });
  double count = 0;
  Box counted;
  for (Box row : rows) {
    if (row.top == counted.top) row.left = std::max(row.left, counted.right + 1);
    if (row.empty()) continue;
    count += static_cast<double>(row.width());
    counted = row;
  }
  return count;
}

}  // namespace

PatternBuilder::PatternBuilder(const LoadOptions& options)
    : canvas_(options.engine, options.remote),
      needs_tiles_(options.needs_tiles || options.board || options.invert || options.remote != nullptr),
      inverts_(options.invert),
      board_(options.board),
      file_{Pattern(nullptr)},
      rule_(options.rule),
      rule_is_forced_(rule_.has_value()) {}

Tree& PatternBuilder::start_tree() {
  tree_ = std::make_shared<Tree>(map().options());
  return *tree_;
}

void PatternBuilder::set_root(tiles::Square root, const Place& place) {
  tree_->set_root(root);
  if (!needs_tiles_ && !(rule_ && rule_->topology().bounded())) {
    tree_->set_rule(rule_.value_or(tiles::Rule()));
    tree_->set_generation(map().generation());
    stays_a_tree_ = true;
    return;
  }
  parse_at(place, [&] {
    require_room(map().options(), static_cast<double>(tree_->tile_count()), tree_->group_count());
  });
  tree_->for_each_square([&](Point corner, const TileRows& rows) { map().add_square(corner, rows); });
  tree_.reset();
}

void PatternBuilder::set_rule(std::string_view text, const Place& place, bool golly_obeys) {
  has_history_states_ = is_history_rule(text);
  if (board_ && is_rule(text)) own_grid_ = parse_rule(text).topology();
  golly_.has_grid = has_any_of(text, ":");
  if (rule_is_forced_) return;
  const tiles::Rule rule = parse_at(place, [&] { return parse_rule(text); });
  if (rule_ && *rule_ != rule)
    warn(place, fmt::format("this rule replaces {}, given before it", rule_name(*rule_)));
  rule_ = rule;
  rule_place_ = place;
  if (golly_obeys) golly_.rule = rule;
}

void PatternBuilder::place_rle(std::optional<Point> position) {
  position_fixed_ = position.has_value();
  rle_corner_ = position.value_or(Point{});
}

void PatternBuilder::set_extent(Size size) {
  if (size.width <= 0 || size.height <= 0) return;
  file_.extent = size;
  declared_size_ = size;
}

void PatternBuilder::request_board(const BoardRequest& board, const Place& place) {
  own_board_ = board;
  own_board_place_ = place;
}

void PatternBuilder::set_name(std::string_view text) {
  has_name_ = true;
  if (file_.info.name.empty()) {
    file_.info.name = printable(trim(text));
  } else if (!trim(text).empty()) {
    file_.info.comments.push_back(printable(trim(text)));
  }
}

void PatternBuilder::set_author(std::string_view text) {
  has_author_ = true;
  file_.info.author = printable(trim(text));
}

void PatternBuilder::add_comment(std::string_view text, const Place& place) {
  comment_bytes_ += text.size() + sizeof(std::string);
  if (comment_bytes_ > kMostCommentBytes)
    throw InputError(place, "the comments pass the limit of " + bytes_text(kMostCommentBytes));
  if (text.size() > kLongestGollyComment) warn_once(place, kBeyondGollyComment);
  // Formats with only one kind of comment line label the name and the author.
  std::string_view labelled = trim(text);
  if (!has_name_ && take_prefix(labelled, "name:")) {
    set_name(labelled);
  } else if (!has_author_ && take_prefix(labelled, "author:")) {
    set_author(labelled);
  } else {
    take_prefix(text, " ");
    file_.info.comments.push_back(printable(trim_end(text)));
  }
}

void PatternBuilder::warn(const Place& place, std::string_view message) {
  constexpr std::size_t kMostWarnings = 20;
  if (file_.warnings.size() < kMostWarnings)
    file_.warnings.push_back(fmt::format("{}: warning: {}", place.text(), message));
}

void PatternBuilder::warn_once(const Place& place, std::string_view message) {
  if (std::ranges::find(caveats_given_, message) != caveats_given_.end()) return;
  caveats_given_.emplace_back(message);
  file_.warnings.push_back(caveat(place.text(), message));
}

// Finding a place means counting lines, so only the first is found.
void PatternBuilder::add_long_run(Point start, Coord length, const std::function<Place()>& place) {
  if (long_runs_.empty()) first_long_run_ = place();
  long_runs_.push_back(Box::at(start, length, 1));
}

void PatternBuilder::draw_long_runs() {
  parse_at(first_long_run_,
           [&] { require_room(map().options(), squares_met(long_runs_, 6), squares_met(long_runs_, 9)); });
  for (const Box& row : long_runs_) {
    for (Coord tile = tiles::tile_of(row.left); tile <= tiles::tile_of(row.right); ++tile) {
      map().add_word(tile, row.top,
                     tiles::bit_range(row.left - tile * kTileSide, row.right - tile * kTileSide));
    }
  }
}

// An RLE's header counts only if it holds the cells.
std::optional<Box> PatternBuilder::own_rectangle() {
  const Box box = Box::at(rle_corner_.value_or(Point{}), declared_size_.width, declared_size_.height);
  const bool is_sound = !box.empty() && tiles::kWholePlane.contains(box) && box.contains(bounds());
  return is_sound ? std::optional(box) : std::nullopt;
}

void PatternBuilder::invert() {
  const std::optional<Box> box = own_rectangle();
  if (!box)
    throw BadValue("--invert needs a picture, a matrix, an image or an RLE whose header gives its size");
  canvas_.invert(*box);
}

void PatternBuilder::centre_on(const tiles::Topology& grid) {
  const Box cells = bounds();
  if (cells.empty()) return;
  const auto box_of = [&](Size size) { return Box::at(default_corner(grid, size), size.width, size.height); };
  const bool size_is_sound = Box::at({}, declared_size_.width, declared_size_.height).contains(cells) &&
                             grid.box().contains(box_of(declared_size_));
  const Point corner =
      box_of(size_is_sound ? declared_size_ : Size{cells.right + 1, cells.bottom + 1}).corner();
  canvas_.move(corner);
  if (rle_corner_) rle_corner_ = corner;
}

void PatternBuilder::put_on_grid(const Place& start) {
  if (rule_ && rule_->topology().bounded()) {
    // Built-in patterns declare no size.
    if (rule_is_forced_ && !position_fixed_ && golly_.is_tried && !golly_.has_grid &&
        declared_size_.width > 0)
      warn_once(start, "the pattern is centred on the grid of --rule; Golly would leave its top left at 0 0");
    if (!position_fixed_) centre_on(rule_->topology());
    parse_at(rule_place_.value_or(start), [&] { require_on_grid(bounds(), rule_->topology()); });
  }
  compare_with_golly(start);
  if (rule_ && !rule_caveat(*rule_).empty()) warn_once(rule_place_.value_or(start), rule_caveat(*rule_));
}

// Makes the coordinates count from the corner of what the file describes, and returns the size of that.
std::optional<Size> PatternBuilder::move_to_corner(const BoardRequest& board) {
  if (own_board_ && own_board_->size) return own_board_->size;
  if (own_grid_.width != 0 && own_grid_.height != 0) {
    if (!position_fixed_) centre_on(own_grid_);
    canvas_.move(Point{} - own_grid_.box().corner());
    return Size{own_grid_.width, own_grid_.height};
  }
  // On a board of another size, an RLE is a pattern like any other, and keeps its position.
  const std::optional<Box> box = own_rectangle();
  if (!file_.extent && (!box || board.size.value_or(declared_size_) != declared_size_)) return std::nullopt;
  canvas_.move(Point{} - rle_corner_.value_or(Point{}));
  file_.is_placed = true;
  return declared_size_;
}

void PatternBuilder::put_on_board(BoardRequest board) {
  if (own_grid_.is_twisted_or_shifted() && !board.adapts)
    throw BadValue(
        "this file's grid is twisted or shifted, which no board is; leave out --board to run on it");
  const std::optional<Size> own_size = move_to_corner(board);
  if (!board.size || (own_size && board.adapts)) board.size = own_size;
  if (!board.size) {
    throw BadValue(fmt::format("this pattern has no size of its own, so give the board one, like {}:100x80",
                               board.text()));
  }
  if (const auto& size = file_.extent;
      size && (size->width > board.size->width || size->height > board.size->height)) {
    throw BadValue(fmt::format("this is {} cells wide and {} high, and does not fit the board {}",
                               size->width, size->height, board.text()));
  }
  rule_ = on_board(rule_.value_or(tiles::Rule()), board);
  require_on_grid(bounds(), rule_->topology());
}

void PatternBuilder::compare_with_golly(const Place& start) {
  if (rule_ && !rule_is_forced_ && *rule_ != (golly_.rule ? *golly_.rule : tiles::Rule()))
    warn_once(rule_place_.value_or(start), "this rule is obeyed, but Golly would not take it from here");
  if (!rle_corner_) return;
  if (map().generation() != golly_.generation)
    warn_once(start, "the generation is obeyed, but Golly takes one only from #CXRLE on the first line");
  if ((rule_is_forced_ && rule_->topology().bounded()) || *rle_corner_ == golly_.corner(declared_size_) ||
      bounds().empty())
    return;
  warn_once(
      start,
      position_fixed_
          ? "the position is obeyed, but Golly takes one only from #CXRLE on the first line"
          : "the header's size does not suit the cells or the grid, so the cells are centred; Golly centres "
            "that size if it fits, and otherwise starts at the grid's corner");
}

PatternFile PatternBuilder::finish(const Place& start) {
  if (!long_runs_.empty()) draw_long_runs();
  if (inverts_) parse_at(start, [&] { invert(); });
  file_.is_placed = position_fixed_;
  if (own_board_ && rule_ && rule_->topology().bounded()) {
    throw InputError(own_board_place_,
                     rule_is_forced_
                         ? "this is a board, so the rule can have no grid; use --board to change it"
                         : "the rule has a grid of its own; keep either that or the board");
  }
  if (board_ || own_board_) {
    parse_at(board_ ? start : own_board_place_, [&] { put_on_board(board_ ? *board_ : *own_board_); });
  } else {
    put_on_grid(start);
  }
  file_.pattern = stays_a_tree_ ? Pattern(std::move(tree_)) : canvas_.finish(rule_.value_or(tiles::Rule()));
  return std::move(file_);
}

}  // namespace tilelife::driver
