// The tilelife library: this header is its whole interface.
#pragma once

#include <atomic>
#include <cstdint>
#include <functional>
#include <map>
#include <memory>
#include <optional>
#include <stdexcept>
#include <string>
#include <vector>

#define TILELIFE_API __attribute__((visibility("default")))

namespace tilelife {

// Bad input, a failure to read or write, or a limit reached. The message is the program's.
class TILELIFE_API Error : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

// Every Error is of one of these kinds.
class TILELIFE_API InputError : public Error {
 public:
  using Error::Error;
};
class TILELIFE_API FileError : public Error {
 public:
  explicit FileError(const std::string& message, int error_number = 0)
      : Error(message), error_number_(error_number) {}
  // The system's errno, or 0 if it gave none.
  [[nodiscard]] int error_number() const { return error_number_; }

 private:
  int error_number_;
};
// Of memory, coordinates or generations, or of what can be listed.
class TILELIFE_API LimitError : public Error {
 public:
  using Error::Error;
};
class TILELIFE_API Interrupted : public Error {
 public:
  using Error::Error;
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

// As `--engine`. Results never depend on it.
enum class Engine { kAuto, kTiles, kHash };

// While this is true, whatever steps, searches, reads or writes many cells throws Interrupted, and so
// does what has already begun to. Any thread, or a signal handler, may set it; clear it only between calls.
using StopFlag = std::atomic<bool>;

struct Options {
  int threads = 0;                 // 0 for the cores available
  std::uint64_t memory_limit = 0;  // in bytes; 0 for three quarters of what is available
  const StopFlag* stop = nullptr;  // it must outlive whatever is given these options, and its copies
};

// As `--rule` and `--board`. One that is empty leaves the pattern its own, or else Conway's rule on the
// plane.
struct Setting {
  std::string rule;
  std::string board;
};

// As `--soup` and the options that go with it.
struct Soup {
  std::int64_t width = 16;
  std::int64_t height = 16;
  double density = 0.5;
  std::uint64_t seed = 1;
  std::uint64_t index = 0;
  std::string symmetry = "C1";
  // If set, this is Catagolue's soup whose id is the root followed by the index. The symmetry then takes
  // Catagolue's names, and the size, density and seed must be left as they are.
  std::optional<std::string> root;
};

// As `--scatter` and the options that go with it.
struct Scatter {
  std::uint64_t count = 0;
  std::int64_t width = 0;
  std::int64_t height = 0;
  std::uint64_t seed = 1;
};

// From apgcode to count.
using Census = std::map<std::string, std::uint64_t>;

// A gun, puffer or rake. In each period it moves by the displacement, and emits these objects.
struct Source {
  std::uint64_t period = 1;
  Cell displacement;
  Census emits;
};

// What `tilelife fate` finds. What does not apply is empty.
struct Fate {
  std::string kind;  // dies, still, oscillator, spaceship, ash, growing or unknown; from check_period, no
  std::optional<std::uint64_t> settled_at;
  std::optional<std::uint64_t> population;  // at settled_at
  std::optional<std::uint64_t> period;
  std::optional<Cell> displacement;
  std::optional<Census> census;
  std::vector<Source> sources;  // of a growing pattern
  std::string json;             // as `fate -f json` prints it
};

// Live cells, a rule and a generation. It starts empty, at generation 0, under Conway's rule. Use
// it from one thread at a time. One that has been moved from may only be assigned to or destroyed.
class TILELIFE_API World {
 public:
  explicit World(const Options& options = {}, Engine engine = Engine::kAuto);
  // A copy has cells of its own, and the same options and engine.
  World(const World& other);
  World& operator=(const World& other);
  World(World&& other) noexcept;
  World& operator=(World&& other) noexcept;
  ~World();
  // Equal worlds have the same cells in the same places, and the same rule, board and generation.
  bool operator==(const World& other) const;
  bool operator!=(const World& other) const { return !(*this == other); }

  // Replace the cells, rule and generation, or throw and change nothing. This takes whatever `tilelife run`
  // does.
  void load(const std::string& pattern);
  // These replace them in the same way. A board with no size takes that of the pattern, soup or area.
  void load_as(const std::string& pattern, const Setting& setting);
  void parse(const std::string& text, const Setting& setting = {});  // the contents of a file
  void load_soup(const Soup& soup, const Setting& setting = {});
  void load_scatter(const World& pattern, const Scatter& scatter, const Setting& setting = {});
  void load_copy(const World& other);
  void clear(const Setting& setting = {});
  // A byte for each cell, row by row, with 0 for dead. It lies as an image file of that size would.
  // Several values with no 0 among them are refused.
  void load_array(const std::uint8_t* cells, std::int64_t width, std::int64_t height,
                  const Setting& setting = {});
  // What the program would have said of the pattern that was loaded last.
  [[nodiscard]] std::vector<std::string> warnings() const;

