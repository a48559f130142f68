#include "driver/support/io/byte_source.hpp"

#include <fcntl.h>
#include <fmt/format.h>
#include <poll.h>
#include <sys/stat.h>
#include <unistd.h>
#include <zlib.h>

#include <algorithm>
#include <cerrno>
#include <vector>

#include "driver/support/errors.hpp"
#include "driver/support/io/file_identity.hpp"
#include "driver/support/numbers.hpp"

namespace tilelife::driver {
namespace {

constexpr std::string_view kGzipMagic = "\x1f\x8b";
constexpr int kMaxGzipLayers = 4;
// One layer of gzip cannot exceed this ratio, so only nested layers are ever refused.
constexpr std::uint64_t kMaxGzipRatio = 1'100;
constexpr std::uint64_t kGzipAllowance = std::uint64_t{16} << 20;

class FileSource final : public ByteSource {
 public:
  explicit FileSource(const std::string& path)
      : ByteSource(path == "-" ? "<stdin>" : path),
        descriptor_(path == "-" ? dup(STDIN_FILENO) : open(path.c_str(), O_RDONLY | O_CLOEXEC)) {
    if (descriptor_ < 0) throw IoError("read", name(), errno);
    InputLog::note(path);
  }
  ~FileSource() override { close(descriptor_); }

 private:
  std::size_t read_some(std::span<char> bytes) override {
    ssize_t count = 0;
    while ((count = ::read(descriptor_, bytes.data(), bytes.size())) < 0) {
      // A parent may have left standard input non-blocking.
      if (pollfd input = {descriptor_, POLLIN, 0}; errno == EAGAIN && poll(&input, 1, -1) >= 0) continue;
      if (errno != EINTR) throw IoError("read", name(), errno);
    }
    return static_cast<std::size_t>(count);
  }
  [[nodiscard]] int descriptor() const override { return descriptor_; }

  int descriptor_;
};

class FilePart final : public ByteSource {
 public:
  FilePart(std::string name, int descriptor, off_t start, std::uint64_t count)
      : ByteSource(std::move(name)), descriptor_(descriptor), next_(start), left_(count) {}

 private:
  std::size_t read_some(std::span<char> bytes) override {
    const ssize_t count =
        TEMP_FAILURE_RETRY(pread(descriptor_, bytes.data(), std::min(bytes.size(), left_), next_));
    if (count < 0) throw IoError("read", name(), errno);
    next_ += count;
    left_ -= count;
    return static_cast<std::size_t>(count);
  }

  int descriptor_;
  off_t next_;
  std::size_t left_;
};

class MemorySource final : public ByteSource {
 public:
  MemorySource(std::string name, std::string bytes) : ByteSource(std::move(name)), bytes_(std::move(bytes)) {}

 private:
  std::size_t read_some(std::span<char> bytes) override {
    const std::size_t count = bytes_.copy(bytes.data(), bytes.size(), position_);
    position_ += count;
    return count;
  }

  std::string bytes_;
  std::size_t position_ = 0;
};

class GzipSource final : public ByteSource {
 public:
  explicit GzipSource(std::unique_ptr<ByteSource> packed)
      : ByteSource(packed->name()), packed_(std::move(packed)) {
    constexpr int kGzipWindow = 16 + MAX_WBITS;
    if (inflateInit2(&stream_, kGzipWindow) != Z_OK) throw std::bad_alloc();
  }
  ~GzipSource() override { inflateEnd(&stream_); }

  [[nodiscard]] std::uint64_t stored_bytes_read() const override { return packed_->stored_bytes_read(); }

  void verify_rest() override { pass(); }

 private:
  [[noreturn]] void fail(std::string_view cause) const { throw InputError({name()}, cause); }

  bool has_input() {
    if (stream_.avail_in == 0) {
      stream_.avail_in = static_cast<uInt>(packed_->read(input_));
      stream_.next_in = reinterpret_cast<Bytef*>(input_.data());
    }
    return stream_.avail_in != 0;
  }

  // Members may follow one another, and tape tools pad the last with zeros. Text after it is passed
  // over, but anything else could be a damaged member.
  bool begin_next_member() {
    for (; has_input() && *stream_.next_in == 0; --stream_.avail_in) ++stream_.next_in;
    if (!has_input()) return false;
    const auto is_text = [](Bytef byte) { return byte >= '\t' && byte != kGzipMagic[0]; };
    if (std::all_of(stream_.next_in, stream_.next_in + stream_.avail_in, is_text)) return false;
    inflateReset(&stream_);
    return true;
  }

