#include "driver/tasks/run/checkpoint.hpp"

#include <fmt/format.h>

#include "driver/patterns/rules/rule_text.hpp"
#include "driver/patterns/writers/save.hpp"
#include "driver/support/escape.hpp"
#include "driver/support/packing.hpp"

namespace tilelife::driver {
namespace {

class ChecksumOutput final : public Output {
 public:
  FilePrefix written;

 private:
  void deliver(std::string_view bytes) override { written.add(bytes); }
};

// A digest visits every tile, which for a vast tree could take years, so its snapshot is summed instead.
std::uint64_t fingerprint_of_cells(const CellSource& cells) {
  constexpr std::size_t kMostTilesToDigest = std::size_t{1} << 24;
  if (cells.quadtree_level() == 0 || cells.tile_count() <= kMostTilesToDigest) return cells.digest();
  ChecksumOutput sum;
  write_snapshot(cells, {}, sum);
  sum.flush();
  return sum.written.bytes << 32U | sum.written.checksum;
}

std::string rule_and_grid(const tiles::Rule& rule, bool is_board) {
  return rule_name(rule) + (is_board ? " as a board" : "");
}

// A snapshot's note is one line. The record's own texts have neither tabs nor line feeds.
std::string with_swapped(std::string text, char from, char to) {
  std::ranges::replace(text, from, to);
  return text;
}

}  // namespace

Checkpoint::Checkpoint(std::string path) : path_(std::move(path)) {
  std::optional<PatternFormat> format = PatternFormat::of_path(path_);
  if (format && format->write == nullptr) format.reset();  // a checkpoint may be called state.txt
  if (!is_plain_file(path_) || (format && (format->write != write_snapshot || format->gzipped)))
    throw BadValue("--checkpoint: a checkpoint is a snapshot file, so name it like run.tiles");
  check_writable(path_);
  record_ = look();
}

RunRecord Checkpoint::look() {
  generation_.reset();
  if (!has_content(path_)) return {};
  const std::unique_ptr<ByteSource> source = open_file(path_);
  if (!is_snapshot(*source)) refuse("exists and is no snapshot, so it will not be replaced");
  head_ = read_snapshot_head(*source);
  generation_ = head_.generation;
  return head_.note.empty() ? RunRecord() : unpack<RunRecord>(with_swapped(head_.note, '\t', '\n'));
}

void Checkpoint::refuse(std::string_view cause) const {
  throw BadValue(fmt::format("--checkpoint: {0} {1}; to start afresh, remove {0} or name another checkpoint",
                             path_, cause));
}

void Checkpoint::claim_for(const CellSource& start) {
  const std::string fingerprint =
      fmt::format("{:016x} {} {}", fingerprint_of_cells(start), start.generation(),
                  rule_and_grid(start.rule(), start.rule().topology().is_board));
  if (generation_ && record_.start != fingerprint) {
    refuse(fmt::format("holds generation {0} of {1}, which 'tilelife run {2} --checkpoint {2}' carries on",
                       *generation_,
                       record_.start.empty() ? "a run whose start it does not record"
                                             : "a run with other cells, or another rule or grid",
                       shell_path(path_)));
  }
  record_.start = fingerprint;
  record_.first = start.generation();
}

void Checkpoint::claim_as_start(const CellSource& start) {
  const std::string own = rule_and_grid(parse_rule(head_.rule), head_.is_board);
  const std::string asked = rule_and_grid(start.rule(), start.rule().topology().is_board);
  if (own != asked) {
    throw BadValue(fmt::format("--checkpoint: {} holds a run of {}; name another checkpoint for one of {}",
                               path_, own, asked));
  }
  if (head_.note.empty()) record_.first = head_.generation;
  is_start_ = true;
}

void Checkpoint::join(Schedule& schedule, const Goal& goal, bool has_row_file) {
  const std::string asked = fmt::format("{}{}", goal.relative ? "+" : "", goal.number);
  if (const Generation saved = head_.generation; !head_.note.empty()) {
    // From the checkpoint itself, +N counts from where that unfinished run began.
    if (is_start_ && record_.goal == asked && saved < record_.last) schedule.last = record_.last;
    if (schedule.last < saved)
      refuse(fmt::format("is already at generation {}, past {}", saved, schedule.last));
    // Standard output is new each time, so without a stride it still gets something to see.
    const bool shows_saved = !schedule.every && !has_row_file && (is_start_ || saved == schedule.last);
    if (!shows_saved) schedule.first = record_.first;
    schedule.shows_from = shows_saved ? saved : record_.shows_from;
  }
  record_.goal = asked;
  record_.last = schedule.last;
}

FilePrefix& Checkpoint::claim_rows(const std::string& path, const std::string& options) {
  const std::string earlier = std::exchange(record_.row_options, path.empty() ? "" : options);
  // Rows may begin at a checkpoint only if that is the start that was named.
  if (path.empty() || !generation_ || (is_start_ && earlier.empty() && !has_content(path))) {
    record_.rows = {};
  } else if (earlier.empty()) {
    refuse("is of a run that did not write its rows to " + path);
  } else if (earlier != options) {
    refuse("is of a run whose rows are those of " + earlier);
  } else if (!record_.rows.begins(path)) {
    refuse("follows rows that " + path + " does not hold, as it has been changed or lost");
  }
  return record_.rows;
}

void Checkpoint::save(const CellSource& cells, const PatternInfo& info) {
  if (look().start != record_.start && generation_) refuse("has meanwhile been written by another run");
  const std::string note = with_swapped(pack(record_), '\n', '\t');
  if (cells.generation() < generation_ || (cells.generation() == generation_ && note == head_.note)) return;
  const std::unique_ptr<Output> file = create_file(path_);
  write_snapshot_with_note(cells, info, note, *file);
  file->finish();
}

}  // namespace tilelife::driver
