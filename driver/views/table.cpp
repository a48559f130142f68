#include "driver/views/table.hpp"

#include <fmt/format.h>

#include "driver/support/escape.hpp"
#include "driver/support/text.hpp"

namespace tilelife::driver {

Table Table::of_facts(const std::vector<std::pair<std::string, std::string>>& facts) {
  Table table = {.first_words = 2};
  for (const auto& [heading, text] : facts) table.rows.push_back({heading + ":", text});
  return table;
}

std::string Table::text() const {
  std::vector<Row> all = rows;
  if (!heads.empty()) all.insert(all.begin(), heads);
  std::vector<std::size_t> widths;
  for (Row& row : all) {
    widths.resize(std::max(widths.size(), row.size()));
    for (std::size_t column = 0; column < row.size(); ++column)
      widths[column] = std::max(widths[column], count_characters(row[column] = printable(row[column])));
  }
  std::string text;
  for (const Row& row : all) {
    std::string line;
    for (std::size_t column = 0; column < row.size(); ++column) {
      const std::string padding(widths[column] - count_characters(row[column]), ' ');
      line += (holds_words(column, row) ? row[column] + padding : padding + row[column]) + "  ";
    }
    text.append(trim_end(line)) += '\n';
  }
  return text;
}

std::string Table::html() const {
  const auto row_html = [this](const Row& row, std::string_view tag) {
    std::string html = "<tr>";
    for (std::size_t column = 0; column < row.size(); ++column) {
      html += fmt::format("<{0}{1}>{2}</{0}>", tag, holds_words(column, row) ? "" : R"( class="figure")",
                          xml_text(row[column]));
    }
    return html + "</tr>\n";
  };
  std::string html = heads.empty() ? "<table>\n" : "<table>\n<thead>" + row_html(heads, "th") + "</thead>\n";
  for (const Row& row : rows) html += row_html(row, "td");
  return html + "</table>\n";
}

}  // namespace tilelife::driver
