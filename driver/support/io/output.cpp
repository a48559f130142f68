#include "driver/support/io/output.hpp"

#include <fcntl.h>
#include <fmt/format.h>
#include <poll.h>
#include <unistd.h>
#include <zlib.h>

#include <cerrno>
#include <filesystem>
#include <fstream>
#include <utility>
#include <vector>

#include "driver/support/errors.hpp"
#include "driver/support/io/hashes.hpp"
#include "driver/support/io/part_file.hpp"

namespace tilelife::driver {
namespace {

namespace fs = std::filesystem;

constexpr mode_t kNewFileMode = 0666;

class DescriptorOutput : public Output {
 public:
  // Takes over the result of a call to open or dup.
  DescriptorOutput(int descriptor, std::string name) : descriptor_(descriptor), name_(std::move(name)) {
    check(descriptor_ >= 0);
  }
  ~DescriptorOutput() override {
    if (descriptor_ >= 0) close(descriptor_);
  }

  // A network file system may report a failed write only here.
  void finish() override {
    flush();
    check(close(std::exchange(descriptor_, -1)) == 0 || errno == EINTR);
  }

  void sync() override {
    flush();
    // Pipes and terminals have nothing to sync.
    check(fsync(descriptor_) == 0 || errno == EINVAL || errno == EROFS || errno == ENOTSUP);
  }

  void check(bool succeeded) const {
    if (!succeeded) throw IoError("write", name_, errno);
  }
  [[nodiscard]] int descriptor() const { return descriptor_; }

 protected:
  void deliver(std::string_view bytes) override {
    while (!bytes.empty()) {
      const ssize_t count = ::write(descriptor_, bytes.data(), bytes.size());
      if (count >= 0) {
        bytes.remove_prefix(static_cast<std::size_t>(count));
      } else if (errno == EPIPE) {
        throw Failure(kPipeClosed, "the pipe was closed");
      } else if (errno == EAGAIN) {
        pollfd ready = {descriptor_, POLLOUT, 0};
        poll(&ready, 1, -1);
      } else {
        check(errno == EINTR);
      }
    }
  }

 private:
  int descriptor_;
  std::string name_;
};

class ContinuedOutput final : public DescriptorOutput {
 public:
  ContinuedOutput(const std::string& path, FilePrefix& prefix)
      : DescriptorOutput(open(path.c_str(), O_WRONLY | O_CREAT | O_APPEND | O_CLOEXEC, kNewFileMode), path),
        prefix_(prefix) {
    check(ftruncate(descriptor(), static_cast<off_t>(prefix.bytes)) == 0);
  }

 private:
  // After a failure the same bytes may come again, so none of them may stay.
  void deliver(std::string_view bytes) override try {
    DescriptorOutput::deliver(bytes);
    prefix_.add(bytes);
  } catch (const IoError&) {
    std::ignore = ftruncate(descriptor(), static_cast<off_t>(prefix_.bytes));
    throw;
  }

  FilePrefix& prefix_;
};

class ReplacingOutput final : public DescriptorOutput {
 public:
  ReplacingOutput(std::unique_ptr<PartFile> part, const std::string& name)
      : DescriptorOutput(dup(part->descriptor()), name), part_(std::move(part)) {}

  void finish() override {
    sync();
    DescriptorOutput::finish();
    part_->put_in_place();
  }

 private:
  // The disk is set to work early, so that little is left to sync.
  void deliver(std::string_view bytes) override {
    constexpr std::size_t kBytesToSendOn = std::size_t{4} << 20;
    DescriptorOutput::deliver(bytes);
    if ((unsent_ += bytes.size()) < kBytesToSendOn) return;
    unsent_ = 0;
    sync_file_range(descriptor(), 0, 0, SYNC_FILE_RANGE_WRITE);
  }

  std::unique_ptr<PartFile> part_;
  std::size_t unsent_ = 0;
};

class GzipOutput final : public Output {
 public:
  explicit GzipOutput(std::unique_ptr<Output> packed) : packed_(std::move(packed)) {
    constexpr int kGzipWindow = 16 + MAX_WBITS;
    constexpr int kLevel = 3;  // soups shrink little more at the default level, in several times the time
    if (deflateInit2(&stream_, kLevel, Z_DEFLATED, kGzipWindow, 8, Z_DEFAULT_STRATEGY) != Z_OK)
      throw std::bad_alloc();
  }
  ~GzipOutput() override { deflateEnd(&stream_); }

  void finish() override {
    flush();
    pack(Z_FINISH);
    packed_->finish();
  }

 private:
  void deliver(std::string_view bytes) override {
    stream_.next_in = reinterpret_cast<const Bytef*>(bytes.data());
    stream_.avail_in = static_cast<uInt>(bytes.size());
    pack(Z_NO_FLUSH);
  }

