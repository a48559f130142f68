// A checkpoint is a snapshot with a record of the run that wrote it. The record lets the same command carry
// on and another be refused. It is in the same file, so that no crash can put the two out of step.
#pragma once

#include <optional>
#include <tuple>

#include "driver/patterns/snapshot.hpp"
#include "driver/tasks/run/schedule.hpp"

namespace tilelife::driver {

// Stored in checkpoints, so a field may only be added at the end, and must then be optional.
struct RunRecord {
  std::string start;  // a fingerprint of the first generation; empty if that was the checkpoint itself
  Generation first = 0;
  Generation last = 0;
  std::string goal;           // as it was asked for, such as "+100"
  Generation shows_from = 0;  // those before it have been shown
  // The options that shaped the file of rows, if there is one, and how much of it is final.
  std::string row_options;
  FilePrefix rows;
  std::string plot;  // generations and their populations, with blanks between

  static auto fields(auto& self) {
    return std::tie(self.start, self.first, self.last, self.goal, self.shows_from, self.row_options,
                    self.rows.bytes, self.rows.checksum, self.plot);
  }
};

class Checkpoint {
 public:
  // Throws unless the path is free or holds a snapshot.
  explicit Checkpoint(std::string path);

  [[nodiscard]] const std::string& path() const { return path_; }
  // The generation that the file holds, if it exists.
  [[nodiscard]] std::optional<Generation> generation() const { return generation_; }
  RunRecord& record() { return record_; }

  // Refuses the file unless it is new, or was made by a run from this start.
  void claim_for(const CellSource& start);
  // The same, for a start that was read from the file itself.
  void claim_as_start(const CellSource& start);
  // Makes the schedule what is left of an unbroken run's. Refuses a goal that the file has passed.
  void join(Schedule& schedule, const Goal& goal, bool has_row_file);
  // What is to be kept of a file of rows, or of none if the path is empty. Refuses one that does not hold the
  // rows up to the checkpoint. Each save records the result as it then is.
  FilePrefix& claim_rows(const std::string& path, const std::string& options);

  // Does nothing if the file holds a later generation, or just this.
  void save(const CellSource& cells, const PatternInfo& info);

 private:
  // Returns what the file records now.
  RunRecord look();
  [[noreturn]] void refuse(std::string_view cause) const;

  std::string path_;
  std::optional<Generation> generation_;
  SnapshotHead head_;
  bool is_start_ = false;
  RunRecord record_;
};

}  // namespace tilelife::driver
