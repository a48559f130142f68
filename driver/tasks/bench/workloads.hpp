#pragma once

#include <span>
#include <string_view>

#include "driver/patterns/pattern_copy.hpp"

namespace tilelife::driver {

// A generated pattern, how far it is run, and the digest that it then has on every machine.
//
// One on a torus can be made any size. Copies of it pave a larger torus, where each has the same neighbours
// as before, so all run as one connected pattern and one signature serves.
struct Workload {
  std::string_view name;
  std::string_view description;
  Generation generations;
  std::uint64_t signature;
  Pattern (*make)(const tiles::EngineOptions&);  // on the plane, or at the corner of the torus
  Size torus;                                    // in whole tiles, or 0x0
  bool hashes = false;  // it is for the hash engine, to which copies would add no work

  [[nodiscard]] bool is_on_torus() const { return torus.width != 0; }
  // The cells of so many copies, across and down.
  [[nodiscard]] Size size_of(Size copies) const {
    return {torus.width * copies.width, torus.height * copies.height};
  }
};

// Those on the plane.
std::span<const Workload> workloads();
// The like of one of those on a torus, if there is one.
const Workload* workload_on_torus(std::string_view name);
// A small soup, with which to pave dense boards. It is still busy after so many generations, up to 1,000.
Workload dense_board(Generation generations);

tiles::Rule rule_for(const Workload& workload, Size copies);
// Throws MemoryLimitError unless so many copies fit.
void require_room_for(const Workload& workload, Coord copies, const tiles::EngineOptions& options);
// The part of them that lies `within` some rows of tiles.
void draw_copies(const Workload& workload, Size copies, const Box& within, TileMap& map);
Pattern make_copies(const Workload& workload, Size copies, const tiles::EngineOptions& options);

// The digest, were each tile in the first copy. For right copies, these add up to as many signatures.
std::uint64_t folded_digest(const Workload& workload, std::span<const TileView> views,
                            tiles::ThreadPool& threads);

}  // namespace tilelife::driver
