#include "driver/commands/common_options.hpp"
#include "driver/tasks/merge.hpp"

namespace tilelife::driver {

Command merge_command() {
  const Options own = {
      {"CENSUS", "CENSUS...", "Files that batch --census has written", true},
      {"-o,--output", "FILE", "Default: standard output"},
      {"--samples", "K", "Keep the first K samples of each object. Default: as many as any census has"}};
  return {"merge", "Add censuses up", joined({own, kBudgetOptions}),
          "tilelife merge monday.csv tuesday.csv -o all.csv", [](const Arguments& arguments) {
            parse_engine_options(arguments);
            merge({arguments.all("CENSUS"), arguments.text("--output").value_or("-"),
                   arguments.count("--samples", 1, kMostSamples)});
            return kDone;
          }};
}

}  // namespace tilelife::driver
