// Divides a pattern that is too large for a page into rectangles, and draws those side by side.
#pragma once

#include "driver/views/pages/paper.hpp"
#include "driver/views/pages/scene.hpp"

namespace tilelife::driver {

// Of the marked cells inside a box.
tiles::Summary summary_in(const Scene& scene, const Box& box);

// Draws the clusters of the marked cells in view cell for cell, and then says what was left out. `population`
// is the number of live ones among them. `begin` is called once the tiles have been listed, which a tree may
// refuse, and returns how many lines the panels may take.
void print_clusters(const Scene& scene, const Box& view, std::uint64_t population, Paper& paper,
                    const std::function<Coord()>& begin);

// In its place where the view cannot be laid out: draws only the cells around the origin and at a busy spot.
void print_samples(const CellSource& pattern, const Box& view, Coord line_budget, Paper& paper);

}  // namespace tilelife::driver
