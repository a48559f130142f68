#include "tiles/model/pattern.hpp"

#include "tiles/threads/thread_pool.hpp"

namespace tilelife::tiles {

ThreadPool& CellSource::threads() const {
  static ThreadPool alone(1);
  return alone;
}

}  // namespace tilelife::tiles
