#include "driver/support/row_scan.hpp"

#include <cstring>

namespace tilelife::driver {

void spell_word(Word cells, char dead, char live, char* text) {
  constexpr Word kEveryByte = 0x0101010101010101;
  const Word all_dead = kEveryByte * static_cast<unsigned char>(dead);
  for (int block = 0; block < 8; ++block, cells >>= 8, text += 8) {
    // Copy the eight bits to every byte, and keep bit i in byte i.
    const Word alive = tiles::occupied_bytes(((cells & 0xff) * kEveryByte) & 0x8040201008040201);
    const Word characters = all_dead ^ (alive * static_cast<unsigned char>(dead ^ live));
    std::memcpy(text, &characters, sizeof characters);
  }
}

}  // namespace tilelife::driver
