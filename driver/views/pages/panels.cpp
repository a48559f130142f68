#include <fmt/format.h>

#include "driver/support/text.hpp"
#include "driver/views/pages/page_printer.hpp"

namespace tilelife::driver {
namespace {

constexpr std::size_t kPanelGap = 3;
constexpr Coord kLinesAbovePanel = 3;
constexpr std::string_view kOfClusters =
    "Clusters, largest first, each under the x,y of its top left corner:";
constexpr std::string_view kOfSamples = "Samples, each under the x,y of its top left corner:";
constexpr Size kLargestSample = {64, 32};

// A rectangle of cells under its caption.
struct Panel {
  std::vector<std::string> lines;
  std::size_t width = 0;
};

// Sets panels side by side, a row at a time, until the lines run out.
class PanelSetter {
 public:
  PanelSetter(const Scene& scene, Paper& paper, Coord line_budget, std::string_view introduction)
      : scene_(scene),
        paper_(paper),
        lines_left_(line_budget),
        introduction_(wrap(introduction, page_width())) {}

  [[nodiscard]] std::uint64_t population_drawn() const { return population_drawn_; }
  [[nodiscard]] double cells_left() const {
    return static_cast<double>(lines_left_) * static_cast<double>(page_width());
  }

  // False if there is no room for it.
  bool add(const Box& box, std::string_view note) {
    std::vector<std::string> caption = wrap(fmt::format("{},{}{}", box.left, box.top, note), page_width());
    auto width = static_cast<std::size_t>(box.width());
    for (const std::string& line : caption) width = std::max(width, line.size());
    if (!row_.empty() && row_width_ + width > page_width()) finish_row();
    if (std::ssize(introduction_) + std::ssize(caption) + box.height() + 1 > lines_left_) return false;

    Panel panel = {std::move(caption), width};
    scene_.draw(box, [&](Coord, std::string_view row) {
      panel.lines.emplace_back(row);
      population_drawn_ += static_cast<std::uint64_t>(
          std::ranges::count_if(row, [](char mark) { return mark == 'o' || mark == '+'; }));
    });
    row_width_ += width + kPanelGap;
    row_.push_back(std::move(panel));
    return true;
  }

  void finish_row() {
    if (row_.empty()) return;
    std::size_t height = 0;
    for (const Panel& panel : row_) height = std::max(height, panel.lines.size());
    const auto lines = static_cast<Coord>(introduction_.size() + height);
    paper_.begin_block(std::exchange(introduction_, {}), static_cast<Coord>(height));
    for (std::size_t index = 0; index < height; ++index) {
      std::string line;
      for (const Panel& panel : row_) {
        const std::size_t end = line.size() + panel.width + kPanelGap;
        if (index < panel.lines.size()) line += panel.lines[index];
        line.resize(end, ' ');
      }
      paper_.line(trim_end(line));
    }
    lines_left_ -= lines + 1;
    row_.clear();
    row_width_ = 0;
  }

 private:
  [[nodiscard]] std::size_t page_width() const { return static_cast<std::size_t>(paper_.size().width); }

