#pragma once

namespace tilelife::driver {

// A base for what must be neither copied nor moved.
struct Pinned {
  Pinned() = default;
  Pinned(const Pinned&) = delete;
  Pinned& operator=(const Pinned&) = delete;
};

}  // namespace tilelife::driver
