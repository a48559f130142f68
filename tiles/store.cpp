#include "tiles/store.hpp"

namespace tilelife::tiles {
namespace {

constexpr std::size_t kShardsPerThread = 8;

}  // namespace

Store::Store(Team& team)
    : team_(team), shards_(team.size() == 1 ? 1 : kShardsPerThread * static_cast<std::size_t>(team.size())) {
  stocks_.reserve(team.size());
  for (int member = 0; member < team.size(); ++member) {
    stocks_.push_back({Stock<Tile>(tile_pool_), Stock<Group>(group_pool_), {}});
  }
}

Group& Store::find(Point key) const {
  const auto& groups = shards_[shard_of(key)].groups;
  const auto entry = groups.find(key);
  return entry == groups.end() ? empty_group : *entry->second;
}

Group& Store::obtain(Point key) {
  if (Group& existing = find(key); &existing != &empty_group) return existing;
  Group& group = *insert(0, key);
  link(group);
  group.unlinked = false;
  return group;
}

// Returns null if the key is taken.
Group* Store::insert(int member, Point key) {
  Shard& shard = shards_[shard_of(key)];
  const std::scoped_lock lock(shard.mutex);
  const auto [entry, is_new] = shard.groups.try_emplace(key);
  if (!is_new) return nullptr;
  try {
    entry->second = stocks_[member].groups.make();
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
void Store::link(Group& group) const {
  for (int direction = 0; direction < kDirections; ++direction) {
    Group& neighbour = direction == kSelf ? group : find(group.key + offset_of(direction));
    group.neighbours[direction] = &neighbour;
    if (&neighbour != &empty_group && !neighbour.unlinked) neighbour.neighbours[opposite(direction)] = &group;
  }
}

void Store::create_groups(bool parallel, const Lists<Point>& keys,
                          const std::function<void(int, Group&)>& on_created) {
  team_.for_each_index(parallel, stocks_.size(), [&](int member, std::size_t list) {
    for (const Point key : keys(list)) {
      if (Group* group = insert(member, key)) stocks_[list].created.push_back(group);
    }
  });
  team_.for_each_index(parallel, stocks_.size(), [&](int, std::size_t list) {
    for (Group* group : stocks_[list].created) link(*group);
  });
  team_.for_each_index(parallel, stocks_.size(), [&](int member, std::size_t list) {
    for (Group* group : stocks_[list].created) {
      group->unlinked = false;
      on_created(member, *group);
    }
    stocks_[list].created.clear();
  });
}

void Store::retire_groups(bool parallel, const Lists<Group*>& groups) {
  team_.for_each_index(parallel, stocks_.size(), [&](int, std::size_t list) {
    for (Group* group : groups(list)) group->unlinked = true;
  });
  team_.for_each_index(parallel, stocks_.size(), [&](int member, std::size_t list) {
    for (Group* group : groups(list)) retire_group(member, *group);
  });
}

void Store::retire_group(int member, Group& group) {
  for (int direction = 0; direction < kDirections; ++direction) {
    Group& neighbour = *group.neighbours[direction];
    if (&neighbour != &empty_group && !neighbour.unlinked)
      neighbour.neighbours[opposite(direction)] = &empty_group;
  }
  Shard& shard = shards_[shard_of(group.key)];
  const std::scoped_lock lock(shard.mutex);
  shard.groups.erase(group.key);
  // Its flags stay readable, since nothing is made before this job ends.
  stocks_[member].groups.retire(&group);
}

void Store::relink() {
  for (Stocks& stocks : stocks_) stocks.created.clear();
  for_each_group(false, [this](int, Group& group) {
    link(group);
    group.unlinked = false;
  });
}

void Store::retire_tile(int member, Plane& plane, int index) {
  stocks_[member].tiles.retire(plane.tiles[index]);
  plane.tiles[index] = &empty_tile;
  plane.present &= ~(Word{1} << index);
}

void Store::retire_tile_if_empty(int member, Plane& plane, int index) {
  Word cells = 0;
  for (const Word row : plane.tiles[index]->rows) cells |= row;
  if (cells == 0) retire_tile(member, plane, index);
}

void Store::clear() {
  for (Shard& shard : shards_) {
    for (const auto& [key, group] : shard.groups) {
      for (Plane& plane : group->planes)
        for_each_bit(plane.present, [&](int index) { retire_tile(0, plane, index); });
      stocks_[0].groups.retire(group);
    }
    shard.groups.clear();
  }
}

std::size_t Store::tile_count() const {
  std::ptrdiff_t count = 0;
  for (const Stocks& stocks : stocks_) count += stocks.tiles.balance();
  return static_cast<std::size_t>(count);
}

std::size_t Store::group_count() const {
  std::ptrdiff_t count = 0;
  for (const Stocks& stocks : stocks_) count += stocks.groups.balance();
  return static_cast<std::size_t>(count);
}

std::size_t Store::reserved_bytes() const {
  return tile_pool_.reserved_bytes() + group_pool_.reserved_bytes() / sizeof(Group) * kGroupBytes;
}

}  // namespace tilelife::tiles
