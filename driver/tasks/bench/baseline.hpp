#pragma once

#include "driver/tasks/bench/measurement.hpp"

namespace tilelife::driver {

// A row beside its like in a baseline.
struct Change {
  std::string kernel;  // the baseline's
  double seconds;      // its best
  double ratio;        // of the best times: above 1 is slower
  double noise;        // the share of change that chance could explain
  std::string_view verdict;

  static constexpr std::string_view kSlower = "slower";
  static constexpr std::string_view kUnsure = "unsure";
};

// An earlier result of `bench -f json`.
struct Baseline {
  struct Row {
    std::string workload;
    std::string kernel;
    std::string signature;
    Coord size;
    int threads;
    int ranks;
    Samples samples;
    double best = 0;
  };

  std::string name;
  Facts machine;
  std::vector<Row> rows;

  // Throws a Failure unless the file is one whole result.
  explicit Baseline(const std::string& path);

  // Throws BadValue unless it has the workloads of these curves, and a row like one of theirs.
  void require_likes_of(std::span<const Curve> curves) const;
  // A change counts if it is beyond both the tolerance and the noise.
  [[nodiscard]] std::optional<Change> compare(const Measurement& row, double tolerance) const;
};

}  // namespace tilelife::driver
