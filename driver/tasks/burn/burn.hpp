// The task of `bench --burn`: loads processors for a time, and names any that errs.
#pragma once

#include "driver/tasks/machine/hardware.hpp"
#include "tiles/model/engine.hpp"

namespace tilelife::driver {

struct BurnRequest {
  double seconds = 0;
  Cpus cpus;
  tiles::EngineOptions engine;  // for its kernel, memory limit and interrupt
  std::string format;           // "table", "csv" or "json"
  std::string output;
  bool quiet = false;
};

// Returns the exit status.
int run_burn(const BurnRequest& request);

}  // namespace tilelife::driver
