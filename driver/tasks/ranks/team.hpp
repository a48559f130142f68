// How rank 0 has the ranks, itself included, work on their Parts. docs/internals.md has the idea.
#pragma once

#include <array>
#include <map>
#include <mutex>

#include "driver/patterns/canvas.hpp"
#include "driver/support/packing.hpp"
#include "driver/tasks/ranks/part.hpp"

namespace tilelife::driver {

// A call of one of Part's functions, as messages. Its arguments are packed one after another.
template <auto kFunction>
struct Task;
template <class Result, class... Argument, Result (Part::*kFunction)(Argument...)>
struct Task<kFunction> {
  using Reply = Result;

  static std::string pack_arguments(Argument... argument) { return (std::string() + ... + pack(argument)); }
  static std::string carry_out(Part& part, [[maybe_unused]] std::string_view packed) {
    const std::tuple<Part&, std::decay_t<Argument>...> call{part,
                                                            take_packed<std::decay_t<Argument>>(packed)...};
    return pack(std::apply(kFunction, call));
  }
};

template <auto... kFunction>
inline constexpr std::array kTasksFor = {&Task<kFunction>::carry_out...};
inline constexpr auto kTasks = kTasksFor<&Part::set_rule, &Part::make_soup, &Part::make_copies, &Part::add,
                                         &Part::recut, &Part::step, &Part::count_tiles, &Part::weigh_rows,
                                         &Part::measure, &Part::fold_copies, &Part::fetch, &Part::count>;

struct Order {
  enum : int { kDismiss = -3, kOpenPart, kClosePart };

  template <auto kFunction>
  static int task_for() {
    return static_cast<int>(std::ranges::find(kTasks, &Task<kFunction>::carry_out) - kTasks.begin());
  }

  int task = kDismiss;     // one of those, or a place in kTasks
  std::uint64_t part = 0;  // which of the patterns that the ranks share
  std::string arguments;

  static auto fields(auto& self) { return std::tie(self.task, self.part, self.arguments); }
};

// For kOpenPart. Each rank goes by its own machine where these are 0 or empty.
struct PartSettings {
  int threads = 0;
  std::string kernel;
  std::uint64_t memory_limit = 0;
  std::string pin;  // as for `bench --pin`

  static auto fields(auto& self) { return std::tie(self.threads, self.kernel, self.memory_limit, self.pin); }
};

class SharedCells;

// All the ranks, as one backend for patterns. It must outlive them.
class Team final : public Backend {
 public:
  explicit Team(Link& link) : link_(link), ranks_at_work_(link.size()) {}

  // On every rank but 0: obeys it until dismissed. All the rest is for rank 0.
  void serve();

  [[nodiscard]] int size() const { return link_.size(); }
  [[nodiscard]] int ranks_at_work() const { return ranks_at_work_; }
  // For the patterns made from now on.
  void configure(PartSettings settings, int ranks_at_work);
  std::unique_ptr<Engine> make_engine(const tiles::EngineOptions& options) override;
  [[nodiscard]] tiles::EngineOptions pooled(tiles::EngineOptions options) const override;

  std::shared_ptr<BackendCells> make_cells() override;
  Pattern make_soup(const Soup& soup, const tiles::Rule& rule) override;
  Pattern make_copies(const CopiesOrder& order);

  // Gives every rank at work an empty Part, and returns its number.
  std::uint64_t open_part();
  // Any thread may call this. It asks the ranks from `first` up to `end`, and throws the first failure.
  std::vector<std::string> ask(int first, int end, const Order& order);
  // Ends the whole job with a message, when the ranks are no longer at one generation.
  [[noreturn]] void give_up(const std::string& message, int status);
  // Last of all.
  void dismiss();

 private:
  struct Answer;

  Answer obey(const Order& order);

  Link& link_;
  std::map<std::uint64_t, Part> parts_;
  PartSettings settings_;
  int ranks_at_work_;
  std::uint64_t parts_opened_ = 0;
  std::mutex conversation_;
};

}  // namespace tilelife::driver
