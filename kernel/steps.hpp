// Turns a decision diagram into the steps of a Program.
#pragma once

#include <vector>

#include "kernel/program.hpp"

namespace tilelife::kernel {

// A diagram's values are numbered: the two constants, and then its gates.
inline constexpr int kDead = 0;
inline constexpr int kLive = 1;
inline constexpr int kFirstGate = 2;

// selector ? high : low
struct Gate {
  int selector;
  int low;
  int high;
};

struct Diagram {
  std::vector<Gate> gates;  // at most kMaxGates
  int root;
};

Program steps_of(const Diagram& diagram);

// Roughly the time that a program takes, in loads of a vector.
int cost_of(const Program& program);

}  // namespace tilelife::kernel
