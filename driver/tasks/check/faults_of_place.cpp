// Faults that keep to some rows, columns or cells, such as a lost halo, corner or carry.
#include <fmt/format.h>

#include <map>
#include <set>

#include "driver/support/text.hpp"
#include "driver/tasks/check/cell_evidence.hpp"

namespace tilelife::driver {
namespace {

using Lines = std::set<Coord>;
using RowsAndColumns = std::array<Lines, 2>;

// Rows, or columns.
struct Direction {
  Coord Point::*across;  // that numbers them
  Coord Point::*along;
  Coord Box::*first;
  Coord Box::*last;
  std::string_view noun;
  std::string_view first_name;
  std::string_view last_name;

  [[nodiscard]] Coord count(const Box& area) const { return area.*last - area.*first + 1; }
  [[nodiscard]] Box line(Box area, Coord number) const { return area.*first = area.*last = number, area; }
  [[nodiscard]] Point step(Coord lines, Coord cells_along = 0) const {
    return across == &Point::x ? Point{lines, cells_along} : Point{cells_along, lines};
  }
};
constexpr Direction kDirections[] = {
    {&Point::y, &Point::x, &Box::top, &Box::bottom, "row", "top", "bottom"},
    {&Point::x, &Point::y, &Box::left, &Box::right, "column", "left", "right"}};

RowsAndColumns lines_through(const std::set<Point>& cells) {
  RowsAndColumns lines;
  for (const Point cell : cells) lines[0].insert(cell.y), lines[1].insert(cell.x);
  return lines;
}

std::string listed(std::vector<std::string> items) {
  constexpr std::size_t kMostListed = 10;
  std::string last =
      items.size() > kMostListed ? fmt::format("{} more", items.size() - kMostListed + 1) : items.back();
  items.resize(std::min(items.size(), kMostListed) - 1);
  return items.empty() ? last : join(items, ", ") + " and " + last;
}

// Such as "the top row", "every 64th column from 63 to 191", or "rows 28 to 30 and 59".
std::string lines_in_words(const Lines& lines, const Direction& direction, const CellEvidence& evidence) {
  const Box edges = evidence.grid.bounded() ? evidence.grid.box() : evidence.life.grown(1);
  const std::string noun = fmt::format("{}{}", direction.noun, lines.size() > 1 ? "s" : "");
  std::vector<std::string_view> sides;
  if (lines.contains(edges.*direction.first)) sides.push_back(direction.first_name);
  if (lines.contains(edges.*direction.last)) sides.push_back(direction.last_name);
  if (sides.size() == lines.size()) {
    return evidence.grid.bounded()
               ? fmt::format("the {} {}", join(sides, " and "), noun)
               : fmt::format("the {} just beyond the {} of the live cells", noun, join(sides, " and "));
  }
  const Coord least = *lines.begin();
  const Coord most = *lines.rbegin();
  const Coord period = lines.size() >= 3 ? *std::next(lines.begin()) - least : 0;
  if (period > 3 &&
      std::ranges::adjacent_find(lines, [&](Coord a, Coord b) { return b - a != period; }) == lines.end()) {
    constexpr const char* kEndings[] = {"th", "st", "nd", "rd"};
    const char* ending = kEndings[period % 100 / 10 == 1 || period % 10 > 3 ? 0 : period % 10];
    return fmt::format("every {}{} {} from {} to {}", period, ending, direction.noun, least, most);
  }
  std::vector<std::string> runs;
  for (auto line = lines.begin(); line != lines.end(); ++line) {
    const Coord first = *line;
    while (lines.contains(*line + 1) && lines.contains(first + 2)) ++line;
    runs.push_back(*line == first ? fmt::format("{}", first) : fmt::format("{} to {}", first, *line));
  }
  const bool is_tail = most - least + 1 == std::ssize(lines) && most == edges.*direction.last;
  return noun + " " + listed(runs) + (is_tail ? fmt::format(", the last {}", lines.size()) : "");
}

std::string cells_in_words(const std::set<Point>& cells, const CellEvidence& evidence) {
  if (cells.size() > 4) {
    const auto [rows, columns] = lines_through(cells);
    return fmt::format("the crossings of {} with {}", lines_in_words(rows, kDirections[0], evidence),
                       lines_in_words(columns, kDirections[1], evidence));
  }
  const Box grid = evidence.grid.box();
  std::vector<std::string> names;
  for (const auto& [x, y] : cells) {
    const bool is_corner = (x == grid.left || x == grid.right) && (y == grid.top || y == grid.bottom);
    names.push_back(is_corner ? fmt::format("the {} {} corner", y == grid.top ? "top" : "bottom",
                                            x == grid.left ? "left" : "right")
                              : fmt::format("{} {}", x, y));
  }
  return listed(names);
}

// If the lines lie where a program's words, or its threads' shares, would meet.
std::string meaning_of(Lines lines, const Direction& direction, const Box& grid) {
  lines.erase(grid.*direction.first), lines.erase(grid.*direction.last);
  const auto are_beside_cuts = [&](Coord origin, Coord spacing) {
    const auto is_beside = [&](Coord line) {
      return ((line - origin + 1) % spacing + spacing) % spacing <= 1;
    };
    return !lines.empty() && std::ranges::all_of(lines, is_beside);
  };
  for (Coord word = 512; word >= 8; word /= 2) {
    if (are_beside_cuts(0, word)) return fmt::format(", where blocks or words of {} cells meet", word);
  }
  const Coord size = direction.count(grid);
  for (Coord shares = 2; shares <= 16 && 4 * shares <= size && size <= 1 << 30; ++shares) {
    if (size % shares == 0 && are_beside_cuts(grid.*direction.first, size / shares))
      return fmt::format(", where {} equal stripes meet", shares);
  }
  return "";
}

// A way in which a cell might have come by its next state.
struct Explanation {
  std::string words;  // to follow "as if it"
  std::function<bool(const History&, Point)> next_state;
};

// A cell takes the `neighbours` of its 3x3 block from the block that `seen` gives.
auto misreading(const kernel::RuleTable& table, unsigned neighbours, const auto& seen) {
  return [&table, neighbours, seen](const History& history, Point cell) {
    return table[(history.before.around(cell) & ~neighbours) | (seen(history, cell) & neighbours)];
  };
}

unsigned neighbours_on(Point side) {
  return side.x == 0 ? 0b000'000'111U << 3 * (1 - side.y) : 0b001'001'001U << (1 - side.x);
}

// The likeliest first: a line loses a whole side, and a cell one neighbour.
std::vector<Explanation> simple_explanations(const kernel::RuleTable& table, bool is_line) {
  const auto dead = [](const History&, Point) { return 0U; };
  const auto alive = [](const History&, Point) { return ~0U; };
  const auto stepped = [](const History& history, Point cell) { return history.theirs.around(cell); };
  const auto stale = [](const History& history, Point cell) { return history.earlier.around(cell); };
  std::vector<Explanation> all = {
      {"were not stepped", [](const History& history, Point cell) { return history.before.at(cell); }},
      {"were cleared, or never written", dead}};
  for (const Point side : {Point{0, -1}, {0, 1}, {-1, 0}, {1, 0}}) {
    const std::string cells = "cells " + direction_name(side);
    const unsigned three = neighbours_on(side);
    all.push_back({"saw only dead " + cells, misreading(table, three, dead)});
    all.push_back({"saw only live " + cells, misreading(table, three, alive)});
    all.push_back({"saw the " + cells + " after they had been stepped", misreading(table, three, stepped)});
    all.push_back(
        {"saw the " + cells + " as they were a generation earlier", misreading(table, three, stale)});
  }
  for (const Point step : {Point{-1, -1}, {0, -1}, {1, -1}, {-1, 0}, {1, 0}, {-1, 1}, {0, 1}, {1, 1}}) {
    const auto missed = misreading(table, kernel::neighbour_bit(step.x, step.y), dead);
    all.insert(is_line ? all.end() : all.begin(), {"missed its neighbour " + direction_name(step), missed});
  }
  return all;
}

// Whether it gives every cell of the box, but for those in the lines that cross it.
bool gives_cells(const auto& next_state, const Box& box, const CellEvidence& evidence,
                 const Direction& direction, const Lines& crossing) {
  return evidence.holds_in(box, [&](const History& history, Point cell) {
    return next_state(history, cell) == history.theirs.at(cell) || crossing.contains(cell.*direction.along);
  });
}

// The first that fits a line, or one cell, which needs no direction. Empty if none does.
std::string simple_explanation_of(const Box& box, const CellEvidence& evidence,
                                  const Direction& direction = kDirections[0], const Lines& crossing = {}) {
  if (!evidence.has_wrong_cells(box)) return "";
  for (const auto& [words, next_state] :
       simple_explanations(evidence.table, box.width() + box.height() > 2)) {
    if (gives_cells(next_state, box, evidence, direction, crossing)) return words;
  }
  return "";
}

// The neighbours on one side may be read from any other line, or be one cell along it. There are so many such
// explanations that they need more wrong cells. What the ends of the line see is left open.
std::string borrowing_by(Coord own, const CellEvidence& evidence, const Direction& direction,
                         const Lines& crossing) {
  const Box inner = direction.line(evidence.area.grown(-2), own);
  if (!evidence.has_wrong_cells(inner, 4 * kFewestToExplain)) return "";
  for (Coord source = evidence.area.*direction.first; source <= evidence.area.*direction.last; ++source) {
    for (const auto& [side, slide] : {Point{-1, 0}, {1, 0}, {-1, 1}, {1, 1}, {-1, -1}, {1, -1}}) {
      const auto borrowed = [by = direction.step(source - own - side, slide)](const History& history,
                                                                              Point cell) {
        return history.before.around(cell + by);
      };
      if (!gives_cells(misreading(evidence.table, neighbours_on(direction.step(side)), borrowed), inner,
                       evidence, direction, crossing))
        continue;
      const std::string from =
          source == own ? fmt::format("its own {}", direction.noun)
                        : fmt::format("the {} that lies {} {}", direction.noun, std::abs(source - own),
                                      direction_name(direction.step(source - own)));
      return fmt::format("took its neighbours {} from {}{}", direction_name(direction.step(side)), from,
                         slide == 0 ? "" : ", one cell out of line");
    }
  }
  return "";
}

// Adds a finding for each set of places that have one explanation, unless those are many.
template <class Places>
void explain_each(const Places& places, const auto& explain, const auto& subject_for, Findings& findings) {
  std::map<std::string, Places> by_words;
  for (const auto place : places) by_words[explain(place)].insert(place);
  by_words.erase("");
  for (const auto& [words, alike] : by_words) {
    if (by_words.size() <= 4) findings.push_back(subject_for(alike) + " is just as if it " + words);
  }
}

// Takes the line that is fullest of wrong places again and again. Gives up if they are not in lines at all.
std::optional<RowsAndColumns> cover_with_lines(const std::set<Point>& places, const Box& area) {
  std::array<std::map<Coord, Coord>, 2> counts;
  for (const Point place : places) ++counts[0][place.y], ++counts[1][place.x];
  RowsAndColumns cover;
  const auto fullest = [&](int way) {
    return *std::ranges::max_element(counts[way], {}, [](const auto& line) { return line.second; });
  };
  while (fullest(0).second > 0) {
    const int way = fullest(0).second * area.height() >= fullest(1).second * area.width() ? 0 : 1;
    const Coord line = fullest(way).first;
    cover[way].insert(line);
    counts[way][line] = 0;
    for (auto& [other, count] : counts[1 - way]) count -= places.count(kDirections[way].step(line, other));
  }
  const Coord covered = std::ssize(cover[0]) * area.width() + std::ssize(cover[1]) * area.height();
  const bool is_telling = 10 * covered <= 9 * area.width() * area.height() &&
                          20 * std::ssize(places) >= covered &&
                          places.size() >= kFewestToExplain * (cover[0].size() + cover[1].size());
  return is_telling ? std::optional(cover) : std::nullopt;
}

Findings explain_lines(const RowsAndColumns& cover, const CellEvidence& evidence) {
  std::vector<std::string> places;
  Findings findings;
  for (const int way : {0, 1}) {
    if (cover[way].empty()) continue;
    const Direction& direction = kDirections[way];
    places.push_back(lines_in_words(cover[way], direction, evidence) +
                     meaning_of(cover[way], direction, evidence.grid.box()));
    // A wide band of lines is seldom to be explained one by one, and would take long.
    int unexplained = 0;
    const auto explain = [&](Coord line) {
      if (unexplained > 32) return std::string();
      std::string words =
          simple_explanation_of(direction.line(evidence.area, line), evidence, direction, cover[1 - way]);
      if (words.empty()) words = borrowing_by(line, evidence, direction, cover[1 - way]);
      if (words.empty()) ++unexplained;
      return words;
    };
    const auto subject_for = [&](const Lines& lines) {
      return "in " + lines_in_words(lines, direction, evidence) + ", every cell";
    };
    if (evidence.shows_single_steps) explain_each(cover[way], explain, subject_for, findings);
  }
  findings.insert(findings.begin(), "the wrong cells lie only in " + join(places, "; and in "));
  return findings;
}

Findings explain_cells(const std::set<Point>& places, const CellEvidence& evidence) {
  Findings findings = {"the wrong cells lie only at " + cells_in_words(places, evidence) +
                       meaning_of(lines_through(places)[1], kDirections[1], evidence.grid.box())};
  const auto explain = [&](Point place) { return simple_explanation_of(Box::at(place, 1, 1), evidence); };
  const auto subject_for = [&](const std::set<Point>& cells) {
    return "at " + cells_in_words(cells, evidence) + (cells.size() == 1 ? ", the cell" : ", every cell");
  };
  if (evidence.shows_single_steps) explain_each(places, explain, subject_for, findings);
  return findings;
}

}  // namespace

Findings find_faults_of_place(const CellEvidence& evidence) {
  // More than this are all over.
  constexpr int kMostWrongCells = 500'000;
  const Box& area = evidence.area;
  int wrong = 0;
  std::set<Point> places;
  const auto add_if_wrong = [&](const History& history, Point cell) {
    if (history.is_wrong(cell)) places.insert(places.end(), cell), ++wrong;
    return wrong <= kMostWrongCells;
  };
  if (!evidence.holds_in(area, add_if_wrong) || wrong == 0) return {};
  // A few places, or a lattice of them, that are wrong again and again.
  const auto [rows, columns] = lines_through(places);
  if (4 * std::ssize(rows) <= area.height() + 4 && 4 * std::ssize(columns) <= area.width() + 4 &&
      wrong >= 2 * std::ssize(places))
    return explain_cells(places, evidence);
  const std::optional<RowsAndColumns> cover = cover_with_lines(places, area);
  return cover ? explain_lines(*cover, evidence) : Findings();
}

}  // namespace tilelife::driver
