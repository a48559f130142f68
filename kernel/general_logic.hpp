// Any rule of the 3x3 neighbourhood, by running its steps on several vectors at a time.
#pragma once

#include "kernel/features.hpp"
#include "kernel/operations.hpp"

namespace tilelife::kernel {

// Enough vectors to pay for decoding a step, and few enough for their accumulators to be registers.
inline constexpr int kSites = 8;

template <class V>
class StepRunner {
 public:
  [[gnu::always_inline]] explicit StepRunner(const Program& program) : program_(program) {
    for (int slot = kFirstFeatureSlot; slot < program.slots; ++slot) slots_[slot] = room(slot);
  }

  // Calls put(site, next state) for consecutive vectors from `cells`. Their neighbours lie so many
  // vectors further for each step east and south.
  template <class Put>
  [[gnu::always_inline]] void run(const V* cells, long east, long south, const Put& put) {
#pragma GCC unroll 9
    for (int slot = 0; slot < kFirstFeatureSlot; ++slot)
      slots_[slot] = cells + (slot % 3 - 1) * east + (slot / 3 - 1) * south;
    const unsigned turns = program_.turns;
#pragma GCC unroll 1
    for (long site = 0, sites = program_.reads_features ? kSites : 0; site < sites; ++site) {
      find_features([&](int dx, int dy) { return cells[site + dx * east + dy * south]; }, turns,
                    [&](int slot, const V& value) { room(slot)[site] = value; });
    }
    V all[kSites];
    each_site([&](int site) { all[site] = V(Word{0}); });
    for (const Step* step = program_.steps;; ++step) {
      const auto apply = [&](auto formula) __attribute__((always_inline)) {
        const V* x = slots_[step->x];
        const V* y = slots_[step->y];
        each_site([&](int i) __attribute__((always_inline)) { all[i] = gate(all[i], x[i], y[i], formula); });
      };
      if (with_formula(step->operation, apply)) continue;
      if (step->operation == kEnd) break;
      V* kept = room(step->x);
      each_site([&](int site) { kept[site] = all[site]; });
    }
    each_site([&](int site) { put(site, all[site]); });
  }

 private:
  template <class Visit>
  [[gnu::always_inline]] static void each_site(const Visit& visit) {
#pragma GCC unroll 8
    for (int site = 0; site < kSites; ++site) visit(site);
  }

  [[gnu::always_inline]] V* room(int slot) { return room_[slot - kFirstFeatureSlot]; }

  const Program& program_;
  const V* slots_[kSlots];  // the cells are read where they lie
  V room_[kSlots - kFirstFeatureSlot][kSites];
};

}  // namespace tilelife::kernel
