#pragma once

#include <string>
#include <vector>

namespace tilelife::driver {

// Figures for people to read, in a terminal or on a web page. Any text is safe in it.
struct Table {
  using Row = std::vector<std::string>;

  Row heads;  // or none
  // So many columns at either end hold words, and are set to the left.
  std::size_t first_words = 0;
  std::size_t last_words = 0;
  std::vector<Row> rows;

  static Table of_facts(const std::vector<std::pair<std::string, std::string>>& facts);

  [[nodiscard]] std::string text() const;
  // Cells of figures have the class "figure".
  [[nodiscard]] std::string html() const;

 private:
  [[nodiscard]] bool holds_words(std::size_t column, const Row& row) const {
    return column < first_words || column + last_words >= row.size();
  }
};

}  // namespace tilelife::driver
