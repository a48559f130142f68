#include "driver/tasks/run/file_outputs.hpp"

#include <fmt/format.h>

#include <map>
#include <sstream>

#include "driver/support/io/numbered_path.hpp"
#include "driver/support/listing.hpp"
#include "driver/support/text.hpp"
#include "driver/views/pictures/animation.hpp"
#include "driver/views/pictures/chart.hpp"
#include "driver/views/pictures/png_writer.hpp"

namespace tilelife::driver {
namespace {

// Keeps the lowest and highest point of each narrow span of a run, so memory is bounded and no peak is lost.
class PopulationPlot {
 public:
  // `samples` are those of the part of the run that is already done.
  PopulationPlot(const Schedule& schedule, const std::string& samples) : first_(schedule.first) {
    constexpr Generation kSpans = 1500;
    if (!samples.empty()) std::istringstream(samples) >> first_;
    span_ = (schedule.last - first_) / kSpans + 1;
    std::istringstream text(samples);
    for (Sample sample; text >> sample.first >> sample.second;) add(sample);
  }

  using Sample = std::pair<Generation, double>;

  void add(const Sample& sample) {
    auto& [lowest, highest] =
        extremes_.try_emplace((sample.first - first_) / span_, sample, sample).first->second;
    if (sample.second < lowest.second) lowest = sample;
    if (sample.second > highest.second) highest = sample;
  }

  [[nodiscard]] std::map<Generation, double> points() const {
    std::map<Generation, double> all;
    for (const auto& [number, pair] : extremes_) all.insert({pair.first, pair.second});
    return all;
  }

 private:
  Generation first_;
  Generation span_;
  std::map<Generation, std::pair<Sample, Sample>> extremes_;
};

Report plot_report(const std::string& path, const Schedule& schedule, const std::string& earlier_samples,
                   const std::string& name) {
  const auto plot = std::make_shared<PopulationPlot>(schedule, earlier_samples);
  const auto show = [plot](const Frame& frame) {
    plot->add({frame.generation, static_cast<double>(frame.summary.population)});
  };
  const auto save = [plot, path, title = name.empty() ? "Population" : "Population of " + name] {
    Series series;
    for (const auto& [generation, population] : plot->points())
      series.points.push_back({static_cast<double>(generation), population});
    write_result(path, chart_svg({title, {"generation"}, {"live cells"}, {series}}));
  };
  const auto samples = [plot] {
    return join(plot->points(), "",
                [](auto point) { return fmt::format("{} {} ", point.first, point.second); });
  };
  return {show, save, /*needs_cells=*/false, /*may_take_long=*/false, schedule, samples};
}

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

// The file of the first generation may be an input, and is then left out.
Report numbered_report(const std::string& pattern, const Framing& framing, const InputLog& inputs,
                       RunPlan& plan) {
  const Schedule& schedule = plan.schedule;
  std::string spared;
  for (const auto& [generation, path] : find_numbered_files(pattern)) {
    const bool is_written = generation >= schedule.first && generation <= schedule.last &&
                            schedule.shows(generation) && path == numbered_path(pattern, generation);
    if (!is_written || !inputs.has(path)) continue;
    if (generation != schedule.first) inputs.refuse(path);
    spared = path;
    plan.console.warn("tilelife: warning: " + path + " is an input, and is left as it is");
  }
  const auto show = [pattern, framing, spared, &plan](const Frame& frame) {
    const std::string path = numbered_path(pattern, frame.generation).value_or(pattern);
    if (path != spared) save_generation(path, *frame.pattern, plan.info, framing, plan.console);
  };
  return {.show = show, .schedule = schedule};
}

// A box is known beforehand only if it does not follow the cells.
void check_framing(const std::vector<std::string>& paths, const CellSource& pattern, const Framing& framing) {
  const tiles::Topology& grid = pattern.rule().topology();
  bool has_picture = false;
  for (const std::string& path : paths) {
    const FileKind kind = kind_of_file(path);
    const std::optional<PatternFormat> format = PatternFormat::of_path(path);
    if (format && format->write_array != nullptr && (framing.window || grid.is_board))
      require_sane_array(pattern, array_box(pattern, framing.window), true);
    if (format || kind == FileKind::kPlot || !framing.scale) continue;
    has_picture = true;
    require_drawable(framing.window.value_or(picture_box({}, grid)), *framing.scale,
                     kind == FileKind::kAnimation ? Animation::kMostPixels : kMostPngPixels);
  }
  if (framing.scale && !has_picture) throw BadValue("--scale goes only with an output in .png or .gif");
}

}  // namespace

FileKind kind_of_file(const std::string& path) {
  const std::optional<std::string> example = numbered_path(path, 0);
  if (!example && lower(path).ends_with(".gif")) return FileKind::kAnimation;
  if (!example && lower(path).ends_with(".svg")) return FileKind::kPlot;
  check_generation_suffix(example.value_or(path));
  return example ? FileKind::kNumbered : FileKind::kLastGeneration;
}

void save_generation(const std::string& path, const CellSource& pattern, const PatternInfo& info,
                     const Framing& framing, Console& console) try {
  const std::optional<PatternFormat> format = PatternFormat::of_path(path);
  if (!format) return save_png(pattern, framing, path);
  format->save(pattern, info, create_file(path), framing.window);
  format->tell_caveats(pattern, info, path, console);
} catch (const TooLargeToList& error) {
  throw TooLargeToList(path + ": " + error.what());
} catch (const BadValue& error) {
  throw BadValue(path + ": " + error.what());
}

void add_file_reports(RunPlan& plan, const std::vector<std::string>& paths, const InputLog& inputs,
                      const std::string& plot_samples) {
  // Where no stride is asked for.
  constexpr std::uint64_t kUsualFrames = 200;
  constexpr std::uint64_t kUsualSamples = 1000;
  const Framing framing = {plan.job.window, plan.request.scale};
  check_framing(paths, *plan.engine, framing);
  const Schedule from_here = {plan.engine->generation(), plan.schedule.last, plan.schedule.every};
  const Schedule plotted = (plot_samples.empty() ? from_here : plan.schedule).spread_over(kUsualSamples);
  for (const std::string& path : paths) {
    const FileKind kind = kind_of_file(path);
    if (kind == FileKind::kNumbered) plan.reports.push_back(numbered_report(path, framing, inputs, plan));
    if (kind == FileKind::kPlot)
      plan.reports.push_back(plot_report(path, plotted, plot_samples, plan.info.name));
    if (kind == FileKind::kAnimation)
      plan.reports.push_back(animation_report(path, from_here.spread_over(kUsualFrames), framing));
  }
}

}  // namespace tilelife::driver
