#pragma once

#include <unordered_map>

#include "driver/analysis/census/shape.hpp"

namespace tilelife::driver {

// Finds out how cells behave alone on the plane, and remembers, since ash is made of few shapes.
class ShapeCache {
 public:
  using Copies = std::pair<const Shape*, std::uint64_t>;

  explicit ShapeCache(const tiles::EngineOptions& options);

  // Shapes already handed out become invalid.
  void begin_pattern(const tiles::Rule& rule);

  // Whether the rule lets objects have canonical apgcodes.
  [[nodiscard]] bool names_objects() const { return isotropic_; }
  // Empty if it has none under this rule.
  [[nodiscard]] std::string_view name_of(std::string_view apgcode) const;

  // The shape of these cells; null if they take longer than `longest` to come back.
  const Shape* find(const CellList& cells, Coord longest);
  // The same of any period, but without running them: null unless they have been seen to come back.
  [[nodiscard]] const Shape* recall(const CellList& cells) const;
  // Pieces that make up these cells, and run for `span` generations as each would alone; empty if there are
  // none.
  std::optional<std::vector<Piece>> pieces_among(const CellList& cells, Coord span);

  // The objects that a shape consists of, each as often as it is there.
  const std::vector<const CensusEntry*>& objects_in(const Shape& shape);
  // The kind, period, displacement and census of a pattern that is so many pieces, which never meet.
  Fate fate_of(std::span<const Copies> pieces);

  [[nodiscard]] const tiles::EngineOptions& options() const { return scratch_->options(); }

 private:
  // Both the hash and the equality of forms.
  struct ByForm {
    std::size_t operator()(const CellList& cells) const { return hash_of_form(cells); }
    bool operator()(const CellList& a, const CellList& b) const {
      return std::ranges::equal(a, b, [&](Point one, Point other) { return one - a[0] == other - b[0]; });
    }
  };
  struct Form {
    std::optional<Shape> shape;
    Coord longest_tried = 0;
  };

  const Shape& standard_form(const Shape& shape);
  const CensusEntry* entry_of(const Shape* object);

  std::unique_ptr<Engine> scratch_;
  bool isotropic_ = true;
  std::unordered_map<CellList, Form, ByForm, ByForm> known_;
  std::size_t cells_known_ = 0;
  std::map<std::string, CensusEntry> entries_;  // by apgcode
};

}  // namespace tilelife::driver