  const Scene& scene_;
  Paper& paper_;
  Coord lines_left_;
  std::vector<std::string> introduction_;
  std::vector<Panel> row_;
  std::size_t row_width_ = 0;
  std::uint64_t population_drawn_ = 0;
};

// False if any of it was left out.
bool add_cluster(const Region& cluster, Size largest_panel, const Scene& scene, PanelSetter& setter) {
  const Box& box = cluster.bounds();
  if (box.width() <= largest_panel.width && box.height() <= largest_panel.height) return setter.add(box, "");
  // If only some of it can be shown, its busiest part says more than its outskirts.
  const bool too_large =
      static_cast<double>(box.width()) * static_cast<double>(box.height()) > setter.cells_left();
  const auto put_busiest_first = [&](auto& slices, std::size_t tiles_to_read, const auto& population_of) {
    if (!too_large) return;
    std::vector<std::uint64_t> populations(slices.size());
    scene.for_each_index(slices.size(), tiles_to_read,
                         [&](std::size_t i) { populations[i] = population_of(slices[i]); });
    std::rotate(slices.begin(),
                slices.begin() + (std::ranges::max_element(populations) - populations.begin()), slices.end());
  };
  // Each thread cuts one band at a time, as all of them would take twice the memory of the cluster.
  const auto band_of = [&](Region::Span rows) {
    return std::move(cluster.cut(Region::Axis::kY, {&rows, 1}, scene)[0]);
  };
  std::vector<Region::Span> bands = cluster.slices(Region::Axis::kY, largest_panel.height);
  put_busiest_first(bands, cluster.tile_count(),
                    [&](Region::Span rows) { return band_of(rows).population(); });
  int part = 0;
  for (const Region::Span rows : bands) {
    const Region band = band_of(rows);
    std::vector<Region> pieces =
        band.cut(Region::Axis::kX, band.slices(Region::Axis::kX, largest_panel.width), scene);
    put_busiest_first(pieces, 0, std::mem_fn(&Region::population));
    for (const Region& piece : pieces) {
      if (!setter.add(piece.bounds(), fmt::format(" (part {})", ++part))) return false;
    }
  }
  return true;
}

// A live cell, found by closing in on the fullest bin of ever finer maps. The box must hold one.
Point busy_cell(const CellSource& pattern, Box box) {
  constexpr Coord kBinsAcross = 4;
  while (box.width() > 1 || box.height() > 1) {
    const Coord side = divide_up(std::max(box.width(), box.height()), kBinsAcross);
    DensityMap map(box, {side, side});
    pattern.count_cells(map);
    const Coord fullest = std::ranges::max_element(map.counts()) - map.counts().begin();
    const Point offset = {fullest % map.columns() * side, fullest / map.columns() * side};
    box = box.overlap(Box::at(box.corner() + offset, side, side));
  }
  return box.corner();
}

}  // namespace

void print_samples(const CellSource& pattern, const Box& view, Coord line_budget, Paper& paper) {
  const Size size = {std::min(kLargestSample.width, paper.size().width),
                     std::min(kLargestSample.height, paper.size().height - kLinesAbovePanel)};
  const auto cells_from = [&](Point corner) {
    const Box box = Box::at(corner, size.width, size.height).overlap(view);
    return box.empty() ? box : Region({pattern}, box).bounds();
  };
  // Patterns begin at the origin, and most of them reach right and down from it.
  const Box home = cells_from({-size.width / 4, -size.height / 4});
  const Box busy = cells_from(busy_cell(pattern, view) - Point{size.width / 2, size.height / 2});
  const Scene scene = {pattern};
  PanelSetter setter(scene, paper, line_budget, kOfSamples);
  if (!home.empty()) setter.add(home, "");
  if (!busy.empty() && !busy.meets(home)) setter.add(busy, "");
  setter.finish_row();
  paper.remark("Left out: the rest, which is too much to sort into clusters. Choose a --window.");
}

void print_clusters(const Scene& scene, Region marked, std::uint64_t population, Coord line_budget,
                    Paper& paper) {
  const std::vector<Region> clusters = std::move(marked).clusters(scene);
  PanelSetter setter(scene, paper, line_budget, kOfClusters);
  std::uint64_t whole = 0;
  std::uint64_t population_of_whole = 0;
  for (const Region& cluster : clusters) {
    if (!add_cluster(cluster, {paper.size().width, paper.size().height - kLinesAbovePanel}, scene, setter))
      break;
    ++whole;
    population_of_whole = setter.population_drawn();
  }
  setter.finish_row();
  if (whole == clusters.size()) return;

  const bool one_begun = setter.population_drawn() != population_of_whole;
  const std::uint64_t untouched = clusters.size() - whole - (one_begun ? 1 : 0);
  const std::string which =
      untouched == 0 ? "the rest of the last cluster"
                     : fmt::format("{}{} of the {}", one_begun ? "the rest of the last cluster and " : "",
                                   grouped(untouched), counted(clusters.size(), "cluster"));
  paper.remark(fmt::format("Left out: {} of {} ({}). Raise --max-pages, or choose a --window.",
                           grouped(population - setter.population_drawn()), counted(population, "live cell"),
                           which));
}

}  // namespace tilelife::driver
