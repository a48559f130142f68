#pragma once

#include <string>
#include <utility>
#include <vector>

namespace tilelife::driver {

struct Series {
  std::string name;  // shown in a legend unless empty
  std::vector<std::pair<double, double>> points;
  bool dashed = false;
};

// A line chart of whole-number x values, whose y axis begins at 0.
struct Chart {
  std::string title;
  std::string x_label;
  std::string y_label;
  std::vector<Series> series;
};

std::string chart_svg(const Chart& chart);

}  // namespace tilelife::driver
