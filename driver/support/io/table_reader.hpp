#pragma once

#include <string>
#include <vector>
#include "driver/support/io/text_reader.hpp"
#include "driver/support/text.hpp"

namespace tilelife::driver {

// Reads a table of figures or names, as a program or a spreadsheet has saved it.
class TableReader {
 public:
  explicit TableReader(std::unique_ptr<ByteSource> source) : reader_(std::move(source)) {}

  [[nodiscard]] const std::string& name() { return reader_.source().name(); }

  // The next line that has more than separators.
  std::optional<Line> next_row() {
    std::optional<Line> line = reader_.next_line();
    while (line && has_only(trim(line->text), " \t,;|\"#")) line = reader_.next_line();
    return line;
  }

  // A spreadsheet pads rows with empty fields, but any other beyond the columns is a mistake.
  static void refuse_extra_fields(const Line& row, std::span<const std::string_view> fields,
                                  std::size_t columns) {
    for (const std::string_view field : fields.subspan(std::min(columns, fields.size()))) {
      if (!field.empty())
        row.fail(field, "this row has more than the table's " + std::to_string(columns) + " columns");
    }
  }

 private:
  TextReader reader_;
};

}  // namespace tilelife::driver