  void pack(int mode) {
    do {
      stream_.next_out = reinterpret_cast<Bytef*>(chunk_.data());
      stream_.avail_out = static_cast<uInt>(chunk_.size());
      deflate(&stream_, mode);
      packed_->write({chunk_.data(), chunk_.size() - stream_.avail_out});
    } while (stream_.avail_out == 0);
  }

  std::unique_ptr<Output> packed_;
  std::vector<char> chunk_ = std::vector<char>(std::size_t{64} << 10);
  z_stream stream_{};
};

// The file that a write to `path` would replace, through any links; empty for a pipe or device.
fs::path file_to_replace(const std::string& path) {
  constexpr int kMostLinks = 40;
  std::error_code error;
  const fs::file_status status = fs::status(path, error);
  if (fs::is_directory(status)) throw IoError("write", path, EISDIR);
  if (error && status.type() != fs::file_type::not_found) throw IoError("write", path, error.value());
  if (fs::exists(status) && access(path.c_str(), W_OK) != 0) throw IoError("write", path, errno);
  if (fs::exists(status) && !fs::is_regular_file(status)) return {};

  fs::path target = fs::absolute(path, error);
  if (error) throw IoError("write", path, ENOENT);
  for (int links = 0; links < kMostLinks && fs::is_symlink(target, error); ++links) {
    // /dev/stdout and its like stand for a file that the shell has open.
    if (fs::weakly_canonical(target.parent_path(), error).string().starts_with("/proc/")) return {};
    target = target.parent_path() / fs::read_symlink(target, error);
  }
  return target;
}

}  // namespace

void Output::flush() {
  interrupt_.throw_if_raised();
  if (!buffer_.empty()) deliver(buffer_);
  buffer_.clear();
}

void Output::write_unbuffered(std::string_view bytes) try {
  flush();
  deliver(bytes);
} catch (...) {
  buffer_.append(bytes);  // so that nothing later can be written without them
  throw;
}

std::unique_ptr<Output> create_file(const std::string& path) {
  if (path == "-") return std::make_unique<DescriptorOutput>(dup(STDOUT_FILENO), "standard output");
  fs::path target = file_to_replace(path);
  if (target.empty())
    return std::make_unique<DescriptorOutput>(open(path.c_str(), O_WRONLY | O_APPEND | O_CLOEXEC), path);
  return std::make_unique<ReplacingOutput>(std::make_unique<PartFile>(std::move(target), path), path);
}

void FilePrefix::add(std::string_view more) {
  bytes += more.size();
  checksum = checksum_of(more, static_cast<std::uint32_t>(checksum));
}

FilePrefix FilePrefix::of(const std::string& path, std::uint64_t most) {
  if (!has_content(path)) return {};
  std::ifstream file(path, std::ios::binary);
  std::vector<char> block(std::size_t{64} << 10);
  FilePrefix found;
  while (file && found.bytes < most) {
    file.read(block.data(), static_cast<std::streamsize>(std::min(block.size(), most - found.bytes)));
    found.add({block.data(), static_cast<std::size_t>(file.gcount())});
  }
  return found;
}

std::unique_ptr<Output> continue_file(const std::string& path, FilePrefix& prefix) {
  return std::make_unique<ContinuedOutput>(path, prefix);
}

std::unique_ptr<Output> with_gzip(std::unique_ptr<Output> packed) {
  return std::make_unique<GzipOutput>(std::move(packed));
}

bool is_plain_file(const std::string& path) { return path != "-" && !file_to_replace(path).empty(); }

bool has_content(const std::string& path) {
  std::error_code error;
  return fs::file_size(path, error) != 0 && !error;
}

// Opening a pipe would wait for its reader and then end its input, so only files are tried.
void check_writable(const std::string& path) {
  if (is_plain_file(path)) create_file(path);
}

void write_file(const std::string& path, std::string_view bytes) {
  const std::unique_ptr<Output> file = create_file(path);
  file->write(bytes);
  file->finish();
}

std::string save_elsewhere(const std::string& path, const std::function<void(const std::string&)>& save) {
  for (const fs::path& wanted : {fs::path(path), temporary_folder() / fs::path(path).filename()}) {
    fs::path unused = wanted;
    std::error_code ignored;
    for (int number = 2; fs::exists(fs::symlink_status(unused, ignored)); ++number)
      unused.replace_filename(
          fmt::format("{}-{}{}", wanted.stem().string(), number, wanted.extension().string()));
    try {
      save(unused);
      return unused;
    } catch (const IoError&) {
      continue;
    }
  }
  return "";
}

void write_result(const std::string& path, std::string_view bytes) {
  try {
    write_file(path, bytes);
  } catch (const IoError& error) {
    const std::string kept =
        path == "-" ? "" : save_elsewhere(path, [&](const std::string& other) { write_file(other, bytes); });
    if (kept.empty()) throw;
    throw Failure(kIoFailed, fmt::format("{}; it has been saved as {} instead", error.what(), kept));
  }
}

}  // namespace tilelife::driver
