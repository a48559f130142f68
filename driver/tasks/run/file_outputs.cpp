#include "driver/tasks/run/file_outputs.hpp"

#include <fmt/format.h>

#include <filesystem>
#include <set>

#include "driver/patterns/writers/save.hpp"
#include "driver/support/errors.hpp"
#include "driver/support/escape.hpp"
#include "driver/support/text.hpp"
#include "driver/views/pictures/animation.hpp"
#include "driver/views/pictures/chart.hpp"
#include "driver/views/pictures/png_writer.hpp"

namespace tilelife::driver {
namespace {

bool has_suffix(std::string_view path, std::string_view suffix) { return lower(path).ends_with(suffix); }

// The path with the generation in place of its %d or %06d, if it has one.
std::optional<std::string> numbered_path(std::string_view path, Generation generation) {
  for (std::size_t at = path.find('%'); at != std::string_view::npos; at = path.find('%', at + 1)) {
    std::string_view rest = path.substr(at + 1);
    const std::string_view width = take_run(rest, kDigits);
    if (!rest.starts_with('d') || width.size() > 3) continue;
    return fmt::format("{}{:0{}}{}", path.substr(0, at), generation, width.empty() ? 1 : parse_count(width),
                       rest.substr(1));
  }
  return std::nullopt;
}

class NumberedFiles final : public Report {
 public:
  NumberedFiles(std::string path, std::vector<std::string> spared, const PatternInfo& info,
                const std::optional<Box>& window, Console& console)
      : path_(std::move(path)), spared_(std::move(spared)), info_(info), window_(window), console_(console) {}

  void show(const Frame& frame) override {
    const std::string path = numbered_path(path_, frame.generation).value_or(path_);
    if (std::ranges::count(spared_, path) == 0)
      GenerationFile(path).save(*frame.pattern, info_, window_, console_);
  }

 private:
  std::string path_;
  std::vector<std::string> spared_;
  const PatternInfo& info_;
  std::optional<Box> window_;
  Console& console_;
};

class AnimationReport final : public Report {
 public:
  AnimationReport(std::string path, const std::optional<Box>& window)
      : path_(std::move(path)), animation_(window) {}

  void show(const Frame& frame) override { animation_.add_frame(*frame.pattern); }
  void finish() override { animation_.save(path_); }

 private:
  std::string path_;
  Animation animation_;
};

// Keeps the lowest and highest point of each narrow span, so memory is bounded and no peak is lost.
class PopulationPlot final : public Report {
 public:
  PopulationPlot(std::string path, const Schedule& schedule, const std::string& name)
      : path_(std::move(path)),
        title_(name.empty() ? "Population" : "Population of " + name),
        first_(schedule.first),
        span_((schedule.last - schedule.first) / kSpans + 1) {}

  [[nodiscard]] bool needs_cells() const override { return false; }

  void show(const Frame& frame) override {
    const Sample sample = {static_cast<double>(frame.generation),
                           static_cast<double>(frame.summary.population)};
    auto& [lowest, highest] =
        extremes_.try_emplace((frame.generation - first_) / span_, sample, sample).first->second;
    if (sample.second < lowest.second) lowest = sample;
    if (sample.second > highest.second) highest = sample;
  }

  void finish() override {
    Series series;
    for (const auto& [span, samples] : extremes_) {
      series.points.push_back(std::min(samples.first, samples.second));
      if (samples.first != samples.second) series.points.push_back(std::max(samples.first, samples.second));
    }
    write_result(path_, chart_svg({title_, "generation", "live cells", {series}}));
  }

 private:
  using Sample = std::pair<double, double>;
  static constexpr Generation kSpans = 1500;

  std::string path_;
  std::string title_;
  Generation first_;
  Generation span_;
  std::map<Generation, std::pair<Sample, Sample>> extremes_;
};

}  // namespace

GenerationFile::GenerationFile(std::string path) : path_(std::move(path)) {
  if (!has_suffix(path_, ".png") && !PatternFormat::of_path(path_)) {
    throw BadValue(fmt::format("the suffix of {} names no format for a generation; use .png, {}",
                               in_quotes(path_), kPatternSuffixes));
  }
}

void GenerationFile::save(const CellSource& pattern, const PatternInfo& info,
                          const std::optional<Box>& window, Console& console) const {
  const std::optional<PatternFormat> format = PatternFormat::of_path(path_);
  if (!format) return save_png(pattern, window, path_);
  try {
    format->save(pattern, info, path_);
    format->tell_caveats(pattern, info, path_, console);
  } catch (const BadValue& error) {
    throw BadValue(path_ + ": " + error.what());
  }
}

FileOutputs::FileOutputs(const std::vector<std::string>& paths) {
  for (const std::string& path : paths) {
    if (const std::optional<std::string> example = numbered_path(path, 0)) {
      check_writable(GenerationFile(*example).path());
      numbered_.push_back(path);
      continue;
    }
    if (has_suffix(path, ".gif")) {
      animations_.push_back(path);
    } else if (has_suffix(path, ".svg")) {
      plots_.push_back(path);
    } else {
      last_generation_.emplace_back(path);
    }
    check_writable(path);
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

std::vector<std::unique_ptr<Report>> FileOutputs::reports(const Schedule& schedule, const PatternInfo& info,
                                                          const std::optional<Box>& window,
                                                          Console& console) const {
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
  std::vector<std::unique_ptr<Report>> made;
  for (const std::string& path : numbered_)
    made.emplace_back(std::make_unique<NumberedFiles>(path, spared_, info, window, console));
  for (const std::string& path : animations_)
    made.emplace_back(std::make_unique<AnimationReport>(path, window));
  for (const std::string& path : plots_)
    made.emplace_back(std::make_unique<PopulationPlot>(path, schedule, info.name));
  return made;
}

}  // namespace tilelife::driver
