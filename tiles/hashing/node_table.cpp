#include "tiles/hashing/node_table.hpp"

#include <sys/mman.h>

#include <cstring>

#include "tiles/hashing/for_each_where.hpp"

namespace tilelife::tiles {
namespace {

constexpr std::size_t kFirstSlots = 8'192;
constexpr std::size_t kSlotsToGrowSlowly = std::size_t{1} << 20;
// Any more would let an Id run into kLeafBit.
constexpr std::size_t kMostSlots = std::size_t{kLeafBit} / 5 * 7;
constexpr std::size_t kSlotsPerShare = kHugePageBytes / sizeof(Word);  // of the work of growing
constexpr std::size_t kIndexShareOfLimit = 4;
constexpr std::size_t kLimitForHugePages = std::size_t{24} << 20;
constexpr std::size_t kBytesPerThread = std::size_t{1} << 20;

template <class Key>
std::array<Word, sizeof(Key) / sizeof(Word)> words_of(const Key& key) {
  return std::bit_cast<std::array<Word, sizeof(Key) / sizeof(Word)>>(key);
}

template <class Key>
[[gnu::always_inline]] inline bool are_equal(const Key& a, const Key& b) {
  Word difference = 0;
  for (std::size_t i = 0; i < sizeof(Key) / sizeof(Word); ++i) difference |= words_of(a)[i] ^ words_of(b)[i];
  return difference == 0;
}

// Odd for a leaf and even for a node, so that entries with equal hashes are of one kind.
template <class Key>
[[gnu::always_inline]] inline Id hash_of(const Key& key) {
  __extension__ using Product = unsigned __int128;
  const auto words = words_of(key);
  Word sum = 0;
#pragma GCC unroll 8
  for (std::size_t i = 0; i < words.size(); i += 2) {
    const Product product = Product{words[i] ^ mix(i)} * (words[i + 1] ^ mix(i + 1));
    sum += static_cast<Word>(product) ^ static_cast<Word>(product >> 64);
  }
  return (static_cast<Id>(sum * mix(0) >> 32) & ~Id{1}) | (std::is_same_v<Key, Leaf> ? 1 : 0);
}

template <class Key>
constexpr Id kKindOf = std::is_same_v<Key, Leaf> ? kLeafBit : 0;

Word read(Word& entry) { return std::atomic_ref(entry).load(std::memory_order_acquire); }

// Into a slot that was seen to be empty. False if another thread has filled it since.
[[gnu::always_inline]] inline bool put(Word& slot, Word entry, bool is_shared) {
  if (Word empty = 0; is_shared)
    return std::atomic_ref(slot).compare_exchange_strong(empty, entry, std::memory_order_release,
                                                         std::memory_order_relaxed);
  slot = entry;
  return true;
}

std::size_t slot_of(Id hash, std::size_t slots) {
  return (hash * slots >> 32) / NodeTable::kBucketSlots * NodeTable::kBucketSlots;
}
std::size_t after(std::size_t slot, std::size_t slots) { return slot + 1 == slots ? 0 : slot + 1; }

[[gnu::always_inline]] inline void enter(std::span<Word> index, Word entry, bool is_shared) {
  std::size_t slot = slot_of(static_cast<Id>(entry >> 32), index.size());
  while (read(index[slot]) != 0 || !put(index[slot], entry, is_shared)) slot = after(slot, index.size());
}

// The Id of an entry with this hash, or else kBlank.
[[gnu::always_inline]] inline Id guess_among(Word* bucket, Id hash) {
  Word likely = 0;
#pragma GCC unroll 8
  for (std::size_t i = 0; i < NodeTable::kBucketSlots; ++i) {
    const Word entry = read(bucket[i]);
    // NOLINTNEXTLINE(readability-implicit-bool-conversion): even odds, so that it is not made a branch
    likely = __builtin_expect_with_probability(entry >> 32 == hash, 1, 0.5) ? entry : likely;
  }
  return static_cast<Id>(likely);
}

}  // namespace

NodeTable::NodeTable(std::size_t memory_limit, int threads)
    : cursors_(std::clamp<std::size_t>(memory_limit / kBytesPerThread, 1, static_cast<std::size_t>(threads))),
      memory_limit_(memory_limit),
      pool_(kPageBytes, headroom_, memory_limit >= kLimitForHugePages) {
  resize_index(kFirstSlots, alone_, {});
  add_page(nodes_, cursors_[0].nodes);
  add_page(leaves_, cursors_[0].leaves);
  nodes_[cursors_[0].nodes.next++] = {};
  leaves_[cursors_[0].leaves.next++] = {};
  node(kBlank).future.set(kBlank);
}

template <>
Leaf& NodeTable::stored(Id id) const {
  return leaves_[id & ~kLeafBit];
}

template <>
Quarters& NodeTable::stored(Id id) const {
  return nodes_[id].quarters;
}

template <class Key>
inline Id NodeTable::find(const Key& key, Id hash, Cursor& cursor) {
  constexpr bool kIsLeaf = kKindOf<Key> != 0;
  if (are_equal(key, Key{})) return kBlank;
  for (std::size_t slot = slot_of(hash, slots_);;) {
    const Word entry = read(index_[slot]);
    if (entry != 0) {
      const auto id = static_cast<Id>(entry);
      if (entry >> 32 == hash && are_equal(stored<Key>(id), key)) return id;
      slot = after(slot, slots_);
    } else if (cursor.next == cursor.end) {
      kIsLeaf ? add_page(leaves_, cursor) : add_page(nodes_, cursor);
      slot = slot_of(hash, slots_);
    } else {
      stored<Key>(cursor.next) = key;
      if constexpr (!kIsLeaf) node(cursor.next).future.forget();
      const Word mine = Word{hash} << 32 | kKindOf<Key> | cursor.next;
      if (put(index_[slot], mine, use_ == Use::kJumpingShared)) return kKindOf<Key> | cursor.next++;
    }
  }
}

// Most keys are found by a guess, with no branch that depends on them: a branch that is mispredicted
// holds up the reads behind it.
template <class Key>
void NodeTable::find_all(std::span<const Key> keys, Id* ids, Cursor& cursor) {
  struct Lookup {
    const Key* key;
    const Key* guess;
    Word* bucket;
    Id hash;
    Id place;
  };
  std::array<Lookup, kMostAtOnce> lookups;
  std::size_t count = 0;
  std::fill_n(ids, keys.size(), kBlank);
  for_each_where(
      keys.size(), [&](std::size_t i) { return !are_equal(keys[i], Key{}); },
      [&](std::size_t i) {
        Lookup& lookup = lookups[count++];
        lookup.key = &keys[i];
        lookup.place = static_cast<Id>(i);
        lookup.hash = hash_of(keys[i]);
        __builtin_prefetch(lookup.bucket = &index_[slot_of(lookup.hash, slots_)]);
      });
  for (Lookup& lookup : std::span(lookups).first(count)) {
    lookup.guess = &stored<Key>(ids[lookup.place] = guess_among(lookup.bucket, lookup.hash));
    // Either kind may straddle two cache lines.
    __builtin_prefetch(&lookup.guess->front());
    __builtin_prefetch(kKindOf<Key> != 0 ? &lookup.guess->back() : lookup.guess->end());
  }
  for_each_where(
      count, [&](std::size_t i) { return !are_equal(*lookups[i].guess, *lookups[i].key); },
      [&](std::size_t i) { ids[lookups[i].place] = find(*lookups[i].key, lookups[i].hash, cursor); });
}

void NodeTable::join(std::span<const Quarters> squares, Id* ids, int thread) {
  find_all(squares, ids, cursors_[thread].nodes);
}

void NodeTable::keep(std::span<const Leaf> squares, Id* ids, int thread) {
  find_all(squares, ids, cursors_[thread].leaves);
}

Id NodeTable::join(const Quarters& square) { return find(square, hash_of(square), cursors_[0].nodes); }
Id NodeTable::keep(const Leaf& square) { return find(square, hash_of(square), cursors_[0].leaves); }

// A huge page holds a whole number of ours, and the pool takes one at a time.
std::size_t NodeTable::room_for_pages() const {
  const std::size_t room = memory_limit_ - std::min(memory_limit_, slots_ * sizeof(Word));
  if (memory_limit_ < kLimitForHugePages) return room / kPageBytes;
  return room / kHugePageBytes * (kHugePageBytes / kPageBytes);
}

template <class Item>
void NodeTable::add_page(Shelf<Item>& shelf, Cursor& cursor) {
  const std::scoped_lock lock(mutex_);
  const std::size_t pages = 1 + nodes_.end / Shelf<Node>::kPerPage + leaves_.end / Shelf<Leaf>::kPerPage;
  if (pages > std::max(most_pages_, room_for_pages())) throw Full();
  if (size() + shelf.kPerPage > capacity()) {
    index_is_full_ = true;
    if (use_ != Use::kEditing || !grow(alone_, {}) || size() + shelf.kPerPage > capacity()) throw Full();
  }
  std::array<void*, 1> page{};
  pool_.lend(page);
  most_pages_ = std::max(most_pages_, pages);
  shelf.pages[shelf.end / shelf.kPerPage] = static_cast<Item*>(page[0]);
  cursor.next = shelf.end;
  cursor.end = shelf.end += shelf.kPerPage;
}

bool NodeTable::grow(ThreadPool& threads, Interrupt interrupt) {
  const std::size_t slots = std::min({slots_ < kSlotsToGrowSlowly ? slots_ * 4 : slots_ / 4 * 7, kMostSlots,
                                      memory_limit_ / kIndexShareOfLimit / sizeof(Word),
                                      (memory_limit_ - std::min(memory_limit_, bytes())) / sizeof(Word)});
  if (!std::exchange(index_is_full_, false) || slots < slots_ + slots_ / 8) return false;
  try {
    resize_index(slots / kBucketSlots * kBucketSlots, threads, interrupt);
  } catch (const std::bad_alloc&) {
    return false;
  } catch (const Interrupt::Raised&) {
    return false;
  }
  return true;
}

// Slots are in the order of hashes, so this reads and writes memory in order.
void NodeTable::resize_index(std::size_t slots, ThreadPool& threads, Interrupt interrupt) {
  nodes_.pages.resize(slots / Shelf<Node>::kPerPage + 1);
  leaves_.pages.resize(slots / Shelf<Leaf>::kPerPage + 1);
  const std::size_t bytes = slots * sizeof(Word);
  const std::align_val_t alignment{bytes >= kHugePageBytes ? kHugePageBytes : alignof(Cursors)};
  decltype(index_) index(static_cast<Word*>(::operator new(bytes, alignment)), {alignment});
  if (bytes >= kHugePageBytes) madvise(index.get(), bytes, MADV_HUGEPAGE);
  const bool parallel = threads.size() > 1 && slots > kSlotsPerShare;
  const auto for_each_share = [&](std::span<Word> entries, const auto& visit) {
    threads.for_each_index(parallel, entries.size() / kSlotsPerShare + 1, [&](int, std::size_t share) {
      interrupt.throw_if_raised();
      const std::span rest = entries.subspan(share * kSlotsPerShare);
      visit(rest.first(std::min(rest.size(), kSlotsPerShare)));
    });
  };
  for_each_share({index.get(), slots}, [](std::span<Word> entries) { std::ranges::fill(entries, 0); });
  for_each_share({index_.get(), slots_}, [&](std::span<Word> entries) {
    for (const Word entry : entries) {
      if (entry != 0) enter({index.get(), slots}, entry, parallel);
    }
  });
  index_ = std::move(index);
  slots_ = slots;
}

void NodeTable::forget_futures() {
  for (Id id = kBlank + 1; id < nodes_.end; ++id) node(id).future.forget();
}

std::size_t NodeTable::unused() const {
  std::size_t count = 0;
  for (const auto& [nodes, leaves] : cursors_) count += nodes.end - nodes.next + leaves.end - leaves.next;
  return count;
}

// The collector has packed so many at the start of the shelves. False if the index was left unfinished.
bool NodeTable::restart_after(Id nodes, Id leaves, Interrupt interrupt) {
  std::ranges::fill(cursors_, Cursors{});
  std::memset(index_.get(), 0, slots_ * sizeof(Word));
  bool is_whole = true;
  const auto restart = [&](auto& shelf, Cursor& cursor, Id count, const auto& entry_of) {
    for (; shelf.end >= count + shelf.kPerPage; shelf.end -= shelf.kPerPage)
      pool_.take_back(std::array<void*, 1>{shelf.pages[shelf.end / shelf.kPerPage - 1]});
    cursor = {count, shelf.end};
    std::array<Word, 64> entries{};
    for (Id first = 1; first < count && is_whole; first += entries.size()) {
      is_whole = !interrupt.raised();
      const auto some = std::span(entries).first(std::min<std::size_t>(entries.size(), count - first));
      for (Id index = first; Word & entry : some) {
        entry = entry_of(index++);
        __builtin_prefetch(&index_[slot_of(static_cast<Id>(entry >> 32), slots_)]);
      }
      for (const Word entry : some) enter({index_.get(), slots_}, entry, false);
    }
  };
  restart(nodes_, cursors_[0].nodes, nodes, [this](Id id) { return Word{hash_of(quarters(id))} << 32 | id; });
  restart(leaves_, cursors_[0].leaves, leaves,
          [this](Id index) { return Word{hash_of(leaf(index))} << 32 | kLeafBit | index; });
  index_is_full_ = false;
  return is_whole;
}

}  // namespace tilelife::tiles
