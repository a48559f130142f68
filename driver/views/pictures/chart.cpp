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
constexpr double kLegendWidth = 160;
constexpr double kMostTicks = 8;
constexpr std::size_t kMostMarkedPoints = 40;
// Told apart by people with any common colour blindness.
constexpr std::string_view kSeriesColours[] = {"#0072b2", "#d55e00", "#009e73",
                                               "#cc79a7", "#e69f00", "#56b4e9"};

struct ChartRange {
  double least = std::numeric_limits<double>::max();
  double most = 0;

  void include(double value) { least = std::min(least, value), most = std::max(most, value); }
};

// 1, 2 or 5 times a power of ten.
double round_number_from(double least) {
  const double power = std::pow(10, std::floor(std::log10(least)));
  return power * (least <= power ? 1 : least <= 2 * power ? 2 : least <= 5 * power ? 5 : 10);
}

// In the largest unit that leaves it at least `least`.
std::string tick_in_units(double value, double least, double thousand, std::string_view suffix) {
  constexpr std::string_view kPrefixes[] = {"", "k", "M", "G", "T"};
  std::size_t unit = 0;
  for (; value != 0 && least >= thousand && unit + 1 < std::size(kPrefixes); ++unit)
    value /= thousand, least /= thousand;
  if (suffix.empty()) return fmt::format("{:.10g}{}", value, kPrefixes[unit]);
  return fmt::format("{:.10g} {}{}", value, unit == 1 ? "K" : kPrefixes[unit], suffix);
}

// Runs between two round numbers, from one place on the page to another.
class ChartAxis {
 public:
  using Scale = Chart::Scale;

  ChartAxis(Scale scale, ChartRange range, double start, double end)
      : scale_(scale), start_(start), end_(end) {
    if (range.most <= 0) range = {is_linear() ? 0.0 : 1.0, 1};
    double tick = range.least;
    if (is_linear()) {
      step_ = round_number_from(std::max({(range.most - tick) / (kMostTicks - 1), 1.0, range.most * 1e-9}));
      tick = std::floor(tick / step_) * step_;
    } else if (scale == Scale::kDecades) {
      tick = 1 / round_number_from(1 / tick);
    } else {
      step_ = std::exp2(std::max(1.0, std::ceil(std::log2(range.most / tick) / kMostTicks)));
      tick = std::exp2(std::floor(std::log2(tick)));
    }
    for (ticks_ = {tick}; ticks_.size() < 2 || tick < range.most; ticks_.push_back(tick))
      tick = is_linear()                ? tick + step_
             : scale == Scale::kDecades ? round_number_from(1.5 * tick)
                                        : tick * step_;
  }

  // What lies beyond the ends is put at them.
  [[nodiscard]] double place(double value) const {
    const auto along = [this](double to) { return is_linear() ? to - ticks_[0] : std::log(to / ticks_[0]); };
    return start_ + (end_ - start_) * std::clamp(along(value) / along(ticks_.back()), 0.0, 1.0);
  }
  [[nodiscard]] bool spans(double value) const { return ticks_[0] <= value && value <= ticks_.back(); }

  template <class Draw>
  void for_each_tick(const Draw& draw) const {
    for (const double tick : ticks_) draw(place(tick), label(tick));
  }

 private:
  [[nodiscard]] bool is_linear() const { return scale_ == Scale::kCounts; }

  [[nodiscard]] std::string label(double value) const {
    if (scale_ == Scale::kBytes) return tick_in_units(value, value, 1024, "iB");
    if (scale_ == Scale::kDecades) return tick_in_units(value, value * 1.001, 1000, "");
    if (scale_ == Scale::kCounts && step_ < 2e15) return tick_in_units(value, step_ / 2, 1000, "");
    return fmt::format("{:.10g}", value);
  }

