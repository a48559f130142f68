#pragma once

#include <string_view>
#include <vector>

#include "kernel/kernel.hpp"

namespace tilelife::kernel {

// Every name that a kernel can have on any processor, slowest first.
inline constexpr std::string_view kKernelNames[] = {"scalar", "sse2", "neon", "avx2", "avx512"};

// The kernels that this processor runs and that pass their known-answer check, slowest first.
std::vector<const Kernel*> usable_kernels();

// The usable kernel of that name, or null.
const Kernel* find_kernel(std::string_view name);

const Kernel& best_kernel();

}  // namespace tilelife::kernel
