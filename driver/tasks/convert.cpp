#include "driver/tasks/convert.hpp"
#include "driver/support/errors.hpp"
#include "driver/tasks/batch/resumable_output.hpp"
#include "driver/tasks/run/file_outputs.hpp"

namespace tilelife::driver {

void convert(const ConvertRequest& request) {
  const std::string& path = request.path;
  const std::optional<PatternFormat> format = request.format ? request.format : PatternFormat::of_path(path);
  if (!format && path == "-")
    throw BadValue(
        "standard output has no suffix to go by; add --to rle, cells, lif, mc, csv, txt, pbm, pgm or npy");
  if (format && request.scale) throw BadValue("--scale goes only with a .png");
  if (!format) check_generation_suffix(path);
  check_writable(path);
  Console console(request.quiet);
  const InputLog inputs;
  const PatternFile input = load_start(request.start, console);
  inputs.refuse(path);
  refuse_to_replace_saved_work(path);
  if (!format)
    return save_generation(path, *input.pattern, input.info, {input.job.window, request.scale}, console);
  format->save(*input.pattern, input.info, create_file(path), input.job.window);
  format->tell_caveats(*input.pattern, input.info, path, console);
}

}  // namespace tilelife::driver
