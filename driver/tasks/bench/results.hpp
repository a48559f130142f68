// What a benchmark found, and the forms in which it is written.
#pragma once

#include "driver/tasks/bench/baseline.hpp"
#include "driver/tasks/bench/bench.hpp"
#include "driver/views/table.hpp"

namespace tilelife::driver {

struct BenchResults {
  struct Row : Measurement {
    // Over the first of its curve, counting the larger size in weak scaling. The sweep has none.
    std::optional<double> speedup;
    std::optional<double> efficiency;
    double margin_of_speedup = 0;
    std::optional<Change> change;

    [[nodiscard]] bool has_verdict(std::string_view verdict) const {
      return change && change->verdict == verdict;
    }
    // As in "dense with avx2 on 2 threads".
    [[nodiscard]] std::string name() const;
  };

  const BenchRequest& request;
  std::optional<Baseline> baseline;
  Machine machine = this_hardware().describe();
  std::vector<Samples> logic_times = std::vector<Samples>(request.kernels.size());  // on one core
  std::size_t rows_planned = 0;
  std::vector<Row> rows;  // those that have a sample

  // These three may have no rows.
  [[nodiscard]] Table scaling_table() const;
  [[nodiscard]] Table sweep_table() const;
  [[nodiscard]] Table comparison_table() const;
  // Sentences that a reader must not miss. The second are those that fail the run.
  [[nodiscard]] std::vector<std::string> cautions() const;
  [[nodiscard]] std::vector<std::string> faults() const;
  // For a run with no faults.
  [[nodiscard]] std::string clean_bill() const;
  [[nodiscard]] std::vector<std::string> limit_lines() const;

  [[nodiscard]] std::string text() const;
  // CSV or JSON, as the request says.
  [[nodiscard]] std::string data() const;
  [[nodiscard]] std::string speedup_svg() const;
  [[nodiscard]] std::string html() const;
};

}  // namespace tilelife::driver
