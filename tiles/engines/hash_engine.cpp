#include "tiles/engines/hash_engine.hpp"

namespace tilelife::tiles {
namespace {

using namespace std::chrono_literals;

constexpr Generation kFirstJump = 16;
// A jump is followed by one twice as long, so one that is given up loses no more than all before it took. But
// while the time is trifling, or hardly grows with the length, it is followed by one four times as long.
constexpr auto kQuickJump = 1ms;
constexpr double kGrowthThatIsSlight = 1.6;
// After a jump that had to be given up.
constexpr int kJumpsBeforeGrowingAgain = 8;

void require_open_plane(const Rule& rule) {
  if (rule.topology().bounded())
    throw std::invalid_argument("the hash engine runs only on the open plane, not on a bounded grid");
}

}  // namespace

HashEngine::HashEngine(const EngineOptions& options) : options_(options) {
  take(std::make_shared<Tree>(options));
}

HashEngine::HashEngine(const EngineOptions& options, const CellSource& cells, std::size_t memory_to_spare,
                       Interrupt interrupt)
    : options_(options) {
  load_copy(cells, memory_to_spare, interrupt);
}

void HashEngine::take(std::shared_ptr<Tree> tree) {
  jumper_ = std::make_unique<Jumper>(*tree, options_.interrupt);
  options_.kernel = tree->options().kernel;
  tree_ = std::move(tree);
  longest_jump_ = kFirstJump;
  time_of_longest_ = {};
  jumps_before_growing_ = 0;
}

void HashEngine::load(Pattern pattern) {
  require_open_plane(pattern->rule());
  std::shared_ptr<Tree> tree = pattern.sole_holder<Tree>();
  if (!tree || !tree->options().can_share_cells_with(options_))
    return load_copy(*pattern, options_.memory_limit, {});
  take(std::move(tree));
}

void HashEngine::load_copy(const CellSource& cells, std::size_t memory_to_spare, Interrupt interrupt) {
  take(std::make_shared<Tree>(options_));
  limit_table(memory_to_spare);
  tree_->assign(cells, interrupt);
}

Pattern HashEngine::snapshot() const {
  auto copy = std::make_shared<Tree>(EngineOptions{options_.kernel});
  copy->assign(*tree_);
  return Pattern(std::move(copy));
}

void HashEngine::set_cell(Point cell, bool alive) {
  lift_limit();
  try {
    tree_->set_cell(cell, alive);
  } catch (const MemoryLimitError&) {
    tree_->collect({}, false);
    tree_->set_cell(cell, alive);
  }
}

void HashEngine::set_rule(const Rule& rule) {
  require_open_plane(rule);
  if (rule == this->rule()) return;
  tree_->table().forget_futures();
  tree_->set_rule(rule);
}

void HashEngine::allow_jumps_of(double generations) {
  longest_jump_ =
      std::max(longest_jump_, std::bit_floor(static_cast<Generation>(std::min(generations, 1e18))));
}

Stop HashEngine::advance_to(Generation goal, const Observer& observer) {
  while (generation() < goal) {
    const Generation first = generation();
    const Stop stop = jump_toward(observer.on_generation ? first + 1 : goal, observer);
    if (stop != Stop::kArrived) return stop;
    if (!observer.on_generation || generation() == first) continue;
    if (observer.digest != nullptr) *observer.digest = digest();
    observer.on_generation(generation(), summary());
  }
  return Stop::kArrived;
}

// Makes one jump, or finds that it must be shorter.
Stop HashEngine::jump_toward(Generation goal, const Observer& observer) {
  const auto keep_going = [&] { return !observer.asks_to_stop(options_.interrupt); };
  if (!keep_going()) return Stop::kAsked;
  const bool is_out_of_step = rule().alternates() && generation() % 2 == 1;
  const Generation length = is_out_of_step ? 1 : std::min(goal - generation(), longest_jump_);
  const auto start = std::chrono::steady_clock::now();
  const Stop stop = jumper_->jump(length, keep_going);
  if (stop == Stop::kArrived) {
    if (length < longest_jump_ || jumps_before_growing_-- > 0) return stop;
    const Nanoseconds time = std::chrono::steady_clock::now() - start;
    const bool is_quick = time < std::max<Nanoseconds>(kQuickJump, kGrowthThatIsSlight * time_of_longest_);
    const int doublings = is_quick && work_done().collections == 0 ? 2 : 1;
    time_of_longest_ = time;
    longest_jump_ <<= std::min(doublings, std::countl_zero(longest_jump_));
    jumps_before_growing_ = 0;
  } else if (stop != Stop::kAsked && length > 1) {
    longest_jump_ = std::bit_ceil(length / 4);
    jumps_before_growing_ = kJumpsBeforeGrowingAgain;
    return Stop::kArrived;
  }
  return stop;
}

}  // namespace tilelife::tiles
