#pragma once

#include "driver/analysis/cell_list.hpp"

namespace tilelife::driver {

// The parts of cells that come back, each of which would run just the same without the others. They may
// have made more cells meanwhile. `had_choice` is set if they could have been joined in another way; if not,
// every phase has the same parts.
std::vector<CellList> separate_objects(const CellList& cells, tiles::Motion motion, Engine& scratch,
                                       bool* had_choice = nullptr);

// The same for cells that need not come back: the parts that ran so for `span` generations, as they then are.
std::vector<CellList> separate_descendants(const CellList& cells, Coord span, Engine& scratch);

}  // namespace tilelife::driver
