#include "driver/commands/command.hpp"

int main(int argc, char** argv) {
  return tilelife::driver::run_program("tilelife", tilelife::driver::all_commands(), argc, argv);
}
