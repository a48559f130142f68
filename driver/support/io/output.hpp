#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <string>
#include <string_view>

#include "driver/support/pinned.hpp"
#include "tiles/model/engine.hpp"

namespace tilelife::driver {

// Buffered bytes on their way somewhere. Failures throw IoError, or Failure for a closed pipe. Nothing is
// written on destruction, so that an abandoned file is never mistaken for a whole one.
class Output : Pinned {
 public:
  virtual ~Output() = default;

  void write(std::string_view bytes) {
    if (bytes.size() >= kBufferBytes) return write_unbuffered(bytes);
    buffer_.append(bytes);
    if (buffer_.size() >= kBufferBytes) flush();
  }
  void write_line(std::string_view text) {
    buffer_.append(text);
    write("\n");
  }

  [[nodiscard]] bool has_pending() const { return !buffer_.empty(); }
  void flush();
  // Flushes, and sees that a file's bytes have reached the disk.
  virtual void sync() { flush(); }
  // Completes the output; a new file takes its real name only now.
  virtual void finish() { flush(); }
  // From now on, flushing throws once this is raised.
  void heed(tiles::Interrupt interrupt) { interrupt_ = interrupt; }

 private:
  static constexpr std::size_t kBufferBytes = std::size_t{64} << 10;

  void write_unbuffered(std::string_view bytes);
  virtual void deliver(std::string_view bytes) = 0;

  std::string buffer_;
  tiles::Interrupt interrupt_;
};

class StringOutput final : public Output {
 public:
  const std::string& text() {
    flush();
    return text_;
  }
  void clear() {
    flush();
    text_.clear();
  }

 private:
  void deliver(std::string_view bytes) override { text_.append(bytes); }

  std::string text_;
};

// Writes to a PartFile, which finish() syncs and puts in place. Pipes and devices
// are written directly, and "-" is standard output.
std::unique_ptr<Output> create_file(const std::string& path);

// The first bytes of a file, known by their number and CRC-32.
struct FilePrefix {
  std::uint64_t bytes = 0;
  std::uint64_t checksum = 0;

  // As many as can be read, up to `most`.
  static FilePrefix of(const std::string& path, std::uint64_t most = ~std::uint64_t{0});
  void add(std::string_view more);
  [[nodiscard]] bool begins(const std::string& path) const { return of(path, bytes) == *this; }
  bool operator==(const FilePrefix&) const = default;
};

// Cuts a file back to `prefix`, creating it if need be, and goes on from there in place. What is flushed is
// added to `prefix`, which must outlive the result.
std::unique_ptr<Output> continue_file(const std::string& path, FilePrefix& prefix);

std::unique_ptr<Output> with_gzip(std::unique_ptr<Output> packed);

// Whether `path` is, or would be, an ordinary file rather than a pipe or device.
bool is_plain_file(const std::string& path);

// Whether it is an ordinary file, and not empty.
bool has_content(const std::string& path);

// Throws now what create_file would throw later. Leaves nothing behind.
void check_writable(const std::string& path);

void write_file(const std::string& path, std::string_view bytes);

// For a result that could not be written where it belongs. Calls `save` with an unused name like `path`,
// and failing that with one in the temporary folder. Returns the name that worked, or nothing.
std::string save_elsewhere(const std::string& path, const std::function<void(const std::string&)>& save);
// Like write_file, but where that fails the bytes are saved elsewhere, and the error says where.
void write_result(const std::string& path, std::string_view bytes);

}  // namespace tilelife::driver
