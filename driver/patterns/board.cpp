#include "driver/patterns/board.hpp"

#include <fmt/format.h>

#include "driver/support/errors.hpp"
#include "driver/support/escape.hpp"
#include "driver/support/numbers.hpp"
#include "driver/support/text.hpp"

namespace tilelife::driver {

std::string BoardRequest::text() const {
  return (wraps ? "torus" : "walls") + (size ? fmt::format(":{}x{}", size->width, size->height) : "");
}

BoardRequest parse_board(std::string_view text) {
  text = trim(text);
  const std::size_t end = std::min(text.find_first_of(": \t"), text.size());
  const std::string edges = lower(text.substr(0, end));
  if (edges != "torus" && edges != "walls")
    throw BadValue(in_quotes(text) + " is not a board; write torus or walls, or with a size, torus:100x80");
  BoardRequest board = {.wraps = edges == "torus"};
  if (end < text.size()) board.size = parse_size(trim_start(text.substr(end), ": \t"));
  return board;
}

tiles::Rule on_board(const tiles::Rule& rule, const BoardRequest& board, Size own_size) {
  const Size size = board.size.value_or(own_size);
  return rule.on({.width = size.width, .height = size.height, .wraps = board.wraps, .is_board = true});
}

Point offset_for_golly(const tiles::Topology& grid) {
  return grid.is_board ? Point{-(grid.width / 2), -(grid.height / 2)} : Point{};
}

bool golly_inverts(const tiles::Rule& rule, Generation generation) {
  return rule.table()[0] && (rule.table()[kernel::kNeighbourhoods - 1] || generation % 2 == 1);
}

Box array_box(const CellSource& pattern, const std::optional<Box>& window) {
  if (const tiles::Topology& grid = pattern.rule().topology(); grid.is_board) return grid.box();
  const Box box = window.value_or(pattern.summary().bounds);
  return box.empty() ? Box::at({}, 1, 1) : box;
}

}  // namespace tilelife::driver
