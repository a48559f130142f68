// What `--check` holds a run against: another program's figures or boards for some generations.
#pragma once

#include "driver/patterns/readers/pattern_file.hpp"
#include "driver/support/io/byte_source.hpp"
#include "driver/tasks/check/difference.hpp"
#include "driver/tasks/run/report.hpp"
#include "driver/tasks/run/schedule.hpp"

namespace tilelife::driver {

struct CheckRequest {
  std::string path;
  std::optional<Generation> last;  // if the user has said
  std::optional<Every> every;
  LoadOptions reading;
  // Off a board, a picture is taken to cover the first of these that has its size.
  std::vector<Box> likely_areas;
};

// A check passes only if all that the other program gives agrees, and that includes the run's last
// generation.
class Expectations : Pinned {
 public:
  virtual ~Expectations() = default;

  // Of those that are there to check.
  [[nodiscard]] Generation last_generation() const { return generations_.back(); }
  [[nodiscard]] std::size_t size() const { return end_ - first_; }
  [[nodiscard]] std::string_view noun() const { return noun_; }
  [[nodiscard]] bool needs_digests() const { return needs_digests_; }
  [[nodiscard]] bool needs_cells() const { return needs_cells_ || other_reading_; }

  // Drops those outside a run, and returns how many. Unless the user has named its end, any generation after
  // the start will do as the last.
  std::size_t keep_between(const Schedule& run, bool is_asked);
  // For a file that could also be the cells of the last generation: it passes if either reading does.
  void allow_other_reading(std::unique_ptr<Expectations> other) { other_reading_ = std::move(other); }

  // The generation of the next to compare.
  [[nodiscard]] std::optional<Generation> next() const;
  // Compares those for this frame's generation, up to the first that differs.
  std::optional<Difference> compare(const Frame& frame);

 protected:
  // `noun` is what each is called, such as "row". The generations are in order, and at least one.
  void expect(std::string name, std::string_view noun, std::vector<Generation> generations);

  bool needs_digests_ = false;
  bool needs_cells_ = false;

 private:
  virtual std::optional<Difference> compare_one(std::size_t index, const Frame& frame) = 0;

  std::string name_;
  std::string_view noun_;
  std::vector<Generation> generations_;
  std::size_t first_ = 0;
  std::size_t next_ = 0;
  std::size_t end_ = 0;
  Generation last_of_run_ = 0;
  // What is wrong even if all agree. It is told as soon as they have.
  std::optional<Difference> lack_;
  std::unique_ptr<Expectations> other_reading_;
  std::optional<Difference> held_;  // until the other reading has been tried
};

// Tells what the path holds, and reads enough to know its generations. `start` is the run's first.
std::unique_ptr<Expectations> expect(const CheckRequest& request, const CellSource& start, Console& console);

// The two kinds, for that function. Each call of this reads the file from its start.
using OpenAgain = std::function<std::unique_ptr<ByteSource>()>;
struct ExpectedTable {
  std::unique_ptr<Expectations> rows;  // null if there are none, or no header and two for one generation
  bool has_header = false;
  Generation first_generation = 0;
  std::vector<std::string> unknown_columns;
};
ExpectedTable expect_rows(std::unique_ptr<ByteSource> source);
// With no `open`, the path has a %d.
std::unique_ptr<Expectations> expect_boards(const CheckRequest& request, OpenAgain open,
                                            const CellSource& start, Console& console);

}  // namespace tilelife::driver
