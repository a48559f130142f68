#pragma once

#include "driver/patterns/start.hpp"
#include "driver/patterns/writers/save.hpp"

namespace tilelife::driver {

struct ConvertRequest {
  StartRequest start;
  std::string path;
  std::optional<PatternFormat> format;  // by the path's suffix, if empty
  std::optional<Coord> scale;
  bool quiet = false;
};

void convert(const ConvertRequest& request);

}  // namespace tilelife::driver
