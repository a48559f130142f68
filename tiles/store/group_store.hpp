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

  // These two take a list from each thread. Keys that repeat or exist are passed over.
  template <class T>
  using Lists = std::function<std::span<const T>(std::size_t thread)>;
  void create_groups(bool parallel, const Lists<Point>& keys,
                     const std::function<void(int thread, Group&)>& on_created);
  void retire_groups(bool parallel, const Lists<Group*>& groups);

  Tile& add_tile(int thread, Buffer& buffer, int index) {
    buffer.tiles[index] = free_lists_[thread].tiles.make();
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

  void clear();
  // Makes all links true again, after creating or retiring groups was cut short.
  void relink();
  // From now on, the store grows only while so many more bytes could still be allocated.
  void leave_free(std::size_t bytes) { headroom_ = bytes; }

  template <class Visit>
  void for_each_group(bool parallel, const Visit& visit) const {
    threads_.for_each_index(parallel, shards_.size(), [&](int thread, std::size_t shard) {
      for (const auto& entry : shards_[shard].groups) visit(thread, *entry.second);
    });
  }

  // Adds up value_of(group) over all groups, in no fixed order.
  template <class Total, class ValueOf, class Add>
  [[nodiscard]] Total reduce(bool parallel, const ValueOf& value_of, const Add& add) const {
    Total total{};
    std::mutex mutex;
    threads_.for_each_index(parallel, shards_.size(), [&](int, std::size_t shard) {
      if (shards_[shard].groups.empty()) return;
      Total part{};
      for (const auto& entry : shards_[shard].groups) add(part, value_of(*entry.second));
      const std::scoped_lock lock(mutex);
      add(total, part);
    });
    return total;
  }

  [[nodiscard]] std::size_t tile_count() const;  // in both buffers
  [[nodiscard]] std::size_t group_count() const;
  [[nodiscard]] std::size_t used_bytes() const {
    return tile_count() * sizeof(Tile) + group_count() * kGroupBytes;
  }
  // Never falls.
  [[nodiscard]] std::size_t reserved_bytes() const;

  // A group with its entry in the map.
  static constexpr std::size_t kGroupBytes = sizeof(Group) + 64;

 private:
  struct Shard {
    std::mutex mutex;
    std::unordered_map<Point, Group*, PointHash> groups;
  };
  struct alignas(64) FreeLists {
    FreeList<Tile> tiles;
    FreeList<Group> groups;
    std::vector<Group*> created;
  };

  [[nodiscard]] std::size_t shard_of(Point key) const { return (PointHash()(key) >> 40) % shards_.size(); }
  Group* insert(int thread, Point key);
  void link(Group& group) const;
  void retire_group(int thread, Group& group);

  ThreadPool& threads_;
  int front_ = 0;
  std::vector<Group*> edited_;
  std::size_t headroom_ = 0;
  PiecePool tile_pool_{sizeof(Tile), headroom_};
  PiecePool group_pool_{sizeof(Group), headroom_};
  std::vector<FreeLists> free_lists_;
  std::vector<Shard> shards_;
};

}  // namespace tilelife::tiles
