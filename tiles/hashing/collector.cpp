// Marks what is to be kept, slides it together and enters it in the index again, all in parallel. Until that
// last step the marks lie in the index's memory, so a collection needs next to none of its own.
#include "tiles/hashing/node_table.hpp"

namespace tilelife::tiles {

// The nodes, or the leaves, that are marked. The pages are cut into *runs*, and each run slides to its own
// start, so no thread waits for another. Then the emptied pages drop out, and the rest of each run's last
// page is a thread's to add to.
template <class Item>
class Survivors {
 public:
  using Items = NodeTable::PagedArray<Item>;
  struct Run {
    Id first;
    Id end;
    Id new_first;
    Id new_end;
  };

  Survivors(NodeTable& table, Items& items) : table_(table), items_(items) {
    runs_.reserve(table.cursors_.size());
  }

  // Returns the end of the scratch memory that it takes.
  Word* start(Word* scratch) {
    words_ = items_.end / 64;
    bits_ = scratch;
    of_root_ = bits_ + words_;
    before_ = of_root_ + words_;
    std::fill_n(bits_, words_, 0);
    add(kBlank, false);
    return before_ + words_;
  }

  [[nodiscard]] bool has(Id index) const { return (bits_[index / 64] >> index % 64 & 1) != 0; }
  bool add(Id index, bool is_shared) {
    const Word bit = Word{1} << index % 64;
    const std::atomic_ref word(bits_[index / 64]);
    const Word bits = word.load(std::memory_order_relaxed);
    if ((bits & bit) != 0) return false;
    if (is_shared) return (word.fetch_or(bit, std::memory_order_relaxed) & bit) == 0;
    word.store(bits | bit, std::memory_order_relaxed);
    return true;
  }
  void note_as_root() { std::copy_n(bits_, words_, of_root_); }
  [[nodiscard]] bool is_of_root(Id index) const { return (of_root_[index / 64] >> index % 64 & 1) != 0; }

  // Cuts runs with even shares of so many.
  void plan(std::size_t count) {
    const std::size_t share = std::max<std::size_t>(count / table_.most_threads() + 1, Items::kPerPage);
    runs_.assign(1, {});
    for (Id first = 0, seen = 0; first < items_.end; first += Items::kPerPage) {
      if (seen > share * runs_.size()) {
        const Id next = whole_pages(runs_.back().new_end);
        runs_.push_back({first, first, next, next});
      }
      Run& run = runs_.back();
      run.end += Items::kPerPage;
      Id rank = run.new_end;
      for (Id word = first / 64; word < run.end / 64; ++word) {
        before_[word] = rank;
        rank += std::popcount(bits_[word]);
      }
      seen += rank - run.new_end;
      run.new_end = rank;
    }
  }
  [[nodiscard]] const std::vector<Run>& runs() const { return runs_; }
  [[nodiscard]] Id moved(Id index) const {
    return static_cast<Id>(before_[index / 64]) +
           std::popcount(bits_[index / 64] & ((Word{1} << index % 64) - 1));
  }

  // Calls move(index, its new place).
  template <class Move>
  void slide(std::size_t run, const Move& move) const {
    if (run >= runs_.size()) return;
    Id to = runs_[run].first;
    for (Id word = to / 64; word < runs_[run].end / 64; ++word)
      for_each_bit(bits_[word], [&](int bit) { move(word * 64 + bit, items_[to++]); });
  }

  void drop_empty_pages(NodeTable::Cursor NodeTable::Cursors::*cursor) {
    for (NodeTable::Cursors& cursors : table_.cursors_) cursors.*cursor = {};
    for (std::size_t thread = 0; const Run& run : runs_) {
      for (Id from = run.first, to = run.new_first; from < run.end;
           from += Items::kPerPage, to += Items::kPerPage) {
        Item* page = items_.pages[from / Items::kPerPage];
        if (to < run.new_end) {
          items_.pages[to / Items::kPerPage] = page;
        } else {
          table_.taken_ -= NodeTable::kOnePage + Items::kPerPage;
          table_.pages_[table_.pages_taken()] = reinterpret_cast<std::byte*>(page);
        }
      }
      table_.cursors_[thread++].*cursor = {run.new_end, whole_pages(run.new_end)};
    }
    items_.end.store(whole_pages(runs_.back().new_end));
  }

