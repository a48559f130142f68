// Results as charts, and as a web page that needs no other file and runs no script.
#include <fmt/format.h>
#include <fmt/ranges.h>

#include "driver/support/escape.hpp"
#include "driver/support/numbers.hpp"
#include "driver/support/text.hpp"
#include "driver/tasks/bench/results.hpp"
#include "driver/views/pictures/chart.hpp"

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
    "time outside the work that threads shared.";
constexpr std::string_view kSweepWords =
    "Dense boards, from the first-level cache to main memory, beside three limits that were measured in "
    "turn with them. That of logic is the rate of bare gates, over the number in Life's circuit. The bare "
    "circuit adds its loads and stores. That of bandwidth is the rate for so many bytes, over what the "
    "engine moves for an update. A board that reaches under 60% of the lowest is bound by overheads: its "
    "edges, and waiting for other threads.";
constexpr std::string_view kComparisonWords =
    "The best samples beside those in {}. A row is slower or faster if its change is beyond both the "
    "tolerance, {:g}%, and the noise.";
constexpr std::string_view kMethodWords =
    "The rows took turns to be sampled. A sample is the mean time of runs that come to 0.2 s, or to 0.4 s "
    "with the making and checking of each. A time is the median of the samples. Margins and error bars are "
    "95% confidence intervals. A cell update is one generation of one cell that was really stepped.";

std::string element(std::string_view tag, std::string_view text) {
  return fmt::format("<{0}>{1}</{0}>\n", tag, xml_text(text));
}

std::string sentence_item(std::string words, std::string_view style) {
  if (is_letter(words[0])) words[0] = static_cast<char>(to_lower(words[0]) - 'a' + 'A');
  return fmt::format("<li class=\"{}\">{}.</li>\n", style, xml_text(words));
}

// Nothing if the table has no rows.
std::string section(std::string_view title, std::string_view words, const Table& table,
                    const std::string& svgs = "") {
  if (table.rows.empty()) return "";
  return fmt::format("{}{}<div class=\"charts\">\n{}</div>\n<div class=\"table\">{}</div>\n",
                     element("h2", title), element("p", words), svgs, table.html());
}

void add_point(Chart& chart, const std::string& name, Series::Point point,
               Series::Kind kind = Series::Kind::kMeasured) {
  const auto found = std::ranges::find(chart.series, name, &Series::name);
  (found != chart.series.end() ? *found : chart.series.emplace_back(Series{name, {}, kind}))
      .points.push_back(point);
}

Table machine_table(const BenchResults& results) {
  Table table = Table::of_facts(results.machine.facts);
  if (!results.baseline) return table;
  for (std::size_t i = 0; const auto& [heading, text] : results.baseline->machine)
    table.rows[i++].push_back(text);
  return {{"", "this run", "the baseline"}, 3, 0, table.rows};
}

std::string roofline_svgs(const BenchResults& results) {
  std::vector<Chart> charts;
  for (const BenchResults::Row& row : results.rows) {
    if (!row.roof) continue;
    const std::string title =
        fmt::format("Roofline: {}, {}", row.engine.kernel->name, counted(row.engine.threads, "thread"));
    if (charts.empty() || charts.back().title != title) {
      charts.push_back({title,
                        {"bytes of cells", Chart::Scale::kBytes},
                        {"cell updates a second", Chart::Scale::kDecades}});
      for (const double size : row.roof->cache_bytes)
        charts.back().landmarks.emplace_back(size, fmt::format("L{}", charts.back().landmarks.size() + 1));
    }
    Chart& chart = charts.back();
    add_point(chart, "measured", {row.bytes(), row.updates_per_second(), row.samples.margin().value_or(0)});
    add_point(chart, "bare circuit", {row.bytes(), row.roof->circuit_times.rate()}, Series::Kind::kLimit);
    add_point(chart, "limit of logic", {row.bytes(), row.roof->logic_times.rate()}, Series::Kind::kLimit);
    add_point(chart, "limit of bandwidth", {row.bytes(), row.bandwidth_limit()}, Series::Kind::kLimit);
  }
  return join(charts, "", chart_svg);
}

Table samples_table(const BenchResults& results) {
  Table table = {{"row", "processors", "runs", "seconds of each sample"}, 4};
  for (const BenchResults::Row& row : results.rows) {
    table.rows.push_back({row.name(), row.cpus.empty() ? "any" : cpus_text(row.cpus), grouped(row.runs),
                          fmt::format("{:.4g}", fmt::join(row.samples.seconds, " "))});
  }
  return table;
}

}  // namespace

// With several numbers of ranks, a line runs through those.
std::string BenchResults::speedup_svg() const {
  Chart chart = {
      fmt::format("tilelife, {} scaling on {}", request.weak ? "weak" : "strong", machine.processor),
      {request.ranks.size() > 1 ? "threads on all ranks" : "threads", Chart::Scale::kDoubling},
      {"speed-up", Chart::Scale::kDoubling}};
  std::set<double> cores;
  for (const Row& row : rows) {
    if (row.roof) continue;
    std::string name = fmt::format("{}, {}", row.workload.name, row.engine.kernel->name);
    if (request.ranks.size() > 1 && request.threads.size() > 1)
      name += fmt::format(", -t {}", row.engine.threads);
    add_point(chart, name, {static_cast<double>(row.cores()), *row.speedup, row.margin_of_speedup});
    cores.insert(row.cores());
  }
  for (const double count : cores)
    add_point(chart, "ideal", {count, count / *cores.begin()}, Series::Kind::kIdeal);
  return chart_svg(chart);
}

std::string BenchResults::html() const {
  const std::string title = "tilelife benchmark: " + machine.processor;
  std::string page =
      std::string(kPageHead) + element("title", title) + "</head>\n<body>\n" + element("h1", title);
  page += "<ul>\n" + (faults().empty() ? sentence_item(clean_bill(), "sound") : "");
  for (const std::string& fault : faults()) page += sentence_item(fault, "fault");
  for (const std::string& caution : cautions()) page += sentence_item(caution, "caution");
  page += "</ul>\n" + element("p", "The command: " + request.command_line);
  page += section("The machine", join(limit_lines(), ". ") + ".", machine_table(*this));
  page += section(request.weak ? "Weak scaling" : "Strong scaling", kScalingWords, scaling_table(),
                  speedup_svg());
  page += section("Roofline", kSweepWords, sweep_table(), roofline_svgs(*this));
  if (baseline)
    page += section("Comparison", fmt::format(kComparisonWords, baseline->name, 100 * request.tolerance),
                    comparison_table());
  return page + section("Method", kMethodWords, samples_table(*this)) + "</body>\n</html>\n";
}

}  // namespace tilelife::driver
