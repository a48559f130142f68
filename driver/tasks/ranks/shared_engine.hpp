#pragma once

#include "driver/support/errors.hpp"
#include "driver/tasks/ranks/shared_cells.hpp"
#include "kernel/registry.hpp"

namespace tilelife::driver {

// On rank 0: the tile engines of all the ranks as one.
class SharedEngine final : public tiles::Engine {
 public:
  // The options are this rank's.
  SharedEngine(Team& team, const tiles::EngineOptions& options) : team_(team), options_(options) {
    if (options.method == tiles::Method::kHash)
      throw BadValue("--engine hash cannot be shared among ranks; use 'tilelife run' for it");
    if (options_.kernel == nullptr) options_.kernel = &kernel::best_kernel();
  }

  [[nodiscard]] const tiles::Rule& rule() const override { return cells_->rule(); }
  [[nodiscard]] Generation generation() const override { return cells_->generation(); }
  [[nodiscard]] tiles::Summary summary() const override { return cells_->summary(); }
  [[nodiscard]] const SharedCells& cells() const override { return *cells_; }
  [[nodiscard]] bool asleep() const override { return cells_->is_asleep(); }
  [[nodiscard]] const tiles::EngineOptions& options() const override { return options_; }
  [[nodiscard]] std::string_view methods_used() const override { return method_; }

  void load(Pattern pattern) override {
    const std::shared_ptr<SharedCells> dealt = pattern.sole_holder<SharedCells>();
    cells_ = dealt ? dealt : std::make_shared<SharedCells>(team_);
    if (dealt) return;
    cells_->set_generation(pattern->generation());
    cells_->set_rule(pattern->rule());
    cells_->add(*pattern);
  }
  // Gathers the whole on this rank.
  [[nodiscard]] Pattern snapshot() const override {
    auto copy = std::make_shared<TileMap>(tiles::EngineOptions{options_.kernel});
    copy->assign(*cells_);
    return Pattern(std::move(copy));
  }
  void set_cell(Point /*cell*/, bool /*alive*/) override {
    throw std::logic_error("ranks edit no single cells");
  }
  void set_rule(const tiles::Rule& rule) override { cells_->set_rule(rule); }
  tiles::Stop advance_to(Generation goal, const tiles::Observer& observer) override {
    return cells_->advance_to(goal, observer, options_.interrupt);
  }

 private:
  Team& team_;
  tiles::EngineOptions options_;
  std::string method_ = "tiles on " + counted(team_.ranks_at_work(), "rank");
  std::shared_ptr<SharedCells> cells_ = std::make_shared<SharedCells>(team_);
};

}  // namespace tilelife::driver
