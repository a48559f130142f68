#include "tiles/hashing/node_table.hpp"

#include <cstring>

#include "tiles/hashing/node.hpp"

namespace tilelife::tiles {
namespace {

constexpr std::size_t kFirstSlots = 8'192;
constexpr std::size_t kSlotsToGrowSlowly = std::size_t{1} << 20;
// Any more would let an Id run into kLeafBit.
constexpr std::size_t kMostSlots = std::size_t{kLeafBit} / 5 * 7;
constexpr double kIndexBytesPerItem = 1.5 * sizeof(Word);
constexpr std::size_t kLimitForHugePages = std::size_t{24} << 20;
constexpr std::size_t kBytesPerThread = std::size_t{1} << 20;
constexpr std::size_t kSmallPageBytes = 4'096;
constexpr Nanoseconds kTimeToTouchByte = 0.1ns;
constexpr Nanoseconds kTimeToMoveSlot = 4ns;

int threads_with_room(std::size_t memory_limit, int threads) {
  return static_cast<int>(std::clamp<std::size_t>(memory_limit / kBytesPerThread, 1, threads));
}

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
    : cursors_(threads_with_room(memory_limit, threads)),
      memory_limit_(memory_limit),
      threads_(static_cast<int>(cursors_.size())) {
  resize_index(kFirstSlots, {});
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
    const Word entry = read(index()[slot]);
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
      if (put(index()[slot], mine, use_ == Use::kShared)) return kKindOf<Key> | cursor.next++;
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
        __builtin_prefetch(lookup.bucket = &index()[slot_of(lookup.hash, slots_)]);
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

Id NodeTable::join(const Quarters& square, int thread) {
  return find(square, hash_of(square), cursors_[thread].nodes);
}

Id NodeTable::keep(const Leaf& square, int thread) {
  return find(square, hash_of(square), cursors_[thread].leaves);
}

int NodeTable::most_threads() const { return threads_with_room(memory_limit_, threads_.most_threads()); }

double NodeTable::bytes_per_item() const {
  return static_cast<double>(pages_taken() * kPageBytes) / static_cast<double>(size());
}

template <class Item>
void NodeTable::add_page(PagedArray<Item>& items, Cursor& cursor) {
  if (use_ == Use::kShared) platform->will_write(&taken_);
  Word taken = taken_;
  do {
    const auto fits = [&] { return static_cast<Id>(taken) + items.kPerPage <= capacity(); };
    if (!(fits() || (use_ == Use::kEditing && grow_index({}) && fits())) ||
        !(taken / kOnePage < pages_.size() || (use_ != Use::kShared && add_extent()))) {
      items_refused_ = items.kPerPage;
      throw MemoryLimitError();
    }
  } while (!taken_.compare_exchange_strong(taken, taken + kOnePage + items.kPerPage));
  cursor.next = items.end.fetch_add(items.kPerPage);
  cursor.end = cursor.next + items.kPerPage;
  items.pages[cursor.next / items.kPerPage] = reinterpret_cast<Item*>(pages_[taken / kOnePage]);
}

// A small table takes a page at a time, so that small runs start fast.
bool NodeTable::add_extent() {
  const bool is_huge =
      memory_limit_ >= kLimitForHugePages && std::min(extent_bytes_, bytes_left()) >= kHugePageBytes;
  const std::size_t bytes = is_huge ? kHugePageBytes : kPageBytes;
  if (bytes > bytes_left()) return false;
  pages_.reserve(std::bit_ceil(pages_.size() + bytes / kPageBytes));
  std::byte* start = extents_.emplace_back(bytes).data();
  for (std::size_t i = 0; i < bytes / kPageBytes; ++i) pages_.push_back(start + i * kPageBytes);
  extent_bytes_ += bytes;
  return true;
}

// A thread that met fresh memory in a jump would hold up all that wait for it, so they touch it beforehand.
// Pages that the index has no room for would only be in the way of its growth.
void NodeTable::stock_pages() {
  const auto threads = static_cast<std::size_t>(most_threads());
  const auto usable = static_cast<std::size_t>(static_cast<double>(capacity() - size()) * bytes_per_item());
  const std::size_t wanted = std::min({std::max(threads * kHugePageBytes, extent_bytes_ / 16),
                                       2 * threads * kPageBytes + extent_bytes_ / 2, usable});
  const std::size_t old_extents = extents_.size();
  while ((pages_.size() - pages_taken()) * kPageBytes <= wanted && add_extent()) continue;
  const std::span fresh = std::span(extents_).subspan(old_extents);
  threads_.for_each_index(kTimeToTouchByte * extents_.back().bytes(), fresh.size(), [&](int, std::size_t i) {
    for (std::size_t at = 0; at < fresh[i].bytes(); at += kSmallPageBytes) fresh[i].data()[at] = {};
  });
}

bool NodeTable::grow(Interrupt interrupt) {
  const Id items = items_refused_.exchange(0);
  if (items == 0 || (size() + items > capacity() && !grow_index(interrupt))) return false;
  try {
    if (most_threads() > 1) stock_pages();
    return pages_taken() < pages_.size() || add_extent();
  } catch (const std::bad_alloc&) {
    return pages_taken() < pages_.size();
  }
}

void NodeTable::share(int threads, const std::function<void(int)>& add) {
  while (true) {
    try {
      const auto end_sharing = [](NodeTable* table) { table->use_ = Use::kEditing; };
      const std::unique_ptr<NodeTable, decltype(end_sharing)> sharing(this, end_sharing);
      if (threads > 1) use_ = Use::kShared;
      return threads_.run(threads, add);
    } catch (const MemoryLimitError&) {
      if (!grow({})) throw;
    }
  }
}

// The index should end at the size at which it and the pages fill the memory together. It grows beside its
// old self, for which there is no room once it is past 5/8 of that, so the last step is a long one.
bool NodeTable::grow_index(Interrupt interrupt) {
  const double items = static_cast<double>(memory_limit_) / (bytes_per_item() + kIndexBytesPerItem);
  const auto last = static_cast<std::size_t>(items * kIndexBytesPerItem / sizeof(Word));
  const std::size_t next = slots_ < kSlotsToGrowSlowly ? slots_ * 4 : slots_ / 4 * 7;
  const std::size_t slots =
      std::min({next > last / 5 * 3 ? last : next, kMostSlots, bytes_left() / sizeof(Word)});
  if (slots < slots_ + slots_ / 8) return false;
  try {
    resize_index(slots / kBucketSlots * kBucketSlots, interrupt);
  } catch (const std::bad_alloc&) {
    return false;
  } catch (const Interrupt::Raised&) {
    return false;
  }
  return true;
}

bool NodeTable::clear(const Pages& index, Interrupt interrupt) {
  const std::size_t each = std::min(index.bytes(), kHugePageBytes);
  std::atomic<bool> is_whole = true;
  threads_.for_each_index(
      kTimeToTouchByte * each, (index.bytes() + each - 1) / each, [&](int, std::size_t i) {
        if (interrupt.raised()) is_whole = false;
        if (is_whole) std::memset(index.data() + i * each, 0, std::min(each, index.bytes() - i * each));
      });
  return is_whole;
}

// Slots are in the order of hashes, so this reads and writes memory in order.
void NodeTable::resize_index(std::size_t slots, Interrupt interrupt) {
  nodes_.pages.resize(slots / PagedArray<Node>::kPerPage + 1);
  leaves_.pages.resize(slots / PagedArray<Leaf>::kPerPage + 1);
  Pages larger(slots * sizeof(Word));
  if (!clear(larger, interrupt)) throw Interrupt::Raised();
  const std::span entries(reinterpret_cast<Word*>(larger.data()), slots);
  const int threads = threads_.threads_for(kTimeToMoveSlot * slots_);
  threads_.for_each_share(threads, slots_, [&](int, std::size_t first, std::size_t end) {
    for (; first < end; first += kFirstSlots) {
      interrupt.throw_if_raised();
      for (const Word entry : std::span(index() + first, std::min(kFirstSlots, end - first))) {
        if (entry != 0) enter(entries, entry, threads > 1);
      }
    }
  });
  index_ = std::move(larger);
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

bool NodeTable::enter_all(Id first, Id end, Interrupt interrupt) {
  const bool is_shared = threads_.most_threads() > 1;
  std::array<Word, 64> entries{};
  for (Id id = first + ((first & ~kLeafBit) == kBlank ? 1 : 0); id < end;) {
    if (interrupt.raised()) return false;
    const auto some = std::span(entries).first(std::min<std::size_t>(entries.size(), end - id));
    for (Word& entry : some) {
      const Id hash = (id & kLeafBit) != 0 ? hash_of(leaf(id)) : hash_of(quarters(id));
      entry = Word{hash} << 32 | id++;
      __builtin_prefetch(&index()[slot_of(hash, slots_)]);
    }
    for (const Word entry : some) enter({index(), slots_}, entry, is_shared);
  }
  return true;
}

}  // namespace tilelife::tiles