  std::size_t read_some(std::span<char> bytes) override {
    const auto room = static_cast<uInt>(std::min(bytes.size(), input_.size()));
    stream_.next_out = reinterpret_cast<Bytef*>(bytes.data());
    stream_.avail_out = room;
    while (stream_.avail_out == room) {
      if (between_members_ && !begin_next_member()) return 0;
      const bool more_input = has_input();
      const int status = inflate(&stream_, Z_NO_FLUSH);
      between_members_ = status == Z_STREAM_END;
      if (status == Z_MEM_ERROR) throw std::bad_alloc();
      if (status == Z_BUF_ERROR && !more_input)
        fail("the gzip data is cut short; copy or download the file again");
      const char* detail = stream_.msg != nullptr ? stream_.msg : "no detail";
      if (status != Z_OK && !between_members_) fail(fmt::format("the gzip data is damaged ({})", detail));
    }
    unpacked_ += room - stream_.avail_out;
    if (unpacked_ > kGzipAllowance + kMaxGzipRatio * stored_bytes_read()) {
      fail(fmt::format("nested gzip unpacks {} into more than {}; if that is intended, gunzip it once first",
                       bytes_text(static_cast<double>(stored_bytes_read())),
                       bytes_text(static_cast<double>(unpacked_))));
    }
    return room - stream_.avail_out;
  }

  std::unique_ptr<ByteSource> packed_;
  std::vector<char> input_ = std::vector<char>(std::size_t{64} << 10);
  z_stream stream_{};
  bool between_members_ = false;
  std::uint64_t unpacked_ = 0;
};

std::unique_ptr<ByteSource> unpack(std::unique_ptr<ByteSource> source) {
  for (int layers = 0; source->peek(kGzipMagic.size()) == kGzipMagic; ++layers) {
    if (layers == kMaxGzipLayers)
      throw InputError({source->name()}, fmt::format("more than {} layers of gzip; gunzip it first", layers));
    source = std::make_unique<GzipSource>(std::move(source));
  }
  return source;
}

}  // namespace

std::size_t ByteSource::read(std::span<char> bytes) {
  std::size_t filled = peeked_.copy(bytes.data(), bytes.size());
  peeked_.erase(0, filled);
  while (filled < bytes.size() && !ended_) {
    interrupt_.throw_if_raised();
    const std::size_t count = read_some(bytes.subspan(filled));
    ended_ = count == 0;
    filled += count;
    total_ += count;
  }
  return filled;
}

void ByteSource::pass(std::uint64_t count, const std::function<void(std::string_view)>& use) {
  std::string block(std::min<std::uint64_t>(count, 65536), '\0');
  for (std::size_t got = 0; (got = read({block.data(), std::min(count, block.size())})) != 0; count -= got) {
    if (use) use({block.data(), got});
  }
}

std::string_view ByteSource::peek(std::size_t count) {
  if (peeked_.size() < count) {
    std::string bytes(count, '\0');
    bytes.resize(read(bytes));
    peeked_ = std::move(bytes);
  }
  return std::string_view(peeked_).substr(0, count);
}

std::int64_t ByteSource::place_in_file() const {
  return lseek(descriptor(), 0, SEEK_CUR) - std::ssize(peeked_);
}

std::uint64_t ByteSource::bytes_left_in_file() const {
  struct stat status = {};
  if (descriptor() < 0 || fstat(descriptor(), &status) != 0 || !S_ISREG(status.st_mode)) return 0;
  return std::max<std::int64_t>(0, status.st_size - place_in_file());
}

std::unique_ptr<ByteSource> ByteSource::part(std::int64_t offset, std::uint64_t count) const {
  auto source = std::make_unique<FilePart>(name_, descriptor(), place_in_file() + offset, count);
  source->heed(interrupt_);
  return source;
}

void ByteSource::skip(std::int64_t count) {
  count -= std::ssize(std::exchange(peeked_, {}));
  if (lseek(descriptor(), count, SEEK_CUR) < 0) throw IoError("read", name_, errno);
  total_ += count;
  ended_ = false;
}

std::unique_ptr<ByteSource> open_file(const std::string& path) {
  return unpack(std::make_unique<FileSource>(path));
}

std::unique_ptr<ByteSource> open_memory(std::string name, std::string bytes) {
  return unpack(std::make_unique<MemorySource>(std::move(name), std::move(bytes)));
}

}  // namespace tilelife::driver
