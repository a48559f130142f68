#include "driver/tasks/batch/batch_files.hpp"

#include <dirent.h>
#include <sys/stat.h>

#include <filesystem>

#include "driver/patterns/readers/load.hpp"
#include "tiles/threads/platform.hpp"

namespace tilelife::driver {
namespace {

namespace fs = std::filesystem;

constexpr std::size_t kFilesAheadPerThread = 48;
// Smaller files are bounded by their number, and spare the threads a shared sum.
constexpr std::size_t kLeastBytesCounted = 4096;

CutPattern failed_pattern(const std::string& path, std::uint64_t pick, const Failure& failure) {
  return {.path = path,
          .pick = pick,
          .failure_status = static_cast<std::uint64_t>(failure.status()),
          .failure = failure.what()};
}

// Takes their bytes from `room`. Gives none for a file that is better streamed, which also tells what is
// wrong with it. Only an ordinary file has a size.
std::vector<CutPattern> cut_whole(const std::string& path, const LoadOptions& options,
                                  std::size_t& room) try {
  constexpr std::size_t kMostPatterns = 256;
  if (std::error_code ignored; path == "-" || fs::file_size(path, ignored) > room) return {};
  PatternCutter cutter(open_file(path), options);
  std::vector<CutPattern> patterns;
  std::size_t left = room;
  while (std::optional<PatternText> text = cutter.next(left)) {
    if (!text->bytes || cutter.stack() != nullptr || patterns.size() == kMostPatterns) return {};
    left -= std::min(left, text->bytes->capacity() + path.size() + sizeof(CutPattern));
    patterns.push_back({path, patterns.size() + 1, text->first_line, std::move(*text->bytes)});
  }
  room = left;
  return patterns;
} catch (...) {
  return {};
}

}  // namespace

BatchFiles::BatchFiles(const BatchRequest& request, std::vector<std::string> own_outputs)
    : request_(request),
      own_outputs_(std::move(own_outputs)),
      ring_(request.paths.empty() ? 0 : kFilesAheadPerThread * request.engine.threads),
      most_bytes_ahead_(request.memory_per_thread() / 64 * request.engine.threads) {
  for (const std::string& path : request.paths) paths_to_come_.push_front({path, path != "-"});
}

// Links to folders are not followed, as they could lead in a circle. The other threads wait for this, so it
// looks no closer at an ordinary file unless that has the name or the inode of an output.
void BatchFiles::list_folder(const std::string& path) {
  std::error_code ignored;
  std::vector<std::pair<std::string, ino_t>> outputs;
  for (const std::string& own : own_outputs_) {
    if (struct stat status = {}; stat(own.c_str(), &status) == 0)
      outputs.emplace_back(fs::canonical(own, ignored).filename(), status.st_ino);
  }
  const auto close = [](DIR* folder) { closedir(folder); };
  const std::unique_ptr<DIR, decltype(close)> folder(opendir(path.c_str()));
  if (!folder) throw IoError("read", path, errno);
  const std::string prefix = path.ends_with('/') ? path : path + '/';
  std::deque<Path> entries;
  // NOLINTNEXTLINE(concurrency-mt-unsafe): no other thread has this stream
  for (const dirent* entry = nullptr; errno = 0, (entry = readdir(folder.get())) != nullptr;) {
    const std::string_view name = entry->d_name;
    if (name.starts_with('.')) continue;
    const bool is_plain = entry->d_type == DT_REG && std::ranges::none_of(outputs, [&](const auto& own) {
                            return own.first == name || own.second == entry->d_ino;
                          });
    if (!is_plain) {
      const fs::path full = prefix + entry->d_name;
      const auto is_it = [&](const std::string& own) { return fs::equivalent(own, full, ignored); };
      if (fs::is_other(full, ignored) || (fs::is_symlink(full, ignored) && fs::is_directory(full, ignored)) ||
          std::ranges::any_of(own_outputs_, is_it))
        continue;
    }
    entries.push_back({prefix + entry->d_name, !is_plain});
  }
  if (errno != 0) throw IoError("read", path, errno);
  std::vector<Path*> order;
  order.reserve(entries.size());
  for (Path& entry : entries) order.push_back(&entry);
  std::ranges::sort(order, std::greater(), &Path::text);
  for (Path* entry : order) paths_to_come_.push_back(std::move(*entry));
}

void BatchFiles::offer(std::size_t files_per_claim) {
  std::size_t offered = offered_;
  while (offered - begun_ < ring_.size() && !paths_to_come_.empty()) {
    Path path = std::move(paths_to_come_.back());
    paths_to_come_.pop_back();
    File& file = ring_[offered % ring_.size()];
    try {
      if (std::error_code ignored; path.may_be_folder && fs::is_directory(path.text, ignored)) {
        list_folder(path.text);
        continue;
      }
    } catch (const std::exception&) {
      file.patterns = {failed_pattern(path.text, 1, current_failure())};
    }
    file.path = std::move(path.text);
    file.is_ready.store(false, std::memory_order_relaxed);
    ++offered;
  }
  tiles::platform->will_write(&claimed_);
  files_per_claim_ = files_per_claim;
  offered_ = offered;
}

bool BatchFiles::claim_and_read() {
  std::size_t first = claimed_;
  std::size_t end = 0;
  do {
    tiles::platform->will_write(&claimed_);
    end = std::min<std::size_t>(first + files_per_claim_, offered_);
    if (end <= first) return false;
  } while (!claimed_.compare_exchange_strong(first, end));
  for (std::size_t room = most_bytes_ahead_ / request_.engine.threads; first < end; ++first) {
    File& file = ring_[first % ring_.size()];
    const std::size_t before = room;
    if (file.patterns.empty()) file.patterns = cut_whole(file.path, request_.reading, room);
    file.counted_bytes = before - room < kLeastBytesCounted ? 0 : before - room;
    if (file.counted_bytes != 0) bytes_ahead_ += file.counted_bytes;
    file.is_ready.store(true, std::memory_order_release);
  }
  return true;
}

void BatchFiles::read_ahead() {
  while (!ring_.empty() && bytes_ahead_ < most_bytes_ahead_ && !request_.engine.interrupt.raised() &&
         claim_and_read())
    continue;
}

bool BatchFiles::has_one_at_hand() const {
  if (is_streaming_) return false;
  const File& file = ring_[begun_ % ring_.size()];
  return picked_ < patterns_.size() || (file.is_ready && !file.patterns.empty());
}

bool BatchFiles::begin_file() {
  File& file = ring_[begun_ % ring_.size()];
  if (!has_one_at_hand()) {
    if (begun_ == offered_) offer(1);
    if (begun_ == offered_) return false;
    if (begun_ == claimed_) claim_and_read();
    tiles::wait_until([&] { return file.is_ready.load(); });
  }
  ++begun_;
  if (file.counted_bytes != 0) bytes_ahead_ -= file.counted_bytes;
  path_ = std::move(file.path);
  patterns_ = std::exchange(file.patterns, {});
  picked_ = 0;
  is_streaming_ = patterns_.empty();
  return true;
}

std::optional<CutPattern> BatchFiles::stream_pattern() try {
  if (!cutter_) cutter_.emplace(open_pattern(path_), request_.reading);
  std::optional<PatternText> text = cutter_->next(request_.engine.memory_limit / 4);
  if (!text) return std::nullopt;
  if (text->bytes) return CutPattern{path_, ++picked_, text->first_line, std::move(*text->bytes)};
  const InputError error({text->file, text->first_line},
                         "this pattern's text would take over a quarter of the memory limit; raise "
                         "--max-memory, or use 'tilelife run' or 'fate'");
  return failed_pattern(path_, ++picked_, error);
} catch (const std::exception&) {
  cutter_.reset();
  is_streaming_ = false;
  return failed_pattern(path_, ++picked_, current_failure());
}

std::optional<CutPattern> BatchFiles::next() {
  do {
    if (picked_ < patterns_.size()) return std::move(patterns_[picked_++]);
    if (!is_streaming_) continue;
    if (std::optional<CutPattern> pattern = stream_pattern()) return pattern;
    cutter_.reset();
    is_streaming_ = false;
  } while (begin_file());
  return std::nullopt;
}

}  // namespace tilelife::driver
