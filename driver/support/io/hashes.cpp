#include "driver/support/io/hashes.hpp"

#include <fmt/format.h>
#include <nettle/md5.h>
#include <nettle/sha2.h>

#include <zlib.h>

#include "driver/support/text.hpp"

namespace tilelife::driver {
namespace {

// Up to version 3, Nettle's digest functions take the length too.
template <class State, std::size_t kBytes>
std::array<std::uint8_t, kBytes> nettle_hash(std::string_view bytes, auto init, auto update, auto digest) {
  State state;
  init(&state);
  update(&state, bytes.size(), reinterpret_cast<const std::uint8_t*>(bytes.data()));
  std::array<std::uint8_t, kBytes> hash;
  if constexpr (std::is_invocable_v<decltype(digest), State*, std::uint8_t*>) {
    digest(&state, hash.data());
  } else {
    digest(&state, hash.size(), hash.data());
  }
  return hash;
}

}  // namespace

std::uint32_t checksum_of(std::string_view bytes, std::uint32_t so_far) {
  // zlib starts afresh when it is given a null pointer.
  if (bytes.empty()) return so_far;
  return static_cast<std::uint32_t>(
      crc32_z(so_far, reinterpret_cast<const Bytef*>(bytes.data()), bytes.size()));
}

std::uint32_t joined_checksum(std::uint32_t first, std::uint32_t second, std::size_t bytes_in_second) {
  return static_cast<std::uint32_t>(crc32_combine(first, second, static_cast<z_off_t>(bytes_in_second)));
}

std::array<std::uint8_t, 32> sha256_of(std::string_view bytes) {
  return nettle_hash<sha256_ctx, SHA256_DIGEST_SIZE>(bytes, sha256_init, sha256_update, sha256_digest);
}

std::string md5_of(std::string_view bytes) {
  const auto hash = nettle_hash<md5_ctx, MD5_DIGEST_SIZE>(bytes, md5_init, md5_update, md5_digest);
  return join(hash, "", [](std::uint8_t byte) { return fmt::format("{:02x}", byte); });
}

}  // namespace tilelife::driver
