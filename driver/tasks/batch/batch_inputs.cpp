#include "driver/tasks/batch/batch_inputs.hpp"

#include "driver/tasks/batch/batch_input.hpp"

namespace tilelife::driver {
namespace {

// Enough work that handing it out costs nothing, but less toward the end, so that the threads end together.
std::uint64_t numbers_per_chunk(const BatchRequest& request, std::uint64_t numbers_left) {
  constexpr std::uint64_t kChunksLeftPerThread = 4;
  const auto [width, height] = request.soup.size;
  const Coord most = request.every                                  ? 1
                     : request.source == BatchRequest::Source::kBox ? 256
                     : request.source == BatchRequest::Source::kFiles
                         ? 16
                         : std::clamp<Coord>(8192 / width / height, 1, 32);
  return std::clamp<std::uint64_t>(numbers_left / kChunksLeftPerThread / request.engine.threads, 1, most);
}

}  // namespace

std::optional<Chunk> BatchInputs::next(std::uint64_t most) {
  std::optional<Chunk> chunk;
  if (request_.source == BatchRequest::Source::kFiles) {
    chunk = next_patterns(most);
  } else if (const std::uint64_t left = request_.numbers() - used_; left != 0) {
    const std::uint64_t stacked = request_.soups_to_stack();
    chunk = Chunk{.count = std::min({most, left, stacked != 0 ? stacked : numbers_per_chunk(request_, left)}),
                  .is_stack = stacked != 0};
  }
  if (chunk) chunk->first = std::exchange(used_, used_ + chunk->count);
  return chunk;
}

// The number must be that of the last pattern's, or of the next one's.
bool BatchInputs::fetch_pattern_of(std::uint64_t number) {
  if (number / request_.sweep.size() == patterns_read_) {
    pattern_.reset();
    pattern_ = files_.next();
    ++patterns_read_;
  }
  return pattern_.has_value();
}

std::optional<Chunk> BatchInputs::next_patterns(std::uint64_t most) {
  constexpr std::uint64_t kBytesPerChunk = 16 << 10;
  if (!fetch_pattern_of(used_)) return std::nullopt;
  const std::uint64_t settings = request_.sweep.size();
  const std::size_t bytes = pattern_.value().bytes.size();
  Chunk chunk = {.is_stack = bytes != 0 && files_.stack() != nullptr};
  if (chunk.is_stack) {
    const auto inputs =
        static_cast<std::uint64_t>(std::min<Coord>(files_.stack()->boards, 1 << 20)) * settings;
    most = std::clamp<std::uint64_t>(request_.numbers_to_stack(inputs, files_.stack()->size, bytes), 1, most);
  } else {
    most = std::min({most, numbers_per_chunk(request_, files_.files_left() * settings),
                     kBytesPerChunk / (bytes + 1) + 1});
  }
  // A board that is cut short, or has more behind it, waits for the next chunk. No chunk waits for a pipe.
  const auto fetch_another = [&] {
    if (!chunk.is_stack)
      return chunk.bytes < kBytesPerChunk && files_.has_one_at_hand() &&
             fetch_pattern_of(used_ + chunk.count);
    return files_.stack() != nullptr && fetch_pattern_of(used_ + chunk.count) &&
           pattern_.value().bytes.size() == bytes;
  };
  do {
    chunk.count = std::min(most, chunk.count + settings - (used_ + chunk.count) % settings);
    CutPattern& pattern = pattern_.value();
    chunk.bytes += pattern.bytes.size();
    chunk.patterns.push_back((used_ + chunk.count) % settings == 0 ? std::move(pattern)
                                                                   : CutPattern(pattern));
  } while (chunk.count < most && fetch_another());
  files_.offer(chunk.is_stack ? 1 : most);
  return chunk;
}

void BatchInputs::skip(const Totals& done) {
  std::uint64_t fingerprint = 0;
  if (request_.source != BatchRequest::Source::kFiles)
    used_ = std::min(done.numbers_used, request_.numbers());
  for (std::optional<Chunk> chunk; used_ < done.numbers_used && (chunk = next(done.numbers_used - used_));) {
    for (std::uint64_t number = chunk->first; number < used_; ++number)
      fingerprint += BatchInput(request_, *chunk, number).fingerprint();
  }
  if (used_ != done.numbers_used || fingerprint != done.fingerprint) {
    throw BadValue(
        "--resume: the inputs already done are not the same as before; give the same ones, or start afresh "
        "without --resume");
  }
}

}  // namespace tilelife::driver
