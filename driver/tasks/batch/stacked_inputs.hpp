// The inputs of a chunk that are small boards, stepped together.
#pragma once

#include "driver/tasks/batch/batch_input.hpp"
#include "driver/views/figures.hpp"

namespace tilelife::driver {

// Whichever the request asks for.
struct StackedResult {
  std::optional<Fate> fate;
  std::vector<Figures> figures;  // of each row
  std::string cells;
};

using FindFates =
    std::function<std::vector<std::optional<Fate>>(const BatchInput& first, tiles::BoardStack&)>;

// Has a place for each input, or none at all. It leaves empty those that are to run alone: because that is
// quicker, because there is something to say of them, or because memory ran short. Throws Interrupt::Raised.
std::vector<std::optional<StackedResult>> run_in_stacks(const BatchRequest& request, const Chunk& chunk,
                                                        const FindFates& find_fates);

}  // namespace tilelife::driver
