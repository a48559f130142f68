#include "driver/formats/canvas.hpp"

#include <fmt/format.h>

#include "driver/base/escape.hpp"
#include "driver/base/text.hpp"
#include "driver/rules/rule_text.hpp"
#include "driver/system/console.hpp"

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

void require_room(const Universe& universe, double tiles, double groups) {
  const double needed = Universe::bytes_to_step(tiles, groups);
  const auto limit = static_cast<double>(universe.options().memory_limit);
  if (needed > limit) {
    throw BadValue(fmt::format("the pattern would need {} of memory, and the limit is {} (see --max-memory)",
                               bytes_text(needed), bytes_text(limit)));
  }
}

Point default_corner(const tiles::Grid& grid, Size size) {
  return grid.bounded() ? Point{-(size.width / 2), -(size.height / 2)} : Point{};
}

std::string_view rule_caveat(const tiles::Rule& rule) {
  if (!rule.table()[0] || !rule.grid().bounded()) return {};
  return rule.table()[kernel::kBlockPatterns - 1]
             ? "under B0 with S8, every generation is shown and counted inverted, on a bounded grid too, as "
               "in Golly"
             : "under B0, odd generations are shown and counted inverted, on a bounded grid too, as in Golly";
}

std::string off_grid_message(const Box& cells, const tiles::Grid& grid) {
  const auto range = [](Coord size, Coord first, Coord last) {
    return size == 0 ? "any" : fmt::format("{}..{}", first, last);
  };
  const Box box = grid.box();
  return fmt::format(
      "cells lie outside the grid: they span x {}..{}, y {}..{}, and it has x {}, y {}; enlarge the grid or "
      "move them",
      cells.left, cells.right, cells.top, cells.bottom, range(grid.width, box.left, box.right),
      range(grid.height, box.top, box.bottom));
}

Canvas::Canvas(Universe& universe, std::optional<tiles::Rule> forced_rule)
    : universe_(universe), rule_(forced_rule), rule_is_forced_(rule_.has_value()) {
  universe.clear();
  universe.set_rule({});
}

void Canvas::set_rule(std::string_view text, const Place& place, bool golly_obeys) {
  has_history_states_ = is_history_rule(text);
  if (rule_is_forced_) return;
  const tiles::Rule rule = parse_at(place, [&] { return parse_rule(text); });
  if (rule_ && *rule_ != rule)
    warn(place, fmt::format("this rule replaces {}, given before it", rule_name(*rule_)));
  rule_ = rule;
  rule_place_ = place;
  if (golly_obeys) golly_.rule = rule;
}

void Canvas::place_rle(std::optional<Point> position) {
  position_fixed_ = position.has_value();
  rle_corner_ = position.value_or(Point{});
}

void Canvas::set_name(std::string_view text) {
  has_name_ = true;
  if (info_.name.empty()) {
    info_.name = printable(trim(text));
  } else if (!trim(text).empty()) {
    info_.comments.push_back(printable(trim(text)));
  }
}

void Canvas::set_author(std::string_view text) {
  has_author_ = true;
  info_.author = printable(trim(text));
}

void Canvas::add_comment(std::string_view text, const Place& place) {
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
    info_.comments.push_back(printable(trim_end(text)));
  }
}

void Canvas::warn(const Place& place, std::string_view message) {
  constexpr std::size_t kMostWarnings = 20;
  if (info_.warnings.size() < kMostWarnings)
    info_.warnings.push_back(fmt::format("{}: warning: {}", place.text(), message));
}

void Canvas::warn_once(const Place& place, std::string_view message) {
  if (std::ranges::find(caveats_given_, message) != caveats_given_.end()) return;
  caveats_given_.emplace_back(message);
  info_.warnings.push_back(caveat(place.text(), message));
}

void Canvas::add_long_run(Point start, Coord length, const Place& place) {
  if (long_runs_.empty()) first_long_run_ = place;
  long_runs_.push_back({start, length});
}

void Canvas::draw_long_runs() {
  std::vector<Box> rows;
  rows.reserve(long_runs_.size());
  for (const Run& run : long_runs_) rows.push_back(Box::at(run.start, run.length, 1));
  parse_at(first_long_run_, [&] { require_room(universe_, squares_met(rows, 6), squares_met(rows, 9)); });
  for (const Box& row : rows) {
    for (Coord tile = tiles::tile_of(row.left); tile <= tiles::tile_of(row.right); ++tile) {
      universe_.add_word(tile, row.top,
                         tiles::bit_range(row.left - tile * kTileSide, row.right - tile * kTileSide));
    }
  }
}

void Canvas::centre_on_grid() {
  const Box cells = universe_.summary().bounds;
  if (cells.empty()) return;
  const tiles::Grid& grid = rule_->grid();
  const auto box_of = [&](Size size) { return Box::at(default_corner(grid, size), size.width, size.height); };
  const bool size_is_sound = Box::at({}, declared_size_.width, declared_size_.height).contains(cells) &&
                             grid.box().contains(box_of(declared_size_));
  const Point corner =
      box_of(size_is_sound ? declared_size_ : Size{cells.right + 1, cells.bottom + 1}).corner();
  const Generation generation = universe_.generation();
  const Stamp stamp(universe_);
  universe_.clear();
  universe_.set_generation(generation);
  stamp.put(universe_, corner + cells.corner());
  if (rle_corner_) rle_corner_ = corner;
}

void Canvas::compare_with_golly(const Place& start) {
  if (rule_ && !rule_is_forced_ && *rule_ != (golly_.rule ? *golly_.rule : tiles::Rule()))
    warn_once(rule_place_.value_or(start), "this rule is obeyed, but Golly would not take it from here");
  if (!rle_corner_) return;
  if (universe_.generation() != golly_.generation)
    warn_once(start, "the generation is obeyed, but Golly takes one only from #CXRLE on the first line");
  // Golly has no counterpart of placing a pattern on a grid that an option gives.
  if ((rule_is_forced_ && rule_->grid().bounded()) || *rle_corner_ == golly_.corner(declared_size_) ||
      universe_.tile_count() == 0)
    return;
  warn_once(
      start,
      position_fixed_
          ? "the position is obeyed, but Golly takes one only from #CXRLE on the first line"
          : "the header's size does not suit the cells or the grid, so the cells are centred; Golly centres "
            "that size if it fits, and otherwise starts at the grid's corner");
}

PatternInfo Canvas::finish(const Place& start) {
  if (!long_runs_.empty()) draw_long_runs();
  if (rule_ && rule_->grid().bounded()) {
    if (!position_fixed_) centre_on_grid();
    const Box cells = universe_.summary().bounds;
    if (!rule_->grid().box().contains(cells))
      throw InputError(rule_place_.value_or(start), off_grid_message(cells, rule_->grid()));
  }
  compare_with_golly(start);
  if (rule_ && !rule_caveat(*rule_).empty()) warn_once(rule_place_.value_or(start), rule_caveat(*rule_));
  if (rule_) universe_.set_rule(*rule_);
  return std::move(info_);
}

}  // namespace tilelife::driver
