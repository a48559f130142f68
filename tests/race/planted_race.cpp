// A race on purpose. The race check must report it, or its silence about the engine means nothing.
#include "tiles/team.hpp"

int main() {
  tilelife::tiles::Team team(2);
  volatile int shared = 0;
  team.run(true, [&](int member) { shared = member; });
  return 0;
}
