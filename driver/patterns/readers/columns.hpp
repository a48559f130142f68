// Tables of cells whose first row names the columns.
#pragma once

#include <optional>
#include <string_view>

namespace tilelife::driver {

struct CellColumns {
  std::size_t x = 0;
  std::size_t y = 1;
  std::size_t count = 2;
  char separator = ' ';

  // From a row such as "x,y", "row;col" or "id,x,y,Remarks".
  static std::optional<CellColumns> named_by(std::string_view row);

  // Whether there is more in the table than x and y.
  [[nodiscard]] bool has_others() const { return count > 2; }
};

}  // namespace tilelife::driver
