// Engines use no more threads than there are processors, and the tests are to use all that they ask for, and
// soon.
#include "tiles/threads/platform.hpp"

namespace tilelife::test {
namespace {

class ManyProcessors final : public tiles::Platform {
 public:
  ManyProcessors() noexcept { tiles::platform = this; }
  [[nodiscard]] int processors() const override { return 64; }
  [[nodiscard]] tiles::Nanoseconds work_worth_hiring() const override {
    return std::chrono::microseconds(50);
  }
};

ManyProcessors many_processors;

}  // namespace
}  // namespace tilelife::test
