#include "kernel/registry.hpp"

#include <stdexcept>

#include "kernel/self_check.hpp"

namespace tilelife::kernel {
namespace {

// The compiler's detection also asks whether the system saves the wide registers; xsimd 8's does not.
std::vector<const Kernel*> supported_kernels() {
  std::vector<const Kernel*> kernels = {&kScalarKernel};
#if defined(__x86_64__)
  kernels.push_back(&kSse2Kernel);
  if (__builtin_cpu_supports("avx2")) kernels.push_back(&kAvx2Kernel);
  if (__builtin_cpu_supports("avx512bw") && __builtin_cpu_supports("avx512dq") &&
      __builtin_cpu_supports("avx512cd"))
    kernels.push_back(&kAvx512Kernel);
#elif defined(__aarch64__)
  kernels.push_back(&kNeonKernel);
#endif
  return kernels;
}

const Kernel& choose_best() {
  for (auto kernels = supported_kernels(); !kernels.empty(); kernels.pop_back()) {
    if (passes_self_check(*kernels.back())) return *kernels.back();
  }
  throw std::runtime_error("no kernel gives the right answers on this processor");
}

}  // namespace

std::vector<const Kernel*> usable_kernels() {
  std::vector<const Kernel*> kernels = supported_kernels();
  std::erase_if(kernels, [](const Kernel* kernel) { return !passes_self_check(*kernel); });
  return kernels;
}

const Kernel* find_kernel(std::string_view name) {
  for (const Kernel* kernel : supported_kernels()) {
    if (kernel->name == name && passes_self_check(*kernel)) return kernel;
  }
  return nullptr;
}

const Kernel& best_kernel() {
  static const Kernel& best = choose_best();
  return best;
}

}  // namespace tilelife::kernel
