#pragma once

#include <memory>
#include <span>
#include <string>
#include <string_view>

#include "driver/support/pinned.hpp"
#include "tiles/model/engine.hpp"

namespace tilelife::driver {

// A stream of bytes that can be looked at before it is read.
class ByteSource : Pinned {
 public:
  explicit ByteSource(std::string name) : name_(std::move(name)) {}
  virtual ~ByteSource() = default;

  [[nodiscard]] const std::string& name() const { return name_; }

  // Fills `bytes` unless the stream ends first, and returns how many came.
  std::size_t read(std::span<char> bytes);
  // Takes as many bytes, or all that are left, and hands them to `use` a block at a time.
  void pass(std::uint64_t count = ~std::uint64_t{0}, const std::function<void(std::string_view)>& use = {});
  // The next `count` bytes, or all that are left, without taking them.
  std::string_view peek(std::size_t count);

  // Parts of an ordinary file that is not packed may be read side by side. This is how many bytes it has
  // left, or 0 for any other source, which must not be given the next two.
  [[nodiscard]] std::uint64_t bytes_left_in_file() const;
  // So many bytes, from `offset` after the next. Any thread may ask, while this source is left alone.
  [[nodiscard]] std::unique_ptr<ByteSource> part(std::int64_t offset, std::uint64_t count) const;
  // Forward or back.
  void skip(std::int64_t count);

  // How many bytes have come from the file underneath.
  [[nodiscard]] virtual std::uint64_t stored_bytes_read() const { return total_; }
  // Reads on to the end if that is the only way to learn that what came before was sound.
  virtual void verify_rest() {}
  // From now on, reading throws once this is raised.
  void heed(tiles::Interrupt interrupt) { interrupt_ = interrupt; }

 private:
  // Returns 0 only at the end.
  virtual std::size_t read_some(std::span<char> bytes) = 0;
  [[nodiscard]] virtual int descriptor() const { return -1; }
  [[nodiscard]] std::int64_t place_in_file() const;

  std::string name_;
  std::string peeked_;
  std::uint64_t total_ = 0;
  bool ended_ = false;
  tiles::Interrupt interrupt_;
};

// These undo any layers of gzip. A path of "-" is standard input.
std::unique_ptr<ByteSource> open_file(const std::string& path);
std::unique_ptr<ByteSource> open_memory(std::string name, std::string bytes);

}  // namespace tilelife::driver
