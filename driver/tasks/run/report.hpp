#pragma once

#include <functional>

#include "driver/patterns/writers/save.hpp"
#include "driver/tasks/run/schedule.hpp"
#include "driver/views/figures.hpp"
#include "driver/views/pages/page_printer.hpp"

namespace tilelife::driver {

// One generation that is shown.
struct Frame : Figures {
  // Null unless some report needs the cells.
  const CellSource* pattern = nullptr;
  const CellSource* earlier = nullptr;
};

// Somewhere that the generations shown go.
struct Report {
  std::function<void(const Frame&)> show;
  // Called only if the run reaches its goal.
  std::function<void()> finish = [] {};
  // Reports that need only a summary let the engine keep taking several generations at a time.
  bool needs_cells = true;
  // False if showing is brief and never waits. The checkpoint then has either all of a frame or none.
  bool may_take_long = true;
  Schedule schedule;
  // Of a plot: what the checkpoint is to keep of it.
  std::function<std::string()> samples;
};

}  // namespace tilelife::driver
