#include <fmt/format.h>

#include "driver/commands/common_options.hpp"
#include "driver/patterns/writers/save.hpp"
#include "driver/support/escape.hpp"
#include "driver/tasks/run/file_outputs.hpp"

namespace tilelife::driver {
namespace {

constexpr std::string_view kFormatNames =
    "rle, cells, lif, mc, txt, pbm, pgm, npy (each also with .gz) or tiles";

PatternFormat parse_format_name(std::string_view name) {
  if (const auto format = PatternFormat::named(name)) return *format;
  throw BadValue(fmt::format("{} is not a format; choose {}", in_quotes(name), kFormatNames));
}

int convert(const Arguments& arguments) {
  const std::optional<std::string> path = arguments.text("FILE");
  if (!path)
    throw BadValue("convert needs a pattern and a file to write, like 'tilelife convert in.mc out.rle'");
  const std::optional<PatternFormat> named = arguments.get("--to", parse_format_name);
  if (*path == "-" && !named)
    throw BadValue(
        "standard output has no suffix to go by; add --to rle, cells, lif, mc, txt, pbm, pgm or npy");

  const std::optional<Coord> scale = parse_scale_option(arguments);
  if (named || PatternFormat::of_path(*path)) arguments.forbid({"--scale"}, "goes only with a .png");
  if (!named) check_generation_suffix(*path);
  check_writable(*path);

  Console console(arguments.has("--quiet"));
  const InputLog inputs;
  const PatternFile input = load_start(arguments, parse_engine_options(arguments), console);
  inputs.refuse(*path);
  const std::optional<PatternFormat> format = named ? named : PatternFormat::of_path(*path);
  if (!format) {
    save_generation(*path, *input.pattern, input.info, {input.job.window, scale}, console);
    return kDone;
  }
  format->save(*input.pattern, input.info, *path, input.job.window);
  format->tell_caveats(*input.pattern, input.info, *path, console);
  return kDone;
}

}  // namespace

Command convert_command() {
  const Options own = {
      pattern_argument("PATTERN"),
      {"FILE", "FILE", fmt::format("Ends in {}, or .png; or - for standard output", kPatternSuffixes)},
      {"--to", "FORMAT", fmt::format("{}. Default: by the suffix", kFormatNames)},
      scale_option(),
      pick_option()};
  return {"convert", "Write a pattern in another format", joined({own, board_options(), engine_options()}),
          "tilelife convert in.mc out.rle.gz\ntilelife convert xq4_6frc - --to cells", convert};
}

}  // namespace tilelife::driver
