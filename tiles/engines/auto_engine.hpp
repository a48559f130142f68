#pragma once

#include "tiles/engines/hash_engine.hpp"
#include "tiles/engines/ledger.hpp"
#include "tiles/engines/tile_engine.hpp"

namespace tilelife::tiles {

// Hands the pattern between the tile engine and the hash engine, as its ledger advises.
class AutoEngine final : public Engine {
 public:
  explicit AutoEngine(const EngineOptions& options = {});

  [[nodiscard]] const Rule& rule() const override { return active().rule(); }
  [[nodiscard]] Generation generation() const override { return active().generation(); }
  [[nodiscard]] Summary summary() const override { return active().summary(); }
  [[nodiscard]] const CellSource& cells() const override { return active().cells(); }

  void load(Pattern pattern) override;
  [[nodiscard]] Pattern snapshot() const override { return active().snapshot(); }
  void set_cell(Point cell, bool alive = true) override { active().set_cell(cell, alive); }
  void set_rule(const Rule& rule) override;
  Stop advance_to(Generation goal, const Observer& observer) override;
  [[nodiscard]] bool asleep() const override { return active().asleep(); }
  [[nodiscard]] const EngineOptions& options() const override { return options_; }
  [[nodiscard]] std::string_view methods_used() const override;

  // Takes up the other method, and keeps to it until the next load. False, with nothing changed, if the
  // pattern does not fit or the grid does not allow it.
  bool switch_for_good();

 private:
  class Meter;

  [[nodiscard]] Engine& active() const { return hash_ ? static_cast<Engine&>(*hash_) : *tiles_; }
  bool switch_to_hashing();
  bool switch_to_tiles(Interrupt interrupt);
  void change_method();
  void settle(Meter& meter);
  Stop step(Generation goal, const Observer& observer);
  Stop hash(Generation goal, const Observer& observer);

  // Just one of these exists.
  std::unique_ptr<TileEngine> tiles_;
  std::unique_ptr<HashEngine> hash_;
  EngineOptions options_;
  Ledger ledger_;
  bool wants_switch_ = false;
  bool chooses_ = true;
  bool has_stepped_ = false;
  bool has_hashed_ = false;
};

}  // namespace tilelife::tiles
