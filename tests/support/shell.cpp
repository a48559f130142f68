#include "tests/support/shell.hpp"

#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include <csignal>
#include <fstream>
#include <sstream>

namespace tilelife::test {

std::string read_file(const std::filesystem::path& path) {
  std::ostringstream bytes;
  bytes << std::ifstream(path, std::ios::binary).rdbuf();
  return bytes.str();
}

testing::AssertionResult contains(const std::string& text, const std::string& part) {
  if (text.find(part) != std::string::npos) return testing::AssertionSuccess();
  return testing::AssertionFailure() << '"' << part << "\" is not in:\n" << text;
}

Shell::Shell() {
  std::string name = std::filesystem::temp_directory_path() / "tilelife-test-XXXXXX";
  if (mkdtemp(name.data()) == nullptr) throw std::runtime_error("no temporary folder");
  scratch_ = name;
  folder_ = scratch_ / "work";
  std::filesystem::create_directory(folder_);
}

Shell::~Shell() {
  std::error_code ignored;
  std::filesystem::remove_all(scratch_, ignored);
}

Result Shell::shell(const std::string& script) const {
  std::ofstream(scratch_ / "script")
      << "cd '" << folder_.string() << "'; exec </dev/null >../out 2>../err\n"
      << "PATH='" TILELIFE_BINARY_DIR "':$PATH:/usr/games; SOURCE='" TILELIFE_SOURCE_DIR "'\n"
      << "PYTHON=/usr/bin/python3; test -d \"$CONDA_PREFIX/include/xsimd\" && PYTHON=python3\n"
      << "set -m  # or background jobs would ignore SIGINT\n"
      << "await() { for _ in {1..6000}; do \"$@\" && return; sleep 0.01; done; return 1; }\n"
      << script << '\n';
  std::string program = "bash";
  std::string path = scratch_ / "script";
  char* const arguments[] = {program.data(), path.data(), nullptr};
  pid_t child = 0;
  int status = 0;
  // However the tests were started, the program must not find signals ignored.
  posix_spawnattr_t attributes;
  posix_spawnattr_init(&attributes);
  sigset_t all;
  sigfillset(&all);
  posix_spawnattr_setsigdefault(&attributes, &all);
  posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETSIGDEF | POSIX_SPAWN_SETSID);
  if (posix_spawnp(&child, "bash", nullptr, &attributes, arguments, environ) != 0 ||
      waitpid(child, &status, 0) != child) {
    throw std::runtime_error("cannot run bash");
  }
  return {WIFEXITED(status) ? WEXITSTATUS(status) : -1, read_file(scratch_ / "out"),
          read_file(scratch_ / "err")};
}

std::string Shell::out(const std::string& script) const {
  const Result result = shell("set -e -o pipefail\n" + script);
  EXPECT_EQ(result.status, 0) << script << '\n' << result.err;
  return result.out;
}

void Shell::expect_failure(const std::string& script, int status, const std::string& message) const {
  const Result result = shell(script);
  EXPECT_EQ(result.status, status) << script;
  EXPECT_TRUE(contains(result.err, message)) << script;
  EXPECT_EQ(result.out, "") << script;
}

double Shell::peak_megabytes(const std::string& command, int status) const {
  const Result result = shell("/usr/bin/time -o peak -f %M " + command + " >/dev/null");
  EXPECT_EQ(result.status, status) << command << '\n' << result.err;
  return std::stod(out("tail -n 1 peak")) * 1024 / 1e6;
}

void Shell::write(const std::string& name, const std::string& bytes) const {
  std::filesystem::create_directories((folder_ / name).parent_path());
  std::ofstream(folder_ / name, std::ios::binary) << bytes;
}

}  // namespace tilelife::test
