#pragma once

#include <span>

#include "tiles/hashing/node.hpp"
#include "tiles/model/engine.hpp"
#include "tiles/store/piece_pool.hpp"
#include "tiles/threads/thread_pool.hpp"

namespace tilelife::tiles {

// Stores each distinct leaf and node once, within a limit on memory. While it is shared, any number of
// threads may read and add, with no lock; nothing moves or goes until collect().
// Whatever adds throws MemoryLimitError if there is no room, and leaves the table unharmed.
class NodeTable {
 public:
  // Room set aside for one thread to add to.
  struct Cursor {
    Id next = 0;
    Id end = 0;
  };
  struct alignas(64) Cursors {
    Cursor nodes;
    Cursor leaves;
  };

  NodeTable(std::size_t memory_limit, int threads);

  [[nodiscard]] Node& node(Id id) { return nodes_[id]; }
  [[nodiscard]] const Quarters& quarters(Id id) const { return nodes_[id].quarters; }
  [[nodiscard]] const Leaf& leaf(Id id) const { return leaves_[id & ~kLeafBit]; }

  // The Ids of these squares. Lookups wait for memory, so many at once take hardly longer than one.
  void join(std::span<const Quarters> squares, Id* ids, int thread);
  void keep(std::span<const Leaf> squares, Id* ids, int thread);
  Id join(const Quarters& square, int thread = 0);
  Id keep(const Leaf& square, int thread = 0);
  // What the next new node will nearly always be called.
  [[nodiscard]] Id next_node(int thread) const { return cursors_[thread].nodes.next; }
  static constexpr std::size_t kMostAtOnce = 576;
  // A search starts at a multiple of this, and most end within so many.
  static constexpr std::size_t kBucketSlots = 4;

  // In a jump the index does not grow by itself, and while the table is shared nothing does.
  // MemoryLimitError then asks for grow() to be called.
  enum class Use { kEditing, kJumpingAlone, kShared };
  void set_use(Use use) { use_ = use; }
  // False unless the table was what lacked room, and now has it.
  bool grow(Interrupt interrupt);
  // Calls add(thread) on so many threads, and again after growing, until none has lacked room.
  void share(int threads, const std::function<void(int)>& add);
  [[nodiscard]] ThreadPool& threads() const { return threads_; }
  // How many of those may add, for the memory that each sets aside.
  [[nodiscard]] int most_threads() const;

  // Drops all but the root, the nodes in `working` and their futures, and then, if asked, as much else
  // as fills half the room. Every Id changes; the root's new one is returned. Once interrupted, it
  // keeps only the root, which is quick.
  using Lists = std::span<const std::span<const Id>>;
  Id collect(Id root, Lists working, bool keeps_more, Interrupt interrupt);

  // How many times the Ids have changed.
  [[nodiscard]] Id epoch() const { return epoch_; }

  void forget_futures();

  // Leaves and nodes, counting those set aside.
  [[nodiscard]] std::size_t size() const { return static_cast<Id>(taken_); }
  [[nodiscard]] std::size_t unused() const;
  [[nodiscard]] std::size_t bytes() const { return extent_bytes_ + index_.bytes(); }
  // Returns the old one.
  std::size_t set_memory_limit(std::size_t limit) { return std::exchange(memory_limit_, limit); }

 private:
  friend class Collector;
  template <class Item>
  friend class Survivors;
  static constexpr std::size_t kPageBytes = 4'096 * sizeof(Node);

  // Away from the cache lines that every lookup reads.
  template <class Count>
  struct alignas(64) SharedCount : std::atomic<Count> {};

  // An array in pages, so that it grows without moving.
  template <class Item>
  struct PagedArray {
    static constexpr Id kPerPage = kPageBytes / sizeof(Item);
    Item& operator[](Id index) const { return pages[index / kPerPage][index % kPerPage]; }

    std::vector<Item*> pages;  // long enough for all that the index can hold
    SharedCount<Id> end{};
  };
  static constexpr Word kOnePage = Word{1} << 32;

  [[nodiscard]] std::size_t capacity() const { return slots_ / 3 * 2; }
  [[nodiscard]] std::size_t pages_taken() const { return taken_ / kOnePage; }
  [[nodiscard]] double bytes_per_item() const;
  [[nodiscard]] std::size_t bytes_left() const { return memory_limit_ - std::min(memory_limit_, bytes()); }
  [[nodiscard]] Word* index() const { return reinterpret_cast<Word*>(index_.data()); }
  template <class Key>
  void find_all(std::span<const Key> keys, Id* ids, Cursor& cursor);
  template <class Key>
  [[gnu::always_inline]] inline Id find(const Key& key, Id hash, Cursor& cursor);
  // Where a key of each kind is stored.
  template <class Key>
  Key& stored(Id id) const;
  template <class Item>
  void add_page(PagedArray<Item>& items, Cursor& cursor);
  bool add_extent();
  void stock_pages();
  bool grow_index(Interrupt interrupt);
  void resize_index(std::size_t slots, Interrupt interrupt);
  // These two are false if they were interrupted.
  bool clear(const Pages& index, Interrupt interrupt);
  bool enter_all(Id first, Id end, Interrupt interrupt);

  PagedArray<Node> nodes_;
  PagedArray<Leaf> leaves_;
  // A count of pages, above one of the items that they hold.
  SharedCount<Word> taken_{};
  // Open addressing. An entry is 32 bits of hash above an Id, so that a miss seldom touches a node.
  Pages index_;
  std::size_t slots_ = 0;
  std::vector<Cursors> cursors_;
  std::vector<Pages> extents_;
  std::vector<std::byte*> pages_;  // cut from those. All after as many as are taken are free
  std::size_t extent_bytes_ = 0;
  std::size_t memory_limit_;
  Id epoch_ = 0;
  Use use_ = Use::kEditing;
  std::atomic<Id> items_refused_ = 0;  // a page's worth, since it last grew
  mutable ThreadPool threads_;
};

}  // namespace tilelife::tiles
