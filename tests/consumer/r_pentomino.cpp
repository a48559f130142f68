#include <iostream>
#include <tilelife/tilelife.hpp>

int main() {
  try {
    tilelife::World world;
    world.set_rule("B3/S23");
    for (const tilelife::Cell cell : {tilelife::Cell{1, 0}, {2, 0}, {0, 1}, {1, 1}, {1, 2}}) world.set(cell);
    world.step(1103);

    int western = 0;
    world.for_each_cell([&](tilelife::Cell cell) { western += cell.x < 0 ? 1 : 0; });
    std::cout << world.population() << " cells at generation " << world.generation() << ", " << western
              << " of them in the west\n";
    world.save("r-pentomino-1103.rle");
  } catch (const tilelife::Error& error) {
    std::cerr << error.what() << '\n';
    return 1;
  }
}
