#include <fmt/format.h>

#include "driver/commands/common_options.hpp"
#include "driver/tasks/convert.hpp"

namespace tilelife::driver {
namespace {

int run_convert(const Arguments& arguments) {
  const std::optional<std::string> path = arguments.text("FILE");
  if (!path)
    throw BadValue("convert needs a pattern and a file to write, like 'tilelife convert in.mc out.rle'");
  convert({parse_start(arguments, parse_engine_options(arguments)), *path,
           arguments.get("--to", parse_format), arguments.count("--scale", 1, kLargestScale),
           arguments.has("--quiet")});
  return kDone;
}

}  // namespace

Command convert_command() {
  const Options own = {
      pattern_argument("PATTERN"),
      {"FILE", "FILE", fmt::format("Ends in {}, or .png; or - for standard output", kPatternSuffixes)},
      {"--to", "FORMAT", fmt::format("{}. Default: by the suffix", kFormatNames)},
      kScaleOption,
      kPickOption,
      kRuleOption};
  return {"convert", "Write a pattern in another format", joined({own, kBoardOptions, engine_options()}),
          "tilelife convert in.mc out.rle.gz\ntilelife convert xq4_6frc - --to cells", run_convert};
}

}  // namespace tilelife::driver
