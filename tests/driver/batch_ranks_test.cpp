#include "driver/tasks/ranks/batch_ranks.hpp"

#include <gtest/gtest.h>

#include "driver/tasks/batch/batch_inputs.hpp"
#include "tests/support/thread_ranks.hpp"

namespace tilelife::test {
namespace {

std::string rows_on_ranks(int size, const driver::BatchRequest& request, const driver::ChunkSupply& supply) {
  std::vector<ThreadRanks::Mailbox> mail(size);
  const auto serve = [&](int rank) {
    ThreadRanks::ThreadLink link(mail, rank);
    driver::serve_batch(link, request);
  };
  std::deque<std::jthread> others;
  for (int rank = 1; rank < size; ++rank) others.emplace_back(serve, rank);
  ThreadRanks::ThreadLink link(mail, 0);
  std::string rows;
  EXPECT_TRUE(driver::lead_batch(link, request, supply,
                                 [&](const driver::ChunkResult& result) { rows += result.rows; }));
  return rows;
}

TEST(BatchOnRanks, GivesTheSameRowsOnManyThreads) {
  driver::BatchRequest request = {.source = driver::BatchRequest::Source::kSoups,
                                  .count = 300,
                                  .goal = driver::Goal{10},
                                  .format = driver::RowFormat::kCsv};
  const auto rows = [&](int ranks, int threads) {
    request.engine.threads = threads;
    driver::BatchInputs inputs(request, {});
    return rows_on_ranks(ranks, request, {[&] { return inputs.next(); }});
  };
  const std::string alone = rows(1, 1);
  EXPECT_EQ(std::ranges::count(alone, '\n'), 300);
  EXPECT_EQ(rows(3, 4), alone);
  EXPECT_EQ(rows(1, 64), alone);
}

// The first input ends only once the last has been asked for.
TEST(BatchOnRanks, GoesOnBehindASlowInput) {
  std::atomic<bool> has_ended = false;
  const driver::BatchRequest request = {.engine = {.threads = 2, .interrupt = tiles::Interrupt(has_ended)},
                                        .goal = driver::Goal{1'000'000'000'000}};
  std::uint64_t number = 0;
  rows_on_ranks(1, request, {[&]() -> std::optional<driver::Chunk> {
                  has_ended = number == 400;
                  if (has_ended) return std::nullopt;
                  const char* text = number == 0 ? "x = 3, y = 3, rule = B3/S23:T99,99\nbo$2bo$3o!" : "o!";
                  return driver::Chunk{number++, 1, {{.path = "in", .bytes = text}}};
                }});
}

}  // namespace
}  // namespace tilelife::test
