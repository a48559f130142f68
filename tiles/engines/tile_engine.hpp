#pragma once

#include "tiles/coasting/coasting_ships.hpp"
#include "tiles/model/engine.hpp"

namespace tilelife::tiles {

// Steps every generation of a TileMap, except where cells sleep or coast.
class TileEngine final : public Engine {
 public:
  explicit TileEngine(const EngineOptions& options = {});

  [[nodiscard]] const Rule& rule() const override { return parts_->map->rule(); }
  [[nodiscard]] Generation generation() const override { return parts_->map->generation(); }
  [[nodiscard]] Summary summary() const override;
  [[nodiscard]] const CellSource& cells() const override;

  void load(Pattern pattern) override;
  [[nodiscard]] Pattern snapshot() const override;
  void set_cell(Point cell, bool alive = true) override { landed().set_cell(cell, alive); }
  void set_rule(const Rule& rule) override;
  Stop advance_to(Generation goal, const Observer& observer) override;
  [[nodiscard]] bool asleep() const override { return parts_->stepper.asleep() && parts_->ships.empty(); }
  [[nodiscard]] const EngineOptions& options() const override { return options_; }
  [[nodiscard]] std::string_view methods_used() const override { return "tiles"; }

  // The map, with the sheets and the coasting ships put back in it. It may be edited between steps.
  [[nodiscard]] TileMap& landed() const;
  // These two take whole rows of tiles, and cost little more than those, as sheets stay where they are. The
  // records must lie in the rows. If replacing throws, what those hold is unspecified.
  [[nodiscard]] std::vector<TileView> read_rows(const Box& rows) const;
  void replace_rows(std::span<const Box> rows, std::span<const TileRecord> records);
  // Only for a multiple of the period of the cells, of which none may be coasting.
  void skip(Generation generations) { parts_->map->set_generation(generation() + generations); }
  // Results never depend on it.
  void use_sheets(SheetUse use);
  [[nodiscard]] bool has_sheets() const { return !parts_->stepper.sheets().empty(); }
  // About how many tiles hold life, without landing anything.
  [[nodiscard]] double stepped_tiles() const;
  [[nodiscard]] const GroupStore& store() const { return parts_->map->store(); }
  [[nodiscard]] const WorkDone& work_done() const { return parts_->stepper.work_done(); }
  [[nodiscard]] std::uint64_t ship_intervals_coasted() const { return parts_->ships.ship_intervals(); }

 private:
  struct Parts {
    Parts(std::shared_ptr<TileMap> cells, Interrupt interrupt)
        : map(std::move(cells)), stepper(*map, interrupt), ships(*map, stepper, interrupt) {}

    std::shared_ptr<TileMap> map;
    Stepper stepper;
    CoastingShips ships;
  };

  template <class Work>
  Stop attempt(const Work& work);
  void land_ships() const;
  Stop coast(Generation goal, const Observer& observer);
  Stop step_tiles(Generation goal, const Observer& observer);
  void tell_present(const Observer& observer) const;
  Stop repeat_sleeping(Generation goal, const Observer& observer);

  std::unique_ptr<Parts> parts_;
  EngineOptions options_;
  SheetUse sheet_use_ = SheetUse::kWhereFaster;
};

}  // namespace tilelife::tiles
