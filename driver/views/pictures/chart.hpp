#pragma once

#include <string>
#include <utility>
#include <vector>

namespace tilelife::driver {

struct Series {
  struct Point {
    double x;
    double y;
    double margin = 0;  // an error bar reaches this share above it, and as far below by ratio
  };
  enum class Kind { kMeasured, kLimit, kIdeal };

  std::string name;  // shown in a legend unless empty
  std::vector<Point> points;
  Kind kind = Kind::kMeasured;
};

// A line chart.
struct Chart {
  // The first is linear, and for y begins at 0. The others are logarithmic, and marked at powers of 2, at
  // powers of 2 as bytes, and at 1, 2, 5, 10 and so on.
  enum class Scale { kCounts, kDoubling, kBytes, kDecades };
  struct Axis {
    std::string label;
    Scale scale = Scale::kCounts;
  };

  std::string title;
  Axis x;
  Axis y;
  std::vector<Series> series;
  std::vector<std::pair<double, std::string>> landmarks;  // upright lines, by their x
};

std::string chart_svg(const Chart& chart);

}  // namespace tilelife::driver
