// Faults that keep to some rows, columns or cells, such as a lost halo, corner or carry.
#include <fmt/format.h>

#include <map>
#include <set>

#include "driver/support/numbers.hpp"
#include "driver/support/text.hpp"
#include "driver/tasks/check/cell_evidence.hpp"

namespace tilelife::driver {
namespace {

using Stepping = CellEvidence::Generations;
using Lines = std::set<Coord>;

// Rows, or columns.
struct Direction {
  Coord Point::*across;  // that numbers them
  Coord Point::*along;
  Coord Box::*first;
  Coord Box::*last;
  const char* noun;
  const char* first_name;
  const char* last_name;

  [[nodiscard]] Coord count(const Box& area) const { return area.*last - area.*first + 1; }
  [[nodiscard]] Box line(Box area, Coord number) const { return area.*first = area.*last = number, area; }
};
constexpr Direction kDirections[] = {
    {&Point::y, &Point::x, &Box::top, &Box::bottom, "row", "top", "bottom"},
    {&Point::x, &Point::y, &Box::left, &Box::right, "column", "left", "right"}};

std::string listed(std::vector<std::string> items) {
  constexpr std::size_t kMostListed = 10;
  std::string last =
      items.size() > kMostListed ? fmt::format("{} more", items.size() - kMostListed + 1) : items.back();
  items.resize(std::min(items.size(), kMostListed) - 1);
  return items.empty() ? last : join(items, ", ") + " and " + last;
}

std::string ordinal(Coord number) {
  constexpr const char* kEndings[] = {"th", "st", "nd", "rd"};
  return std::to_string(number) + kEndings[number % 100 / 10 == 1 || number % 10 > 3 ? 0 : number % 10];
}

// Such as "the top row", "every 64th column from 63", or "rows 29 to 30 and 59".
std::string lines_in_words(const Lines& lines, const Direction& direction, const CellEvidence& evidence) {
  const Box edges = evidence.grid.bounded() ? evidence.grid.box() : evidence.life.grown(1);
  const Coord least = *lines.begin();
  const Coord most = *lines.rbegin();
  if (std::ranges::all_of(lines, [&](Coord line) {
        return line == edges.*direction.first || line == edges.*direction.last;
      })) {
    const std::string sides = least != most
                                  ? fmt::format("{} and {}", direction.first_name, direction.last_name)
                              : least == edges.*direction.first ? direction.first_name
                                                                : direction.last_name;
    return fmt::format(
        fmt::runtime(evidence.grid.bounded() ? "the {0} {1}{2}"
                                             : "the {1}{2} just beyond the {0} of the live cells"),
        sides, direction.noun, least != most ? "s" : "");
  }
  const Coord period = lines.size() >= 3 ? *std::next(lines.begin()) - least : 0;
  if (period > 3 && most - least == period * (std::ssize(lines) - 1) &&
      std::ranges::all_of(lines, [&](Coord line) { return (line - least) % period == 0; })) {
    return fmt::format("every {} {} from {} to {}", ordinal(period), direction.noun, least, most);
  }
  std::vector<std::string> runs;
  for (auto line = lines.begin(); line != lines.end(); ++line) {
    const Coord first = *line;
    auto end = line;
    while (lines.contains(*end + 1)) ++end;
    if (*end - first >= 2) line = end;
    runs.push_back(*line == first ? fmt::format("{}", first) : fmt::format("{} to {}", first, *line));
  }
  const bool is_tail = most == edges.*direction.last && most - least + 1 == std::ssize(lines);
  return fmt::format("{}{} {}{}", direction.noun, lines.size() > 1 ? "s" : "", listed(runs),
                     is_tail ? fmt::format(", the last {}", lines.size()) : "");
}

std::string cells_in_words(const std::set<Point>& cells, const CellEvidence& evidence) {
  if (cells.size() > 4) {
    std::array<Lines, 2> lines;
    for (const Point cell : cells) lines[0].insert(cell.y), lines[1].insert(cell.x);
    return fmt::format("the crossings of {} with {}", lines_in_words(lines[0], kDirections[0], evidence),
                       lines_in_words(lines[1], kDirections[1], evidence));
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

// A way in which a cell might have come by its next state.
struct Explanation {
  std::string words;  // to follow "as if it"
  std::function<bool(const Stepping&, Point)> next_state;
};

class Explainer {
 public:
  explicit Explainer(const CellEvidence& evidence) : evidence_(evidence) {}

  // The simplest that gives every cell of the box, but for those in the lines that cross it.
  [[nodiscard]] std::optional<std::string> explain(const Box& box, const Direction* direction = nullptr,
                                                   const Lines& crossing = {},
                                                   const std::optional<std::string>& likeliest = {}) const;

 private:
  // `seen` gives what a cell takes for the neighbour at a place. A side is three of them.
  template <class Seen>
  [[nodiscard]] Explanation misreading(std::string words, Point step, bool is_side, Seen seen) const {
    return {std::move(words), [this, step, is_side, seen](const Stepping& result, Point cell) {
              unsigned around = result.before.around(cell);
              for (int along = is_side ? -1 : 0; along <= (is_side ? 1 : 0); ++along) {
                const Point to = step + (step.x == 0 ? Point{along, 0} : Point{0, along});
                const unsigned bit = kernel::neighbour_bit(to.x, to.y);
                around = seen(result, cell + to) ? around | bit : around & ~bit;
              }
              return evidence_.table[around];
            }};
  }
  [[nodiscard]] std::vector<Explanation> simple_explanations(bool is_line) const;
  [[nodiscard]] Explanation borrowing(const Direction& direction, Point side, Coord source,
                                      Coord slide) const;

  const CellEvidence& evidence_;
};

std::vector<Explanation> Explainer::simple_explanations(bool is_line) const {
  const auto dead = [](const Stepping&, Point) { return false; };
  std::vector<Explanation> all = {
      {"were not stepped", [](const Stepping& result, Point cell) { return result.before.at(cell); }},
      {"were cleared, or never written", dead}};
  for (const Point side : {Point{0, -1}, {0, 1}, {-1, 0}, {1, 0}}) {
    const std::string name = direction_name(side);
    all.push_back(misreading("saw only dead cells " + name, side, true, dead));
    all.push_back(
        misreading("saw only live cells " + name, side, true, [](const Stepping&, Point) { return true; }));
    all.push_back(misreading("saw the cells " + name + " after they had been stepped", side, true,
                             [](const Stepping& result, Point place) { return result.theirs.at(place); }));
    all.push_back(misreading("saw the cells " + name + " as they were a generation earlier", side, true,
                             [](const Stepping& result, Point place) {
                               return (result.earlier ? *result.earlier : result.before).at(place);
                             }));
  }
  for (int i = 0; i < 9; ++i) {
    if (const Point step = {i % 3 - 1, i / 3 - 1}; step != Point{})
      all.insert(is_line ? all.end() : all.begin(),
                 misreading("missed its neighbour " + direction_name(step), step, false, dead));
  }
  return all;
}

// The neighbours on one side are read from the line `source`, moved along it by `slide`.
Explanation Explainer::borrowing(const Direction& direction, Point side, Coord source, Coord slide) const {
  return misreading("", side, true, [&direction, source, slide](const Stepping& result, Point place) {
    place.*direction.across = source;
    place.*direction.along += slide;
    return result.before.at(place);
  });
}

std::optional<std::string> Explainer::explain(const Box& box, const Direction* direction,
                                              const Lines& crossing,
                                              const std::optional<std::string>& likeliest) const {
  const int wrong = evidence_.count_wrong_in(box);
  if (!evidence_.shows_single_steps || wrong < kFewestToExplain) return std::nullopt;
  const auto fits = [&](const Explanation& explanation, const Box& cells) {
    return evidence_.holds_in(cells, [&](const Stepping& result, Point cell) {
      return (direction != nullptr && crossing.contains(cell.*direction->along)) ||
             explanation.next_state(result, cell) == result.theirs.at(cell);
    });
  };
  std::vector<Explanation> simple = simple_explanations(direction != nullptr);
  std::stable_partition(simple.begin(), simple.end(),
                        [&](const Explanation& each) { return each.words == likeliest; });
  for (const Explanation& explanation : simple) {
    if (fits(explanation, box)) return explanation.words;
  }
  // There are so many of these that they need more to go on. What the ends of the line see is left open.
  if (direction == nullptr || wrong < 4 * kFewestToExplain) return std::nullopt;
  const Coord own = box.*direction->first;
  const Box inner = direction->line(evidence_.area.grown(-2), own);
  if (evidence_.count_wrong_in(inner) == 0) return std::nullopt;
  for (Coord source = evidence_.area.*direction->first; source <= evidence_.area.*direction->last; ++source) {
    for (int way = 0; way < 6; ++way) {
      Point side;
      side.*direction->across = way % 2 == 0 ? -1 : 1;
      const Coord slide = (way / 2 + 1) % 3 - 1;
      if (!fits(borrowing(*direction, side, source, slide), inner)) continue;
      Point toward;
      toward.*direction->across = source - own;
      return fmt::format("took its neighbours {} from {}{}", direction_name(side),
                         source == own ? std::string("its own ") + direction->noun
                                       : fmt::format("the {} that lies {} {}", direction->noun,
                                                     std::abs(source - own), direction_name(toward)),
                         slide == 0 ? "" : ", one cell out of line");
    }
  }
  return std::nullopt;
}

// Takes the line that is fullest of wrong places again and again. Gives up if they are not in lines at all.
std::optional<std::array<Lines, 2>> cover_with_lines(const std::set<Point>& places, const Box& area) {
  std::array<std::map<Coord, Coord>, 2> counts;
  for (const Point place : places) ++counts[0][place.y], ++counts[1][place.x];
  std::array<Lines, 2> cover;
  Coord covered = 0;
  while (!counts[0].empty()) {
    const auto fullest = [&](int way) {
      return *std::ranges::max_element(counts[way], {}, [](const auto& line) { return line.second; });
    };
    const int way = fullest(0).second * area.height() >= fullest(1).second * area.width() ? 0 : 1;
    const Coord line = fullest(way).first;
    cover[way].insert(line);
    counts[way].erase(line);
    covered += kDirections[1 - way].count(area);
    for (auto other = counts[1 - way].begin(); other != counts[1 - way].end();) {
      other->second -=
          places.contains(way == 0 ? Point{other->first, line} : Point{line, other->first}) ? 1 : 0;
      other = other->second == 0 ? counts[1 - way].erase(other) : std::next(other);
    }
  }
  const bool is_telling = 10 * covered <= 9 * area.width() * area.height() &&
                          20 * std::ssize(places) >= covered &&
                          places.size() >= kFewestToExplain * (cover[0].size() + cover[1].size());
  return is_telling ? std::optional(cover) : std::nullopt;
}

// The cuts are where a program's shares, or its words, would meet.
std::string meaning_of(const Lines& lines, const Direction& direction, const Box& grid) {
  const Coord size = direction.count(grid);
  Lines inner = lines;
  inner.erase(grid.*direction.first), inner.erase(grid.*direction.last);
  if (inner.empty()) return "";
  for (Coord word = 512; word >= 8; word /= 2) {
    if (std::ranges::all_of(inner, [&](Coord line) { return ((line + 1) & (word - 1)) <= 1; }))
      return fmt::format(", where blocks or words of {} cells meet", word);
  }
  for (Coord shares = 2; shares <= 16 && 4 * shares <= size && size <= 1 << 30; ++shares) {
    if (std::ranges::all_of(inner, [&](Coord line) {
          return size % shares == 0 && (line - grid.*direction.first + 1) % (size / shares) <= 1;
        }))
      return fmt::format(", where {} equal stripes meet", shares);
  }
  return "";
}

std::vector<std::string> explain_lines(const std::array<Lines, 2>& cover, const CellEvidence& evidence) {
  constexpr std::size_t kMostExplanations = 4;
  std::vector<std::string> places;
  std::vector<std::string> findings;
  for (const int way : {0, 1}) {
    if (cover[way].empty()) continue;
    const Direction& direction = kDirections[way];
    places.push_back(lines_in_words(cover[way], direction, evidence) +
                     meaning_of(cover[way], direction, evidence.grid.box()));
    std::map<std::string, Lines> by_words;
    const auto explain = [&](Coord line, const std::optional<std::string>& likeliest) {
      return Explainer(evidence).explain(direction.line(evidence.area, line), &direction, cover[1 - way],
                                         likeliest);
    };
    const auto in_the_middle = explain(*std::next(cover[way].begin(), std::ssize(cover[way]) / 2), {});
    // A wide band of lines is seldom to be explained one by one, and would take long.
    for (int unexplained = 0; const Coord line : cover[way]) {
      const auto words = explain(line, in_the_middle);
      if (words) by_words[*words].insert(line);
      if (!words && ++unexplained > 32) break;
    }
    for (const auto& [words, lines] : by_words) {
      if (by_words.size() <= kMostExplanations)
        findings.push_back(fmt::format("in {}, every cell is just as if it {}",
                                       lines_in_words(lines, direction, evidence), words));
    }
  }
  findings.insert(findings.begin(), "the wrong cells lie only in " + join(places, "; and in "));
  return findings;
}

// A few places that are wrong again and again, or in a lattice.
std::vector<std::string> explain_cells(const std::set<Point>& places, int wrong,
                                       const CellEvidence& evidence) {
  std::array<Lines, 2> lines;
  for (const Point place : places) lines[0].insert(place.y), lines[1].insert(place.x);
  const Box& area = evidence.area;
  const bool are_few =
      4 * std::ssize(lines[0]) <= area.height() + 4 && 4 * std::ssize(lines[1]) <= area.width() + 4;
  if (!are_few || wrong < 2 * std::ssize(places)) return {};
  std::map<std::string, std::set<Point>> by_words;
  for (const Point place : places) {
    if (const auto words = Explainer(evidence).explain(Box::at(place, 1, 1))) by_words[*words].insert(place);
  }
  std::vector<std::string> findings = {"the wrong cells lie only at " + cells_in_words(places, evidence) +
                                       meaning_of(lines[1], kDirections[1], evidence.grid.box())};
  for (const auto& [words, cells] : by_words) {
    if (by_words.size() <= 4)
      findings.push_back(fmt::format("at {}, {} cell is just as if it {}", cells_in_words(cells, evidence),
                                     cells.size() == 1 ? "the" : "every", words));
  }
  return findings;
}

std::vector<std::string> what_all_have_in_common(const CellEvidence& evidence) {
  const auto all_are = [&](const auto& is_so) {
    return evidence.holds_in(evidence.area, [&](const Stepping& result, Point cell) {
      return result.theirs.at(cell) == result.right.at(cell) || is_so(result, cell);
    });
  };
  if (evidence.shows_single_steps && all_are([](const Stepping& result, Point cell) {
        return result.theirs.at(cell) == result.before.at(cell);
      }))
    return {"every wrong cell should have changed, and was left as it was"};
  if (all_are([](const Stepping& result, Point cell) { return result.right.at(cell); }))
    return {"cells are only lost, and none is added"};
  if (all_are([](const Stepping& result, Point cell) { return result.theirs.at(cell); }))
    return {"cells are only added, and none is lost"};
  return {};
}

}  // namespace

std::vector<std::string> find_faults_of_place(const CellEvidence& evidence) {
  // More than this are all over.
  constexpr int kMostWrongCells = 500'000;
  int wrong = 0;
  std::set<Point> places;
  const auto add_if_wrong = [&](const Stepping& result, Point cell) {
    if (result.theirs.at(cell) == result.right.at(cell)) return true;
    places.insert(places.end(), cell);
    return ++wrong <= kMostWrongCells;
  };
  if (!evidence.holds_in(evidence.area, add_if_wrong) || wrong == 0) return {};
  std::vector<std::string> findings = explain_cells(places, wrong, evidence);
  if (const auto cover = findings.empty() ? cover_with_lines(places, evidence.area) : std::nullopt)
    findings = explain_lines(*cover, evidence);
  if (findings.size() < 2 && wrong >= kFewestToExplain)
    std::ranges::copy(what_all_have_in_common(evidence), std::back_inserter(findings));
  return findings;
}

}  // namespace tilelife::driver
