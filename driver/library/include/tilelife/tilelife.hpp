// The tilelife library. Everything in this header keeps working in later releases.
#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <stdexcept>
#include <string>

#define TILELIFE_API __attribute__((visibility("default")))

namespace tilelife {

// Bad input, a failure to read or write, or a limit reached. The message is the program's.
class TILELIFE_API Error : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

// x grows rightward and y downward. Both run from -2^61 to 2^61 - 1.
struct Cell {
  std::int64_t x = 0;
  std::int64_t y = 0;
};

// Includes both corners.
struct Bounds {
  Cell min;
  Cell max;
};

struct Options {
  int threads = 0;                 // 0 for the cores available
  std::uint64_t memory_limit = 0;  // in bytes; 0 for three quarters of what is available
};

// Live cells, a rule and a generation. It starts empty, at generation 0, under Conway's rule. Use
// it from one thread at a time. One that has been moved from may only be assigned to or destroyed.
class TILELIFE_API World {
 public:
  explicit World(const Options& options = {});
  World(World&& other) noexcept;
  World& operator=(World&& other) noexcept;
  ~World();

  // Replace the cells, rule and generation, or throw and change nothing. `load` takes whatever
  // `tilelife run` does, and `parse` the contents of a file.
  void load(const std::string& pattern);
  void parse(const std::string& text);
  // By suffix: .rle, .cells, .lif, .mc, each also with .gz, or .tiles.
  void save(const std::string& path) const;

  void set_rule(const std::string& rule);
  [[nodiscard]] std::string rule() const;

  void set(Cell cell, bool alive = true);
  [[nodiscard]] bool alive(Cell cell) const;
  // In reading order. `visit` must not change the world. Throws if the cells are far too many to visit.
  void for_each_cell(const std::function<void(Cell)>& visit) const;

  // Throws at the memory limit or the edge of the coordinates, leaving a whole generation.
  void step(std::uint64_t generations = 1);

  [[nodiscard]] std::uint64_t generation() const;
  // Throws if 64 bits cannot hold it.
  [[nodiscard]] std::uint64_t population() const;
  // In decimal digits, however large it is.
  [[nodiscard]] std::string population_text() const;
  // Empty when nothing lives.
  [[nodiscard]] std::optional<Bounds> bounds() const;
  // As printed by `tilelife run --digest`. Throws if the cells are far too many to visit.
  [[nodiscard]] std::uint64_t digest() const;

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace tilelife
