#include "driver/tasks/batch/batch_inputs.hpp"

#include <dirent.h>
#include <fmt/format.h>
#include <sys/stat.h>

#include <deque>
#include <filesystem>
#include <list>

#include "driver/patterns/readers/load.hpp"
#include "driver/patterns/readers/pattern_cutter.hpp"
#include "driver/tasks/batch/batch_input.hpp"
#include "tiles/threads/platform.hpp"

namespace tilelife::driver {
namespace {

namespace fs = std::filesystem;

// As the `pick` of a CutPattern, this stands for all the patterns of a file that is still to be cut up.
constexpr std::uint64_t kWholeFile = 0;

// With whether it may be a folder.
using InputPath = std::pair<std::string, bool>;

// Enough work that handing it out costs nothing, but less toward the end, so that the threads end together.
std::uint64_t numbers_per_chunk(const BatchRequest& request, std::uint64_t numbers_left) {
  constexpr std::uint64_t kChunksLeftPerThread = 4;
  const auto [width, height] = request.soup.size;
  const Coord most = request.every         ? 1
                     : request.has_soups() ? std::clamp<Coord>(8192 / width / height, 1, 32)
                     : request.source == BatchRequest::Source::kBox ? 256
                                                                    : 16;
  return std::clamp<std::uint64_t>(numbers_left / kChunksLeftPerThread / request.engine.threads, 1, most);
}

// In order of name. Links to folders are not followed, as they could lead in a circle. The other threads wait
// for this, so it looks no closer at an ordinary file unless that has the name or the inode of an output.
std::vector<InputPath> list_folder(const std::string& path, const std::vector<std::string>& own_outputs) {
  std::error_code ignored;
  std::vector<std::pair<std::string, ino_t>> outputs;
  for (const std::string& own : own_outputs) {
    if (struct stat status = {}; stat(own.c_str(), &status) == 0)
      outputs.emplace_back(fs::canonical(own, ignored).filename(), status.st_ino);
  }
  const auto is_passed_over = [&](const fs::path& full) {
    const auto is_it = [&](const std::string& own) { return fs::equivalent(own, full, ignored); };
    return fs::is_other(full, ignored) ||
           (fs::is_symlink(full, ignored) && fs::is_directory(full, ignored)) ||
           std::ranges::any_of(own_outputs, is_it);
  };
  const std::unique_ptr<DIR, int (*)(DIR*)> folder(opendir(path.c_str()), closedir);
  if (!folder) throw IoError("read", path, errno);
  const std::string prefix = path.ends_with('/') ? path : path + '/';
  std::vector<InputPath> entries;
  // NOLINTNEXTLINE(concurrency-mt-unsafe): no other thread has this stream
  for (const dirent* entry = nullptr; errno = 0, (entry = readdir(folder.get())) != nullptr;) {
    const auto may_be_it = [&](auto& own) {
      return own.first == entry->d_name || own.second == entry->d_ino;
    };
    const bool is_plain = entry->d_type == DT_REG && std::ranges::none_of(outputs, may_be_it);
    if (entry->d_name[0] != '.' && (is_plain || !is_passed_over(prefix + entry->d_name)))
      entries.emplace_back(prefix + entry->d_name, !is_plain);
  }
  if (errno != 0) throw IoError("read", path, errno);
  std::ranges::sort(entries, {}, &InputPath::first);
  return entries;
}

CutPattern failed_pattern(const std::string& path, std::uint64_t pick, const Failure& failure) {
  return {.path = path, .pick = pick, .failure_status = failure.status(), .failure = failure.what()};
}

// Takes their bytes from `room`. Gives none for a file that is better streamed, which also tells what is
// wrong with it. Only an ordinary file has a size.
std::list<CutPattern> cut_whole(const std::string& path, const LoadOptions& options, std::size_t& room) try {
  constexpr std::size_t kMostPatterns = 256;
  if (std::error_code ignored; path == "-" || fs::file_size(path, ignored) > room) return {};
  PatternCutter cutter(open_file(path), options);
  std::list<CutPattern> patterns;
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

// A colour picture has the shape (height, width, channels). Tiny square boards are common, though, and a
// picture that is as narrow is not, unless it is square itself.
void refuse_colour_picture(const Raster& stack, const std::string& file) {
  constexpr Coord kMostChannels = 4;
  const auto [width, height] = stack.size;
  if (width > kMostChannels || (width == height && stack.boards != height)) return;
  throw InputError({file}, fmt::format("an array of shape ({0}, {1}, {2}) could be a colour picture, or {0} "
                                       "boards; save one channel of a picture, as in array[:, :, 0], or give "
                                       "--from matrix for boards",
                                       stack.boards, height, width));
}

}  // namespace

// The patterns in a batch's files and folders, in order. The next few bundles of files wait in a ring, where
// any thread may claim one and cut it up beforehand. Whatever it cannot, such as a pipe, a stack, or a large
// or damaged file, is streamed when its turn comes. All but cut_a_bundle() is for one thread at a time.
class BatchInputs::Files {
 public:
  Files(const BatchRequest& request, std::vector<std::string> own_outputs)
      : request_(request),
        own_outputs_(std::move(own_outputs)),
        ring_(kBundlesEach * request.engine.threads) {
    for (const std::string& path : request.paths) paths_to_come_.emplace_back(path, path != "-");
  }