  Scale scale_;
  double start_;
  double end_;
  double step_ = 0;
  std::vector<double> ticks_;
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
  const bool is_measured = series.kind == Series::Kind::kMeasured;
  const std::string_view colour =
      series.kind == Series::Kind::kIdeal ? "#888" : kSeriesColours[number % std::size(kSeriesColours)];
  const std::string stroke = fmt::format(R"(stroke="{}" stroke-width="1.5"{})", colour,
                                         is_measured ? "" : R"( stroke-dasharray="5 4")");
  std::string points;
  std::string marks;
  for (const auto& [x, y, margin] : series.points) {
    const double across = x_axis.place(x);
    points += fmt::format("{:.1f},{:.1f} ", across, y_axis.place(y));
    if (!is_measured || series.points.size() > kMostMarkedPoints) continue;
    marks += fmt::format("<circle cx=\"{:.1f}\" cy=\"{:.1f}\" r=\"3\" fill=\"{}\"/>\n", across,
                         y_axis.place(y), colour);
    if (margin == 0) continue;
    const double top = y_axis.place(y * (1 + margin));
    const double bottom = y_axis.place(y / (1 + margin));
    // Each series has its bars a little to one side, or they would hide each other.
    const double bar = across + (number % 2 == 0 ? -3 : 3) * std::ceil(static_cast<double>(number % 6) / 2);
    marks += svg_line(bar, top, bar, bottom, stroke);
    for (const double end : {top, bottom}) marks += svg_line(bar - 3, end, bar + 3, end, stroke);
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
  // A vast error bar is cut off, and does not squash the rest.
  constexpr double kWidestMargin = 0.25;
  ChartRange across;
  ChartRange up;
  if (chart.y.scale == Chart::Scale::kCounts) up.include(0);
  for (const Series& series : chart.series) {
    for (const auto& [x, y, margin] : series.points) {
      across.include(x);
      up.include(y * (1 + std::min(margin, kWidestMargin)));
      up.include(y / (1 + std::min(margin, kWidestMargin)));
    }
  }
  const bool has_legend =
      std::ranges::any_of(chart.series, [](const Series& series) { return !series.name.empty(); });
  const double right = kChartWidth - 32 - (has_legend ? kLegendWidth - 8 : 0);
  const ChartAxis x_axis(chart.x.scale, across, kPlotLeft, right);
  const ChartAxis y_axis(chart.y.scale, up, kPlotBottom, kPlotTop);

  std::string svg = fmt::format(
      "<svg xmlns=\"http://www.w3.org/2000/svg\" width=\"{0}\" height=\"{1}\" viewBox=\"0 0 {0} {1}\" "
      "font-family=\"sans-serif\" font-size=\"13\" fill=\"#222\">\n<rect width=\"{0}\" height=\"{1}\" "
      "fill=\"white\"/>\n",
      kChartWidth, std::max(kChartHeight, kPlotTop + 20 * static_cast<double>(chart.series.size())));
  svg += svg_text(kChartWidth / 2, 26, "middle", chart.title, R"( font-size="16")");
  constexpr std::string_view kGridStroke = R"(stroke="#ddd")";
  x_axis.for_each_tick([&](double x, const std::string& label) {
    svg +=
        svg_line(x, kPlotTop, x, kPlotBottom, kGridStroke) + svg_text(x, kPlotBottom + 20, "middle", label);
  });
  y_axis.for_each_tick([&](double y, const std::string& label) {
    svg += svg_line(kPlotLeft, y, right, y, kGridStroke) + svg_text(kPlotLeft - 8, y + 4, "end", label);
  });
  for (const auto& [x, name] : chart.landmarks) {
    if (!x_axis.spans(x)) continue;
    svg += svg_line(x_axis.place(x), kPlotTop, x_axis.place(x), kPlotBottom,
                    R"(stroke="#666" stroke-dasharray="2 3")") +
           svg_text(x_axis.place(x) - 4, kPlotBottom - 6, "end", name, R"( fill="#666")");
  }
  svg += svg_text((kPlotLeft + right) / 2, kChartHeight - 12, "middle", chart.x.label);
  svg += svg_text(-(kPlotTop + kPlotBottom) / 2, 18, "middle", chart.y.label, " transform=\"rotate(-90)\"");
  for (std::size_t number = 0; number < chart.series.size(); ++number)
    svg += series_svg(chart.series[number], number, x_axis, y_axis);
  return svg + "</svg>\n";
}

}  // namespace tilelife::driver
