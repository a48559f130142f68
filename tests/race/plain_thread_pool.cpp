// ThreadPool on plain threads. ThreadSanitizer cannot see inside the system's oneTBB, and suppressing its
// reports there hides real races too; the cross-compiled tests have no oneTBB at all.
#include <future>
#include <vector>

#include "tiles/threads/thread_pool.hpp"

namespace tilelife::tiles {

struct ThreadPool::Threads {};

ThreadPool::ThreadPool(int size) : size_(size) {}

ThreadPool::~ThreadPool() = default;

// NOLINTNEXTLINE(readability-make-member-function-const): the real one is not
void ThreadPool::run_all(const std::function<void(int)>& work) {
  std::vector<std::future<void>> members;
  members.reserve(size_);
  for (int member = 0; member < size_; ++member)
    members.push_back(std::async(std::launch::async, work, member));
  for (std::future<void>& member : members) member.get();
}

}  // namespace tilelife::tiles
