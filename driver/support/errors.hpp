#pragma once

#include <csignal>
#include <cstdint>
#include <stdexcept>
#include <string>
#include <string_view>

#include "tiles/model/engine.hpp"

namespace tilelife::driver {

// Exit statuses. A signal gives kSignalBase plus its number.
enum Status : int {
  kDone = 0,
  kIoFailed = 1,
  kBadInput = 2,
  kStoppedAtLimit = 3,
  kCheckDiffers = 4,
  kSignalBase = 128,
  kPipeClosed = kSignalBase + SIGPIPE  // the reader of our output has gone, which needs no message
};

// Where something stands in a text. Lines and columns count from 1.
struct Place {
  std::string file;
  std::uint64_t line = 1;
  std::uint64_t column = 1;

  [[nodiscard]] std::string text() const {
    return file + ":" + std::to_string(line) + ":" + std::to_string(column);
  }
};

// Anything that ends a command with a message and a status.
class Failure : public std::runtime_error {
 public:
  Failure(int status, const std::string& message, bool has_place = false)
      : std::runtime_error(message), status_(status), has_place_(has_place) {}

  [[nodiscard]] int status() const { return status_; }
  // Whether the message begins with a file's name, and so needs no program name before it.
  [[nodiscard]] bool has_place() const { return has_place_; }

 private:
  int status_;
  bool has_place_;
};

// A bad option or value. Whoever knows where it came from may catch it and add the place.
class BadValue : public Failure {
 public:
  explicit BadValue(const std::string& message) : Failure(kBadInput, message) {}
};

class InputError : public Failure {
 public:
  InputError(const Place& place, std::string_view message)
      : Failure(kBadInput, place.text() + ": " + std::string(message), true) {}
};

class IoError : public Failure {
 public:
  // Reads "cannot <action> <path>: <what the system says of `error_number`>".
  IoError(std::string_view action, std::string_view path, int error_number);

  [[nodiscard]] int error_number() const { return error_number_; }

 private:
  int error_number_;
};

// Where an engine has stopped short, to follow the word "stopped".
std::string limit_reached(tiles::Stop stop, const tiles::EngineOptions& options);

// Inside a `catch`: whatever was thrown, as a Failure.
Failure current_failure();

// Calls `parse`, and reports a BadValue or a lack of room as an error at `place`.
template <class Parse>
auto parse_at(const Place& place, const Parse& parse) {
  try {
    return parse();
  } catch (const BadValue& error) {
    throw InputError(place, error.what());
  } catch (tiles::MemoryLimitError& error) {
    if (error.place.empty()) error.place = place.text();
    throw;
  }
}

}  // namespace tilelife::driver
