#include "driver/tasks/run/file_outputs.hpp"

#include <fmt/format.h>

#include <filesystem>
#include <set>

#include "driver/patterns/board.hpp"
#include "driver/patterns/writers/save.hpp"
#include "driver/support/errors.hpp"
#include "driver/support/escape.hpp"
#include "driver/support/io/numbered_path.hpp"
#include "driver/support/listing.hpp"
#include "driver/support/text.hpp"
#include "driver/views/pictures/animation.hpp"
#include "driver/views/pictures/chart.hpp"
#include "driver/views/pictures/png_writer.hpp"

namespace tilelife::driver {
namespace {

bool has_suffix(std::string_view path, std::string_view suffix) { return lower(path).ends_with(suffix); }

Report animation_report(const std::string& path, const Framing& framing) {
  const auto animation = std::make_shared<Animation>(framing);
  return {[animation](const Frame& frame) { animation->add_frame(*frame.pattern); },
          [animation, path] { animation->save(path); }};
}

// Keeps the lowest and highest point of each narrow span, so memory is bounded and no peak is lost.
Report population_plot(const std::string& path, const Schedule& schedule, const std::string& name) {
  using Sample = std::pair<double, double>;
  constexpr Generation kSpans = 1500;
  const Generation span = (schedule.last - schedule.first) / kSpans + 1;
  const auto extremes = std::make_shared<std::map<Generation, std::pair<Sample, Sample>>>();
  const auto show = [extremes, span, first = schedule.first](const Frame& frame) {
    const Sample sample = {static_cast<double>(frame.generation),
                           static_cast<double>(frame.summary.population)};
    auto& [lowest, highest] =
        extremes->try_emplace((frame.generation - first) / span, sample, sample).first->second;
    if (sample.second < lowest.second) lowest = sample;
    if (sample.second > highest.second) highest = sample;
  };
  const auto finish = [extremes, path, title = name.empty() ? "Population" : "Population of " + name] {
    Series series;
    for (const auto& [number, samples] : *extremes) {
      series.points.push_back(std::min(samples.first, samples.second));
      if (samples.first != samples.second) series.points.push_back(std::max(samples.first, samples.second));
    }
    write_result(path, chart_svg({title, "generation", "live cells", {series}}));
  };
  return {.show = show, .finish = finish, .needs_cells = false};
}

}  // namespace

void check_generation_suffix(const std::string& path) {
  if (!has_suffix(path, ".png") && !PatternFormat::of_path(path)) {
    throw BadValue(fmt::format("the suffix of {} names no format for a generation; use {}, or .png",
                               in_quotes(path), kPatternSuffixes));
  }
}

void save_generation(const std::string& path, const CellSource& pattern, const PatternInfo& info,
                     const Framing& framing, Console& console) {
  const std::optional<PatternFormat> format = PatternFormat::of_path(path);
  try {
    if (!format) return save_png(pattern, framing, path);
    format->save(pattern, info, path, framing.window);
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

// Any run of digits in an input's path could be the generation that names it.
void FileOutputs::spare_inputs(const InputLog& inputs, const Schedule& schedule, Console& console) {
  std::set<Generation> suspects = {schedule.first};
  for (const std::string& input : inputs.paths()) {
    std::error_code ignored;
    const std::string path = input + std::filesystem::canonical(input, ignored).string();
    for (std::size_t start = 0; start < path.size(); ++start) {
      Generation number = 0;
      for (const char digit :
           std::string_view(path).substr(start, path.find_first_not_of(kDigits, start) - start))
        suspects.insert(number = 10 * number + static_cast<Generation>(digit - '0'));
    }
  }
  for (const Generation generation : suspects) {
    if (generation < schedule.first || generation > schedule.last || !schedule.shows(generation)) continue;
    for (const std::string& pattern : numbered_) {
      const std::string path = numbered_path(pattern, generation).value_or(pattern);
      if (generation != schedule.first) inputs.refuse(path);
      if (!inputs.has(path)) continue;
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

std::vector<Report> FileOutputs::reports(const Schedule& schedule, const PatternInfo& info,
                                         const Framing& framing, Console& console) const {
  if (!animations_.empty() && schedule.count_after_first() >= Animation::kMostFrames) {
    throw BadValue(fmt::format("the animation would have over {} frames, the limit; use a larger --every",
                               grouped(Animation::kMostFrames)));
  }
  if (!schedule.every && !(animations_.empty() && plots_.empty())) {
    console.warn(
        "tilelife: warning: without --every, an animation or plot has only the first and last generations");
  }
  if (!schedule.shows_first && !(animations_.empty() && plots_.empty())) {
    if (schedule.count_after_first() == 0)
      throw BadValue("no generation is left to show in an animation or plot; leave it out");
    console.warn("tilelife: warning: an animation or plot covers only the generations after the snapshot");
  }
  std::vector<Report> made;
  made.reserve(numbered_.size() + animations_.size() + plots_.size());
  for (const std::string& pattern : numbered_) {
    made.push_back({[this, &pattern, &info, framing, &console](const Frame& frame) {
      const std::string path = numbered_path(pattern, frame.generation).value_or(pattern);
      if (std::ranges::count(spared_, path) == 0)
        save_generation(path, *frame.pattern, info, framing, console);
    }});
  }
  for (const std::string& path : animations_) made.push_back(animation_report(path, framing));
  for (const std::string& path : plots_) made.push_back(population_plot(path, schedule, info.name));
  return made;
}

}  // namespace tilelife::driver
