#pragma once

#include <zlib.h>

#include <cstdint>
#include <string_view>

namespace tilelife::driver {

// The CRC-32 of `bytes`, following on from bytes whose own is `so_far`.
inline std::uint32_t checksum_of(std::string_view bytes, std::uint32_t so_far = 0) {
  // zlib starts afresh when it is given a null pointer.
  if (bytes.empty()) return so_far;
  return static_cast<std::uint32_t>(
      crc32_z(so_far, reinterpret_cast<const Bytef*>(bytes.data()), bytes.size()));
}

}  // namespace tilelife::driver
