// A board is a finite rectangle as classes and array programs know it: counted from its top left corner.
#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "driver/support/types.hpp"

namespace tilelife::driver {

struct BoardRequest {
  bool wraps = false;
  std::optional<Size> size;  // the pattern's own, if empty
  // Whether a picture of another size makes a board of that size, rather than having to fit this one.
  bool adapts = false;

  // The request that would give this board.
  static BoardRequest of(const tiles::Topology& board) {
    return {board.wraps, Size{board.width, board.height}};
  }
  // As parse_board reads it.
  [[nodiscard]] std::string text() const;
};

// "torus" or "walls", with an optional ":WxH".
BoardRequest parse_board(std::string_view text);

// The same table on the board, which is of `own_size` unless the request gives one.
tiles::Rule on_board(const tiles::Rule& rule, const BoardRequest& board, Size own_size = {});

// What to add to a cell's coordinates to have Golly's, which count from the middle of a grid.
Point offset_for_golly(const tiles::Topology& grid);

// Whether Golly's formats hold this generation inverted, as they do while B0 has filled the background.
bool golly_inverts(const tiles::Rule& rule, Generation generation);

// What an array of cells covers: the whole board, else the window, else the live cells. Never empty.
Box array_box(const CellSource& pattern, const std::optional<Box>& window);

}  // namespace tilelife::driver
