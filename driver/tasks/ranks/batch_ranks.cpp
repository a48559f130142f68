#include "driver/tasks/ranks/batch_ranks.hpp"

#include <condition_variable>
#include <deque>
#include <future>
#include <thread>

#include "driver/support/packing.hpp"
#include "driver/support/system/console.hpp"
#include "driver/support/system/stopping.hpp"

namespace tilelife::driver {
namespace {

using Channel = Link::Channel;
// An empty one dismisses a rank, and cuts short what it still has.
using Parcel = std::vector<Chunk>;

constexpr int kLeader = 0;
constexpr std::chrono::microseconds kPollInterval(500);

// What it counts for in a queue, which is thus bounded in bytes too.
std::size_t weight_of(const Chunk& chunk) { return 1 + chunk.bytes / (64 << 10); }

// What a rank has done since it last said.
struct RankNews {
  std::size_t threads = 0;
  std::size_t weight_begun = 0;
  std::vector<ChunkResult> results;
  int signal = 0;  // that the rank has had, if any

  [[nodiscard]] bool is_empty() const { return threads == 0 && weight_begun == 0 && results.empty(); }
  static auto fields(auto& self) {
    return std::tie(self.threads, self.weight_begun, self.results, self.signal);
  }
};

// One rank's queue, and the threads that work through it while the caller sees to messages.
class ChunkQueue : Pinned {
 public:
  ChunkQueue(const BatchRequest& request, const std::function<void()>& read_ahead)
      : news_{.threads = static_cast<std::size_t>(request.engine.threads)},
        work_(std::async(std::launch::async, [this, &request, read_ahead] {
          ChunkExecutor(request).run({[this] { return next(); }, read_ahead}, [this](ChunkResult result) {
            const std::scoped_lock lock(mutex_);
            news_.results.push_back(std::move(result));
          });
        })) {}
  ~ChunkQueue() {
    const std::scoped_lock lock(mutex_);
    is_closed_ = true;
    changed_.notify_one();
  }

  void add(Parcel parcel) {
    const std::scoped_lock lock(mutex_);
    for (Chunk& chunk : parcel) chunks_.push_back(std::move(chunk));
    changed_.notify_one();
  }

  // Throws what the work threw, which alone can have ended it.
  RankNews take_news() {
    if (work_.wait_for(std::chrono::seconds(0)) == std::future_status::ready) work_.get();
    const std::scoped_lock lock(mutex_);
    news_.signal = stopping_signal();
    return std::exchange(news_, {});
  }

 private:
  std::optional<Chunk> next() {
    std::unique_lock lock(mutex_);
    changed_.wait(lock, [&] { return is_closed_ || !chunks_.empty(); });
    if (is_closed_) return std::nullopt;
    Chunk chunk = std::move(chunks_.front());
    chunks_.pop_front();
    news_.weight_begun += weight_of(chunk);
    return chunk;
  }

  std::mutex mutex_;
  std::condition_variable changed_;
  std::deque<Chunk> chunks_;
  bool is_closed_ = false;
  RankNews news_;
  std::future<void> work_;  // last, as ending it waits for the threads
};

class BatchLeader {
 public:
  BatchLeader(Link& link, const BatchRequest& request, const ChunkSupply& supply)
      : link_(link),
        supply_(supply),
        most_out_per_thread_(4 * chunks_in_hand_per_thread(request)),
        ranks_(link.size()),
        own_queue_(request, supply.read_ahead) {}

  bool run(const TakeResult& take) {
    while (!stop_token().raised() && (!supply_ended_ || awaits_answers())) {
      for (int number = link_.size() - 1; number >= 0; --number) deal(number);
      hand_on(take);
    }
    for (int rank = 1; rank < link_.size(); ++rank) link_.post(rank, Channel::kOrders, pack(Parcel()));
    // A signal may mean that a rank has died, so what is still out gets only a moment.
    constexpr double kSecondsToAnswer = 0.3;
    for (const Stopwatch waited; awaits_answers() && waited.seconds() < kSecondsToAnswer;) hand_on(take);
    if (awaits_answers()) return false;
    link_.flush();
    return true;
  }

