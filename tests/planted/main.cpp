#include "tests/planted/planted.hpp"

// STYLE BUG START GENERATIONS
int main(int argc, char** argv) try {
  using namespace tilelife::planted;
  if (argc != 5) return 2;
  const std::string style = argv[1];
  const Task task = {argv[2], argv[3], std::stol(argv[4])};
  if (style == "bytes" || style == "walls") run_bytes(task, style == "bytes");
  if (style == "packed") run_packed(task);
  if (style == "openmp") run_open_mp(task);
  if (style == "tiles") run_tiles(task);
  if (style == "set") run_hash_set(task);
  return 0;
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 1;
}
