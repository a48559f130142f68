// Hashes by which other programs' names and soups, and our files' checks, are defined. They protect nothing
// here.
#pragma once

#include <array>
#include <cstdint>
#include <string>
#include <string_view>

namespace tilelife::driver {

std::array<std::uint8_t, 32> sha256_of(std::string_view bytes);

// As 32 hexadecimal digits in lower case.
std::string md5_of(std::string_view bytes);

// The CRC-32 of `bytes`, following on from bytes whose own is `so_far`.
std::uint32_t checksum_of(std::string_view bytes, std::uint32_t so_far = 0);
// Of two texts, one after the other, from the checksum of each.
std::uint32_t joined_checksum(std::uint32_t first, std::uint32_t second, std::size_t bytes_in_second);

}  // namespace tilelife::driver