 private:
  static_assert(Items::kPerPage % 64 == 0);
  static Id whole_pages(Id count) {
    return (count + Items::kPerPage - 1) / Items::kPerPage * Items::kPerPage;
  }

  NodeTable& table_;
  Items& items_;
  std::size_t words_ = 0;
  Word* bits_ = nullptr;
  Word* of_root_ = nullptr;
  Word* before_ = nullptr;  // the new index of each word's first
  std::vector<Run> runs_;
};

class Collector {
 public:
  Collector(NodeTable& table, Id root)
      : table_(table),
        threads_(table.threads_),
        root_(root),
        nodes_(table, table.nodes_),
        leaves_(table, table.leaves_),
        counts_(threads_.most_threads()) {}

  [[nodiscard]] Id root() const { return root_; }

  // False if it was interrupted. All but the root is then in pieces, for a second collection to drop.
  bool collect(NodeTable::Lists working, bool keeps_more, Interrupt interrupt) {
    interrupt_ = interrupt;
    was_hurried_ = false;
    leaves_.start(nodes_.start(table_.index()));
    std::ranges::fill(counts_, Count{});
    counts_[0] = {1, 1};
    mark_root();
    threads_.for_each_index(kTimeToMarkList, working.size(), [&](int thread, std::size_t list) {
      for (const Id id : working[list]) mark_with_future(id, counts_[thread]);
    });
    if (keeps_more) mark_more();
    slide();
    if (was_hurried_ || !table_.clear(table_.index_, interrupt)) return false;
    for_each_run([&](std::size_t run) {
      enter(nodes_, run, 0);
      enter(leaves_, run, kLeafBit);
    });
    table_.items_refused_ = 0;
    return !was_hurried_;
  }

 private:
  struct alignas(64) Count {
    std::size_t nodes = 0;
    std::size_t leaves = 0;

    [[nodiscard]] std::size_t items() const { return nodes + leaves; }
    [[nodiscard]] std::size_t bytes() const { return nodes * sizeof(Node) + leaves * sizeof(Leaf); }
  };
  static constexpr Nanoseconds kTimeToMarkList = 5us;
  static constexpr Nanoseconds kTimeToMarkNode = 10ns;

  void mark(Id id, Count& count) {
    const bool is_shared = counts_.size() > 1;
    if ((id & kLeafBit) != 0) {
      count.leaves += static_cast<std::size_t>(leaves_.add(id & ~kLeafBit, is_shared));
    } else if (nodes_.add(id, is_shared)) {
      ++count.nodes;
      const Quarters& quarters = table_.quarters(id);
      for (int i = 0; i < ids_among(quarters); ++i) mark(quarters[i], count);
    }
  }

  void mark_with_future(Id id, Count& count) {
    mark(id, count);
    if (const Id future = table_.node(id).future.load(); Future::is_known(future))
      mark(Future::id_of(future), count);
  }

  // First the squares that lie some levels down, by the digits of a path to each.
  void mark_root() {
    constexpr std::size_t kPaths = 4'096;
    threads_.for_each_index(
        kTimeToMarkNode * table_.size() / 16 / kPaths, kPaths, [&](int thread, std::size_t path) {
          Id id = root_;
          for (std::size_t digit = kPaths / 4; digit > 0 && (id & kLeafBit) == 0; digit /= 4)
            id = table_.quarters(id)[path / digit % 4];
          mark(id, counts_[thread]);
        });
    mark(root_, counts_[0]);
    nodes_.note_as_root();
    leaves_.note_as_root();
  }

  // First the futures that have been asked for again since the last collection, and the newest first. Each
  // thread has its own stripes of the table, and its own share of the room.
  void mark_more() {
    threads_.for_each_index(kTimeToMarkList, table_.cursors_.size(), [&](int, std::size_t thread) {
      const NodeTable::Cursor& cursor = table_.cursors_[thread].nodes;
      for (Id unused = cursor.next; unused < cursor.end; ++unused) table_.node(unused) = {};
    });
    const Count all = {table_.nodes_.end, table_.leaves_.end};
    const int threads = threads_.threads_for(kTimeToMarkNode * all.nodes);
    for (const bool only_reused : {true, false}) {
      const Count kept = total();
      if (2 * kept.items() >= all.items() || 2 * kept.bytes() >= all.bytes()) return;
      threads_.run(threads, [&](int thread) {
        Count& count = counts_[thread];
        const std::size_t most_items = count.items() + (all.items() / 2 - kept.items()) / threads;
        const std::size_t most_bytes = count.bytes() + (all.bytes() / 2 - kept.bytes()) / threads;
        mark_stripes(thread, threads, only_reused,
                     [&] { return count.items() < most_items && count.bytes() < most_bytes; });
      });
    }
  }

