#pragma once

#include "tiles/engines/hash_engine.hpp"
#include "tiles/engines/leaper.hpp"
#include "tiles/engines/ledger.hpp"

namespace tilelife::tiles {

// Hands the pattern between the tile engine and the hash engine, as its ledger advises. A bounded grid stays
// on tiles, and leaps once it repeats.
class AutoEngine final : public Engine {
 public:
  explicit AutoEngine(const EngineOptions& options = {});

  [[nodiscard]] const Rule& rule() const override { return active().rule(); }
  [[nodiscard]] Generation generation() const override { return active().generation(); }
  [[nodiscard]] const CellSource& cells() const override { return active().cells(); }

  // The time that these take is charged to the engine that holds the cells.
  [[nodiscard]] Summary summary() const override;
  [[nodiscard]] std::uint64_t digest() const override;
  [[nodiscard]] std::vector<TileView> tiles_in(const Box& box) const override;
  void for_each_band(const Box& box, const VisitBand& visit) const override;
  void for_each_square(const VisitSquare& visit) const override;
  void count_cells(DensityMap& map) const override;

  void load(Pattern pattern) override;
  [[nodiscard]] Pattern snapshot() const override { return active().snapshot(); }
  void set_cell(Point cell, bool alive = true) override { to_be_edited().set_cell(cell, alive); }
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
  class Reading;

  [[nodiscard]] Engine& active() const { return tiles_ ? static_cast<Engine&>(*tiles_) : *hash_; }
  [[nodiscard]] bool is_checking() const { return tiles_ && hash_; }
  Engine& to_be_edited();
  bool switch_to_hashing();
  bool copy_to_tiles(Interrupt interrupt);
  bool switch_to_tiles(Interrupt interrupt);
  Stop advance_watched(Generation goal, const Observer& observer);
  void settle(Meter& meter, Generation goal, const Observer& observer);
  bool wants_change(double generations_left);
  void begin_trial();
  void begin_check(double generations_left);
  void end_check(Generation last_seen, const Observer& observer);
  void end_trial();

  // During a check both exist. The tiles then hold the pattern, and the tree stays where it was, since its
  // futures would be of little use to a generation that is out of step with them.
  std::unique_ptr<TileEngine> tiles_;
  std::unique_ptr<HashEngine> hash_;
  EngineOptions options_;
  Ledger ledger_;
  Leaper leaper_;
  mutable std::atomic<double> seconds_of_reading_ = 0;  // not yet charged
  unsigned passes_ = 0;
  bool wants_change_ = false;
  bool chooses_ = true;
  bool has_stepped_ = false;
  bool has_hashed_ = false;
};

}  // namespace tilelife::tiles