 private:
  struct Rank {
    std::size_t threads = 0;  // 0 until it has answered the call
    std::size_t weight_dealt = 0;
    std::size_t weight_begun = 0;
    std::size_t chunks_out = 0;  // dealt, and not yet handed on
    std::deque<ChunkResult> results;
  };

  [[nodiscard]] bool awaits_answers() const {
    return !holders_.empty() || std::ranges::count(ranks_, 0U, &Rank::threads) != 0;
  }

  // A queue must last while messages go to and fro. It starts short, so that a few slow inputs are shared
  // out.
  void deal(int number) {
    constexpr std::size_t kLongestQueuePerThread = 16;
    Rank& rank = ranks_[number];
    const std::size_t queue =
        std::clamp(rank.weight_begun / 4, rank.threads, rank.threads * kLongestQueuePerThread);
    Parcel parcel;
    while (!supply_ended_ && rank.weight_dealt - rank.weight_begun < queue &&
           rank.chunks_out < rank.threads * most_out_per_thread_) {
      std::optional<Chunk> chunk = supply_.next();
      supply_ended_ = !chunk;
      if (!chunk) break;
      rank.weight_dealt += weight_of(parcel.emplace_back(std::move(*chunk)));
      ++rank.chunks_out;
      holders_.push_back(&rank);
    }
    if (parcel.empty()) return;
    number == kLeader ? own_queue_.add(std::move(parcel))
                      : link_.post(number, Channel::kOrders, pack(parcel));
  }

  static bool hear(Rank& rank, RankNews news) {
    rank.threads += news.threads;
    rank.weight_begun += news.weight_begun;
    for (ChunkResult& result : news.results) rank.results.push_back(std::move(result));
    if (news.signal != 0) stop_as_if_signalled(news.signal);
    return !news.is_empty();
  }

  void hand_on(const TakeResult& take) {
    bool has_news = hear(ranks_[kLeader], own_queue_.take_news());
    for (int heard = 1; heard < link_.size(); ++heard) {
      const std::optional<int> sender = link_.sender_waiting(Channel::kAnswers);
      if (!sender) break;
      has_news |= hear(ranks_[*sender], unpack<RankNews>(link_.receive(*sender, Channel::kAnswers)));
    }
    if (!has_news) std::this_thread::sleep_for(kPollInterval);
    for (; !holders_.empty() && !holders_.front()->results.empty(); holders_.pop_front()) {
      Rank& rank = *holders_.front();
      take(std::move(rank.results.front()));
      rank.results.pop_front();
      --rank.chunks_out;
    }
  }

  Link& link_;
  const ChunkSupply& supply_;
  std::size_t most_out_per_thread_;
  std::vector<Rank> ranks_;
  std::deque<Rank*> holders_;  // of each chunk that is out, in order
  bool supply_ended_ = false;
  ChunkQueue own_queue_;
};

}  // namespace

bool lead_batch(Link& link, const BatchRequest& request, const ChunkSupply& supply, const TakeResult& take) {
  return BatchLeader(link, request, supply).run(take);
}

void serve_batch(Link& link, const BatchRequest& request) {
  ChunkQueue queue(request, [] {});
  std::size_t unanswered = 0;
  for (bool is_dismissed = false; !is_dismissed || unanswered != 0;) {
    if (const RankNews news = queue.take_news(); !news.is_empty()) {
      unanswered -= news.results.size();
      link.post(kLeader, Channel::kAnswers, pack(news));
    }
    if (!link.sender_waiting(Channel::kOrders)) {
      std::this_thread::sleep_for(2 * kPollInterval);
      continue;
    }
    auto parcel = unpack<Parcel>(link.receive(kLeader, Channel::kOrders));
    unanswered += parcel.size();
    is_dismissed = parcel.empty();
    if (is_dismissed && unanswered != 0) set_time_limit(0);
    queue.add(std::move(parcel));
  }
  link.flush();
}

}  // namespace tilelife::driver
