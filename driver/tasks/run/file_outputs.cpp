#include "driver/tasks/run/file_outputs.hpp"

#include <fmt/format.h>

#include "driver/patterns/board.hpp"
#include "driver/patterns/writers/save.hpp"
#include "driver/support/errors.hpp"
#include "driver/support/escape.hpp"
#include "driver/support/io/numbered_path.hpp"
#include "driver/support/listing.hpp"
#include "driver/support/text.hpp"
#include "driver/views/pictures/animation.hpp"
#include "driver/views/pictures/png_writer.hpp"

namespace tilelife::driver {
namespace {

bool has_suffix(std::string_view path, std::string_view suffix) { return lower(path).ends_with(suffix); }

// Where no stride is asked for.
constexpr std::uint64_t kUsualFrames = 200;
constexpr std::uint64_t kUsualSamples = 1000;

Report animation_report(const std::string& path, const Schedule& schedule, const Framing& framing) {
  if (schedule.count_after_first() >= Animation::kMostFrames) {
    throw BadValue(fmt::format("the animation would have over {} frames, the limit; use a larger --every",
                               grouped(Animation::kMostFrames)));
  }
  const auto animation = std::make_shared<Animation>(framing);
  return {.show = [animation](const Frame& frame) { animation->add_frame(*frame.pattern); },
          .finish = [animation, path] { animation->save(path); },
          .schedule = schedule};
}

}  // namespace

void save_generation(const std::string& path, const CellSource& pattern, const PatternInfo& info,
                     const Framing& framing, Console& console) {
  const std::optional<PatternFormat> format = PatternFormat::of_path(path);
  try {
    if (!format) return save_png(pattern, framing, path);
    format->save(pattern, info, create_file(path), framing.window);
    format->tell_caveats(pattern, info, path, console);
  } catch (const TooLargeToList& error) {
    throw TooLargeToList(path + ": " + error.what());
  } catch (const BadValue& error) {
    throw BadValue(path + ": " + error.what());
  }
}

FileOutputs::FileOutputs(const std::vector<std::string>& paths) {
  for (const std::string& path : paths) {
    const std::optional<std::string> example = numbered_path(path, 0);
    if (example) {
      check_generation_suffix(*example);
      numbered_.push_back(path);
    } else if (has_suffix(path, ".gif")) {
      animations_.push_back(path);
    } else if (has_suffix(path, ".svg")) {
      plots_.push_back(path);
    } else {
      check_generation_suffix(path);
      last_generation_.push_back(path);
    }
    check_writable(example.value_or(path));
  }
}

void FileOutputs::spare_inputs(const InputLog& inputs, const Schedule& schedule, Console& console) {
  for (const std::string& pattern : numbered_) {
    for (const auto& [generation, path] : find_numbered_files(pattern)) {
      const bool is_written = generation >= schedule.first && generation <= schedule.last &&
                              schedule.shows(generation) && path == numbered_path(pattern, generation);
      if (!is_written || !inputs.has(path)) continue;
      if (generation != schedule.first) inputs.refuse(path);
      spared_.push_back(path);
      console.warn("tilelife: warning: " + path + " is an input, and is left as it is");
    }
  }
}

void FileOutputs::check_framing(const CellSource& pattern, const Framing& framing) const {
  const tiles::Topology& grid = pattern.rule().topology();
  // The box of a picture is known beforehand only if it does not follow the cells.
  const Box box = framing.window.value_or(picture_box({}, grid));
  bool has_picture = !animations_.empty();
  if (has_picture && framing.scale) require_drawable(box, *framing.scale, Animation::kMostPixels);
  for (const auto* paths : {&last_generation_, &numbered_}) {
    for (const std::string& path : *paths) {
      const std::optional<PatternFormat> format = PatternFormat::of_path(path);
      has_picture = has_picture || !format;
      if (!format && framing.scale) require_drawable(box, *framing.scale, kMostPngPixels);
      if (format && format->write_array != nullptr && (framing.window || grid.is_board))
        require_sane_array(pattern, array_box(pattern, framing.window), true);
    }
  }
  if (framing.scale && !has_picture) throw BadValue("--scale goes only with an output in .png or .gif");
}

std::vector<Report> FileOutputs::reports(const Schedule& schedule, Generation present,
                                         const std::string& plot_samples, const PatternInfo& info,
                                         const Framing& framing, Console& console) {
  std::vector<Report> made;
  for (const std::string& pattern : numbered_) {
    const auto show = [this, &pattern, &info, framing, &console](const Frame& frame) {
      const std::string path = numbered_path(pattern, frame.generation).value_or(pattern);
      if (std::ranges::count(spared_, path) == 0)
        save_generation(path, *frame.pattern, info, framing, console);
    };
    made.push_back({.show = show, .schedule = schedule});
  }
  const Schedule from_here = {present, schedule.last, schedule.every};
  for (const std::string& path : animations_)
    made.push_back(animation_report(path, from_here.spread_over(kUsualFrames), framing));
  if (plots_.empty()) return made;
  const Schedule plotted = (plot_samples.empty() ? from_here : schedule).spread_over(kUsualSamples);
  plot_ = std::make_unique<PopulationPlot>(plotted, plot_samples);
  const auto add = [this](const Frame& frame) {
    plot_->add(frame.generation, static_cast<double>(frame.summary.population));
  };
  const auto save = [this, &info] {
    for (const std::string& path : plots_) write_result(path, plot_->svg(info.name));
  };
  made.push_back(
      {.show = add, .finish = save, .needs_cells = false, .may_take_long = false, .schedule = plotted});
  return made;
}

}  // namespace tilelife::driver
