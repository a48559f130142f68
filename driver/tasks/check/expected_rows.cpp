// Another program's figures, from a table.
#include <fmt/format.h>

#include <charconv>

#include "driver/support/escape.hpp"
#include "driver/support/io/table_reader.hpp"
#include "driver/support/listing.hpp"
#include "driver/support/text.hpp"
#include "driver/tasks/check/expectations.hpp"

namespace tilelife::driver {
namespace {

// Figures are numbered as in ExpectedRow, and the generation follows them.
constexpr std::size_t kDigestColumn = 5;
constexpr std::size_t kGenerationColumn = 6;
constexpr std::string_view kColumnNames[] = {"population", "min_x",  "min_y",     "max_x",
                                             "max_y",      "digest", "generation"};
constexpr std::size_t kDigestDigits = 16;

// The population, the four bounds and the digest.
constexpr std::size_t kFigures = 6;

struct ExpectedRow {
  Generation generation = 0;
  std::uint64_t line = 0;
  Population population = 0;
  std::array<std::uint64_t, kFigures - 1> others{};
  std::uint8_t given = 0;  // a bit for each figure

  [[nodiscard]] bool has(std::size_t column) const { return ((given >> column) & 1U) != 0; }
  [[nodiscard]] Population figure(std::size_t column) const {
    return column == 0 ? population : others[column - 1];
  }
};

using Columns = std::vector<std::optional<std::size_t>>;

// Splits at the line's own kind of separator, minding quotes. bgolly's "1,103: 116" counts too.
std::vector<std::string_view> split_fields(std::string_view line) {
  const std::size_t mark = line.find_first_of("\t;:|");
  if (mark == std::string_view::npos && !has_any_of(line, ",")) return words(line);
  return split_quoted(line, mark != std::string_view::npos ? line[mark] : ',', " \t\"'");
}

// A line of JSON has both. Any other line has its fields for either.
std::array<std::vector<std::string_view>, 2> names_and_fields(std::string_view line) {
  if (!line.starts_with('{')) return {split_fields(line), split_fields(line)};
  std::array<std::vector<std::string_view>, 2> both;
  for (const std::string_view item : split(trim(line, "{}, "), ",")) {
    const std::vector<std::string_view> parts = split_quoted(item, ':');
    both[0].push_back(parts[0]);
    both[1].push_back(parts.back() == "null" ? parts.back().substr(0, 0) : parts.back());
  }
  return both;
}

std::optional<std::size_t> column_named(std::string_view name) {
  if (name.empty() || !is_letter(name[0])) return std::nullopt;
  const std::string key = name_key(name);
  if (key == "gen" || key == "step") return kGenerationColumn;
  if (key == "pop" || key == "cells") return 0;
  const auto* known = std::ranges::find(kColumnNames, key, name_key);
  return known == std::end(kColumnNames) ? std::nullopt : std::optional<std::size_t>(known - kColumnNames);
}

// Empty if the line is only a title.
Columns header_columns(const std::vector<std::string_view>& names) {
  Columns columns(names.size());
  std::ranges::transform(names, columns.begin(), column_named);
  const auto known = std::ranges::count_if(columns, [](const auto& column) { return column.has_value(); });
  return known >= 2 && std::ranges::count(columns, kGenerationColumn) == 1 ? columns : Columns{};
}

Columns columns_without_header(const Line& line, const std::vector<std::string_view>& fields) {
  if (fields.size() == 2) return {kGenerationColumn, fields[1].size() == kDigestDigits ? kDigestColumn : 0};
  if (fields.size() == 3) return {kGenerationColumn, 0, kDigestColumn};
  if (fields.size() == 6) return {kGenerationColumn, 0, 1, 2, 3, 4};
  if (fields.size() == 7) return {kGenerationColumn, 0, 1, 2, 3, 4, kDigestColumn};
  line.fail(line.text, "the columns cannot be told; add a header such as generation,population,digest");
}

std::uint64_t parse_digest(std::string_view text) {
  std::string_view digits = text;
  take_prefix(digits, "0x");
  std::uint64_t value = 0;
  const auto [end, error] = std::from_chars(digits.data(), digits.data() + digits.size(), value, 16);
  if (error != std::errc() || end != digits.data() + digits.size() || digits.size() > kDigestDigits) {
    throw BadValue(in_quotes(text) +
                   " is not a digest of 16 hex digits; a spreadsheet may have taken it for a number");
  }
  return value;
}

std::string_view without_zero_fraction(std::string_view text) {
  return text.ends_with(".0") ? text.substr(0, text.size() - 2) : text;
}

std::uint64_t parse_figure(std::size_t column, std::string_view text) {
  if (column == kDigestColumn) return parse_digest(text);
  text = without_zero_fraction(text);
  return column == kGenerationColumn ? parse_count(text) : static_cast<std::uint64_t>(parse_coordinate(text));
}

ExpectedRow parse_row(const Line& line, const std::vector<std::string_view>& fields, const Columns& columns) {
  TableReader::refuse_extra_fields(line, fields, columns.size());
  ExpectedRow row = {.line = line.number};
  for (std::size_t i = 0; i < columns.size(); ++i) {
    const std::optional<std::size_t> column = columns[i];
    if (column && i >= fields.size())
      line.fail(line.text, fmt::format("this row has no {}", kColumnNames[*column]));
    const std::string_view field = column ? fields[i] : "";
    if (!column || (field.empty() && column != kGenerationColumn)) continue;
    if (column != kGenerationColumn) row.given |= 1U << *column;
    if (column == 0) {
      row.population = line.parse(
          field, [](std::string_view text) { return parse_population(without_zero_fraction(text)); });
      continue;
    }
    const std::uint64_t value =
        line.parse(field, [&](std::string_view text) { return parse_figure(*column, text); });
    (column == kGenerationColumn ? row.generation : row.others[*column - 1]) = value;
  }
  if (row.given == 0) line.fail(line.text, "this row has no figure to compare");
  return row;
}

std::string figure_text(std::size_t column, Population value) {
  if (column == kDigestColumn) return fmt::format("{:016x}", value);
  return column == 0 ? fmt::to_string(value) : std::to_string(static_cast<Coord>(value));
}

std::array<Population, kFigures> figures_of(const tiles::Summary& summary, std::uint64_t digest) {
  const Box& box = summary.bounds;
  const auto bound = [](Coord value) { return static_cast<std::uint64_t>(value); };
  return {summary.population, bound(box.left), bound(box.top), bound(box.right), bound(box.bottom), digest};
}

std::optional<std::size_t> first_wrong_column(const ExpectedRow& row,
                                              const std::array<Population, kFigures>& ours) {
  for (std::size_t column = 0; column < kFigures; ++column) {
    if (row.has(column) && row.figure(column) != ours[column]) return column;
  }
  return std::nullopt;
}

class ExpectedRows final : public Expectations {
 public:
  ExpectedRows(const std::string& file, std::vector<ExpectedRow> rows) : file_(file), rows_(std::move(rows)) {
    needs_digests_ =
        std::ranges::any_of(rows_, [](const ExpectedRow& row) { return row.has(kDigestColumn); });
    std::vector<Generation> generations(rows_.size());
    std::ranges::transform(rows_, generations.begin(), &ExpectedRow::generation);
    expect(file, "row", std::move(generations));
  }

