#include "driver/tasks/ranks/team.hpp"

#include "driver/patterns/placement.hpp"
#include "driver/support/errors.hpp"
#include "driver/support/system/console.hpp"
#include "driver/support/system/memory_budget.hpp"
#include "driver/support/system/stopping.hpp"
#include "driver/tasks/ranks/shared_cells.hpp"
#include "driver/tasks/ranks/shared_engine.hpp"

namespace tilelife::driver {

void Team::configure(PartSettings settings, int ranks_at_work) {
  settings_ = std::move(settings);
  ranks_at_work_ = ranks_at_work;
}

std::unique_ptr<Engine> Team::make_engine(const tiles::EngineOptions& options) {
  return std::make_unique<SharedEngine>(*this, options);
}

tiles::EngineOptions Team::pooled(tiles::EngineOptions options) const {
  const auto ranks = static_cast<std::size_t>(ranks_at_work_);
  options.memory_limit = std::min(options.memory_limit, ~std::size_t{0} / ranks) * ranks;
  return options;
}

std::shared_ptr<BackendCells> Team::make_cells() { return make_shared_cells(); }

std::shared_ptr<SharedCells> Team::make_shared_cells() {
  return std::make_shared<SharedCells>(*this, ++parts_opened_, settings_);
}

Pattern Team::make_soup(const Soup& soup, const tiles::Rule& rule) {
  const std::shared_ptr<SharedCells> cells = make_shared_cells();
  cells->set_rule(rule);
  cells->fill({Box::at(default_corner(rule.topology(), soup.size), soup.size.width, soup.size.height),
               soup.density, soup.seed, soup.index, soup.symmetry});
  return Pattern(cells);
}

Pattern Team::make_copies(const CopiesOrder& order) {
  const std::shared_ptr<SharedCells> cells = make_shared_cells();
  cells->fill(order);
  return Pattern(cells);
}

std::vector<std::string> Team::ask(int first, int end, const Order& order) {
  const std::scoped_lock lock(conversation_);
  // An answer left unread would be taken for that to the next order.
  const Overdraft overdraft;
  std::vector<Answer> answers;
  try {
    const std::string bytes = end > 1 ? pack(order) : "";
    for (int rank = std::max(first, 1); rank < end; ++rank) link_.post(rank, Link::Channel::kOrders, bytes);
    link_.flush();
    for (int rank = first; rank < end; ++rank)
      answers.push_back(rank == 0 ? self_.obey(order)
                                  : unpack<Answer>(link_.receive(rank, Link::Channel::kAnswers)));
  } catch (const std::exception&) {
    link_.abort(report_failure("tilelife-mpi"));
  }
  std::vector<std::string> details;
  for (Answer& answer : answers) {
    // A signal to any rank becomes one to this rank, which alone decides when to stop.
    if (answer.signal != 0) stop_as_if_signalled(answer.signal);
    if (answer.status != kDone) throw Failure(answer.status, answer.details);
    details.push_back(std::move(answer.details));
  }
  return details;
}

void Team::give_up(const std::string& message) {
  Console(false).warn("tilelife-mpi: " + message);
  link_.abort(kStoppedAtLimit);
  __builtin_unreachable();  // g++ does not trust a virtual [[noreturn]]
}

void Team::dismiss() {
  const std::scoped_lock lock(conversation_);
  for (int rank = 1; rank < size(); ++rank) link_.post(rank, Link::Channel::kOrders, pack(Order()));
  link_.flush();
}

}  // namespace tilelife::driver
