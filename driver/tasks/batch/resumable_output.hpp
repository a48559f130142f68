#pragma once

#include <memory>

#include "driver/support/io/output.hpp"
#include "driver/tasks/batch/batch_request.hpp"

namespace tilelife::driver {

// What a resume file holds. A field may only be added at the end, and must then be optional.
struct BatchState {
  std::string settings;
  FilePrefix rows;
  Totals totals;
  std::uint64_t is_finished = 0;
  FileChecksums placed_files;

  static auto fields(auto& self) {
    return std::tie(self.settings, self.rows.bytes, self.rows.checksum, self.totals, self.is_finished,
                    self.placed_files);
  }
};

BatchState read_resume_file(const std::string& path);

// Throws BadValue if the path is a checkpoint, or an output of an unfinished batch, which the caller does not
// carry on.
void refuse_to_replace_saved_work(const std::string& path);

// A batch's rows and totals. Beside the file of rows, or else beside the census, it keeps a resume file,
// which says how much of the rows is final and holds the totals up to there.
class ResumableOutput {
 public:
  // `settings` are the options that the batch must repeat to carry on. No file changes until open().
  ResumableOutput(std::string rows_path, const std::string& census_path, std::string settings);

  // Empty if neither is an ordinary file.
  static std::string resume_path(const std::string& rows_path, const std::string& census_path);

  // Passes over the inputs that some totals cover, and says whether they are the same. Where the totals may
  // be dropped, it may also say no without looking.
  using Skip = std::function<bool(const Totals&, bool may_drop)>;
  // Takes up what the resume file holds, if that is this batch's work. Other work is refused with BadValue,
  // unless it is finished and `replaces_finished`.
  void take_up_earlier_work(bool prints_rows, bool replaces_finished, const Skip& skip);

  [[nodiscard]] const Totals& totals() const { return state_.totals; }
  // Empty if the batch cannot be carried on.
  [[nodiscard]] const std::string& resume_file() const { return resume_path_; }
  // Whether the batch is being run again for its rows, and is still short of what the files hold.
  [[nodiscard]] bool is_behind() const { return state_.totals.numbers_used < numbers_kept_; }

  // Cuts the rows back to what is final, and writes the header if there is none yet.
  void open(const std::string& header);
  void add(const ChunkResult& result, std::size_t most_samples);
  void flush();
  // Makes everything so far final. Any thread may call it, so it does not wait for rows in a pipe.
  void commit();
  void close();
  // After close(), once the batch has done every input and written its census.
  void mark_finished();

 private:
  [[nodiscard]] std::string difference_from(const BatchState& earlier) const;
  void write_resume_file() const;

  std::string rows_path_;
  std::string resume_path_;
  bool writes_in_place_;
  bool is_closed_ = false;
  std::uint64_t numbers_kept_ = 0;
  BatchState state_;
  std::unique_ptr<Output> rows_;
};

}  // namespace tilelife::driver
