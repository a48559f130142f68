// Runs the built program as a user would: from a shell, in a folder of its own.
#pragma once

#include <gtest/gtest.h>

#include <filesystem>
#include <string>

namespace tilelife::test {

struct Result {
  int status;
  std::string out;
  std::string err;
};

std::string read_file(const std::filesystem::path& path);

testing::AssertionResult contains(const std::string& text, const std::string& part);

class Shell : public testing::Test {
 protected:
  Shell();
  ~Shell() override;

  // Bash, with tilelife on the PATH. `await COMMAND...` repeats a command until it succeeds.
  // $PYTHON is the one that has numpy: that of scripts/environment.yml, or else the system's.
  [[nodiscard]] Result shell(const std::string& script) const;
  // The standard output of a script that must succeed, in every part of every pipeline.
  // NOLINTNEXTLINE(modernize-use-nodiscard): also run for its effects
  std::string out(const std::string& script) const;
  // The script must fail with this status and message, and print no results.
  void expect_failure(const std::string& script, int status, const std::string& message) const;
  [[nodiscard]] bool has_program(const std::string& name) const {
    return shell("command -v " + name).status == 0;
  }
  // The most memory that a command held, which must end with this status.
  [[nodiscard]] double peak_megabytes(const std::string& command, int status = 0) const;

  void write(const std::string& name, const std::string& bytes) const;
  [[nodiscard]] std::string read(const std::string& name) const { return read_file(folder_ / name); }

 private:
  std::filesystem::path scratch_;
  std::filesystem::path folder_;
};

}  // namespace tilelife::test