  // By suffix: .rle, .cells, .lif, .mc, .csv, .txt, .pbm, .pgm, .npy, each also with .gz; .tiles; .png.
  // Returns the program's warnings of what the format does not keep.
  std::vector<std::string> save(const std::string& path) const;  // NOLINT(modernize-use-nodiscard)
  // The picture that `save` draws, at most `side` pixels wide and high.
  [[nodiscard]] std::string to_png(int side = 1600) const;
  // What `save` would write under a suffix such as "rle" or "tiles".
  [[nodiscard]] std::string serialize(const std::string& format) const;

  // A board stays.
  void set_rule(const std::string& rule);
  [[nodiscard]] std::string rule() const;
  // Such as "torus:100x80"; empty if this is not a board.
  [[nodiscard]] std::string board() const;

  void set(Cell cell, bool alive = true);
  [[nodiscard]] bool alive(Cell cell) const;
  // In reading order. `visit` must not change the world. Throws if the cells are far too many to visit.
  void for_each_cell(const std::function<void(Cell)>& visit) const;

  // These two change nothing if a live cell would lie off the grid. At the memory limit, or when they are
  // interrupted, some of the cells have been set.
  void set_cells(const std::vector<Cell>& cells, bool alive = true);
  // Adds the live cells of `pattern`, with the top left of their bounds at `corner`. They are first turned by
  // 0, 90, 180 or 270 degrees clockwise, and then perhaps flipped left to right. A world that
  // was given a rule keeps it. Otherwise a rule that `pattern` names becomes the world's, and is refused if
  // the world's file or an earlier pattern named another, or it has been stepped under another.
  void place(const World& pattern, Cell corner, int turn = 0, bool flip = false);

  // In reading order. Throws if the list would pass the memory limit.
  [[nodiscard]] std::vector<Cell> cells() const;
  // Writes 0 or 1 for each cell of the window, row by row.
  void to_array(const Bounds& window, std::uint8_t* cells) const;
  // The populations, up to 2^64 - 1, of the squares that tile the window from its top left, row by row.
  // This is quick however many cells they hold.
  [[nodiscard]] std::vector<std::uint64_t> count_squares(const Bounds& window, std::int64_t side) const;

  // Throws at the memory limit or the edge of the coordinates, leaving a whole generation.
  void step(std::uint64_t generations = 1);
  // The same, but it stops at a whole generation once `keep_going` says no, and returns whether it went all
  // the way. That is asked often, on this thread, and may use nothing of the world but generation().
  bool step_while(std::uint64_t generations, const std::function<bool()>& keep_going);

  // As `tilelife fate` with `--limit`, and with `--period`. They work on a copy.
  [[nodiscard]] Fate fate(std::uint64_t limit = 100'000) const;
  [[nodiscard]] Fate check_period(std::uint64_t generations) const;

  [[nodiscard]] std::uint64_t generation() const;
  // Throws if 64 bits cannot hold it.
  [[nodiscard]] std::uint64_t population() const;
  // In decimal digits, however large it is.
  [[nodiscard]] std::string population_text() const;
  // Empty when nothing lives.
  [[nodiscard]] std::optional<Bounds> bounds() const;
  // As printed by `tilelife run --digest`. Throws if the cells are far too many to visit.
  [[nodiscard]] std::uint64_t digest() const;
  // With the defaults worked out.
  [[nodiscard]] Options options() const;

 private:
  struct State;
  std::unique_ptr<State> state_;
};

// Boards of one size, one after another. Each is an array as for World::load_array.
struct Boards {
  const std::uint8_t* cells = nullptr;
  std::int64_t count = 1;
  std::int64_t width = 0;
  std::int64_t height = 0;
};

// Writes the boards as they are so many generations on, as 0 and 1. `after` may be their own cells. The
// setting's board is "torus", the default, or "walls". If this throws, only some may have been written.
TILELIFE_API void step(const Boards& boards, std::uint8_t* after, std::uint64_t generations = 1,
                       const Setting& setting = {}, const Options& options = {});
// Likewise writes a frame of all the boards for generation 0, and for each multiple of `every` up to
// `generations`.
TILELIFE_API void history(const Boards& boards, std::uint8_t* frames, std::uint64_t generations,
                          std::uint64_t every = 1, const Setting& setting = {}, const Options& options = {});
// The room that those frames need. Throws LimitError if it passes the memory limit.
TILELIFE_API std::size_t history_bytes(std::uint64_t frame_bytes, std::uint64_t generations,
                                       std::uint64_t every = 1, const Options& options = {});

// What `tilelife batch --census` counts in `count` soups, from `first` on by index. `limit` is as for a fate.
TILELIFE_API Census census(std::uint64_t count, const Soup& first = {}, const Setting& setting = {},
                           std::uint64_t limit = 100'000, const Options& options = {});

}  // namespace tilelife
