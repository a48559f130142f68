#include "driver/patterns/writers/save.hpp"

#include <fmt/format.h>

#include "driver/patterns/board.hpp"
#include "driver/patterns/golly.hpp"
#include "driver/patterns/placement.hpp"
#include "driver/patterns/snapshot.hpp"
#include "driver/support/listing.hpp"
#include "driver/support/text.hpp"

namespace tilelife::driver {
namespace {

constexpr std::string_view kGzipSuffix = ".gz";

constexpr std::pair<std::string_view, PatternWriter> kWriters[] = {
    {"rle", write_rle},      {"cells", write_plaintext},     {"plaintext", write_plaintext},
    {"lif", write_life_106}, {"life", write_life_106},       {"life106", write_life_106},
    {"mc", write_macrocell}, {"macrocell", write_macrocell}, {"tiles", write_snapshot}};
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

void PatternFormat::write_to(const CellSource& pattern, const PatternInfo& info,
                             const std::optional<Box>& window, Output& output) const {
  if (write != nullptr) return write(pattern, info, output);
  const Box box = array_box(pattern, window);
  require_sane_array(pattern, box, window || pattern.rule().topology().is_board);
  write_array(pattern, box, output);
}

void PatternFormat::save(const CellSource& pattern, const PatternInfo& info, const std::string& path,
                         const std::optional<Box>& window) const {
  const std::unique_ptr<Output> output = gzipped ? with_gzip(create_file(path)) : create_file(path);
  write_to(pattern, info, window, *output);
  output->finish();
}

void PatternFormat::tell_caveats(const CellSource& pattern, const PatternInfo& info, std::string_view path,
                                 Console& console) const {
  if (write == write_snapshot || write == nullptr) return;
  const auto tell = [&](bool applies, std::string_view message) {
    if (applies) console.warn(caveat(path == "-" ? "<stdout>" : path, message));
  };
  constexpr Coord kLongestGollyGrid = 2'000'000'000;
  const Box bounds = pattern.summary().bounds;
  const tiles::Rule& rule = pattern.rule();
  const bool plaintext = write == write_plaintext;
  const bool macrocell = write == write_macrocell;
  const bool is_board = rule.topology().is_board;
  tell(is_board && rule.table()[0],
       "a board holds true states, but under B0 Golly takes some generations as inverted, and will run it "
       "otherwise");
  tell(plaintext && !is_board && !bounds.empty() &&
           bounds.corner() != default_corner(rule.topology(), {bounds.width(), bounds.height()}),
       "this format does not keep the pattern's position; .rle does");
  tell((plaintext || write == write_life_106) && pattern.generation() != 0,
       "this format does not keep the pattern's generation; .rle does");
  tell(plaintext && rule != tiles::Rule(), "Golly ignores the rule in plaintext, though not in .rle");
  tell(!plaintext && !macrocell && !kGollyPlane.contains(bounds), kBeyondGollyPlane);
  tell(macrocell && rule.table()[0] && !rule.table()[kernel::kNeighbourhoods - 1],
       "Golly cannot load a rule with B0 and without S8 from macrocell, though it can from .rle");
  const auto is_long = [](const std::string& text) { return text.size() > kLongestGollyComment; };
  tell(is_long(info.name) || is_long(info.author) || std::ranges::any_of(info.comments, is_long),
       kBeyondGollyComment);
  tell(std::max(rule.topology().width, rule.topology().height) > kLongestGollyGrid,
       "Golly has no grid with a side above 2,000,000,000, and will use another");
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
