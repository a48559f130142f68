#include "driver/support/io/file_identity.hpp"

#include <algorithm>
#include <filesystem>

#include "driver/support/errors.hpp"

namespace tilelife::driver {
namespace {

thread_local InputLog* current_log = nullptr;

}  // namespace

bool is_same_file(const std::string& a, const std::string& b) {
  namespace fs = std::filesystem;
  std::error_code ignored;
  const auto path_of = [&](const std::string& name) {
    return fs::absolute(name == "-" ? "/dev/stdout" : name, ignored);
  };
  if (fs::exists(path_of(a), ignored))
    return fs::is_regular_file(path_of(a), ignored) && fs::equivalent(path_of(a), path_of(b), ignored);
  return fs::weakly_canonical(path_of(a), ignored) == fs::weakly_canonical(path_of(b), ignored);
}

bool is_a_file(const std::string& path) {
  std::error_code ignored;
  return std::filesystem::exists(path, ignored) && !std::filesystem::is_directory(path, ignored);
}

bool is_passing_input(const std::string& path) {
  std::error_code ignored;
  return path == "-" || path == "/dev/stdin" || std::filesystem::is_other(path, ignored);
}

void refuse_shared_outputs(const std::vector<std::string>& outputs) {
  for (auto output = outputs.begin(); output != outputs.end(); ++output) {
    for (auto earlier = outputs.begin(); earlier != output; ++earlier) {
      if (*output != "-" && *earlier == "-" && *output != "/dev/stdout" && is_same_file(*output, *earlier))
        throw BadValue(*output + " is also where standard output goes");
      if (*earlier != "-" && is_same_file(*output, *earlier))
        throw BadValue(*output + " is named for two outputs");
    }
  }
}

InputLog::InputLog() { current_log = this; }
InputLog::~InputLog() { current_log = nullptr; }

void InputLog::note(const std::string& path) {
  if (current_log != nullptr) current_log->paths_.push_back(path == "-" ? "/dev/stdin" : path);
}

bool InputLog::has(const std::string& output) const {
  return output != "-" &&
         std::ranges::any_of(paths_, [&](const std::string& input) { return is_same_file(output, input); });
}

void InputLog::refuse(const std::string& output) const {
  if (has(output)) throw BadValue(output + " is both an input and an output; write to another name");
}

}  // namespace tilelife::driver
