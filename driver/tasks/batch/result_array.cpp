#include "driver/tasks/batch/result_array.hpp"

#include <fmt/format.h>

#include "driver/patterns/readers/images/images.hpp"
#include "driver/patterns/readers/load.hpp"
#include "driver/support/io/file_identity.hpp"

namespace tilelife::driver {

ResultArray::ResultArray(const BatchRequest& request)
    : request_(request), boards_(request.numbers()), grid_(request.board_for(request.soup.size)) {
  if (request.source != BatchRequest::Source::kSoups) {
    const bool is_one_file = request.paths.size() == 1 && !is_passing_input(request.paths[0]);
    const std::unique_ptr<ByteSource> source = is_one_file ? open_pattern(request.paths[0]) : nullptr;
    if (!source || !is_npy(*source))
      throw BadValue(request.rows_path +
                     ": a stack of results needs --soups N, or one .npy file as the input");
    const Raster raster = peek_raster(*source);
    if (__builtin_mul_overflow(raster.boards, request.sweep.size(), &boards_))
      throw BadValue("this sweep would have over 2^64 inputs");
    grid_ = request.board_for(raster.size);
  }
  const double bytes = static_cast<double>(grid_.width) * static_cast<double>(grid_.height);
  if (const auto limit = static_cast<double>(request.engine.memory_limit); 2 * bytes > limit) {
    throw tiles::MemoryLimitError(fmt::format("each board of {} would need {} of memory, and the limit is {}",
                                              request.rows_path, bytes_text(2 * bytes), bytes_text(limit)));
  }
}

std::string ResultArray::axes() const {
  return fmt::format("{}, {}, {}", boards_, grid_.height, grid_.width);
}

void ResultArray::check(const ChunkResult& result, std::uint64_t written) const {
  if (result.totals.bad_inputs != 0) {
    throw Failure(static_cast<int>(result.totals.status),
                  request_.rows_path + " is unfinished, as it can leave out no board");
  }
  if (result.totals.inputs > boards_ - written)
    throw BadValue(request_.rows_path + " has the results of the first array, and more follows that");
}

}  // namespace tilelife::driver
