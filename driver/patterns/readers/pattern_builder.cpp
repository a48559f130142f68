#include "driver/patterns/readers/pattern_builder.hpp"

#include <fmt/format.h>

#include "driver/patterns/readers/detect/layout.hpp"
#include "driver/patterns/rules/rule_text.hpp"
#include "driver/support/escape.hpp"
#include "driver/support/text.hpp"

namespace tilelife::driver {
namespace {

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
    : options_(options), canvas_(options.engine, options.backend) {}

const CellSource& PatternBuilder::cells() {
  draw_long_runs();
  return canvas_.cells();
}

void PatternBuilder::set_tree(std::shared_ptr<Tree> tree, const Place& place) {
  const bool needs_tiles =
      options_.needs_tiles || options_.board || options_.invert || options_.backend != nullptr;
  if (!needs_tiles && !own_board_ && !(rule_ && rule_->topology().bounded())) {
    tree_ = std::move(tree);
    tree_->set_rule(rule_.value_or(tiles::Rule()));
    return tree_->set_generation(map().generation());
  }
  parse_at(place, [&] {
    require_room(map().options(), static_cast<double>(tree->tile_count()), tree->group_count());
  });
  tree->for_each_square([&](Point corner, const TileRows& rows) { map().add_square(corner, rows); });
}

void PatternBuilder::set_rule(std::string_view text, const Place& place) {
  has_marked_states_ = is_history_rule(text);
  if (options_.rule && !is_rule(text)) return;
  own_rule_ = parse_at(place, [&] { return parse_rule(text); });
  if (options_.rule) return;
  if (rule_ && rule_ != own_rule_) {
    throw TwoReadings(place,
                      fmt::format("the rule {} has been given above; remove one, or choose with --rule",
                                  rule_name(*rule_)));
  }
  rule_ = own_rule_;
  rule_place_ = place;
}

bool PatternBuilder::is_live_state(std::uint64_t state, const std::function<Place()>& place) {
  constexpr std::uint64_t kHighestMark = 25;
  if (!has_marked_states_ || state > kHighestMark)
    throw InputError(place(), "the pattern has more than two states, which tilelife does not run");
  if (state == 6)
    throw InputError(place(),
                     "state 6 (F) of this rule kills its neighbours, which two states cannot express");
  file_.info.had_marks = true;
  return state % 2 == 1;
}

void PatternBuilder::set_generation(Generation number, bool is_negative, const Place& place) {
  file_.names_generation = true;
  has_lost_parity_ = is_negative && number % 2 == 1;
  map().set_generation(is_negative ? 0 : number);
  if (is_negative) warn(place, "a negative generation is read as 0");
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
  comment_bytes_ += text.size() + 1;
  if (comment_bytes_ > kMostCommentBytes)
    throw InputError(place, "the comments pass the limit of " + bytes_text(kMostCommentBytes));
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

// Finding a place means counting lines, so only the first is found.
void PatternBuilder::add_long_run(Point start, Coord length, const std::function<Place()>& place) {
  if (long_runs_.empty()) first_long_run_ = place();
  long_runs_.push_back(Box::at(start, length, 1));
}

void PatternBuilder::draw_long_runs() {
  if (long_runs_.empty()) return;
  parse_at(first_long_run_,
           [&] { require_room(map().options(), squares_met(long_runs_, 6), squares_met(long_runs_, 9)); });
  for (const Box& row : std::exchange(long_runs_, {})) {
    for (Coord tile = tiles::tile_of(row.left); tile <= tiles::tile_of(row.right); ++tile) {
      map().add_word(tile, row.top,
                     tiles::bit_range(row.left - tile * kTileSide, row.right - tile * kTileSide));
    }
  }
}

// An RLE's header counts only if it holds the cells.
std::optional<Box> PatternBuilder::own_rectangle() {
  const Box box = Box::at(corner_, declared_size_.width, declared_size_.height);
  const bool is_sound = !box.empty() && tiles::kWholePlane.contains(box) && box.contains(bounds());
  return is_sound ? std::optional(box) : std::nullopt;
}

void PatternBuilder::centre_on(const tiles::Topology& grid) {
  const Box cells = bounds();
  if (cells.empty()) return;
  const Box declared = Box::at({}, declared_size_.width, declared_size_.height);
  const bool size_is_sound =
      declared.contains(cells) && grid.box().contains(declared.moved(default_corner(grid, declared_size_)));
  canvas_.move(
      default_corner(grid, size_is_sound ? declared_size_ : Size{cells.right + 1, cells.bottom + 1}));
}

// Makes the coordinates count from the corner of what the file describes, and returns the size of that.
std::optional<Size> PatternBuilder::move_to_corner(const BoardRequest& board) {
  if (own_board_ && own_board_->size) return own_board_->size;
  if (own_rule_ && own_rule_->topology().width != 0 && own_rule_->topology().height != 0) {
    const tiles::Topology& grid = own_rule_->topology();
    if (!file_.is_placed) centre_on(grid);
    // Only a picture of a whole board holds true states under B0.
    if ((file_.is_placed || !file_.extent) && golly_inverts(*own_rule_, map().generation())) {
      require_on_grid(bounds(), grid);
      canvas_.invert(grid.box());
    }
    canvas_.move(Point{} - grid.box().corner());
    return Size{grid.width, grid.height};
  }
  // On a board of another size, an RLE is a pattern like any other, and keeps its position.
  const std::optional<Box> box = own_rectangle();
  if (!file_.extent && (!box || board.size.value_or(declared_size_) != declared_size_)) return std::nullopt;
  canvas_.move(Point{} - corner_);
  file_.is_placed = true;
  return declared_size_;
}

void PatternBuilder::put_on_board(BoardRequest board) {
  if (own_rule_ && own_rule_->topology().is_twisted_or_shifted() && !board.adapts)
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

PatternFile PatternBuilder::finish() {
  draw_long_runs();
  if (options_.invert) {
    const std::optional<Box> box = own_rectangle();
    if (!box)
      throw InputError(start_,
                       "--invert needs a picture, a matrix, an image or an RLE whose header gives its size");
    parse_at(start_, [&] { canvas_.invert(*box); });
  }
  file_.names_rule = rule_.has_value();
  if (has_lost_parity_ && rule_ && rule_->alternates())
    throw InputError(
        start_, "under this rule odd and even generations differ, so a negative one cannot be read as 0");
  if (own_board_ && rule_ && rule_->topology().bounded() && (own_board_->size || options_.rule)) {
    throw InputError(own_board_place_,
                     options_.rule ? "this is a board, so the rule can have no grid; use --board to change it"
                                   : "the rule has a grid of its own; keep either that or the board");
  }
  if (const std::optional<BoardRequest>& board = options_.board ? options_.board : own_board_) {
    parse_at(options_.board ? start_ : own_board_place_, [&] { put_on_board(*board); });
  } else if (rule_ && rule_->topology().bounded()) {
    if (!file_.is_placed) centre_on(rule_->topology());
    parse_at(rule_place_.value_or(start_), [&] { require_on_grid(bounds(), rule_->topology()); });
  }
  file_.pattern = tree_ ? Pattern(std::move(tree_)) : canvas_.finish(rule_.value_or(tiles::Rule()));
  return std::move(file_);
}

}  // namespace tilelife::driver
