// Tells when two names mean one file, so that no output lands on an input or on another output.
#pragma once

#include <string>
#include <vector>

#include "driver/support/pinned.hpp"

namespace tilelife::driver {

// Through any links. Pipes and devices are never the same as anything. "-" is standard output.
bool is_same_file(const std::string& a, const std::string& b);

// Whether there is anything at the path but a folder.
bool is_a_file(const std::string& path);

// Whether an input is standard input, a pipe or a device, which a command typed again would not find.
bool is_passing_input(const std::string& path);

// Throws BadValue if two of the outputs are one file. List standard output first.
void refuse_shared_outputs(const std::vector<std::string>& outputs);

// While this lives, it learns of every file that this thread opens to read.
class InputLog : Pinned {
 public:
  InputLog();
  ~InputLog();

  // "-" is standard input.
  static void note(const std::string& path);

  [[nodiscard]] bool has(const std::string& output) const;
  // Throws BadValue if `output` is one of them.
  void refuse(const std::string& output) const;
  [[nodiscard]] const std::vector<std::string>& paths() const { return paths_; }

 private:
  std::vector<std::string> paths_;
};

}  // namespace tilelife::driver
