#include "driver/support/io/part_file.hpp"

#include <fcntl.h>
#include <fmt/format.h>
#include <sys/sendfile.h>
#include <sys/stat.h>
#include <sys/xattr.h>
#include <unistd.h>

#include <climits>
#include <map>
#include <mutex>
#include <random>
#include <set>

#include "driver/support/errors.hpp"
#include "driver/support/text.hpp"

namespace tilelife::driver {
namespace {

struct PartList {
  std::mutex mutex;
  std::set<std::string> paths;
};

// Never destroyed, as a signal may come while the process exits.
PartList& parts() {
  static auto* const list = new PartList;
  return *list;
}

// Access control lists are among these.
std::map<std::string, std::string> attributes_of(const char* path) {
  std::string buffer(std::max(XATTR_LIST_MAX, XATTR_SIZE_MAX), '\0');
  const auto answer = [&](ssize_t length) { return buffer.substr(0, std::max<ssize_t>(length, 0)); };
  const std::string names = answer(listxattr(path, buffer.data(), buffer.size()));
  std::map<std::string, std::string> attributes;
  for (const std::string_view name : words(names, std::string_view("\0", 1)))
    attributes.emplace(name, answer(getxattr(path, name.data(), buffer.data(), buffer.size())));
  return attributes;
}

}  // namespace

PartFile::PartFile(std::filesystem::path target, std::string name)
    : target_(std::move(target)), name_(std::move(name)) {
  const bool replaces = access(target_.c_str(), F_OK) == 0;
  // A new file gets its mode from the umask or the folder's default ACL, as any other would.
  if (create_in(target_.parent_path(), replaces ? 0600 : 0666)) return;
  const int error = errno;
  if (!replaces || !create_in(temporary_folder(), 0600)) throw IoError("write", name_, error);
}

PartFile::~PartFile() {
  const std::scoped_lock lock(parts().mutex);
  if (parts().paths.erase(path_) != 0) unlink(path_.c_str());
  close(descriptor_);
}

bool PartFile::create_in(const std::filesystem::path& folder, mode_t mode) {
  constexpr std::size_t kLongestStem = 200;
  thread_local std::minstd_rand random(std::random_device{}());
  const std::scoped_lock lock(parts().mutex);
  for (;;) {
    path_ = folder / fmt::format(".{}.part-{:06x}", target_.filename().string().substr(0, kLongestStem),
                                 random() & 0xffffffU);
    if (!parts().paths.insert(path_).second) continue;
    descriptor_ = open(path_.c_str(), O_RDWR | O_CREAT | O_EXCL | O_CLOEXEC, mode);
    if (descriptor_ >= 0) return true;
    parts().paths.erase(path_);
    if (errno != EEXIST) return false;
  }
}

bool PartFile::take_on_metadata() const {
  struct stat old = {};
  if (stat(target_.c_str(), &old) != 0) return true;
  if (old.st_nlink > 1 || attributes_of(target_.c_str()) != attributes_of(path_.c_str())) return false;
  // Giving the file away could leave us unable to remove it, so only the group is changed.
  if (old.st_uid != geteuid() || fchown(descriptor_, old.st_uid, old.st_gid) != 0) return false;
  fchmod(descriptor_, old.st_mode & 07777U);  // some file systems have no modes
  return true;
}

// Space is claimed first, so that a full disk does not spoil the old file.
bool PartFile::copy_into_target() const {
  const int target = open(target_.c_str(), O_WRONLY | O_CLOEXEC);
  if (target < 0) return false;
  const off_t size = lseek(descriptor_, 0, SEEK_END);
  bool whole = size == 0 || fallocate(target, FALLOC_FL_KEEP_SIZE, 0, size) == 0 ||
               (errno != ENOSPC && errno != EDQUOT);
  for (off_t done = 0; whole && done < size;) whole = sendfile(target, descriptor_, &done, size - done) > 0;
  whole = whole && ftruncate(target, size) == 0 && (fsync(target) == 0 || errno == EINVAL);
  return close(target) == 0 && whole;
}

// Under the lock, so that a signal cannot end the process with the target half copied.
void PartFile::put_in_place() {
  const std::scoped_lock lock(parts().mutex);
  if (take_on_metadata() && rename(path_.c_str(), target_.c_str()) == 0) {
    parts().paths.erase(path_);
    if (const int folder = open(target_.parent_path().c_str(), O_RDONLY | O_CLOEXEC); folder >= 0) {
      fsync(folder);
      close(folder);
    }
  } else if (!copy_into_target()) {
    const IoError error("write", name_, errno);
    parts().paths.erase(path_);
    if (access(path_.c_str(), F_OK) != 0) throw IoError(error);
    throw Failure(kIoFailed, fmt::format("{}; what it should hold is kept in {}", error.what(), path_));
  }
}

void PartFile::abandon_all() {
  parts().mutex.lock();
  for (const std::string& path : parts().paths) unlink(path.c_str());
}

std::filesystem::path temporary_folder() {
  const char* named = secure_getenv("TMPDIR");
  return named != nullptr && *named != '\0' ? named : "/tmp";
}

int open_scratch_file() {
  const PartFile part(temporary_folder() / "tilelife", "a temporary file in " + temporary_folder().string());
  return dup(part.descriptor());
}

}  // namespace tilelife::driver
