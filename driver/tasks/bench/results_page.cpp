// Results as charts, and as a web page that needs no other file and runs no script.
#include <fmt/format.h>

#include "driver/support/escape.hpp"
#include "driver/support/numbers.hpp"
#include "driver/support/text.hpp"
#include "driver/tasks/bench/results.hpp"

namespace tilelife::driver {
namespace {

constexpr std::string_view kPageHead = R"(<!DOCTYPE html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'">
<meta name="viewport" content="width=device-width, initial-scale=1">
<style>
body { font: 15px/1.45 sans-serif; color: #222; background: #fff; max-width: 84em; margin: 2em auto; padding: 0 1em }
h1 { font-size: 1.6em; overflow-wrap: anywhere }
h2 { font-size: 1.25em; margin-top: 1.8em; border-bottom: 1px solid #bbb; break-after: avoid }
p, li { max-width: 56em; overflow-wrap: anywhere }
.fault { color: #a00; font-weight: bold }
.caution { color: #850 }
.charts { display: grid; grid-template-columns: repeat(auto-fill, minmax(min(36em, 100%), 1fr)); gap: 1em }
svg { width: 100%; height: auto; break-inside: avoid }
.table { overflow-x: auto; margin: 1em 0 }
table { border-collapse: collapse; font-size: 14px }
th, td { padding: 0.15em 0.7em; text-align: left; border-bottom: 1px solid #e4e4e4 }
.figure { text-align: right; white-space: nowrap; font-variant-numeric: tabular-nums }
@media print { body { font-size: 11px } table { font-size: 9px } }
</style>
)";

constexpr std::string_view kScalingWords =
    "A speed-up is over the fewest cores, and efficiency is that over the cores. The serial share is the "
    "time "
    "outside the work that threads shared.";
constexpr std::string_view kSweepWords =
    "Dense boards, from the first-level cache to main memory, beside three limits that were measured in turn "
    "with "
    "them. That of logic is the rate of bare gates, over the number in Life's circuit. The bare circuit adds "
    "its "
    "loads and stores. That of bandwidth is the rate for so many bytes, over what the engine moves for an "
    "update. A "
    "board that reaches under 60% of the lowest is bound by overheads: its edges, and waiting for other "
    "threads.";
constexpr std::string_view kMethodWords =
    "The rows took turns to be sampled. A sample is the mean time of runs that come to 0.2 s, or to 0.4 s "
    "with the "
    "making and checking of each. A time is the median of the samples. Margins and error bars are 95% "
    "confidence "
    "intervals. A cell update is one generation of one cell that was really stepped.";

std::string element(std::string_view tag, std::string_view text, std::string_view style = "") {
  return fmt::format("<{0}{1}>{2}</{0}>\n", tag, style.empty() ? "" : fmt::format(" class=\"{}\"", style),
                     xml_text(text));
}

std::string sentence(std::string words) {
  if (is_letter(words[0])) words[0] = static_cast<char>(to_lower(words[0]) - 'a' + 'A');
  return words + ".";
}

std::string table_html(const Table& table) { return "<div class=\"table\">" + table.html() + "</div>\n"; }

std::string charts_html(const std::vector<Chart>& charts) {
  return "<div class=\"charts\">\n" + join(charts, "", chart_svg) + "</div>\n";
}

Series& series_named(Chart& chart, const std::string& name, Series::Kind kind = Series::Kind::kMeasured) {
  const auto found = std::ranges::find(chart.series, name, &Series::name);
  return found != chart.series.end() ? *found : chart.series.emplace_back(Series{name, {}, kind});
}

Chart efficiency_chart(Chart chart) {
  const Series::Point ideal = chart.series.back().points[0];
  for (Series& series : chart.series) {
    for (Series::Point& point : series.points) point.y *= 100 * ideal.x / point.x;
  }
  chart.y = {"efficiency", Chart::Scale::kPercent};
  return chart;
}

std::string machine_section(const BenchResults& results) {
  Table table = Table::of_facts(results.machine.facts());
  if (results.baseline != nullptr) {
    table.heads = {"", "this run", "the baseline"};
    table.first_words = 3;
    for (std::size_t i = 0; const auto& [heading, text] : results.baseline->machine().facts())
      table.rows[i++].push_back(text);
  }
  return element("h2", "The machine") + table_html(table) +
         join(results.limit_lines(), "", [](const std::string& line) { return element("p", line + "."); });
}

std::string scaling_section(const BenchResults& results) {
  const Table table = results.scaling_table();
  if (table.rows.empty()) return "";
  std::vector<Chart> charts;
  for (const kernel::Kernel* kernel : results.request.kernels) {
    Chart chart = results.speedup_chart(kernel);
    if (chart.series.empty()) continue;
    chart.title = fmt::format("Speed-up, with {}", kernel->name);
    charts.insert(charts.end(), {chart, efficiency_chart(chart)});
    charts.back().title = fmt::format("Efficiency, with {}", kernel->name);
  }
  return element("h2", results.request.weak ? "Weak scaling" : "Strong scaling") +
         element("p", kScalingWords) + charts_html(charts) + table_html(table);
}

std::string sweep_section(const BenchResults& results) {
  const Chart::Axis bytes = {"bytes of cells", Chart::Scale::kBytes};
  std::vector<Chart> charts;
  Chart bandwidths = {"Bandwidth", bytes, {"bytes read and written a second", Chart::Scale::kDecades}};
  for (const BenchResults::Row& row : results.rows) {
    if (!row.roof) continue;
    const std::string name =
        fmt::format("{}, {}", row.engine.kernel->name, counted(row.engine.threads, "thread"));
    if (charts.empty() || charts.back().title != "Roofline: " + name) {
      charts.push_back({"Roofline: " + name, bytes, {"cell updates a second", Chart::Scale::kDecades}});
      for (const double size : row.roof->cache_bytes)
        charts.back().landmarks.emplace_back(size, fmt::format("L{}", charts.back().landmarks.size() + 1));
    }
    const auto add = [&](Series& series, double y, const Samples& samples) {
      series.points.push_back({row.bytes(), y, samples.margin().value_or(0)});
    };
    add(series_named(charts.back(), "measured"), row.updates_per_second(), row.samples);
    add(series_named(charts.back(), "bare circuit", Series::Kind::kLimit), row.roof->circuit_limit(), {});
    add(series_named(charts.back(), "limit of logic", Series::Kind::kLimit), row.roof->logic_limit(), {});
    add(series_named(charts.back(), "limit of bandwidth", Series::Kind::kLimit), row.bandwidth_limit(), {});
    add(series_named(bandwidths, name), row.roof->bandwidth(), row.roof->byte_times);
  }
  if (charts.empty()) return "";
  charts.push_back(bandwidths);
  return element("h2", "Roofline") + element("p", kSweepWords) + charts_html(charts) +
         table_html(results.sweep_table());
}

std::string comparison_section(const BenchResults& results) {
  if (results.baseline == nullptr) return "";
  return element("h2", "Comparison") +
         element("p", fmt::format("The best samples beside those in {}. A row is slower or faster if its "
                                  "change is beyond both "
                                  "the tolerance, {:g}%, and the noise.",
                                  results.baseline->name(), 100 * results.request.tolerance)) +
         table_html(results.comparison_table());
}

std::string method_section(const BenchResults& results) {
  Table samples = {{"row", "processors", "runs", "seconds"}, 4};
  for (const BenchResults::Row& row : results.rows) {
    samples.rows.push_back(
        {row.name(), row.cpus.empty() ? "any" : cpus_text(row.cpus), grouped(row.runs),
         join(row.samples.seconds, " ", [](double time) { return fmt::format("{:.4g}", time); })});
  }
  return element("h2", "Method") + element("p", kMethodWords) +
         "<p>The command: " + element("code", results.request.command_line) + "</p>\n<details>" +
         element("summary", "Every sample, and where the threads ran") + table_html(samples) + "</details>\n";
}

}  // namespace

// With several numbers of ranks, a line runs through those.
Chart BenchResults::speedup_chart(const kernel::Kernel* kernel) const {
  Chart chart = {
      fmt::format("tilelife, {} scaling on {}", request.weak ? "weak" : "strong", machine.processor),
      {request.ranks.size() > 1 ? "threads on all ranks" : "threads", Chart::Scale::kDoubling},
      {"speed-up", Chart::Scale::kDoubling}};
  std::set<int> cores;
  for (const Row& row : rows) {
    if (row.roof || (kernel != nullptr && row.engine.kernel != kernel)) continue;
    std::string name(row.workload.name);
    if (kernel == nullptr) name += fmt::format(", {}", row.engine.kernel->name);
    if (request.ranks.size() > 1 && request.threads.size() > 1)
      name += fmt::format(", -t {}", row.engine.threads);
    series_named(chart, name)
        .points.push_back({static_cast<double>(row.cores()), *row.speedup, row.margin_of_speedup});
    cores.insert(row.cores());
  }
  for (const double count : cores)
    series_named(chart, "ideal", Series::Kind::kIdeal).points.push_back({count, count / *cores.begin()});
  return chart;
}

std::string BenchResults::html() const {
  const std::string title = "tilelife benchmark: " + machine.processor;
  std::string verdicts =
      join(faults(), "", [](const std::string& fault) { return element("li", sentence(fault), "fault"); });
  if (verdicts.empty()) verdicts = element("li", sentence(clean_bill()));
  for (const std::string& caution : cautions()) verdicts += element("li", sentence(caution), "caution");
  return std::string(kPageHead) + element("title", title) + "</head>\n<body>\n" + element("h1", title) +
         "<ul>\n" + verdicts + "</ul>\n" + machine_section(*this) + scaling_section(*this) +
         sweep_section(*this) + comparison_section(*this) + method_section(*this) + "</body>\n</html>\n";
}

}  // namespace tilelife::driver
