#pragma once

#include <atomic>
#include <deque>

#include "driver/patterns/readers/pattern_cutter.hpp"
#include "driver/tasks/batch/batch_request.hpp"

namespace tilelife::driver {

// The patterns in a batch's files and folders, in order. The next few files wait in a ring, where any thread
// may cut them up beforehand. Whatever it cannot, such as a pipe, a stack, or a large or damaged file, is
// streamed when its turn comes.
class BatchFiles {
 public:
  BatchFiles(const BatchRequest& request, std::vector<std::string> own_outputs);

  // For any thread, at any time. Cuts up the files that are on offer.
  void read_ahead();

  // The rest are for one thread at a time.
  std::optional<CutPattern> next();
  // Fills the ring, from which readers are to claim so many files at once.
  void offer(std::size_t files_per_claim);
  // Whether next() would neither read nor wait.
  [[nodiscard]] bool has_one_at_hand() const;
  // Of those known so far.
  [[nodiscard]] std::size_t files_left() const { return paths_to_come_.size() + offered_ - begun_; }
  // The stack whose next board comes next, or null.
  [[nodiscard]] const Raster* stack() const { return cutter_ ? cutter_->stack() : nullptr; }

 private:
  struct Path {
    std::string text;
    bool may_be_folder = true;
  };
  struct File {
    std::string path;
    std::vector<CutPattern> patterns;  // all of them, or none
    std::size_t counted_bytes = 0;
    std::atomic<bool> is_ready = false;  // until then, it belongs to whoever has claimed it
  };

  void list_folder(const std::string& path);
  bool claim_and_read();
  bool begin_file();
  std::optional<CutPattern> stream_pattern();

  const BatchRequest& request_;
  std::vector<std::string> own_outputs_;
  std::vector<File> ring_;
  std::size_t most_bytes_ahead_;
  std::deque<Path> paths_to_come_;  // the next is last
  std::size_t begun_ = 0;
  // The file that is being handed out.
  std::string path_;
  std::uint64_t picked_ = 0;
  std::vector<CutPattern> patterns_;
  bool is_streaming_ = false;
  std::optional<PatternCutter> cutter_;

  // Files are offered, claimed and begun in order, and have their places in the ring by those counts.
  alignas(64) std::atomic<std::size_t> claimed_ = 0;
  std::atomic<std::size_t> offered_ = 0;
  std::atomic<std::size_t> files_per_claim_ = 1;
  std::atomic<std::size_t> bytes_ahead_ = 0;
};

}  // namespace tilelife::driver
