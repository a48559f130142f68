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

// What the other program says of some generations.
struct Claims {
  std::string file;
  std::string_view noun;                // for each, such as "row"
  std::vector<Generation> generations;  // in order, and at least one
  // To be called in order, and at most once for each.
  std::function<std::optional<Difference>(std::size_t index, const Frame&)> compare;
  bool needs_cells = true;
  bool needs_digests = false;
  bool has_header = false;
};

// A check passes only if all that the other program gives agrees, and that includes the run's last
// generation.
class Expectations {
 public:
  // A table that could also be the cells of the last generation passes if either reading does.
  explicit Expectations(Claims claims, std::optional<Claims> other_reading = {})
      : claims_(std::move(claims)), other_reading_(std::move(other_reading)) {}

  // Of those that are there to check.
  [[nodiscard]] Generation last_generation() const { return claims_.generations.back(); }
  [[nodiscard]] std::size_t size() const { return end_ - first_; }
  [[nodiscard]] std::string_view noun() const { return claims_.noun; }
  [[nodiscard]] bool needs_digests() const { return claims_.needs_digests; }
  [[nodiscard]] bool needs_cells() const { return claims_.needs_cells || other_reading_; }

  // Drops those outside a run, and returns how many. Unless the user has named its end, any generation after
  // the start will do as the last.
  std::size_t keep_between(const Schedule& run, bool is_asked);

  // The generation of the next to compare.
  [[nodiscard]] std::optional<Generation> next() const;
  // Compares those for this frame's generation, up to the first that differs.
  std::optional<Difference> compare(const Frame& frame);

 private:
  Claims claims_;
  std::optional<Claims> other_reading_;
  std::size_t first_ = 0;
  std::size_t next_ = 0;
  std::size_t end_ = claims_.generations.size();
  Generation last_of_run_ = 0;
  // What is wrong even if all agree. It is told as soon as they have.
  std::optional<Difference> lack_;
  std::optional<Difference> held_;  // until the other reading has been tried
};

// Tells what the path holds, and reads enough to know its generations. `start` is the run's first.
std::unique_ptr<Expectations> expect(const CheckRequest& request, const CellSource& start, Console& console);

// For that function. Nothing if there are no rows, or no header and two that differ for one generation.
std::optional<Claims> claims_of_table(std::unique_ptr<ByteSource> source, Console& console);

}  // namespace tilelife::driver
