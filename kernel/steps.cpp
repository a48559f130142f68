#include "kernel/steps.hpp"

#include <array>
#include <span>

namespace tilelife::kernel {
namespace {

// Walks the diagram depth first, so that most values pass to their reader in the accumulator.
class StepWriter {
 public:
  explicit StepWriter(const Diagram& diagram) : gates_(diagram.gates) {
    slot_of_.fill(kNoSlot);
    for (int value = kFirstGate; const Gate& gate : gates_) {
      ++readers_[gate.low];
      ++readers_[gate.high];
      if (gate.low == kDead && gate.high == kLive) slot_of_[value] = gate.selector;
      program_.reads_counts |= gate.selector >= kFirstCountSlot && gate.selector < kFirstShapeSlot;
      program_.reads_shapes |= gate.selector >= kFirstShapeSlot && gate.selector < kFirstNeighbourSlot;
      program_.reads_neighbours |= gate.selector >= kFirstNeighbourSlot;
      ++value;
    }
    if (diagram.root >= kFirstGate) {
      accumulate(diagram.root);
    } else {
      add(Operation::kLoad, kCentreSlot);
      add(diagram.root == kLive ? Operation::kOrNot : Operation::kAndNot, kCentreSlot);
    }
  }

  [[nodiscard]] const Program& program() const { return program_; }

 private:
  static constexpr int kNoSlot = -1;

  void add(Operation operation, int slot, int selector = 0) {
    program_.steps[program_.step_count++] = {operation, static_cast<std::uint8_t>(slot),
                                             static_cast<std::uint8_t>(selector)};
  }

  void keep(int value) {
    if (slot_of_[value] == kNoSlot) add(Operation::kStore, slot_of_[value] = free_slot_++);
  }

  // NOLINTNEXTLINE(misc-no-recursion): no deeper than there are selectors
  void accumulate(int value) {
    if (slot_of_[value] != kNoSlot) return add(Operation::kLoad, slot_of_[value]);
    const auto [selector, low, high] = gates_[value - kFirstGate];
    if (low < kFirstGate && high < kFirstGate) return add(Operation::kLoadNot, selector);
    if (low < kFirstGate) {
      accumulate(high);
      add(low == kDead ? Operation::kAnd : Operation::kOrNot, selector);
    } else if (high < kFirstGate) {
      accumulate(low);
      add(high == kDead ? Operation::kAndNot : Operation::kOr, selector);
    } else if (slot_of_[high] != kNoSlot) {
      accumulate(low);
      add(Operation::kTakeIfSet, slot_of_[high], selector);
    } else {
      if (slot_of_[low] == kNoSlot) accumulate(low);
      keep(low);
      accumulate(high);
      add(Operation::kKeepIfSet, slot_of_[low], selector);
    }
    if (readers_[value] > 1) keep(value);
  }

  const std::vector<Gate>& gates_;
  std::array<int, kFirstGate + kMaxGates> slot_of_{};
  std::array<int, kFirstGate + kMaxGates> readers_{};
  int free_slot_ = kSelectors;
  Program program_ = {.logic = Logic::kGeneral};
};

}  // namespace

Program steps_of(const Diagram& diagram) { return StepWriter(diagram).program(); }

int cost_of(const Program& program) {
  constexpr int kCounts = 10;
  constexpr int kShapesOrNeighbours = 16;
  int cost = (program.reads_counts ? kCounts : 0) + (program.reads_shapes ? kShapesOrNeighbours : 0) +
             (program.reads_neighbours ? kShapesOrNeighbours : 0);
  for (const Step& step : std::span(program.steps).first(static_cast<std::size_t>(program.step_count)))
    cost += step.operation >= Operation::kTakeIfSet ? 2 : 1;
  return cost;
}

}  // namespace tilelife::kernel
