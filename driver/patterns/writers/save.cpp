#include "driver/patterns/writers/save.hpp"

#include <fmt/format.h>

#include "driver/patterns/board.hpp"
#include "driver/patterns/canvas.hpp"
#include "driver/patterns/snapshot.hpp"
#include "driver/support/escape.hpp"
#include "driver/support/listing.hpp"
#include "driver/support/text.hpp"

namespace tilelife::driver {
namespace {

constexpr std::string_view kGzipSuffix = ".gz";

constexpr std::pair<std::string_view, PatternWriter> kWriters[] = {
    {"rle", write_rle},      {"cells", write_plaintext},     {"plaintext", write_plaintext},
    {"lif", write_life_106}, {"life", write_life_106},       {"life106", write_life_106},
    {"mc", write_macrocell}, {"macrocell", write_macrocell}, {"tiles", write_snapshot},
    {"csv", write_cell_list}};
constexpr std::pair<std::string_view, ArrayWriter> kArrayWriters[] = {{"txt", write_matrix},
                                                                      {"matrix", write_matrix},
                                                                      {"pbm", write_pbm},
                                                                      {"pgm", write_pgm},
                                                                      {"npy", write_npy}};

}  // namespace

void require_sane_array(const CellSource& pattern, const Box& box, bool was_chosen) {
  constexpr double kMostCells = 0x1p38;
  constexpr double kMostBlankCells = 0x1p30;
  const double cells = static_cast<double>(box.width()) * static_cast<double>(box.height());
  if (cells <= kMostBlankCells) return;
  const auto filled = [&] { return static_cast<double>(pattern.tile_count()) * kTileSide * kTileSide; };
  if (cells <= kMostCells && (was_chosen || cells <= kMostBlankCells + filled())) return;
  throw TooLargeToList(fmt::format(
      "an array of {} by {} cells is too large to write; {}save it as .mc", grouped(box.width()),
      grouped(box.height()), pattern.rule().topology().is_board ? "" : "choose a smaller --window, or "));
}

std::optional<PatternFormat> PatternFormat::named(std::string_view name) {
  std::string base = lower(trim_start(name, "."));
  const bool gzipped = base.ends_with(kGzipSuffix);
  if (gzipped) base.resize(base.size() - kGzipSuffix.size());
  for (const auto& [known, writer] : kWriters) {
    if (base == known) return PatternFormat{writer, gzipped};
  }
  for (const auto& [known, writer] : kArrayWriters) {
    if (base == known) return PatternFormat{nullptr, gzipped, writer};
  }
  return std::nullopt;
}

std::optional<PatternFormat> PatternFormat::of_path(std::string_view path) {
  const std::size_t gzip_length = lower(path).ends_with(kGzipSuffix) ? kGzipSuffix.size() : 0;
  const std::size_t dot = path.substr(0, path.size() - gzip_length).rfind('.');
  return dot == std::string_view::npos ? std::nullopt : named(path.substr(dot));
}

PatternFormat parse_format(std::string_view name) {
  if (const auto format = PatternFormat::named(name)) return *format;
  throw BadValue(fmt::format("{} is not a format; choose {}", in_quotes(name), kFormatNames));
}

void check_generation_suffix(const std::string& path) {
  if (!lower(path).ends_with(".png") && !PatternFormat::of_path(path)) {
    throw BadValue(fmt::format("the suffix of {} names no format for a generation; use {}, or .png",
                               in_quotes(path), kPatternSuffixes));
  }
}

void PatternFormat::write_to(const CellSource& pattern, const PatternInfo& info,
                             const std::optional<Box>& window, Output& output) const {
  const tiles::Rule& rule = pattern.rule();
  const bool is_gollys = write == write_rle || write == write_life_106 || write == write_macrocell;
  if (is_gollys && rule.topology().is_board && golly_inverts(rule, pattern.generation())) {
    const std::shared_ptr<TileMap> inverse = inverse_of(pattern, rule.topology().box());
    inverse->set_rule(rule);
    inverse->set_generation(pattern.generation());
    return write(*inverse, info, output);
  }
  if (write != nullptr) return write(pattern, info, output);
  const Box box = array_box(pattern, window);
  require_sane_array(pattern, box, window || pattern.rule().topology().is_board);
  write_array(pattern, box, output);
}

void PatternFormat::save(const CellSource& pattern, const PatternInfo& info, std::unique_ptr<Output> file,
                         const std::optional<Box>& window, tiles::Interrupt interrupt) const {
  const std::unique_ptr<Output> output = gzipped ? with_gzip(std::move(file)) : std::move(file);
  output->heed(interrupt);
  write_to(pattern, info, window, *output);
  output->finish();
}

std::vector<std::string> PatternFormat::caveats(const CellSource& pattern, const PatternInfo& info) const {
  const tiles::Topology& grid = pattern.rule().topology();
  const Box bounds = pattern.summary().bounds;
  const bool is_bare = write == nullptr || write == write_cell_list;
  const bool is_moved = !grid.is_board && !bounds.empty() && bounds.corner() != Point{};
  const bool may_lack_generation = write == write_plaintext || write == write_life_106;
  std::vector<std::string> lost;
  if (is_bare && pattern.rule().table() != kernel::conway_table()) lost.emplace_back("rule");
  if (is_bare && grid.bounded()) lost.emplace_back(grid.is_board ? "edges" : "grid");
  if (is_moved && (write == nullptr || (write == write_plaintext && !grid.bounded())))
    lost.emplace_back("position");
  if (pattern.generation() != 0 && (is_bare || (may_lack_generation && generation_key(pattern).empty())))
    lost.emplace_back("generation");
  std::vector<std::string> sentences;
  if (!lost.empty()) {
    const std::string last = (lost.size() > 1 ? " or " : "") + lost.back();
    sentences.push_back(fmt::format("this format does not keep the pattern's {}{}, as .rle does",
                                    join(std::span(lost).first(lost.size() - 1), ", "), last));
  }
  if (info.had_marks)
    sentences.emplace_back("the marks of the History or Super rule are lost, and only live cells saved");
  return sentences;
}

void PatternFormat::tell_caveats(const CellSource& pattern, const PatternInfo& info, std::string_view path,
                                 Console& console) const {
  // Whoever asks for bare cells under Conway's rule knows that they are bare, and may ask not to be told.
  const tiles::Topology& grid = pattern.rule().topology();
  const bool is_expected = (write == nullptr || write == write_cell_list) && !info.had_marks &&
                           pattern.rule().table() == kernel::conway_table() &&
                           (grid.is_board || !grid.bounded());
  const std::string_view place = path == "-" ? "<stdout>" : path;
  const std::string bare = fmt::format("this format keeps only the cells, and no {}edges or generation",
                                       write == write_cell_list ? "" : "position, ");
  for (const std::string& sentence : caveats(pattern, info)) {
    if (!is_expected) console.warn_once(place, sentence);
    if (is_expected && path != "-" && !console.is_quiet()) console.warn_once(place, bare);
  }
}

std::string generation_key(const CellSource& pattern) {
  const tiles::Rule& rule = pattern.rule();
  return golly_inverts(rule, pattern.generation()) == golly_inverts(rule, 0)
             ? ""
             : fmt::format(" Gen={}", pattern.generation());
}

// Under B0 Golly's walls come alive with the background, and a board's stay dead.
std::string board_key(const CellSource& pattern) {
  const tiles::Topology& grid = pattern.rule().topology();
  return grid.is_board && !grid.wraps && pattern.rule().table()[0] ? " Board=walls" : "";
}

void write_comments(const PatternInfo& info, const CommentPrefixes& prefixes, Output& output) {
  const auto write_line = [&](std::string_view prefix, const std::string& text) {
    output.write_line(trim_end(std::string(prefix) + text));
  };
  // An empty name or author goes before a comment that would otherwise be taken for one.
  const auto labels_a_comment = [&](std::string_view label) {
    return std::ranges::any_of(info.comments,
                               [&](const std::string& comment) { return has_prefix(trim(comment), label); });
  };
  if (!info.name.empty() || prefixes.name_opens_file || labels_a_comment("name:"))
    write_line(prefixes.name, info.name);
  if (!info.author.empty() || labels_a_comment("author:")) write_line(prefixes.author, info.author);
  for (const std::string& comment : info.comments) write_line(prefixes.comment, comment);
}

}  // namespace tilelife::driver
