#pragma once

#include <filesystem>
#include <string>

#include "driver/support/pinned.hpp"

namespace tilelife::driver {

// The hidden file in which a new version of `target` grows, so that a failure leaves the old as it was.
// It is removed on destruction, unless it has been put in place or is the only whole copy.
class PartFile : Pinned {
 public:
  // Throws IoError, in which the target is called `name`.
  PartFile(std::filesystem::path target, std::string name);
  ~PartFile();

  [[nodiscard]] int descriptor() const { return descriptor_; }

  // By renaming. Where that is refused, or would lose the old file's links, owner or attributes, by
  // copying into the old file.
  void put_in_place();

  // For a process that is about to end: removes all part files, and keeps any more from being made.
  static void abandon_all();

 private:
  bool create_in(const std::filesystem::path& folder, mode_t mode);
  [[nodiscard]] bool take_on_metadata() const;
  [[nodiscard]] bool copy_into_target() const;

  std::filesystem::path target_;
  std::string name_;
  std::string path_;
  int descriptor_ = -1;
};

// $TMPDIR, or /tmp.
std::filesystem::path temporary_folder();

// A file that has no name, for reading and writing. Throws IoError.
int open_scratch_file();

}  // namespace tilelife::driver
