#pragma once

#include <vector>

#include "kernel/kernel.hpp"

namespace tilelife::test {

// The usable kernels, and the same template on a plain array of eight lanes. That one stands in
// for AVX-512 on processors without it.
std::vector<const kernel::Kernel*> kernels_under_test();

}  // namespace tilelife::test
