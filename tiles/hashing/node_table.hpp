#pragma once

#include <span>

#include "tiles/hashing/node.hpp"
#include "tiles/model/engine.hpp"
#include "tiles/store/piece_pool.hpp"
#include "tiles/threads/thread_pool.hpp"

namespace tilelife::tiles {

// Stores each distinct leaf and node once, within a limit on memory. While it is shared, any number of
// threads may read and add, locking only for a new page; nothing moves or goes until collect().
class NodeTable {
 public:
  // Thrown by whatever adds, if there is no room; the table is unharmed.
  class Full : public std::bad_alloc {};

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
  Id join(const Quarters& square);
  Id keep(const Leaf& square);
  static constexpr std::size_t kMostAtOnce = 576;
  // A search starts at a multiple of this, and most end within so many.
  static constexpr std::size_t kBucketSlots = 4;

  // During a jump the index does not grow by itself, and Full is thrown to have grow() called.
  enum class Use { kEditing, kJumpingAlone, kJumpingShared };
  void set_use(Use use) { use_ = use; }
  // False unless the index was what lacked room, and now has it.
  bool grow(ThreadPool& threads, Interrupt interrupt);
  // How many threads the memory has room for.
  [[nodiscard]] int threads() const { return static_cast<int>(cursors_.size()); }

  // Drops all but the root, the nodes in `working` and their futures, and then, if asked, as much else
  // as fills half the room. Every Id changes; the root's new one is returned. Once interrupted, it
  // keeps only the root, which is quick.
  Id collect(Id root, std::span<const Id> working, bool keeps_more, Interrupt interrupt);

  void forget_futures();

  // Leaves and nodes, counting those set aside.
  [[nodiscard]] std::size_t size() const { return std::size_t{nodes_.end} + leaves_.end; }
  [[nodiscard]] std::size_t unused() const;
  [[nodiscard]] std::size_t bytes() const { return pool_.reserved_bytes() + slots_ * sizeof(Word); }
  // Returns the old one.
  std::size_t set_memory_limit(std::size_t limit) { return std::exchange(memory_limit_, limit); }

 private:
  friend class Collector;
  static constexpr std::size_t kPageBytes = 4'096 * sizeof(Node);

  // An array in pages, so that it grows without moving.
  template <class Item>
  struct Shelf {
    static constexpr Id kPerPage = kPageBytes / sizeof(Item);
    Item& operator[](Id index) const { return pages[index / kPerPage][index % kPerPage]; }

    std::vector<Item*> pages;  // long enough for all that the index can hold
    Id end = 0;
  };

  struct FreeIndex {
    std::align_val_t alignment;
    void operator()(Word* entries) const { ::operator delete(entries, alignment); }
  };

  [[nodiscard]] std::size_t capacity() const { return slots_ / 3 * 2; }
  [[nodiscard]] std::size_t room_for_pages() const;
  template <class Key>
  void find_all(std::span<const Key> keys, Id* ids, Cursor& cursor);
  template <class Key>
  [[gnu::always_inline]] inline Id find(const Key& key, Id hash, Cursor& cursor);
  // Where a key of each kind is stored.
  template <class Key>
  Key& stored(Id id) const;
  template <class Item>
  void add_page(Shelf<Item>& shelf, Cursor& cursor);
  void resize_index(std::size_t slots, ThreadPool& threads, Interrupt interrupt);
  bool restart_after(Id nodes, Id leaves, Interrupt interrupt);

  Shelf<Node> nodes_;
  Shelf<Leaf> leaves_;
  // Open addressing. An entry is 32 bits of hash above an Id, so that a miss seldom touches a node.
  std::unique_ptr<Word[], FreeIndex> index_;  // NOLINT(modernize-avoid-c-arrays): aligned to its pages
  std::size_t slots_ = 0;
  std::vector<Cursors> cursors_;
  std::size_t memory_limit_;
  std::size_t headroom_ = 0;
  Use use_ = Use::kEditing;
  bool index_is_full_ = false;
  std::size_t most_pages_ = 0;  // that were ever in use, and so are held by the pool
  std::mutex mutex_;
  ThreadPool alone_{1};
  PiecePool pool_;
};

}  // namespace tilelife::tiles
