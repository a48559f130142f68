#include "driver/tasks/fate.hpp"
#include "driver/support/errors.hpp"
#include "tiles/engines/make_engine.hpp"

namespace tilelife::driver {

void FateRequest::check() const {
  if (period == 0) throw BadValue("--period is too small; the least is 1");
  if (period.value_or(limit) > Generation{1} << 60)
    throw BadValue(std::string(period ? "--period" : "--limit") + " is too large; the most is 2^60");
}

Fate find_fate(const FateRequest& request, Pattern pattern, const tiles::EngineOptions& options) {
  const std::unique_ptr<Engine> engine = tiles::make_engine(options);
  engine->load(std::move(pattern));
  return request.period ? check_period(*engine, *request.period)
                        : FateFinder(request.limit, options).fate_of(*engine);
}

}  // namespace tilelife::driver
