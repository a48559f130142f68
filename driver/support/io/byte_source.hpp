#pragma once

#include <memory>
#include <span>
#include <string>
#include <string_view>

#include "driver/support/pinned.hpp"

namespace tilelife::driver {

// A stream of bytes that can be looked at before it is read.
class ByteSource : Pinned {
 public:
  explicit ByteSource(std::string name) : name_(std::move(name)) {}
  virtual ~ByteSource() = default;

  [[nodiscard]] const std::string& name() const { return name_; }

  // Fills `bytes` unless the stream ends first, and returns how many came.
  std::size_t read(std::span<char> bytes);
  // The next `count` bytes, or all that are left, without taking them.
  std::string_view peek(std::size_t count);

  // How many bytes have come from the file underneath.
  [[nodiscard]] virtual std::uint64_t stored_bytes_read() const { return total_; }
  // Reads on to the end if that is the only way to learn that what came before was sound.
  virtual void verify_rest() {}

 private:
  // Returns 0 only at the end.
  virtual std::size_t read_some(std::span<char> bytes) = 0;

  std::string name_;
  std::string peeked_;
  std::uint64_t total_ = 0;
  bool ended_ = false;
};

// These undo any layers of gzip. A path of "-" is standard input.
std::unique_ptr<ByteSource> open_file(const std::string& path);
std::unique_ptr<ByteSource> open_memory(std::string name, std::string bytes);

}  // namespace tilelife::driver
