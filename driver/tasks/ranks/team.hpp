#pragma once

#include <mutex>

#include "driver/patterns/canvas.hpp"
#include "driver/tasks/ranks/member.hpp"

namespace tilelife::driver {

class SharedCells;

// On rank 0: all the ranks, as one backend for patterns. It must outlive them.
class Team final : public Backend {
 public:
  explicit Team(Link& link) : link_(link), self_(link), ranks_at_work_(link.size()) {}

  [[nodiscard]] int size() const { return link_.size(); }
  [[nodiscard]] int ranks_at_work() const { return ranks_at_work_; }
  // For the patterns made from now on.
  void configure(PartSettings settings, int ranks_at_work);
  std::unique_ptr<Engine> make_engine(const tiles::EngineOptions& options) override;
  [[nodiscard]] tiles::EngineOptions pooled(tiles::EngineOptions options) const override;

  std::shared_ptr<SharedCells> make_shared_cells();
  std::shared_ptr<BackendCells> make_cells() override;
  Pattern make_soup(const Soup& soup, const tiles::Rule& rule) override;
  Pattern make_copies(const CopiesOrder& order);

  // Any thread may call this. It asks the ranks from `first` up to `end`, and throws the first failure.
  std::vector<std::string> ask(int first, int end, const Order& order);
  // Ends the whole job with a message, when the ranks are no longer at one generation.
  [[noreturn]] void give_up(const std::string& message);
  // Last of all.
  void dismiss();

 private:
  Link& link_;
  Member self_;
  PartSettings settings_;
  int ranks_at_work_;
  std::uint64_t parts_opened_ = 0;
  std::mutex conversation_;
};

}  // namespace tilelife::driver
