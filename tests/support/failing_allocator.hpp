#pragma once

#include <cstdint>

namespace tilelife::test {

// While this lives, the nth `new` from now on fails, on whichever thread; and if `lasting`, all after it.
class FailingAllocation {
 public:
  FailingAllocation(std::int64_t nth, bool lasting);
  FailingAllocation(const FailingAllocation&) = delete;
  FailingAllocation& operator=(const FailingAllocation&) = delete;
  ~FailingAllocation();

  static bool has_struck();
};

}  // namespace tilelife::test
