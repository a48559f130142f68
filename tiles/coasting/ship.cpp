#include "tiles/coasting/ship.hpp"

#include <stdexcept>

namespace tilelife::tiles {

std::optional<Patch> Patch::of(Point corner, std::span<const Word> rows) {
  Word columns = 0;
  Word live_rows = 0;
  for (std::size_t y = 0; y < rows.size(); ++y) {
    columns |= rows[y];
    live_rows |= static_cast<Word>(rows[y] != 0) << y;
  }
  if (columns == 0) return std::nullopt;
  Patch patch;
  patch.box_ = box_of_masks(corner, columns, live_rows);
  if (patch.box_.width() > kLargestSide || patch.box_.height() > kLargestSide) return std::nullopt;
  for (Coord y = 0; y < patch.box_.height(); ++y)
    patch.rows_[y] = static_cast<std::uint32_t>(rows[lowest_bit(live_rows) + y] >> lowest_bit(columns));
  return patch;
}

// A cell at a time: it is done a few times for each ship, and serves every rule.
std::optional<Patch> Patch::next(const kernel::RuleTable& table) const {
  const Box reach = box_.grown(1);
  std::array<Word, kLargestSide + 2> rows{};
  Word above = 0;
  Word middle = 0;
  for (Coord y = 0; y < reach.height(); ++y) {
    const Word below = y < box_.height() ? rows_[y] : 0;
    Word neighbourhood = 0;
    for (Coord x = 0; x < reach.width(); ++x) {
      const Word east_column = ((above >> x) & 1) << 6 | ((middle >> x) & 1) << 3 | ((below >> x) & 1);
      neighbourhood = ((neighbourhood << 1) & 0b110'110'110) | east_column;
      rows[y] |= static_cast<Word>(table[neighbourhood]) << x;
    }
    above = std::exchange(middle, below);
  }
  return of(reach.corner(), std::span(rows).first(reach.height()));
}

Summary Patch::summary() const {
  Summary summary = {0, box_};
  for (Coord y = 0; y < box_.height(); ++y) summary.population += std::popcount(rows_[y]);
  return summary;
}

std::optional<Ship> Ship::follow(const Patch& first, const Rule& rule, Generation generation) {
  std::vector<Summary> phases = {first.summary()};
  std::optional<Patch> phase = first.next(rule.table_from(generation));
  for (Coord age = 1; phase && age <= kLongestPeriod;
       phase = phase->next(rule.table_from(generation + age++))) {
    const Summary now = phase->summary();
    if (const auto motion =
            test_return(rule, age, phases[0], now, [&](Point) { return phase->has_shape_of(first); })) {
      if (age <= 2 && motion->shift == Point{}) break;
      return Ship({std::move(phases), motion->shift}, first, generation);
    }
    phases.push_back(now);
  }
  return std::nullopt;
}

Patch Ship::at(Generation generation, const Rule& rule) const {
  Patch phase = first_;
  for (Coord step = 0; step < phase_number(age_in(generation)); ++step) {
    const std::optional<Patch> next = phase.next(rule.table_from(found_in_ + step));
    if (!next) throw std::logic_error("a ship has left its path");
    phase = *next;
  }
  phase.move(motion().shift_in(age_in(generation)));
  return phase;
}

}  // namespace tilelife::tiles