 private:
  std::optional<Difference> compare_one(std::size_t index, const Frame& frame) override;

  std::string file_;
  std::vector<ExpectedRow> rows_;
};

// Notes in `table` what the header says.
std::vector<ExpectedRow> read_table(TableReader& reader, ExpectedTable& table) {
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
      table.has_header = true;
      table.unknown_columns.clear();
      for (std::size_t i = 0; i < names.size(); ++i) {
        if (!columns[i] && !names[i].empty()) table.unknown_columns.push_back(in_quotes(names[i]));
      }
      if (text[0] == '{') rows.push_back(parse_row(*line, fields, columns));
    } else if (!is_comment && (!columns.empty() ||
                               (has_any_of(fields.at(0), kDigits) && has_only(fields[0], "0123456789,._")))) {
      if (columns.empty()) columns = columns_without_header(*line, fields);
      rows.push_back(parse_row(*line, fields, columns));
    }
  }
  std::ranges::sort(rows, {}, [](const ExpectedRow& row) { return std::pair(row.generation, row.line); });
  return rows;
}

std::optional<Difference> ExpectedRows::compare_one(std::size_t index, const Frame& frame) {
  const ExpectedRow& row = rows_[index];
  const auto ours = figures_of(frame.summary, frame.digest.value_or(0));
  const std::optional<std::size_t> column = first_wrong_column(row, ours);
  if (!column) return std::nullopt;
  const Box& box = frame.summary.bounds;
  const bool has_none = box.empty() && column != 0 && column != kDigestColumn;
  Difference difference = {
      frame.generation,
      {fmt::format("{}:{}: generation {} differs: the file has {} {}, and the run has {}", file_, row.line,
                   frame.generation, kColumnNames[*column], figure_text(*column, row.figure(*column)),
                   has_none ? "no cells" : figure_text(*column, ours[*column]))},
      [row](const CellSource& cells) {
        return !first_wrong_column(
            row, figures_of(cells.summary(), row.has(kDigestColumn) ? digest_of(cells) : 0));
      }};
  if (row.has(1) && row.has(2) && !box.empty())
    difference.likely_shifts = {Point{static_cast<Coord>(row.figure(1)), static_cast<Coord>(row.figure(2))} -
                                box.corner()};
  return difference;
}

}  // namespace

ExpectedTable expect_rows(std::unique_ptr<ByteSource> source) {
  TableReader reader(std::move(source));
  const std::string& file = reader.name();
  ExpectedTable table;
  std::vector<ExpectedRow> rows;
  try {
    rows = read_table(reader, table);
  } catch (const InputError&) {
    if (table.has_header) throw;
  }
  // A run that was carried on may repeat rows, but not change them.
  const auto disagree = [](const ExpectedRow& a, const ExpectedRow& b) {
    return a.generation == b.generation &&
           std::tie(a.population, a.others) != std::tie(b.population, b.others);
  };
  if (table.has_header && rows.empty())
    throw Failure(kCheckDiffers, file + ": there is a header, and no row to check", true);
  if (rows.empty() || (!table.has_header && std::ranges::adjacent_find(rows, disagree) != rows.end()))
    return table;
  table.first_generation = rows[0].generation;
  table.rows = std::make_unique<ExpectedRows>(file, std::move(rows));
  return table;
}

}  // namespace tilelife::driver
