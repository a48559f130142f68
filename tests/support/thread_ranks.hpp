// A job of several ranks within the test, each on a thread of its own.
#pragma once

#include <condition_variable>
#include <cstdlib>
#include <deque>
#include <map>
#include <thread>

#include "driver/tasks/ranks/team.hpp"

namespace tilelife::test {

class ThreadRanks {
 public:
  explicit ThreadRanks(int size) : mail_(size) {
    for (int rank = 0; rank < size; ++rank) links_.emplace_back(mail_, rank);
    for (int rank = 1; rank < size; ++rank)
      threads_.emplace_back([this, rank] { driver::Team(links_[rank]).serve(); });
    team_ = std::make_unique<driver::Team>(links_[0]);
    team_->configure({.threads = 1, .memory_limit = std::uint64_t{1} << 30}, size);
  }
  ~ThreadRanks() { team_->dismiss(); }

  driver::Team& team() { return *team_; }

  struct Mailbox {
    std::mutex mutex;
    std::condition_variable news;
    std::map<std::pair<int, driver::Link::Channel>, std::deque<std::string>> queues;
  };

  class ThreadLink final : public driver::Link {
   public:
    ThreadLink(std::vector<Mailbox>& mail, int rank) : mail_(mail), rank_(rank) {}

    [[nodiscard]] int rank() const override { return rank_; }
    [[nodiscard]] int size() const override { return static_cast<int>(mail_.size()); }
    void post(int rank, Channel channel, std::string bytes) override {
      const std::scoped_lock lock(mail_[rank].mutex);
      mail_[rank].queues[{rank_, channel}].push_back(std::move(bytes));
      mail_[rank].news.notify_all();
    }
    std::string receive(int rank, Channel channel) override {
      std::unique_lock lock(mail_[rank_].mutex);
      std::deque<std::string>& queue = mail_[rank_].queues[{rank, channel}];
      mail_[rank_].news.wait(lock, [&] { return !queue.empty(); });
      std::string bytes = std::move(queue.front());
      queue.pop_front();
      return bytes;
    }
    std::optional<int> sender_waiting(Channel channel) override {
      const std::scoped_lock lock(mail_[rank_].mutex);
      for (const auto& [from, queue] : mail_[rank_].queues) {
        if (from.second == channel && !queue.empty()) return from.first;
      }
      return std::nullopt;
    }
    void flush() override {}
    [[noreturn]] void abort(int /*status*/) override { std::abort(); }

   private:
    std::vector<Mailbox>& mail_;
    int rank_;
  };

 private:
  std::vector<Mailbox> mail_;
  std::deque<ThreadLink> links_;
  std::unique_ptr<driver::Team> team_;
  std::vector<std::jthread> threads_;
};

}  // namespace tilelife::test
