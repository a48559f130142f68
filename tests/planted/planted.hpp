// Small Life programs in the styles that people write, for `tilelife test` to be tried on. Each is right
// unless the name of one of its bugs is given.
#pragma once

#include <fstream>
#include <iostream>
#include <string>
#include <string_view>
#include <vector>

namespace tilelife::planted {

struct Task {
  std::string bug;
  std::string input;
  long generations;

  // This is asked for every neighbour of every cell, and a view's length mostly settles it.
  [[nodiscard]] bool has(std::string_view name) const { return bug == name; }
};

// Rows of 0 and 1.
struct Matrix {
  int width = 0;
  int height = 0;
  std::vector<unsigned char> cells;

  explicit Matrix(const std::string& path) {
    std::ifstream file(path);
    for (std::string line; std::getline(file, line); ++height) {
      for (const char mark : line) {
        if (mark != ' ') cells.push_back(mark - '0');
      }
    }
    width = static_cast<int>(cells.size()) / height;
  }

  unsigned char& at(int x, int y) { return cells[y * width + x]; }
  void print() const {
    std::string text;
    for (std::size_t i = 0; i < cells.size(); ++i)
      text += {static_cast<char>('0' + cells[i]), (i + 1) % width == 0 ? '\n' : ' '};
    std::cout << text;
  }
};

inline bool lives(bool is_alive, int neighbours) { return neighbours == 3 || (is_alive && neighbours == 2); }

void run_bytes(const Task& task, bool wraps);
void run_packed(const Task& task);
void run_open_mp(const Task& task);
void run_tiles(const Task& task);
void run_hash_set(const Task& task);

}  // namespace tilelife::planted
