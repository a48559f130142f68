#include "tiles/store/group_store.hpp"

namespace tilelife::tiles {
namespace {

constexpr std::size_t kShardsPerThread = 8;

}  // namespace

void GroupStore::BriefLock::lock() {
  platform->will_write(this);
  while (is_held_.exchange(true, std::memory_order_acquire)) {
    wait_until([&] {
      platform->will_read(this, 0);
      return !is_held_.load(std::memory_order_relaxed);
    });
  }
}

void GroupStore::BriefLock::unlock() {
  platform->will_write(this);
  is_held_.store(false, std::memory_order_release);
}

GroupStore::GroupStore(ThreadPool& threads)
    : threads_(threads), shards_(threads.size() == 1 ? 1 : kShardsPerThread * threads.most_threads()) {}

Group& GroupStore::find(Point key) const {
  const auto& groups = shards_[shard_of(key)].groups;
  const auto entry = groups.find(key);
  return entry == groups.end() ? empty_group : *entry->second;
}

Group& GroupStore::obtain(Point key) {
  Group& existing = find(key);
  return &existing != &empty_group ? existing : *create(0, key);
}

// Of two new neighbours, at least the later finds the other. If both do, they write the same links.
Group* GroupStore::create(int thread, Point key) {
  Group* group = nullptr;
  {
    Shard& shard = shards_[shard_of(key)];
    const std::scoped_lock lock(shard.mutex);
    const auto [entry, is_new] = shard.groups.try_emplace(key);
    if (!is_new) return nullptr;
    try {
      group = entry->second = new (groups_.take(thread)) Group;
    } catch (...) {
      shard.groups.erase(entry);
      throw;
    }
    group->key = key;
  }
  for (int direction = 0; direction < kDirections; ++direction) {
    const Point beside = key + offset_of(direction);
    const std::scoped_lock lock(shards_[shard_of(beside)].mutex);
    Group& neighbour = find(beside);
    if (&neighbour == &empty_group) continue;
    group->neighbours[direction].set(&neighbour);
    neighbour.neighbours[opposite(direction)].set(group);
  }
  return group;
}

// Memory is first touched with no lock held, as that is most of the work.
void GroupStore::merge(int thread, Point tile, const TileRows& rows, Word strips, Additions& additions) {
  const auto give_back = [&](Tile* unused) { tiles_.give_back(thread, unused); };
  std::unique_ptr<Tile, decltype(give_back)> made(new (tiles_.take(thread)) Tile{rows}, give_back);
  const Point key = group_of_tile(tile);
  std::unique_lock lock(shards_[shard_of(key)].mutex);
  Group* group = &find(key);
  if (group == &empty_group) {
    lock.unlock();
    groups_.give_back(thread, new (groups_.take(thread)) Group);
    if (create(thread, key) != nullptr) ++additions.groups;
    lock.lock();
    group = &find(key);
  }
  if (!group->edited) additions.edited.push_back(group);
  group->edited = true;
  Buffer& buffer = group->buffers[front_];
  const int index = index_in_group(tile);
  buffer.mark_edited(index, strips);
  if (buffer.tiles[index] == &empty_tile) {
    buffer.tiles[index] = made.release();
    buffer.present |= Word{1} << index;
    ++additions.tiles;
  } else {
    for (int row = 0; row < kTileSide; ++row) buffer.tiles[index]->rows[row] |= rows[row];
  }
}

void GroupStore::retire(int thread, Group& group) {
  for (int direction = 0; direction < kDirections; ++direction) {
    Group& neighbour = *group.neighbours[direction];
    if (&neighbour != &empty_group && !neighbour.retiring)
      neighbour.neighbours[opposite(direction)].set(&empty_group);
  }
  Shard& shard = shards_[shard_of(group.key)];
  const std::scoped_lock lock(shard.mutex);
  shard.groups.erase(group.key);
  // Its flags stay readable, since nothing is made meanwhile.
  groups_.give_back(thread, &group);
}

void GroupStore::retire_tile(int thread, Buffer& buffer, int index) {
  tiles_.give_back(thread, buffer.tiles[index]);
  buffer.tiles[index] = &empty_tile;
  buffer.present &= ~(Word{1} << index);
}

void GroupStore::retire_tile_if_empty(int thread, Buffer& buffer, int index) {
  Word cells = 0;
  for (const Word row : buffer.tiles[index]->rows) cells |= row;
  if (cells == 0) retire_tile(thread, buffer, index);
}

void GroupStore::empty_buffer(int thread, Buffer& buffer) {
  for_each_bit(buffer.present, [&](int index) { retire_tile(thread, buffer, index); });
  buffer.forget_memos(~Word{0});
  buffer.changes.clear();
}

void GroupStore::clear() {
  edited_.clear();
  for (Shard& shard : shards_) {
    for (const auto& [key, group] : shard.groups) {
      for (Buffer& buffer : group->buffers) empty_buffer(0, buffer);
      groups_.give_back(0, group);
    }
    shard.groups.clear();
  }
}

std::size_t GroupStore::reserved_bytes() const {
  return tiles_.reserved_bytes() + groups_.reserved_bytes() / sizeof(Group) * kGroupBytes;
}

}  // namespace tilelife::tiles
