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
    : map_(std::make_shared<TileMap>(options.engine)),
      needs_tiles_(options.needs_tiles),
      file_{Pattern(map_)},
      rule_(options.rule),
      rule_is_forced_(rule_.has_value()) {}

Tree& PatternBuilder::start_tree() {
  tree_ = std::make_shared<Tree>(map_->options());
  return *tree_;
}

void PatternBuilder::set_root(tiles::Square root, const Place& place) {
  tree_->set_root(root);
  if (!needs_tiles_ && !(rule_ && rule_->topology().bounded())) {
    tree_->set_rule(rule_.value_or(tiles::Rule()));
    tree_->set_generation(map_->generation());
    file_.pattern = Pattern(std::move(tree_));
    return;
  }
  parse_at(place, [&] {
    require_room(map_->options(), squares_filled(*tree_, tiles::kTileLevel),
                 squares_filled(*tree_, kGroupLevel));
  });
  tree_->for_each_square([&](Point corner, const TileRows& rows) { map_->add_square(corner, rows); });
  tree_.reset();
}

void PatternBuilder::set_rule(std::string_view text, const Place& place, bool golly_obeys) {
  has_history_states_ = is_history_rule(text);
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
           [&] { require_room(map_->options(), squares_met(long_runs_, 6), squares_met(long_runs_, 9)); });
  for (const Box& row : long_runs_) {
    for (Coord tile = tiles::tile_of(row.left); tile <= tiles::tile_of(row.right); ++tile) {
      map_->add_word(tile, row.top,
                     tiles::bit_range(row.left - tile * kTileSide, row.right - tile * kTileSide));
    }
  }
}

void PatternBuilder::centre_on_grid() {
  const Box cells = map_->summary().bounds;
  if (cells.empty()) return;
  const tiles::Topology& grid = rule_->topology();
  const auto box_of = [&](Size size) { return Box::at(default_corner(grid, size), size.width, size.height); };
  const bool size_is_sound = Box::at({}, declared_size_.width, declared_size_.height).contains(cells) &&
                             grid.box().contains(box_of(declared_size_));
  const Point corner =
      box_of(size_is_sound ? declared_size_ : Size{cells.right + 1, cells.bottom + 1}).corner();
  const PatternCopy original(*map_);
  map_->clear();
  original.put(*map_, corner + cells.corner());
  if (rle_corner_) rle_corner_ = corner;
}

void PatternBuilder::compare_with_golly(const Place& start) {
  if (rule_ && !rule_is_forced_ && *rule_ != (golly_.rule ? *golly_.rule : tiles::Rule()))
    warn_once(rule_place_.value_or(start), "this rule is obeyed, but Golly would not take it from here");
  if (!rle_corner_) return;
  if (map_->generation() != golly_.generation)
    warn_once(start, "the generation is obeyed, but Golly takes one only from #CXRLE on the first line");
  // Golly has no counterpart of placing a pattern on a grid that an option gives.
  if ((rule_is_forced_ && rule_->topology().bounded()) || *rle_corner_ == golly_.corner(declared_size_) ||
      map_->tile_count() == 0)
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
  if (rule_ && rule_->topology().bounded()) {
    if (!position_fixed_) centre_on_grid();
    parse_at(rule_place_.value_or(start),
             [&] { require_on_grid(map_->summary().bounds, rule_->topology()); });
  }
  compare_with_golly(start);
  if (rule_ && !rule_caveat(*rule_).empty()) warn_once(rule_place_.value_or(start), rule_caveat(*rule_));
  if (rule_) map_->set_rule(*rule_);
  map_.reset();
  return std::move(file_);
}

}  // namespace tilelife::driver
