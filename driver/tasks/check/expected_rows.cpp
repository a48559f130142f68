// Another program's figures, from a table.
#include <fmt/format.h>

#include <charconv>

#include "driver/support/escape.hpp"
#include "driver/support/io/table_reader.hpp"
#include "driver/support/listing.hpp"
#include "driver/tasks/check/expectations.hpp"

namespace tilelife::driver {
namespace {

// In the order of `-f csv`.
enum Column { kGeneration, kPopulation, kMinX, kMinY, kMaxX, kMaxY, kDigest, kUnknownColumn };
constexpr std::string_view kColumnNames[] = {"generation", "population", "min_x", "min_y",
                                             "max_x",      "max_y",      "digest"};
constexpr std::size_t kDigestDigits = 16;
// No figure is so large, since a bound is held in 64 bits.
constexpr Population kNotGiven = ~Population{0};

using Columns = std::vector<Column>;
using Fields = std::vector<std::string_view>;
using FigureRow = std::array<Population, kUnknownColumn>;

struct ExpectedRow {
  FigureRow figures;
  std::uint64_t line = 0;

  [[nodiscard]] Generation generation() const { return figures[kGeneration]; }
  [[nodiscard]] bool has(Column column) const { return figures[column] != kNotGiven; }
  [[nodiscard]] std::optional<Column> first_wrong(const FigureRow& ours) const {
    for (const Column column : {kPopulation, kMinX, kMinY, kMaxX, kMaxY, kDigest}) {
      if (has(column) && figures[column] != ours[column]) return column;
    }
    return std::nullopt;
  }
};

// The names and the fields of a line of JSON. Any other line has its fields for either: it is split at its
// own kind of separator, minding quotes. bgolly's "1,103: 116" counts too.
std::pair<Fields, Fields> names_and_fields(std::string_view line) {
  if (!line.starts_with('{')) {
    const std::size_t mark = std::min(line.find_first_of("\t;:|"), line.size());
    const Fields fields = mark == line.size() && !has_any_of(line, ",")
                              ? words(line)
                              : split_quoted(line, mark < line.size() ? line[mark] : ',', " \t\"'");
    return {fields, fields};
  }
  std::pair<Fields, Fields> both;
  for (const std::string_view item : split(trim(line, "{}, "), ",")) {
    const Fields parts = split_quoted(item, ':');
    both.first.push_back(parts[0]);
    both.second.push_back(parts.back() == "null" ? parts.back().substr(0, 0) : parts.back());
  }
  return both;
}

Column column_named(std::string_view name) {
  if (name.empty() || !is_letter(name[0])) return kUnknownColumn;
  const std::string key = name_key(name);
  if (key == "gen" || key == "step") return kGeneration;
  if (key == "pop" || key == "cells") return kPopulation;
  return static_cast<Column>(std::ranges::find(kColumnNames, key, name_key) - kColumnNames);
}

// Empty if the line is only a title.
Columns header_columns(const Fields& names) {
  Columns columns(names.size());
  std::ranges::transform(names, columns.begin(), column_named);
  const auto known = std::ssize(columns) - std::ranges::count(columns, kUnknownColumn);
  return known >= 2 && std::ranges::count(columns, kGeneration) == 1 ? columns : Columns{};
}

Columns columns_without_header(const Line& line, const Fields& fields) {
  if (fields.size() == 2) return {kGeneration, fields[1].size() == kDigestDigits ? kDigest : kPopulation};
  if (fields.size() == 3) return {kGeneration, kPopulation, kDigest};
  if (fields.size() == 6) return {kGeneration, kPopulation, kMinX, kMinY, kMaxX, kMaxY};
  if (fields.size() == 7) return {kGeneration, kPopulation, kMinX, kMinY, kMaxX, kMaxY, kDigest};
  line.fail(line.text, "the columns cannot be told; add a header such as generation,population,digest");
}

Population parse_figure(Column column, std::string_view text) {
  if (column != kDigest) {
    if (text.ends_with(".0")) text.remove_suffix(2);
    if (column == kPopulation) return parse_population(text);
    return column == kGeneration ? parse_count(text) : static_cast<std::uint64_t>(parse_coordinate(text));
  }
  std::string_view digits = text;
  take_prefix(digits, "0x");
  std::uint64_t digest = 0;
  const auto [end, error] = std::from_chars(digits.begin(), digits.end(), digest, 16);
  if (error == std::errc() && end == digits.end() && digits.size() <= kDigestDigits) return digest;
  throw BadValue(in_quotes(text) +
                 " is not a digest of 16 hex digits; a spreadsheet may have taken it for a number");
}

ExpectedRow parse_row(const Line& line, const Fields& fields, const Columns& columns) {
  TableReader::refuse_extra_fields(line, fields, columns.size());
  ExpectedRow row = {.line = line.number};
  row.figures.fill(kNotGiven);
  for (std::size_t i = 0; i < columns.size(); ++i) {
    if (columns[i] == kUnknownColumn) continue;
    if (i >= fields.size()) line.fail(line.text, fmt::format("this row has no {}", kColumnNames[columns[i]]));
    if (!fields[i].empty() || columns[i] == kGeneration)
      row.figures[columns[i]] = line.parse(fields[i], std::bind_front(parse_figure, columns[i]));
  }
  if (std::ranges::count(row.figures, kNotGiven) + 1 == kUnknownColumn)
    line.fail(line.text, "this row has no figure to compare");
  return row;
}

// Sets `unknown_names` on meeting a header.
std::vector<ExpectedRow> read_table(TableReader& reader,
                                    std::optional<std::vector<std::string>>& unknown_names) {
  std::vector<ExpectedRow> rows;
  Columns columns;
  while (const std::optional<Line> line = reader.next_row()) {
    const std::string_view text = trim(line->text);
    // "#N/A" in a row is a spreadsheet's error, and no comment.
    const bool is_comment =
        text[0] == '#' && (columns.empty() || text.starts_with("# ") || !has_any_of(text, ",;\t"));
    const auto [names, fields] = names_and_fields(trim_start(trim_end(line->text), is_comment ? "# " : " "));
    // The header comes again where a run that was carried on has appended its rows.
    if (const Columns named = header_columns(names); !named.empty()) {
      columns = named;
      unknown_names.emplace();
      for (std::size_t i = 0; i < names.size(); ++i) {
        if (columns[i] == kUnknownColumn && !names[i].empty()) unknown_names->push_back(in_quotes(names[i]));
      }
      if (text[0] == '{') rows.push_back(parse_row(*line, fields, columns));
    } else if (!is_comment && (!columns.empty() ||
                               (has_any_of(fields.at(0), kDigits) && has_only(fields[0], "0123456789,._")))) {
      if (columns.empty()) columns = columns_without_header(*line, fields);
      rows.push_back(parse_row(*line, fields, columns));
    }
  }
  std::ranges::sort(rows, {}, [](const ExpectedRow& row) { return std::pair(row.generation(), row.line); });
  return rows;
}

FigureRow figures_of(const tiles::Summary& summary, std::uint64_t digest) {
  const Box& box = summary.bounds;
  const auto bound = [](Coord value) { return static_cast<std::uint64_t>(value); };
  return {0,     summary.population, bound(box.left), bound(box.top), bound(box.right), bound(box.bottom),
          digest};
}

std::string figure_text(Column column, Population value) {
  if (column == kDigest) return fmt::format("{:016x}", value);
  return column == kPopulation ? fmt::to_string(value) : std::to_string(static_cast<Coord>(value));
}

std::optional<Difference> compare_row(const std::string& file, const ExpectedRow& row, const Frame& frame) {
  const FigureRow ours = figures_of(frame.summary, frame.digest.value_or(0));
  const std::optional<Column> column = row.first_wrong(ours);
  if (!column) return std::nullopt;
  const Box& box = frame.summary.bounds;
  const bool has_none = box.empty() && column != kPopulation && column != kDigest;
  Difference difference = {
      frame.generation,
      {fmt::format("{}:{}: generation {} differs: the file has {} {}, and the run has {}", file, row.line,
                   frame.generation, kColumnNames[*column], figure_text(*column, row.figures[*column]),
                   has_none ? "no cells" : figure_text(*column, ours[*column]))}};
  difference.fits = [row](const CellSource& cells) {
    return !row.first_wrong(figures_of(cells.summary(), row.has(kDigest) ? digest_of(cells) : 0));
  };
  const Point corner = {static_cast<Coord>(row.figures[kMinX]), static_cast<Coord>(row.figures[kMinY])};
  if (row.has(kMinX) && row.has(kMinY) && !box.empty()) difference.likely_shifts = {corner - box.corner()};
  return difference;
}

}  // namespace

std::optional<Claims> claims_of_table(std::unique_ptr<ByteSource> source, Console& console) {
  TableReader reader(std::move(source));
  std::optional<std::vector<std::string>> unknown_names;
  std::vector<ExpectedRow> rows;
  try {
    rows = read_table(reader, unknown_names);
  } catch (const InputError&) {
    if (unknown_names) throw;
  }
  Claims claims = {
      .file = reader.name(), .noun = "row", .needs_cells = false, .has_header = unknown_names.has_value()};
  if (claims.has_header && rows.empty())
    throw Failure(kCheckDiffers, claims.file + ": there is a header, and no row to check", true);
  // A run that was carried on may repeat rows, but not change them.
  const auto disagree = [](const ExpectedRow& a, const ExpectedRow& b) {
    return a.generation() == b.generation() && a.figures != b.figures;
  };
  if (rows.empty() || (!claims.has_header && std::ranges::adjacent_find(rows, disagree) != rows.end()))
    return std::nullopt;
  for (const std::string& name : unknown_names.value_or(std::vector<std::string>()))
    console.warn("tilelife: warning: the column " + name + " is not checked");
  std::ranges::transform(rows, std::back_inserter(claims.generations), &ExpectedRow::generation);
  claims.needs_digests = std::ranges::any_of(rows, [](const ExpectedRow& row) { return row.has(kDigest); });
  claims.compare = [file = claims.file, rows = std::move(rows)](std::size_t index, const Frame& frame) {
    return compare_row(file, rows[index], frame);
  };
  return claims;
}

}  // namespace tilelife::driver