  // False if none is on offer. It must not throw, as the bundle is waited for.
  bool cut_a_bundle() {
    std::size_t number = claimed_;
    do {
      tiles::platform->will_write(&claimed_);
      if (number == offered_) return false;
    } while (!claimed_.compare_exchange_strong(number, number + 1));
    auto& [patterns, is_cut] = ring_[number % ring_.size()];
    std::size_t room = request_.memory_per_thread() / 64;
    for (auto file = patterns.begin(); file != patterns.end();) {
      std::list<CutPattern> cut;
      if (file->pick == kWholeFile) cut = cut_whole(file->path, request_.reading, room);
      file = cut.empty() ? std::next(file) : patterns.erase(file);
      patterns.splice(file, cut);
    }
    is_cut = true;
    return true;
  }

  // A pattern goes into as many chunks as its part of the sweep needs.
  std::optional<Chunk> next(std::uint64_t first, std::uint64_t most) {
    constexpr std::uint64_t kBytesPerChunk = 16 << 10;
    if (!fetch()) return std::nullopt;
    const std::uint64_t sweep = request_.sweep.size();
    const std::size_t bytes = at_hand_.front().bytes.size();
    Chunk chunk = {.first = first, .is_stack = bytes != 0 && stack() != nullptr};
    if (chunk.is_stack) {
      const std::uint64_t inputs = std::min<Coord>(stack()->boards, 1 << 20) * sweep;
      most = std::clamp<std::uint64_t>(request_.numbers_to_stack(inputs, stack()->size, bytes), 1, most);
    } else {
      const std::uint64_t files_left = paths_to_come_.size() + offered_ - begun_;
      most =
          std::min({most, numbers_per_chunk(request_, files_left * sweep), kBytesPerChunk / (bytes + 1) + 1});
    }
    // A board that is cut short, or has more behind it, waits for the next chunk. No chunk waits for a pipe.
    const auto has_another = [&] {
      if (!chunk.is_stack) return chunk.bytes < kBytesPerChunk && has_one_at_hand();
      return stack() != nullptr && fetch() && at_hand_.front().bytes.size() == bytes;
    };
    do {
      chunk.count = std::min(most, chunk.count + sweep - (first + chunk.count) % sweep);
      chunk.bytes += at_hand_.front().bytes.size();
      const bool is_used_up = (first + chunk.count) % sweep == 0;
      chunk.patterns.push_back(is_used_up ? std::move(at_hand_.front()) : CutPattern(at_hand_.front()));
      if (is_used_up) at_hand_.pop_front();
    } while (chunk.count < most && has_another());
    offer(chunk.is_stack ? 1 : most);
    return chunk;
  }

 private:
  static constexpr std::size_t kBundlesEach = 3;  // for each thread

  struct Bundle {
    std::list<CutPattern> patterns;
    std::atomic<bool> is_cut = false;  // until then, it belongs to whoever has claimed it
  };

  // The stack whose next board will be streamed next, or null.
  [[nodiscard]] const Raster* stack() const { return stream_ ? stream_->stack() : nullptr; }

  void take_path(std::list<CutPattern>& files) {
    auto [path, may_be_folder] = std::move(paths_to_come_.front());
    paths_to_come_.pop_front();
    if (std::error_code ignored; !may_be_folder || !fs::is_directory(path, ignored))
      return files.push_back({std::move(path), kWholeFile});
    try {
      std::vector<InputPath> entries = list_folder(path, own_outputs_);
      std::move(entries.rbegin(), entries.rend(), std::front_inserter(paths_to_come_));
    } catch (const std::exception&) {
      files.push_back(failed_pattern(path, 1, current_failure()));
    }
  }

