#pragma once

#include <atomic>
#include <functional>
#include <limits>
#include <stdexcept>
#include <string_view>

#include <new>
#include <string>
#include "kernel/kernel.hpp"
#include "tiles/model/pattern.hpp"

namespace tilelife::tiles {

// The one token for stopping: a view of a flag that any thread may raise to have long work abandoned. It
// travels in EngineOptions, beside the memory limit.
class Interrupt {
 public:
  struct Raised {};

  Interrupt() = default;
  explicit Interrupt(const std::atomic<bool>& flag) : flag_(&flag) {}

  [[nodiscard]] bool raised() const { return flag_ != nullptr && flag_->load(std::memory_order_relaxed); }
  void throw_if_raised() const {
    if (raised()) throw Raised();
  }

 private:
  const std::atomic<bool>* flag_ = nullptr;
};

enum class Method { kAuto, kTiles, kHash };

struct EngineOptions {
  const kernel::Kernel* kernel = nullptr;  // the best one if null
  int threads = 1;
  std::size_t memory_limit = std::numeric_limits<std::size_t>::max();
  bool coasting = true;  // whether lone ships and oscillators may be left unstepped
  Interrupt interrupt;   // ends `advance` with Stop::kAsked, in the middle of a pass if need be
  Method method = Method::kTiles;

  // Whether cells stored under these options can be stepped in place under the others.
  [[nodiscard]] bool can_share_cells_with(const EngineOptions& other) const {
    return kernel == other.kernel && threads == other.threads && memory_limit == other.memory_limit;
  }
};

// The one error for cells that would not fit the memory limit. It refuses work, and harms nothing. An
// allocation that fails in the middle of work is a plain bad_alloc, so to recover from either, catch that.
struct MemoryLimitError : std::bad_alloc {
  explicit MemoryLimitError(std::string need_text = "", std::string place_text = "")
      : need(std::move(need_text)), place(std::move(place_text)) {}

  [[nodiscard]] const char* what() const noexcept override {
    return need.empty() ? "the pattern does not fit in the memory limit" : need.c_str();
  }

  std::string need;   // a sentence with the figures, where they are known
  std::string place;  // in the file that asked for the cells, if one did
};

// How a caller follows and ends a run. Either function may be left empty. Neither may look at the
// engine's cells.
struct Observer {
  using OnGeneration = std::function<void(Generation, const Summary&)>;

  // Asked between passes. Once it says no, stepping pauses at a whole generation, and abandons no work.
  std::function<bool()> keep_going;
  // Told of every generation after the first, in order.
  OnGeneration on_generation;
  // A hint that until then the caller will ask only for summaries, so ships may coast through short strides.
  Generation cells_unread_until = 0;
  // If set, this is given each generation's digest just before on_generation is called.
  std::uint64_t* digest = nullptr;
  // A hint that more calls will follow, as far as this.
  Generation last = 0;

  [[nodiscard]] bool asks_to_stop(Interrupt interrupt = {}) const {
    return interrupt.raised() || (keep_going && !keep_going());
  }
};

// Why stepping ended.
enum class Stop { kArrived, kAsked, kOutOfMemory, kOutOfRange };

// A way of moving a pattern through time. Which one is used never changes a result.
class Engine : public CellSource {
 public:
  // Replaces the cells, the rule and the generation. If this throws, the cells are unspecified.
  virtual void load(Pattern pattern) = 0;
  [[nodiscard]] virtual Pattern snapshot() const = 0;

  // These throw std::out_of_range if a live cell would lie off the grid, or MemoryLimitError.
  virtual void set_cell(Point cell, bool alive = true) = 0;
  virtual void set_rule(const Rule& rule) = 0;

  // The total must not pass the largest Generation. However it ends, it leaves a whole generation.
  Stop advance(Generation generations, const Observer& observer = {}) {
    return advance_to(generation() + generations, observer);
  }
  virtual Stop advance_to(Generation goal, const Observer& observer) = 0;

  // True once it is known that every cell repeats with period 2.
  [[nodiscard]] virtual bool asleep() const = 0;
  // After this and until the next change, another thread may take tiles() while this one reads.
  void prepare_to_be_read() const { static_cast<void>(cells()); }

  // With the kernel filled in.
  [[nodiscard]] virtual const EngineOptions& options() const = 0;
  // "tiles", "hashing" or "tiles and hashing": what has moved the pattern since it was loaded.
  [[nodiscard]] virtual std::string_view methods_used() const = 0;
  // What holds the cells at present, valid until the next change.
  [[nodiscard]] virtual const CellSource& cells() const = 0;

  // An engine is read through those.
  [[nodiscard]] std::uint64_t digest() const override { return cells().digest(); }
  [[nodiscard]] const TileRows& tile(Point tile) const override { return cells().tile(tile); }
  [[nodiscard]] std::vector<TileView> tiles_in(const Box& box) const override {
    return cells().tiles_in(box);
  }
  void for_each_band(const Box& box, const VisitBand& visit) const override {
    cells().for_each_band(box, visit);
  }
  void for_each_square(const VisitSquare& visit) const override { cells().for_each_square(visit); }
  [[nodiscard]] std::size_t tile_count() const override { return cells().tile_count(); }
  void count_cells(DensityMap& map) const override { cells().count_cells(map); }
  [[nodiscard]] int quadtree_level() const override { return cells().quadtree_level(); }
  void visit_quadtree(const QuadtreeVisitor& visitor) const override { cells().visit_quadtree(visitor); }
  void share_squares(std::size_t share, std::size_t shares, const VisitSquare& visit) const override {
    cells().share_squares(share, shares, visit);
  }
  [[nodiscard]] ThreadPool& threads() const override { return cells().threads(); }
};

}  // namespace tilelife::tiles