  template <class HasRoom>
  void mark_stripes(int thread, int threads, bool only_reused, const HasRoom& has_room) {
    constexpr int kStripe = 1'024;
    for (auto stripe = static_cast<int>(table_.nodes_.end / kStripe) - 1 - thread; stripe >= 0;
         stripe -= threads) {
      platform->will_read(this, 0);
      if (interrupt_.raised()) return;
      for (int id = (stripe + 1) * kStripe - 1; id >= stripe * kStripe; --id) {
        if (!has_room()) return;
        const Id future = table_.node(id).future.load();
        if (only_reused ? Future::was_reused(future) : Future::is_known(future))
          mark_with_future(id, counts_[thread]);
      }
    }
  }

  void slide() {
    nodes_.plan(total().nodes);
    leaves_.plan(total().leaves);
    for_each_run([&](std::size_t run) {
      leaves_.slide(run, [&](Id index, Leaf& place) {
        if (!interrupt_.raised() || is_kept_in_a_hurry(leaves_, index)) place = table_.leaves_[index];
      });
      nodes_.slide(run, [&](Id index, Node& place) {
        if (!interrupt_.raised() || is_kept_in_a_hurry(nodes_, index)) place = moved(table_.node(index));
      });
    });
    root_ = moved(root_);
    nodes_.drop_empty_pages(&NodeTable::Cursors::nodes);
    leaves_.drop_empty_pages(&NodeTable::Cursors::leaves);
  }

  template <class Item>
  bool is_kept_in_a_hurry(const Survivors<Item>& survivors, Id index) {
    if (!was_hurried_) was_hurried_ = true;
    return survivors.is_of_root(index);
  }

  template <class Item>
  void enter(const Survivors<Item>& survivors, std::size_t run, Id kind) {
    if (run >= survivors.runs().size()) return;
    if (!table_.enter_all(kind + survivors.runs()[run].new_first, kind + survivors.runs()[run].new_end,
                          interrupt_))
      was_hurried_ = true;
  }

  template <class Work>
  void for_each_run(const Work& work) {
    threads_.run(static_cast<int>(std::max(nodes_.runs().size(), leaves_.runs().size())), work);
  }

  [[nodiscard]] Count total() const {
    Count sum;
    for (const Count& count : counts_) sum = {sum.nodes + count.nodes, sum.leaves + count.leaves};
    return sum;
  }
  [[nodiscard]] bool is_marked(Id id) const {
    return (id & kLeafBit) != 0 ? leaves_.has(id & ~kLeafBit) : nodes_.has(id);
  }
  [[nodiscard]] Id moved(Id id) const {
    return (id & kLeafBit) != 0 ? kLeafBit | leaves_.moved(id & ~kLeafBit) : nodes_.moved(id);
  }
  [[nodiscard]] Node moved(Node node) const {
    for (int i = 0; i < ids_among(node.quarters); ++i) node.quarters[i] = moved(node.quarters[i]);
    const Id future = node.future.load();
    node.future.forget();
    if (Future::is_known(future) && is_marked(Future::id_of(future)))
      node.future.set(moved(Future::id_of(future)));
    return node;
  }

  NodeTable& table_;
  ThreadPool& threads_;
  Id root_;
  Interrupt interrupt_;
  std::atomic<bool> was_hurried_ = false;
  Survivors<Node> nodes_;
  Survivors<Leaf> leaves_;
  std::vector<Count> counts_;  // of what each thread has marked
};

Id NodeTable::collect(Id root, Lists working, bool keeps_more, Interrupt interrupt) {
  ++epoch_;
  Collector collector(*this, root);
  if (!collector.collect(working, keeps_more, interrupt)) collector.collect({}, false, {});
  return collector.root();
}

}  // namespace tilelife::tiles
