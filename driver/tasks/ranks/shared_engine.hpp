#pragma once

#include "driver/tasks/ranks/shared_cells.hpp"
#include "tiles/model/engine.hpp"

namespace tilelife::driver {

// On rank 0: the tile engines of all the ranks as one.
class SharedEngine final : public tiles::Engine {
 public:
  // The options are this rank's. Throws BadValue if they ask for hashing.
  SharedEngine(Team& team, const tiles::EngineOptions& options);

  [[nodiscard]] const tiles::Rule& rule() const override { return cells_->rule(); }
  [[nodiscard]] Generation generation() const override { return cells_->generation(); }
  [[nodiscard]] tiles::Summary summary() const override { return cells_->summary(); }
  [[nodiscard]] const SharedCells& cells() const override { return *cells_; }

  void load(Pattern pattern) override;
  // Gathers the whole on this rank.
  [[nodiscard]] Pattern snapshot() const override;
  void set_cell(Point cell, bool alive = true) override;
  void set_rule(const tiles::Rule& rule) override { cells_->set_rule(rule); }
  tiles::Stop advance_to(Generation goal, const tiles::Observer& observer) override;
  [[nodiscard]] bool asleep() const override { return cells_->is_asleep(); }
  [[nodiscard]] const tiles::EngineOptions& options() const override { return options_; }
  [[nodiscard]] std::string_view methods_used() const override { return method_; }

 private:
  Team& team_;
  tiles::EngineOptions options_;
  std::string method_;
  std::shared_ptr<SharedCells> cells_;
};

}  // namespace tilelife::driver
