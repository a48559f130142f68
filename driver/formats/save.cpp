#include "driver/formats/save.hpp"

#include "driver/base/text.hpp"
#include "driver/formats/snapshot.hpp"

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

void PatternFormat::save(const Universe& universe, const PatternInfo& info, const std::string& path) const {
  const std::unique_ptr<Output> output = gzipped ? with_gzip(create_file(path)) : create_file(path);
  write(universe, info, *output);
  output->finish();
}

std::string PatternFormat::losses(const Universe& universe) const {
  std::vector<std::string> lost;
  const Box bounds = universe.summary().bounds;
  if (write == write_plaintext && !bounds.empty() && bounds.corner() != Point{})
    lost.emplace_back("position");
  if ((write == write_plaintext || write == write_life_106) && universe.generation() != 0)
    lost.emplace_back("generation");
  return join(lost, " or ");
}

void write_comments(const PatternInfo& info, const CommentPrefixes& prefixes, Output& output) {
  const auto write_line = [&](std::string_view prefix, const std::string& text) {
    output.write_line(trim_end(std::string(prefix) + text));
  };
  if (!info.name.empty()) write_line(prefixes.name, info.name);
  if (!info.author.empty()) write_line(prefixes.author, info.author);
  for (const std::string& comment : info.comments) write_line(prefixes.comment, comment);
}

}  // namespace tilelife::driver
