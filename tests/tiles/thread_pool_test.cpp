// The pool, the pipeline and the memory that threads share. The race check runs these too.
#include <gtest/gtest.h>

#include <set>
#include <thread>

#include "tiles/store/piece_pool.hpp"
#include "tiles/threads/pipeline.hpp"

namespace tilelife::test {
namespace {

using namespace std::chrono_literals;
using tiles::ThreadPool;

// Holds each of so many threads until all have come.
void meet(std::atomic<int>& arrivals, int threads) {
  ++arrivals;
  EXPECT_TRUE(tiles::wait_until([&] { return arrivals >= threads; }, 60s));
}

TEST(ThreadPool, RunsEachShareOnceWhetherOrNotItsHelperHasLeft) {
  ThreadPool pool(64);
  std::vector<int> runs(64);
  std::vector<int> expected(64);
  for (int job = 0; job < 600; ++job) {
    const int threads = 1 + job * 7 % (job % 50 == 0 ? 64 : 5);
    pool.run(threads, [&](int thread) { ++runs[thread]; });
    for (int thread = 0; thread < threads; ++thread) ++expected[thread];
    if (job % 10 == 0) std::this_thread::sleep_for(job * 1us);
  }
  EXPECT_EQ(runs, expected);
}

TEST(ThreadPool, RunsSharesSideBySideAndPassesOnTheirFailures) {
  ThreadPool pool(64);
  for (int failing = 0; failing < 64; failing += 21) {
    std::atomic<int> arrivals = 0;
    const auto work = [&](int thread) {
      meet(arrivals, 64);
      if (thread == failing) throw std::range_error("planted");
    };
    EXPECT_THROW(pool.run(64, work), std::range_error);
  }
}

TEST(ThreadPool, UsesAsManyThreadsAsTheWorkIsWorth) {
  ThreadPool pool(100);
  EXPECT_EQ(pool.threads_for(30us), 1) << "too little so far to repay starting them";
  EXPECT_EQ(pool.threads_for(1s), tiles::platform->processors());
  EXPECT_EQ(pool.threads_for(1us), 1);
  EXPECT_GT(pool.threads_for(30us), 1);
  EXPECT_LT(pool.threads_for(30us), 32);
}

TEST(ThreadPool, VisitsEachIndexOnceEvenFromWithinAJob) {
  ThreadPool pool(7);
  for (const std::size_t count : {0, 1, 6, 7, 8, 113, 5000}) {
    for (const tiles::Nanoseconds each : {1ns, 1000ns, 1000000ns}) {
      std::vector<int> visits(2 * count);
      pool.for_each_index(each, count, [&](int, std::size_t i) {
        pool.for_each_index(each, 2, [&](int, std::size_t j) { ++visits[2 * i + j]; });
      });
      EXPECT_EQ(visits, std::vector(2 * count, 1));
    }
  }
}

TEST(Pipeline, KeepsTheOrderAndTheLimitAndStopsAtAFailure) {
  constexpr int kItems = 3000;
  constexpr int kMostInHand = 20;
  ThreadPool pool(8);
  for (const int failing : {kItems, 0, 1234}) {
    int supplied = 0;
    std::atomic<int> taken = 0;
    const auto run = [&] {
      tiles::run_pipeline(
          pool, pool.size(), kMostInHand,
          [&] {
            EXPECT_LT(supplied - taken, kMostInHand);
            return supplied == kItems ? std::nullopt : std::optional(supplied++);
          },
          [&](int, int item) {
            if (item % 500 == 1) std::this_thread::sleep_for(1ms);
            return item == failing ? throw std::range_error("planted") : item;
          },
          [&](int item) { EXPECT_EQ(item, taken++); });
    };
    if (failing == kItems) run();
    if (failing != kItems) {
      EXPECT_THROW(run(), std::range_error);
    }
    EXPECT_EQ(taken, failing);
  }
}

// As in a stream of gliders, which one thread makes and another retires.
TEST(PiecePool, ReusesWhatAnotherThreadGaveBack) {
  constexpr int kThreads = 4;
  constexpr std::size_t kPieces = 2000;
  const std::size_t headroom = 0;
  tiles::PiecePool pieces(512, kThreads, headroom);
  ThreadPool pool(kThreads);
  std::array<std::vector<void*>, kThreads> held;
  for (int round = 0; round < 40; ++round) {
    const auto earlier = std::exchange(held, {});
    pool.run(kThreads, [&](int thread) {
      for (void* piece : earlier[thread ^ 1]) pieces.give_back(thread, piece);
      while (thread % 2 == 0 && held[thread].size() < kPieces) held[thread].push_back(pieces.take(thread));
    });
    std::set<void*> distinct(held[0].begin(), held[0].end());
    distinct.insert(held[2].begin(), held[2].end());
    ASSERT_EQ(distinct.size(), 2 * kPieces);
    ASSERT_EQ(pieces.pieces_taken(), 2 * kPieces);
  }
  EXPECT_LT(pieces.reserved_bytes(), 12 * kPieces * 512);
}

}  // namespace
}  // namespace tilelife::test
