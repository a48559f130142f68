#include "driver/patterns/writers/save.hpp"

#include "driver/patterns/golly.hpp"
#include "driver/patterns/placement.hpp"
#include "driver/patterns/snapshot.hpp"
#include "driver/support/text.hpp"

namespace tilelife::driver {
namespace {

constexpr std::string_view kGzipSuffix = ".gz";

constexpr std::pair<std::string_view, PatternWriter> kWriters[] = {
    {"rle", write_rle},      {"cells", write_plaintext},     {"plaintext", write_plaintext},
    {"lif", write_life_106}, {"life", write_life_106},       {"life106", write_life_106},
    {"mc", write_macrocell}, {"macrocell", write_macrocell}, {"tiles", write_snapshot}};

}  // namespace

std::optional<PatternFormat> PatternFormat::named(std::string_view name) {
  std::string base = lower(trim_start(name, "."));
  const bool gzipped = base.ends_with(kGzipSuffix);
  if (gzipped) base.resize(base.size() - kGzipSuffix.size());
  for (const auto& [known, writer] : kWriters) {
    if (base == known) return PatternFormat{writer, gzipped};
  }
  return std::nullopt;
}

std::optional<PatternFormat> PatternFormat::of_path(std::string_view path) {
  const std::size_t gzip_length = lower(path).ends_with(kGzipSuffix) ? kGzipSuffix.size() : 0;
  const std::size_t dot = path.substr(0, path.size() - gzip_length).rfind('.');
  return dot == std::string_view::npos ? std::nullopt : named(path.substr(dot));
}

void PatternFormat::save(const CellSource& pattern, const PatternInfo& info, const std::string& path) const {
  const std::unique_ptr<Output> output = gzipped ? with_gzip(create_file(path)) : create_file(path);
  write(pattern, info, *output);
  output->finish();
}

void PatternFormat::tell_caveats(const CellSource& pattern, const PatternInfo& info, std::string_view path,
                                 Console& console) const {
  if (write == write_snapshot) return;
  const auto tell = [&](bool applies, std::string_view message) {
    if (applies) console.warn(caveat(path == "-" ? "<stdout>" : path, message));
  };
  constexpr Coord kLongestGollyGrid = 2'000'000'000;
  const Box bounds = pattern.summary().bounds;
  const tiles::Rule& rule = pattern.rule();
  const bool plaintext = write == write_plaintext;
  const bool macrocell = write == write_macrocell;
  tell(plaintext && !bounds.empty() &&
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
