#include "tiles/store/group_store.hpp"

namespace tilelife::tiles {
namespace {

constexpr std::size_t kShardsPerThread = 8;

}  // namespace

GroupStore::GroupStore(ThreadPool& threads)
    : threads_(threads),
      shards_(threads.size() == 1 ? 1 : kShardsPerThread * static_cast<std::size_t>(threads.size())) {
  free_lists_.reserve(threads.size());
  for (int thread = 0; thread < threads.size(); ++thread) {
    free_lists_.push_back({FreeList<Tile>(tile_pool_), FreeList<Group>(group_pool_), {}});
  }
}

Group& GroupStore::find(Point key) const {
  const auto& groups = shards_[shard_of(key)].groups;
  const auto entry = groups.find(key);
  return entry == groups.end() ? empty_group : *entry->second;
}

Group& GroupStore::obtain(Point key) {
  if (Group& existing = find(key); &existing != &empty_group) return existing;
  Group& group = *insert(0, key);
  link(group);
  group.unlinked = false;
  return group;
}

// Returns null if the key is taken.
Group* GroupStore::insert(int thread, Point key) {
  Shard& shard = shards_[shard_of(key)];
  const std::scoped_lock lock(shard.mutex);
  const auto [entry, is_new] = shard.groups.try_emplace(key);
  if (!is_new) return nullptr;
  try {
    entry->second = free_lists_[thread].groups.make();
  } catch (...) {
    shard.groups.erase(entry);
    throw;
  }
  Group* group = entry->second;
  group->key = key;
  group->unlinked = true;
  return group;
}

// Each link has one writer: its own group if that is new, else the new group that it points to.
void GroupStore::link(Group& group) const {
  for (int direction = 0; direction < kDirections; ++direction) {
    Group& neighbour = direction == kSelf ? group : find(group.key + offset_of(direction));
    group.neighbours[direction] = &neighbour;
    if (&neighbour != &empty_group && !neighbour.unlinked) neighbour.neighbours[opposite(direction)] = &group;
  }
}

void GroupStore::create_groups(bool parallel, const Lists<Point>& keys,
                               const std::function<void(int, Group&)>& on_created) {
  threads_.for_each_index(parallel, free_lists_.size(), [&](int thread, std::size_t list) {
    for (const Point key : keys(list)) {
      if (Group* group = insert(thread, key)) free_lists_[list].created.push_back(group);
    }
  });
  threads_.for_each_index(parallel, free_lists_.size(), [&](int, std::size_t list) {
    for (Group* group : free_lists_[list].created) link(*group);
  });
  threads_.for_each_index(parallel, free_lists_.size(), [&](int thread, std::size_t list) {
    for (Group* group : free_lists_[list].created) {
      group->unlinked = false;
      on_created(thread, *group);
    }
    free_lists_[list].created.clear();
  });
}

void GroupStore::retire_groups(bool parallel, const Lists<Group*>& groups) {
  threads_.for_each_index(parallel, free_lists_.size(), [&](int, std::size_t list) {
    for (Group* group : groups(list)) group->unlinked = true;
  });
  threads_.for_each_index(parallel, free_lists_.size(), [&](int thread, std::size_t list) {
    for (Group* group : groups(list)) retire_group(thread, *group);
  });
}

void GroupStore::retire_group(int thread, Group& group) {
  for (int direction = 0; direction < kDirections; ++direction) {
    Group& neighbour = *group.neighbours[direction];
    if (&neighbour != &empty_group && !neighbour.unlinked)
      neighbour.neighbours[opposite(direction)] = &empty_group;
  }
  Shard& shard = shards_[shard_of(group.key)];
  const std::scoped_lock lock(shard.mutex);
  shard.groups.erase(group.key);
  // Its flags stay readable, since nothing is made before this call ends.
  free_lists_[thread].groups.retire(&group);
}

void GroupStore::relink() {
  for (FreeLists& lists : free_lists_) lists.created.clear();
  for_each_group(false, [this](int, Group& group) {
    link(group);
    group.unlinked = false;
  });
}

void GroupStore::retire_tile(int thread, Buffer& buffer, int index) {
  free_lists_[thread].tiles.retire(buffer.tiles[index]);
  buffer.tiles[index] = &empty_tile;
  buffer.present &= ~(Word{1} << index);
}

void GroupStore::retire_tile_if_empty(int thread, Buffer& buffer, int index) {
  Word cells = 0;
  for (const Word row : buffer.tiles[index]->rows) cells |= row;
  if (cells == 0) retire_tile(thread, buffer, index);
}

void GroupStore::clear() {
  edited_.clear();
  for (Shard& shard : shards_) {
    for (const auto& [key, group] : shard.groups) {
      for (Buffer& buffer : group->buffers)
        for_each_bit(buffer.present, [&](int index) { retire_tile(0, buffer, index); });
      free_lists_[0].groups.retire(group);
    }
    shard.groups.clear();
  }
}

std::size_t GroupStore::tile_count() const {
  std::ptrdiff_t count = 0;
  for (const FreeLists& lists : free_lists_) count += lists.tiles.balance();
  return static_cast<std::size_t>(count);
}

std::size_t GroupStore::group_count() const {
  std::ptrdiff_t count = 0;
  for (const FreeLists& lists : free_lists_) count += lists.groups.balance();
  return static_cast<std::size_t>(count);
}

std::size_t GroupStore::reserved_bytes() const {
  return tile_pool_.reserved_bytes() + group_pool_.reserved_bytes() / sizeof(Group) * kGroupBytes;
}

}  // namespace tilelife::tiles
