#pragma once

#include <string>
#include <vector>

namespace tilelife::driver {

// What is written about a pattern. All text in it is printable.
struct PatternInfo {
  std::string name;
  std::string author;
  std::vector<std::string> comments;
};

}  // namespace tilelife::driver
