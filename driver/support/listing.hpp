// A hashed pattern may hold more cells than could ever be visited one by one.
#pragma once

#include "driver/support/errors.hpp"
#include "driver/support/types.hpp"

namespace tilelife::driver {

class TooLargeToList : public BadValue {
 public:
  using BadValue::BadValue;
};

// Whether a walk over all its tiles would end in minutes.
bool is_listable(const CellSource& pattern);

// Throws TooLargeToList if it would not, naming a purpose such as "as RLE".
void require_listable(const CellSource& pattern, std::string_view purpose);

// Visits all the tiles, a band at a time, or throws TooLargeToList at once. `begin` is called first, when it
// is known that nothing will be refused.
void list_tiles(
    const CellSource& pattern, std::string_view purpose, const CellSource::VisitBand& visit,
    const std::function<void()>& begin = [] {});

// Throws in the same way.
std::uint64_t digest_of(const CellSource& pattern);

}  // namespace tilelife::driver
