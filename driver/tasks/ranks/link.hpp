#pragma once

#include <optional>
#include <string>

#include "driver/support/pinned.hpp"

namespace tilelife::driver {

// How the ranks of a job reach one another. Messages from one rank on one channel arrive in order.
class Link : Pinned {
 public:
  enum class Channel { kOrders, kAnswers, kTiles };

  virtual ~Link() = default;

  [[nodiscard]] virtual int rank() const = 0;
  [[nodiscard]] virtual int size() const = 0;

  // Does not wait.
  virtual void post(int rank, Channel channel, std::string bytes) = 0;
  virtual std::string receive(int rank, Channel channel) = 0;
  // Some rank whose message has come on this channel, if any has.
  virtual std::optional<int> sender_waiting(Channel channel) = 0;
  // Waits until what was posted needs no more help from this rank to arrive.
  virtual void flush() = 0;
  // Ends the whole job, when the ranks can no longer be kept in step.
  [[noreturn]] virtual void abort(int status) = 0;

  // Sends an order to the ranks from `first` up to `end`.
  void send_to_each(int first, int end, const std::string& order) {
    for (int rank = first; rank < end; ++rank) post(rank, Channel::kOrders, order);
    flush();
  }
};

}  // namespace tilelife::driver
