// The test of recurrence for whole patterns, whichever engine holds them.
#pragma once

#include "tiles/model/pattern.hpp"
#include "tiles/periodic/cycle.hpp"

namespace tilelife::tiles {

// Whether `now` is `earlier` moved by `shift`, given that their populations are equal. Two trees take time
// for each distinct way in which their squares overlap, however many cells they have.
bool has_same_cells(const CellSource& now, const CellSource& earlier, Point shift);

// How a pattern has moved since an earlier generation, if it has come back.
std::optional<Motion> return_since(const CellSource& earlier, const CellSource& now);

}  // namespace tilelife::tiles