  // Fills the ring.
  void offer(std::size_t files_in_bundle) {
    for (; offered_ - begun_ < ring_.size() && !paths_to_come_.empty(); ++offered_) {
      std::list<CutPattern>& files = ring_[offered_ % ring_.size()].patterns;
      while (files.size() < files_in_bundle && !paths_to_come_.empty()) take_path(files);
      tiles::platform->will_write(&claimed_);
    }
  }

  // Whether fetch() would neither read nor wait.
  bool has_one_at_hand() {
    while (at_hand_.empty() && ring_[begun_ % ring_.size()].is_cut.exchange(false))
      at_hand_.swap(ring_[begun_++ % ring_.size()].patterns);
    return !at_hand_.empty() && at_hand_.front().pick != kWholeFile;
  }

  // Brings the next pattern to the front of those at hand. False if there is none.
  bool fetch() {
    while (!has_one_at_hand()) {
      if (!at_hand_.empty()) {
        std::optional<CutPattern> pattern = stream_pattern(at_hand_.front().path);
        if (!stream_) at_hand_.pop_front();
        if (pattern) at_hand_.push_front(std::move(*pattern));
        continue;
      }
      if (begun_ == offered_) offer(1);
      if (begun_ == offered_) return false;
      if (begun_ == claimed_) cut_a_bundle();
      tiles::wait_until([&] { return ring_[begun_ % ring_.size()].is_cut.load(); });
    }
    return true;
  }

  // Leaves the stream open for as long as it may have more.
  std::optional<CutPattern> stream_pattern(const std::string& path) try {
    pick_ = stream_ ? pick_ + 1 : 1;
    if (!stream_) stream_.emplace(open_pattern(path), request_.reading);
    std::optional<PatternText> text = stream_->next(request_.engine.memory_limit / 4);
    if (!text) {
      stream_.reset();
      return std::nullopt;
    }
    if (stack() != nullptr && request_.reading.from != Reading::kMatrix)
      refuse_colour_picture(*stack(), text->file);
    if (text->bytes) return CutPattern{path, pick_, text->first_line, std::move(*text->bytes)};
    const InputError error({text->file, text->first_line},
                           "this pattern's text would take over a quarter of the memory limit; raise "
                           "--max-memory, or use 'tilelife run' or 'fate'");
    return failed_pattern(path, pick_, error);
  } catch (const std::exception&) {
    stream_.reset();
    return failed_pattern(path, pick_, current_failure());
  }

  const BatchRequest& request_;
  std::vector<std::string> own_outputs_;
  // What is still to hand out, from the last of it to the first.
  std::deque<InputPath> paths_to_come_;
  std::vector<Bundle> ring_;
  std::list<CutPattern> at_hand_;
  // Of the first whole file at hand, and the number of the pattern that it gave last.
  std::optional<PatternCutter> stream_;
  std::uint64_t pick_ = 0;
  // Bundles are offered, claimed and begun in order, and have their places in the ring by those counts.
  std::size_t begun_ = 0;
  alignas(64) std::atomic<std::size_t> claimed_ = 0;
  std::atomic<std::size_t> offered_ = 0;
};

BatchInputs::BatchInputs(const BatchRequest& request, std::vector<std::string> own_outputs)
    : request_(request), files_(std::make_shared<Files>(request, std::move(own_outputs))) {}

void BatchInputs::read_ahead() {
  while (!request_.paths.empty() && !request_.engine.interrupt.raised() && files_->cut_a_bundle()) continue;
}

std::optional<Chunk> BatchInputs::next(std::uint64_t most) {
  std::optional<Chunk> chunk;
  if (request_.source == BatchRequest::Source::kFiles) {
    chunk = files_->next(used_, most);
  } else if (const std::uint64_t left = request_.numbers() - used_; left != 0) {
    const std::uint64_t stacked = request_.soups_to_stack();
    most = std::min({most, left, stacked != 0 ? stacked : numbers_per_chunk(request_, left)});
    chunk = Chunk{.first = used_, .count = most, .is_stack = stacked != 0};
  }
  if (chunk) used_ += chunk->count;
  return chunk;
}

bool BatchInputs::skip(const Totals& done) {
  used_ = std::min(done.numbers_used, request_.numbers());  // only files need be read for that
  std::uint64_t fingerprint = 0;
  for (std::optional<Chunk> chunk; used_ < done.numbers_used && (chunk = next(done.numbers_used - used_));) {
    for (std::uint64_t number = chunk->first; number < used_; ++number)
      fingerprint += BatchInput(request_, *chunk, number).fingerprint();
  }
  return used_ == done.numbers_used && fingerprint == done.fingerprint;
}

}  // namespace tilelife::driver
