// Team on plain threads. ThreadSanitizer cannot see inside the system's oneTBB, and suppressing its
// reports there hides real races too; the cross-compiled tests have no oneTBB at all.
#include <future>
#include <vector>

#include "tiles/team.hpp"

namespace tilelife::tiles {

struct Team::Threads {};

Team::Team(int size) : size_(size) {}

Team::~Team() = default;

// NOLINTNEXTLINE(readability-make-member-function-const): the real one is not
void Team::run_all(const std::function<void(int)>& job) {
  std::vector<std::future<void>> members;
  members.reserve(size_);
  for (int member = 0; member < size_; ++member)
    members.push_back(std::async(std::launch::async, job, member));
  for (std::future<void>& member : members) member.get();
}

}  // namespace tilelife::tiles
