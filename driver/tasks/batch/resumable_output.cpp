#include "driver/tasks/batch/resumable_output.hpp"

#include <fmt/format.h>

#include "driver/patterns/snapshot.hpp"
#include "driver/support/errors.hpp"
#include "driver/support/io/hashes.hpp"
#include "driver/support/packing.hpp"
#include "driver/support/system/stopping.hpp"

namespace tilelife::driver {
namespace {

// What cannot be read as one is none.
bool is_checkpoint(const std::string& path) try {
  const std::unique_ptr<ByteSource> source = open_file(path);
  return is_snapshot(*source) && !read_snapshot_head(*source).note.empty();
} catch (const Failure&) {
  return false;
}

constexpr int kResumeVersion = 2;
constexpr std::string_view kNoRowFile = " with no file of rows";

std::string first_line_for(std::string_view body, int version = kResumeVersion) {
  return fmt::format("tilelife batch resume {} {:08x}\n", version, checksum_of(body));
}

// Settings are the same whatever the order of their options. Values of one option keep theirs.
std::vector<std::string_view> options_in(std::string_view settings) {
  std::vector<std::string_view> options;
  if (settings.ends_with(kNoRowFile)) settings.remove_suffix(options.emplace_back(kNoRowFile).size());
  for (std::size_t last = 0; (last = settings.rfind(" --")) != std::string_view::npos;
       settings = settings.substr(0, last))
    options.push_back(settings.substr(last + 1));
  options.push_back(settings);
  std::ranges::stable_sort(options, {},
                           [](std::string_view option) { return option.substr(0, option.find(' ')); });
  return options;
}

}  // namespace

BatchState read_resume_file(const std::string& path) {
  std::string text;
  open_file(path)->pass(~std::uint64_t{0}, [&](std::string_view more) { text += more; });
  const std::string body = text.substr(text.find('\n') + 1);
  const bool is_first_version = text.starts_with(first_line_for(body, 1));
  if (!is_first_version && !text.starts_with(first_line_for(body)))
    throw InputError({path}, "this is damaged, or from a newer tilelife; to start afresh, remove it");
  // Version 1 ends with the census: it lacks further samples, the longest life and the count after it.
  // In either version the fields after the totals may be missing.
  auto earlier = unpack<BatchState>(body + (is_first_version ? pack(0) + pack(LongestLife()) + pack(0) : "") +
                                    pack(0) + pack(0));
  if (is_first_version) earlier.totals.inputs_without_lifespans = earlier.totals.inputs;
  earlier.totals.add_missing_names();
  return earlier;
}

std::string ResumableOutput::resume_path(const std::string& rows_path, const std::string& census_path) {
  return is_plain_file(rows_path)     ? rows_path + ".resume"
         : is_plain_file(census_path) ? census_path + ".resume"
                                      : "";
}

void refuse_to_replace_saved_work(const std::string& path) {
  if (path == "-" || !is_plain_file(path) || !has_content(path)) return;
  if (has_content(path + ".resume") && read_resume_file(path + ".resume").is_finished == 0)
    throw BadValue(
        fmt::format("{0} belongs to an unfinished batch; write elsewhere, or remove {0}.resume", path));
  if (is_checkpoint(path)) throw BadValue(path + " is a checkpoint; write elsewhere, or remove it");
}

ResumableOutput::ResumableOutput(std::string rows_path, const std::string& census_path, std::string settings)
    : rows_path_(std::move(rows_path)),
      resume_path_(resume_path(rows_path_, census_path)),
      writes_in_place_(is_plain_file(rows_path_)),
      state_{.settings = std::move(settings)} {
  if (!writes_in_place_) state_.settings += kNoRowFile;
  try {
    if (!resume_path_.empty()) check_writable(resume_path_);
  } catch (const IoError& error) {
    const std::string& result = writes_in_place_ ? rows_path_ : census_path;
    if (has_content(result) || has_content(resume_path_)) {
      throw BadValue(fmt::format(
          "{}, so {} can neither be carried on nor known to be finished; empty it, or write elsewhere",
          error.what(), result));
    }
    resume_path_.clear();
  }
}

std::string ResumableOutput::difference_from(const BatchState& earlier) const {
  if (options_in(earlier.settings) != options_in(state_.settings))
    return fmt::format("it was begun with '{}', and this is '{}'", earlier.settings, state_.settings);
  if (!earlier.rows.begins(rows_path_)) return "its rows have been changed, cut or lost";
  for (const auto& [path, checksum] : earlier.placed_files) {
    if (FilePrefix::of(path).checksum != checksum) return path + ", which a job placed, has been changed";
  }
  return "";
}

void ResumableOutput::take_up_earlier_work(bool prints_rows, bool replaces_finished, const Skip& skip) {
  if (!has_content(resume_path_)) {
    if (replaces_finished || !writes_in_place_ || !has_content(rows_path_)) return;
    throw BadValue(
        fmt::format("--resume: {} is missing, so {} cannot be carried on; leave out --resume to replace it",
                    resume_path_, rows_path_));
  }
  BatchState earlier = read_resume_file(resume_path_);
  const bool may_drop = earlier.totals.numbers_used == 0 || (earlier.is_finished != 0 && replaces_finished);
  std::string difference = difference_from(earlier);
  // Printed rows are gone, so they are worked out again.
  if (may_drop && difference.empty() && prints_rows && !writes_in_place_) {
    numbers_kept_ = earlier.totals.numbers_used;
    return;
  }
  if (difference.empty() && !skip(earlier.totals, may_drop))
    difference = "the inputs that it has done are not the same as before";
  if (difference.empty()) {
    state_ = std::move(earlier);
  } else if (!may_drop) {
    throw BadValue(
        fmt::format("{0} holds the work of another batch, {1} so far: {2}; to start afresh, remove {0}",
                    resume_path_, counted(earlier.totals.inputs, "input"), difference));
  }
}

void ResumableOutput::write_resume_file() const {
  if (resume_path_.empty() || is_behind()) return;
  const std::string body = pack(state_);
  write_file(resume_path_, first_line_for(body) + body);
}

// The resume file goes first, so that an old one never describes new rows.
void ResumableOutput::open(const std::string& header) {
  if (state_.totals.numbers_used == 0) write_resume_file();
  rows_ = writes_in_place_ ? continue_file(rows_path_, state_.rows) : create_file(rows_path_);
  if (state_.rows.bytes == 0) rows_->write(header);
}

// Rows that may wait on a pipe are written without holding off a stop.
void ResumableOutput::add(const ChunkResult& result, std::size_t most_samples) {
  if (!writes_in_place_) rows_->write(result.rows);
  const StopHold hold = hold_off_stop();
  if (writes_in_place_) rows_->write(result.rows);
  state_.is_finished = 0;
  state_.totals.append(result.totals, most_samples);
  state_.placed_files.insert(result.placed_files.begin(), result.placed_files.end());
}

void ResumableOutput::flush() {
  const StopHold hold = writes_in_place_ ? hold_off_stop() : StopHold();
  rows_->flush();
}

void ResumableOutput::commit() {
  const StopHold hold = hold_off_stop();
  if (is_closed_) return;
  if (writes_in_place_) rows_->sync();
  write_resume_file();
}

void ResumableOutput::close() {
  flush();
  const StopHold hold = hold_off_stop();
  commit();
  rows_->finish();
  is_closed_ = true;
}

void ResumableOutput::mark_finished() {
  const StopHold hold = hold_off_stop();
  state_.is_finished = 1;
  numbers_kept_ = 0;
  write_resume_file();
}

}  // namespace tilelife::driver
