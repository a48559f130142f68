#pragma once

#include <array>
#include <mutex>
#include <span>
#include <unordered_map>
#include <vector>

#include "tiles/store/group.hpp"
#include "tiles/store/piece_pool.hpp"
#include "tiles/threads/thread_pool.hpp"

namespace tilelife::tiles {

// Owns the groups and tiles, finds groups by key, and keeps their links true. `thread` is always
// the caller's number in the thread pool.
class GroupStore {
 public:
  explicit GroupStore(ThreadPool& threads);

  // Which buffer holds the present generation.
  [[nodiscard]] int front() const { return front_; }
  void flip() { front_ ^= 1; }

  // The groups in whose front buffer changes have been marked from outside a pass.
  [[nodiscard]] std::vector<Group*>& edited() { return edited_; }
  void note_edit(Group& group) {
    if (!group.edited) edited_.push_back(&group);
    group.edited = true;
  }

  // The group with this key, or empty_group. Safe while no group is being created or retired.
  [[nodiscard]] Group& find(Point key) const;
  // The group with this key, created if need be. Not for use in parallel work.
  Group& obtain(Point key);

  // Threads may do this side by side, if none calls find() meanwhile. Null if the key is taken.
  Group* create(int thread, Point key);
  // Likewise, but not during a pass, and all that go together must first be marked as `retiring`.
  void retire(int thread, Group& group);

  // What one thread has made, and its own list in place of edited().
  struct alignas(64) Additions {
    std::size_t tiles = 0;
    std::size_t groups = 0;
    std::vector<Group*> edited;
  };
  // Adds live cells to the front buffer. Threads may do this side by side, and nothing else meanwhile.
  void merge(int thread, Point tile, const TileRows& rows, Word strips, Additions& additions);

  Tile& add_tile(int thread, Buffer& buffer, int index) {
    buffer.tiles[index] = new (tiles_.take(thread)) Tile;
    buffer.present |= Word{1} << index;
    return *buffer.tiles[index];
  }

  // The rows of a tile, made if need be, with the blocks that are about to be written marked as changed.
  TileRows& edit_tile(int thread, Buffer& buffer, int index, Word strips, Word blocks = 0xff) {
    if (buffer.tiles[index] == &empty_tile) add_tile(thread, buffer, index);
    buffer.mark_edited(index, strips, blocks);
    return buffer.tiles[index]->rows;
  }

  void retire_tile_if_empty(int thread, Buffer& buffer, int index);
  void retire_tile(int thread, Buffer& buffer, int index);
  // Of its tiles, memos and marks.
  void empty_buffer(int thread, Buffer& buffer);

  void clear();
  // From now on, the store grows only while so many more bytes could still be allocated.
  void leave_free(std::size_t bytes) { headroom_ = bytes; }

  template <class Visit>
  void for_each_group(const Visit& visit) const {
    for (const Shard& shard : shards_) {
      for (const auto& entry : shard.groups) visit(*entry.second);
    }
  }

  // Calls visit(thread, group), on as many threads as all that work is worth.
  template <class Visit>
  void share_groups(Nanoseconds work, const Visit& visit) const {
    threads_.for_each_index(work / shards_.size(), shards_.size(), [&](int thread, std::size_t shard) {
      for (const auto& entry : shards_[shard].groups) visit(thread, *entry.second);
    });
  }

  // Adds up value_of(group) over all groups, in no fixed order.
  template <class Total, class ValueOf, class Add>
  [[nodiscard]] Total reduce(Nanoseconds work, const ValueOf& value_of, const Add& add) const {
    struct alignas(64) Part {
      Total total{};
    };
    Total total{};
    std::vector<Part> others(threads_.threads_for(work) > 1 ? threads_.most_threads() - 1 : 0);
    share_groups(others.empty() ? 0ns : work, [&](int thread, const Group& group) {
      add(thread == 0 ? total : others[thread - 1].total, value_of(group));
    });
    for (const Part& part : others) add(total, part.total);
    return total;
  }

  [[nodiscard]] std::size_t tile_count() const { return tiles_.pieces_taken(); }  // in both buffers
  [[nodiscard]] std::size_t group_count() const { return groups_.pieces_taken(); }
  [[nodiscard]] std::size_t used_bytes() const {
    return tile_count() * sizeof(Tile) + group_count() * kGroupBytes;
  }
  // Never falls, and is never less than that. Unlike those, it need not ask every thread.
  [[nodiscard]] std::size_t reserved_bytes() const;

  // A group with its entry in the map.
  static constexpr std::size_t kGroupBytes = sizeof(Group) + 64;

 private:
  // Held so briefly that waiting for it is far quicker than sleeping.
  class BriefLock {
   public:
    void lock();
    void unlock();

   private:
    std::atomic<bool> is_held_ = false;
  };

  struct alignas(64) Shard {
    BriefLock mutex;
    std::unordered_map<Point, Group*, PointHash> groups;
  };

  [[nodiscard]] std::size_t shard_of(Point key) const { return (PointHash()(key) >> 40) % shards_.size(); }

  ThreadPool& threads_;
  int front_ = 0;
  std::vector<Group*> edited_;
  std::size_t headroom_ = 0;
  PiecePool tiles_{sizeof(Tile), threads_.size(), headroom_};
  PiecePool groups_{sizeof(Group), threads_.size(), headroom_};
  std::vector<Shard> shards_;
};

}  // namespace tilelife::tiles
