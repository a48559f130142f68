#pragma once

#include <memory>

#include "driver/tasks/ranks/link.hpp"

namespace tilelife::driver {

// MPI ends with the link. Any one thread at a time may use it.
std::unique_ptr<Link> start_mpi(int& argc, char**& argv);

}  // namespace tilelife::driver
