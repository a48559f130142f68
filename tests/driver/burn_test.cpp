#include <gtest/gtest.h>
#include <sched.h>

#include <map>
#include <mutex>
#include <random>
#include <set>

#include "driver/support/errors.hpp"
#include "driver/tasks/burn/burn.hpp"
#include "driver/tasks/burn/parity_board.hpp"
#include "kernel/registry.hpp"
#include "tests/support/array_kernel.hpp"
#include "tests/support/shell.hpp"

namespace tilelife::test {
namespace {

using kernel::Word;

// One generation of every lane's torus, cell by cell, moved a column west.
std::vector<Word> plain_parity_step(const std::vector<Word>& words, std::size_t lanes) {
  std::vector<Word> next(words.size());
  for (std::size_t i = 0; i < words.size(); ++i) {
    for (int y = 0; y < 64; ++y) {
      Word count = 0;
      for (int near = 0; near < 9; ++near)
        count += words[(i + near / 3 * lanes) % words.size()] >> (y + 63 + near % 3) % 64 & 1;
      next[i] |= count % 2 << y;
    }
  }
  return next;
}

TEST(BurnIn, StepsTheParityOfTheBlockInEveryKernel) {
  std::mt19937_64 random(1);
  for (const kernel::Kernel* kernel : kernels_under_test()) {
    for (const long columns : {8, 13, 50}) {
      std::vector<Word> expected(columns * kernel->lanes);
      std::ranges::generate(expected, std::ref(random));
      alignas(64) std::array<Word, 512> words{};
      std::ranges::copy(expected, words.begin());
      kernel->step_parity(words.data(), columns, 3);
      for (int i = 0; i < 3 * kernel::kParityGenerations; ++i)
        expected = plain_parity_step(expected, kernel->lanes);
      EXPECT_TRUE(std::equal(expected.begin(), expected.end(), words.begin()))
          << kernel->name << ", " << columns;
    }
  }
}

TEST(BurnIn, BlamesNoSoundKernelButOneThatDoesNothing) {
  for (const kernel::Kernel* sound : kernel::usable_kernels()) {
    kernel::Kernel idle = *sound;
    idle.step_parity = [](Word*, long, long) {};
    for (const double bytes : {0.0, 16384.0, 3e6}) {
      driver::ParityBoard board(*sound, bytes, 1);
      driver::ParityBoard unstepped(idle, bytes, 1);
      board.step(), unstepped.step();
      EXPECT_EQ(board.count_wrong_cells(), 0) << sound->name << ", " << bytes;
      EXPECT_NE(unstepped.count_wrong_cells(), 0) << sound->name << ", " << bytes;
    }
  }
}

// Stands in for the kernel of a faulty machine. Between two random passes it flips a random bit, of the board
// in hand or of one that lies idle, and notes the processor that it is really on.
struct Saboteur {
  static constexpr int kFlips = 1000;
  static inline std::mutex mutex;
  static inline std::mt19937_64 random;
  static inline std::map<int, std::map<Word*, long>> boards;  // by processor
  static inline std::set<Word*> flipped;                      // and not checked since
  static inline std::map<int, int> flips;
  static inline int total = 0;
  static inline std::atomic<bool> is_done = false;

  static void step_parity(Word* words, long columns, long passes) {
    const kernel::Kernel& sound = kernel::best_kernel();
    std::unique_lock lock(mutex);
    const auto before = static_cast<long>(random() % (passes + 1));
    lock.unlock();
    sound.step_parity(words, columns, before);
    lock.lock();
    auto& own = boards[sched_getcpu()];
    own[words] = columns * sound.lanes;
    const auto [victim, count] = *std::next(own.begin(), static_cast<long>(random() % own.size()));
    if (total < kFlips && random() % 8 != 0) {
      const auto [board, size] =
          flipped.contains(victim) ? std::pair(words, own[words]) : std::pair(victim, count);
      if (flipped.insert(board).second) {
        board[random() % size] ^= Word{1} << random() % 64;
        ++flips[sched_getcpu()];
        is_done = ++total == kFlips;
      }
    }
    flipped.erase(words);
    lock.unlock();
    sound.step_parity(words, columns, passes - before);
  }
};

using FaultyMachine = Shell;

TEST_F(FaultyMachine, HasAThousandFlippedBitsCaughtAndEachLaidToItsProcessor) {
  kernel::Kernel faulty = kernel::best_kernel();
  faulty.step_parity = Saboteur::step_parity;
  const driver::BurnRequest request = {.seconds = 1e9,
                                       .cpus = driver::this_hardware().places("spread", 4),
                                       .engine = {.kernel = &faulty,
                                                  .memory_limit = 64 << 20,
                                                  .interrupt = tiles::Interrupt(Saboteur::is_done)},
                                       .format = "csv",
                                       .output = out("printf %s \"$PWD/burn.csv\""),
                                       .quiet = true};
  std::string message;
  try {
    driver::run_burn(request);
  } catch (const driver::Failure& failure) {
    EXPECT_EQ(failure.status(), 4);
    message = failure.what();
  }
  ASSERT_EQ(Saboteur::total, Saboteur::kFlips);
  std::string expected = "cpu,errors\n";
  for (const int cpu : request.cpus) {
    const int flips = Saboteur::flips[cpu];
    expected += std::to_string(cpu) + "," + std::to_string(flips) + "\n";
    EXPECT_EQ(message.find("processor " + std::to_string(cpu) + " (") != std::string::npos, flips != 0)
        << message;
  }
  EXPECT_EQ(out("cut -d, -f1,3 burn.csv"), expected);
}

}  // namespace
}  // namespace tilelife::test
