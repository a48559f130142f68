#include "driver/tasks/batch/resumable_output.hpp"

#include <fmt/format.h>

#include <filesystem>

#include "driver/support/errors.hpp"
#include "driver/support/io/byte_source.hpp"
#include "driver/support/io/checksum.hpp"
#include "driver/support/packing.hpp"
#include "driver/support/system/console.hpp"
#include "driver/support/system/stopping.hpp"
#include "driver/tasks/batch/census_table.hpp"

namespace tilelife::driver {
namespace {

constexpr int kResumeVersion = 2;

std::string first_line_for(std::string_view body, int version = kResumeVersion) {
  return fmt::format("tilelife batch resume {} {:08x}\n", version, checksum_of(body));
}

// Passes `use` the first `limit` bytes of a file, in blocks.
template <class Use>
void read_blocks(const std::string& path, std::uint64_t limit, const Use& use) {
  const std::unique_ptr<ByteSource> source = open_file(path);
  std::string block(std::size_t{1} << 20, '\0');
  for (std::size_t count = 0;
       (count = source->read({block.data(), std::min<std::uint64_t>(limit, block.size())})) != 0;
       limit -= count) {
    use(std::string_view(block).substr(0, count));
  }
}

}  // namespace

ResumableOutput::ResumableOutput(std::string path, std::string settings, bool resume)
    : path_(std::move(path)),
      writes_in_place_(is_plain_file(path_)),
      state_{.settings = std::move(settings)} {
  if (resume && !writes_in_place_) throw BadValue("--resume needs -o FILE, naming an ordinary file");
  if (!writes_in_place_) return;
  try {
    check_writable(resume_path(path_));
    keeps_resume_file_ = true;
  } catch (const IoError& error) {
    if (resume) throw;
    Console(false).warn(fmt::format("tilelife: warning: {}, so the batch cannot be resumed", error.what()));
  }
  if (!resume) return;
  std::error_code ignored;
  if (std::filesystem::exists(resume_path(path_), ignored)) {
    read_resume_file();
  } else if (std::filesystem::exists(path_, ignored) && !std::filesystem::is_empty(path_, ignored)) {
    throw BadValue(
        fmt::format("--resume: {} is missing, so {} cannot be carried on; leave out --resume to replace it",
                    resume_path(path_), path_));
  }
}

void ResumableOutput::read_resume_file() {
  const std::string path = resume_path(path_);
  std::string text;
  read_blocks(path, ~std::uint64_t{0}, [&](std::string_view block) { text += block; });
  const std::string_view body = std::string_view(text).substr(text.find('\n') + 1);
  const bool is_first_version = text.starts_with(first_line_for(body, 1));
  if (!is_first_version && !text.starts_with(first_line_for(body))) {
    throw InputError({path}, "this is damaged, or from a newer tilelife; leave out --resume to start afresh");
  }
  // Version 1 ends with the census: it lacks further samples, the longest life and the count after it.
  auto earlier =
      unpack<State>(std::string(body) + (is_first_version ? pack(0) + pack(LongestLife()) + pack(0) : ""));
  if (is_first_version) earlier.totals.inputs_without_lifespans = earlier.totals.inputs;
  if (earlier.settings != state_.settings) {
    throw BadValue(fmt::format("--resume: the batch was begun with '{}', and this is '{}'", earlier.settings,
                               state_.settings));
  }
  std::uint32_t checksum = 0;
  if (earlier.row_bytes != 0)
    read_blocks(path_, earlier.row_bytes,
                [&](std::string_view block) { checksum = checksum_of(block, checksum); });
  if (checksum != earlier.row_checksum) {
    throw InputError(
        {path_},
        "the rows have been changed or cut since they were written; leave out --resume to start afresh");
  }
  add_missing_names(earlier.totals);
  state_ = std::move(earlier);
}

void ResumableOutput::write_resume_file() const {
  if (!keeps_resume_file_) return;
  const std::string body = pack(state_);
  write_file(resume_path(path_), first_line_for(body) + body);
}

// The resume file goes first, so that an old one never describes new rows.
void ResumableOutput::open(const std::string& header) {
  write_resume_file();
  rows_ = writes_in_place_ ? continue_file(path_, state_.row_bytes) : create_file(path_);
  if (state_.row_bytes == 0) write_rows(header);
}

void ResumableOutput::write_rows(std::string_view text) {
  rows_->write(text);
  state_.row_bytes += text.size();
  state_.row_checksum = checksum_of(text, static_cast<std::uint32_t>(state_.row_checksum));
}

// Rows that may wait on a pipe are written without holding off a stop.
void ResumableOutput::add(const ChunkResult& result, std::size_t most_samples) {
  if (!keeps_resume_file_) write_rows(result.rows);
  const StopHold hold = hold_off_stop();
  if (keeps_resume_file_) write_rows(result.rows);
  state_.totals.append(result.totals, most_samples);
}

void ResumableOutput::flush() {
  const StopHold hold = keeps_resume_file_ ? hold_off_stop() : StopHold();
  rows_->flush();
}

void ResumableOutput::commit() {
  if (!keeps_resume_file_) return;
  const StopHold hold = hold_off_stop();
  if (finished_) return;
  rows_->sync();
  write_resume_file();
}

void ResumableOutput::finish() {
  const StopHold hold = keeps_resume_file_ ? hold_off_stop() : StopHold();
  commit();
  rows_->finish();
  finished_ = true;
}

}  // namespace tilelife::driver
