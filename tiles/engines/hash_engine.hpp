#pragma once

#include "tiles/hashing/jumper.hpp"
#include "tiles/model/engine.hpp"

namespace tilelife::tiles {

// HashLife, on the open plane. load() and set_rule() throw std::invalid_argument for any other grid.
class HashEngine final : public Engine {
 public:
  explicit HashEngine(const EngineOptions& options = {});
  // Starts with a copy of the cells, and a table that is limited to the memory to spare.
  HashEngine(const EngineOptions& options, const CellSource& cells, std::size_t memory_to_spare,
             Interrupt interrupt);

  [[nodiscard]] const Rule& rule() const override { return tree_->rule(); }
  [[nodiscard]] Generation generation() const override { return tree_->generation(); }
  [[nodiscard]] Summary summary() const override { return tree_->summary(); }
  [[nodiscard]] const CellSource& cells() const override { return *tree_; }

  void load(Pattern pattern) override;
  [[nodiscard]] Pattern snapshot() const override;
  void set_cell(Point cell, bool alive = true) override;
  void set_rule(const Rule& rule) override;
  Stop advance_to(Generation goal, const Observer& observer) override;
  [[nodiscard]] bool asleep() const override { return tree_->root().id == kBlank; }
  [[nodiscard]] const EngineOptions& options() const override { return options_; }
  [[nodiscard]] std::string_view methods_used() const override { return "hashing"; }

  [[nodiscard]] Generation longest_jump() const { return longest_jump_; }
  // For a caller that need not have a recent generation so soon.
  void allow_jumps_of(double generations);
  [[nodiscard]] const Tree& tree() const { return *tree_; }
  [[nodiscard]] const NodeTable& table() const { return tree_->table(); }
  [[nodiscard]] const HashingDone& work_done() const { return jumper_->work_done(); }

  // Keeps the table from growing past this, until the limit is lifted or the cells are loaded or edited.
  void limit_table(std::size_t bytes) { tree_->table().set_memory_limit(bytes); }
  // False if it was not limited.
  bool lift_limit() { return tree_->table().set_memory_limit(options_.memory_limit) < options_.memory_limit; }

 private:
  void take(std::shared_ptr<Tree> tree);
  void load_copy(const CellSource& cells, std::size_t memory_to_spare, Interrupt interrupt);
  Stop jump_toward(Generation goal, const Observer& observer);

  EngineOptions options_;
  std::shared_ptr<Tree> tree_;
  std::unique_ptr<Jumper> jumper_;
  // Jumps start short and grow, so that a run that is stopped has a recent generation to show.
  Generation longest_jump_ = 0;
  Nanoseconds time_of_longest_{};  // of the last that was as long as allowed
  int jumps_before_growing_ = 0;
};

}  // namespace tilelife::tiles
