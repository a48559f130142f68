// Marks what is to be kept, and slides it to the start of the table.
#include "tiles/hashing/node_table.hpp"

namespace tilelife::tiles {

// A set of indices, each of which can be told its rank.
class Marks {
 public:
  explicit Marks(Id end) : bits_(end / kernel::kWordBits + 1), before_(bits_.size()) { add(kBlank); }

  [[nodiscard]] Id count() const { return count_; }
  [[nodiscard]] bool has(Id index) const { return (bits_[index / 64] >> index % 64 & 1) != 0; }
  bool add(Id index) {
    if (has(index)) return false;
    bits_[index / 64] |= Word{1} << index % 64;
    ++count_;
    return true;
  }

  void clear() {
    std::ranges::fill(bits_, 0);
    count_ = 0;
    add(kBlank);
  }

  void count_ranks() {
    for (std::size_t i = 1; i < bits_.size(); ++i) before_[i] = before_[i - 1] + std::popcount(bits_[i - 1]);
  }
  [[nodiscard]] Id rank(Id index) const {
    return before_[index / 64] + std::popcount(bits_[index / 64] & ((Word{1} << index % 64) - 1));
  }

  // Calls visit(index, rank).
  template <class Visit>
  void for_each(const Visit& visit) const {
    Id rank = 0;
    for (Id i = 0; i < bits_.size(); ++i)
      for_each_bit(bits_[i], [&](int bit) { visit(i * 64 + bit, rank++); });
  }

 private:
  std::vector<Word> bits_;
  std::vector<Id> before_;
  Id count_ = 0;
};

class Collector {
 public:
  Collector(NodeTable& table, Id root, Interrupt interrupt)
      : table_(table),
        root_(root),
        interrupt_(interrupt),
        nodes_(table.nodes_.end),
        leaves_(table.leaves_.end) {
    mark(root);
    nodes_of_root_ = nodes_;
    leaves_of_root_ = leaves_;
  }

  void mark(Id id) {
    if ((id & kLeafBit) != 0) {
      leaves_.add(id & ~kLeafBit);
    } else if (nodes_.add(id)) {
      const Quarters& quarters = table_.quarters(id);
      for (int i = 0; i < ids_among(quarters); ++i) mark(quarters[i]);
    }
  }

  void mark_with_future(Id id) {
    mark(id);
    if (const Id future = table_.node(id).future.load(); Future::is_known(future))
      mark(Future::id_of(future));
  }

  // First the futures that have been asked for again since the last collection, and the newest first.
  void mark_more() {
    for (const NodeTable::Cursors& cursors : table_.cursors_) {
      for (Id unused = cursors.nodes.next; unused < cursors.nodes.end; ++unused) table_.node(unused) = {};
    }
    for (const bool only_reused : {true, false}) {
      for (Id id = table_.nodes_.end - 1; id > 0 && has_room() && !interrupt_.raised(); --id) {
        const Id future = table_.node(id).future.load();
        if (only_reused ? Future::was_reused(future) : Future::is_known(future)) mark_with_future(id);
      }
    }
  }

  // Returns the root. An interrupted slide leaves all else in pieces, which a second one drops.
  Id finish() {
    slide();
    if (!was_hurried_ && table_.restart_after(nodes_.count(), leaves_.count(), interrupt_)) return root_;
    nodes_.clear();
    leaves_.clear();
    mark(root_);
    interrupt_ = {};
    slide();
    table_.restart_after(nodes_.count(), leaves_.count(), {});
    return root_;
  }

 private:
  void slide() {
    nodes_.count_ranks();
    leaves_.count_ranks();
    const auto is_skipped = [this](const Marks& of_root, Id index) {
      if (!interrupt_.raised()) return false;
      was_hurried_ = true;
      return !of_root.has(index);
    };
    leaves_.for_each([&](Id index, Id rank) {
      if (!is_skipped(leaves_of_root_, index)) table_.leaves_[rank] = table_.leaves_[index];
    });
    nodes_.for_each([&](Id index, Id rank) {
      if (is_skipped(nodes_of_root_, index)) return;
      Node node = table_.node(index);
      for (int i = 0; i < ids_among(node.quarters); ++i) node.quarters[i] = moved(node.quarters[i]);
      const Id future = node.future.load();
      node.future.forget();
      if (Future::is_known(future) && is_marked(Future::id_of(future)))
        node.future.set(moved(Future::id_of(future)));
      table_.node(rank) = node;
    });
    root_ = moved(root_);
  }

  [[nodiscard]] bool has_room() const {
    const auto bytes = [](std::size_t nodes, std::size_t leaves) {
      return nodes * sizeof(Node) + leaves * sizeof(Leaf);
    };
    return 2 * (std::size_t{nodes_.count()} + leaves_.count()) < table_.size() &&
           2 * bytes(nodes_.count(), leaves_.count()) < bytes(table_.nodes_.end, table_.leaves_.end);
  }
  [[nodiscard]] bool is_marked(Id id) const {
    return (id & kLeafBit) != 0 ? leaves_.has(id & ~kLeafBit) : nodes_.has(id);
  }
  [[nodiscard]] Id moved(Id id) const {
    return (id & kLeafBit) != 0 ? kLeafBit | leaves_.rank(id & ~kLeafBit) : nodes_.rank(id);
  }

  NodeTable& table_;
  Id root_;
  Interrupt interrupt_;
  bool was_hurried_ = false;
  Marks nodes_;
  Marks leaves_;
  Marks nodes_of_root_{0};
  Marks leaves_of_root_{0};
};

Id NodeTable::collect(Id root, std::span<const Id> working, bool keeps_more, Interrupt interrupt) {
  Collector collector(*this, root, interrupt);
  for (const Id id : working) collector.mark_with_future(id);
  if (keeps_more) collector.mark_more();
  return collector.finish();
}

}  // namespace tilelife::tiles
