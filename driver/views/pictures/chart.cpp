#include "driver/views/pictures/chart.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <limits>

#include "driver/support/escape.hpp"

namespace tilelife::driver {
namespace {

constexpr double kChartWidth = 760;
constexpr double kChartHeight = 440;
constexpr double kPlotLeft = 84;
constexpr double kPlotTop = 48;
constexpr double kPlotBottom = kChartHeight - 56;
constexpr double kLegendWidth = 150;
constexpr std::size_t kMostMarkedPoints = 40;
// Told apart by people with any common colour blindness.
constexpr std::string_view kSeriesColours[] = {"#0072b2", "#d55e00", "#009e73",
                                               "#cc79a7", "#e69f00", "#56b4e9"};

// Runs between two round numbers, from one place on the page to another.
class ChartAxis {
 public:
  ChartAxis(double least, double most, double least_step, double start, double end)
      : start_(start), end_(end) {
    const double rough = std::max({(most - least) / 7, least_step, most * 1e-9});
    const double power = std::pow(10, std::floor(std::log10(rough)));
    step_ = power * (rough <= power ? 1 : rough <= 2 * power ? 2 : rough <= 5 * power ? 5 : 10);
    first_ = std::floor(least / step_) * step_;
    steps_ = std::max(1, static_cast<int>(std::ceil((most - first_) / step_)));
  }

  [[nodiscard]] double place(double value) const {
    return start_ + (end_ - start_) * (value - first_) / (steps_ * step_);
  }

  template <class Draw>
  void for_each_tick(const Draw& draw) const {
    for (int tick = 0; tick <= steps_; ++tick)
      draw(place(first_ + tick * step_), label(first_ + tick * step_));
  }

 private:
  [[nodiscard]] std::string label(double value) const {
    if (step_ >= 2e15) return fmt::format("{:.10g}", value);
    for (const auto& [unit, suffix] :
         {std::pair(1e12, "T"), std::pair(1e9, "G"), std::pair(1e6, "M"), std::pair(1e3, "k")}) {
      if (value != 0 && step_ >= 2 * unit) return fmt::format("{:.10g}{}", value / unit, suffix);
    }
    return fmt::format("{:.10g}", value);
  }

  double start_;
  double end_;
  double first_;
  double step_;
  int steps_;
};

std::string svg_text(double x, double y, std::string_view anchor, std::string_view text,
                     std::string_view attributes = "") {
  return fmt::format("<text x=\"{:.1f}\" y=\"{:.1f}\" text-anchor=\"{}\"{}>{}</text>\n", x, y, anchor,
                     attributes, xml_text(text));
}

std::string svg_line(double x1, double y1, double x2, double y2, std::string_view stroke) {
  return fmt::format("<line x1=\"{:.1f}\" y1=\"{:.1f}\" x2=\"{:.1f}\" y2=\"{:.1f}\" {}/>\n", x1, y1, x2, y2,
                     stroke);
}

std::string series_svg(const Series& series, std::size_t number, const ChartAxis& x_axis,
                       const ChartAxis& y_axis) {
  const std::string_view colour = series.dashed ? "#888" : kSeriesColours[number % std::size(kSeriesColours)];
  const std::string stroke = fmt::format(R"(stroke="{}" stroke-width="1.5"{})", colour,
                                         series.dashed ? R"( stroke-dasharray="5 4")" : "");
  std::string points;
  std::string marks;
  for (const auto& [x, y] : series.points) {
    points += fmt::format("{:.1f},{:.1f} ", x_axis.place(x), y_axis.place(y));
    if (series.dashed || series.points.size() > kMostMarkedPoints) continue;
    marks += fmt::format("<circle cx=\"{:.1f}\" cy=\"{:.1f}\" r=\"3\" fill=\"{}\"/>\n", x_axis.place(x),
                         y_axis.place(y), colour);
  }
  std::string svg = fmt::format("<polyline fill=\"none\" stroke-linejoin=\"round\" {} points=\"{}\"/>\n{}",
                                stroke, points, marks);
  if (!series.name.empty()) {
    const double left = kChartWidth - kLegendWidth;
    const double y = kPlotTop + 8 + 20 * static_cast<double>(number);
    svg += svg_line(left, y, left + 20, y, stroke) + svg_text(left + 26, y + 4, "start", series.name);
  }
  return svg;
}

}  // namespace

std::string chart_svg(const Chart& chart) {
  double least_x = std::numeric_limits<double>::max();
  double most_x = 0;
  double most_y = 1;
  for (const Series& series : chart.series) {
    for (const auto& [x, y] : series.points) {
      least_x = std::min(least_x, x);
      most_x = std::max(most_x, x);
      most_y = std::max(most_y, y);
    }
  }
  const bool has_legend =
      std::ranges::any_of(chart.series, [](const Series& series) { return !series.name.empty(); });
  const double right = kChartWidth - 32 - (has_legend ? kLegendWidth - 16 : 0);
  const ChartAxis x_axis(std::min(least_x, most_x), most_x, 1, kPlotLeft, right);
  const ChartAxis y_axis(0, most_y, has_legend ? 0.1 : 1, kPlotBottom, kPlotTop);

  std::string svg = fmt::format(
      "<svg xmlns=\"http://www.w3.org/2000/svg\" width=\"{0}\" height=\"{1}\" viewBox=\"0 0 {0} {1}\" "
      "font-family=\"sans-serif\" font-size=\"13\" fill=\"#222\">\n<rect width=\"{0}\" height=\"{1}\" "
      "fill=\"white\"/>\n",
      kChartWidth, kChartHeight);
  svg += svg_text(kChartWidth / 2, 26, "middle", chart.title, R"( font-size="16")");
  constexpr std::string_view kGridStroke = R"(stroke="#ddd")";
  x_axis.for_each_tick([&](double x, const std::string& label) {
    svg +=
        svg_line(x, kPlotTop, x, kPlotBottom, kGridStroke) + svg_text(x, kPlotBottom + 20, "middle", label);
  });
  y_axis.for_each_tick([&](double y, const std::string& label) {
    svg += svg_line(kPlotLeft, y, right, y, kGridStroke) + svg_text(kPlotLeft - 8, y + 4, "end", label);
  });
  svg += svg_text((kPlotLeft + right) / 2, kChartHeight - 12, "middle", chart.x_label);
  svg += svg_text(-(kPlotTop + kPlotBottom) / 2, 18, "middle", chart.y_label, " transform=\"rotate(-90)\"");
  for (std::size_t number = 0; number < chart.series.size(); ++number)
    svg += series_svg(chart.series[number], number, x_axis, y_axis);
  return svg + "</svg>\n";
}

}  // namespace tilelife::driver
