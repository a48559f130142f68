#include "driver/patterns/readers/load.hpp"

#include <fmt/format.h>

#include <filesystem>

#include "driver/patterns/known_patterns.hpp"
#include "driver/patterns/readers/detect/refusals.hpp"
#include "driver/patterns/readers/pattern_cutter.hpp"
#include "driver/patterns/readers/text/readers.hpp"
#include "driver/patterns/snapshot.hpp"
#include "driver/support/io/file_identity.hpp"

namespace tilelife::driver {
namespace {

void read_text(TextReader& reader, const Layout& layout, PatternBuilder& builder) {
  if (layout.refusal) std::rethrow_exception(layout.refusal);
  for (const Line& line : layout.remarks) read_remark(line, layout, builder);
  reader.consume(layout.head_bytes);
  builder.note_start(reader.place());
  // Below a list's size, the last number is its count of cells.
  for (std::size_t i = 2; i + (layout.format == &kRows ? 0 : 1) < layout.sizes.size(); ++i)
    builder.warn(layout.sizes_place,
                 fmt::format("the number {} after the size is passed over", layout.sizes[i]));
  PatternLines lines(reader, layout);
  if (layout.format != nullptr) layout.format->read(lines, builder);
}

// Nothing marks the end of bare rows, so what follows must show that they were all. Boards in a series are
// of one size, unless each has a title or they are matrices that follow the live cells.
void read_below_rows(TextReader& reader, const Layout& layout, PatternBuilder& builder) {
  while (const std::optional<Line> line = next_trailing_key(reader, layout))
    read_fields_in_remark(*line, line->text, builder);
  const Place end = reader.place();
  LoadOptions options = {.engine = builder.options().engine,
                         .from = builder.options().from,
                         .backend = builder.options().backend};
  if (!layout.rows.is_picture) options.from = Reading::kMatrix;
  std::optional<Layout> next = detect_layout(reader, options, false);
  if (!next) {
    while (const std::optional<Line> line = reader.next_line()) {
      refuse_false_comment(*line, layout.format);
      if (layout.is_bare) read_fields_in_remark(*line, line->text, builder);
    }
  }
  if (!next || builder.options().pick || layout.is_enclosed || !layout.is_bare) return;
  if (!next->sizes.empty() && !next->refusal) return;
  // The boards of a series are spaced out alike.
  if (next->rows.blank_line == RowStyle::BlankLine::kSpacesRows)
    next->rows.blank_line = layout.rows.blank_line;
  PatternBuilder second(options);
  read_text(reader, *next, second);
  const Size size = builder.file().extent.value_or(Size());
  const Size other = second.file().extent.value_or(Size());
  const bool has_titles = builder.file().names_generation && second.file().names_generation;
  const bool has_picture = layout.rows.is_picture || next->rows.is_picture;
  if (size == other && has_picture && next->remarks.empty() && !builder.file().names_generation) {
    throw TwoReadings(
        end,
        "this blank line could be an empty row, or stand between two boards; give --from plaintext "
        "for a row, or --pick 1 for the first board");
  }
  if (size == other && !second.file().names_generation && !next->remarks.empty())
    builder.warn(end, "another board begins here, and only the first is taken; --pick chooses");
  if (size == other || has_titles ||
      (size.width != other.width && next->is_bare && !layout.rows.is_packed && !has_picture))
    return;
  throw TwoReadings(
      end,
      "this line could be a slip among the rows, or stand between two boards; remove it, or give "
      "--pick 1 for the rows above it");
}

// Inside a `catch`: turns what the map or the tree throws into errors that have a place.
[[noreturn]] void rethrow_at(const Place& place, const LoadOptions& options) {
  try {
    throw;
  } catch (tiles::MemoryLimitError& error) {
    const std::string limit = bytes_text(static_cast<double>(options.engine.memory_limit));
    if (error.need.empty()) error.need = "the pattern would need more than the memory limit of " + limit;
    if (error.place.empty()) error.place = place.text();
    throw;
  } catch (const std::out_of_range&) {
    throw InputError(place, "the pattern has cells outside the range of coordinates, -2^61 to 2^61 - 1");
  }
}

PatternFile read_picked(std::unique_ptr<ByteSource> source, LoadOptions options, std::uint64_t wanted) {
  const std::string file = source->name();
  options.pick = 1;
  PatternCutter cutter(std::move(source), options);
  std::uint64_t count = 0;
  while (const std::optional<PatternText> pattern =
             cutter.next(count + 1 == wanted ? options.engine.memory_limit : 0)) {
    if (++count == wanted) return pattern->read(options);
  }
  throw InputError({file}, fmt::format("there is no pattern number {}; this file holds {}", wanted, count));
}

}  // namespace

PatternFile read_pattern(std::unique_ptr<ByteSource> source, const LoadOptions& options,
                         std::uint64_t first_line) {
  if (options.pick > 1 || (options.pick && peek_sound_raster(*source).value_or(Raster()).boards != 1))
    return read_picked(std::move(source), options, options.pick.value_or(1));
  const Place start = {source->name(), first_line};
  std::optional<TextReader> reader;
  try {
    PatternBuilder builder(options);
    builder.note_start(start);
    if (is_snapshot(*source)) {
      read_snapshot(*source, builder);
    } else if (is_raster(*source)) {
      read_raster(*source, builder);
    } else {
      const Layout layout =
          detect_layout(reader.emplace(std::move(source), first_line), options, true).value_or(Layout());
      read_text(*reader, layout, builder);
      if (layout.format == &kRows || layout.is_enclosed) read_below_rows(*reader, layout, builder);
      reader->source().verify_rest();
    }
    return builder.finish();
  } catch (const std::exception&) {
    rethrow_at(reader ? reader->place() : start, options);
  }
}

bool is_surely_a_pattern(std::unique_ptr<ByteSource> source) try {
  if (is_snapshot(*source) || is_raster(*source)) return true;
  TextReader reader(std::move(source));
  const Layout layout = detect_layout(reader, {}, true).value_or(Layout());
  const auto gives_generation = [](const Line& line) { return !generation_in_title(line.text).empty(); };
  return !layout.refusal &&
         (!layout.is_bare || layout.rows.is_packed || std::ranges::any_of(layout.remarks, gives_generation));
} catch (const InputError&) {
  return false;
}

std::unique_ptr<ByteSource> open_built_in(std::string_view name) {
  if (const KnownPattern* known = find_known_pattern(name)) {
    return open_memory(
        std::string(known->name),
        fmt::format("#N {}\n{}", known->name, known->rle.empty() ? known->apgcode : known->rle));
  }
  if (name.ends_with('!') && is_rle_body(name)) return open_memory("<rle>", std::string(name));
  return is_apgcode(name) ? open_memory("<apgcode>", std::string(name)) : nullptr;
}

std::unique_ptr<ByteSource> open_pattern(const std::string& pattern) {
  if (pattern == "-" || is_a_file(pattern)) return open_file(pattern);
  if (auto built_in = open_built_in(pattern)) return built_in;
  if (std::error_code ignored; has_any_of(pattern, "./") || std::filesystem::exists(pattern, ignored))
    return open_file(pattern);
  throw BadValue(
      fmt::format("{} is not a file, an apgcode or a built-in name; 'tilelife run --help' lists the names",
                  in_quotes(pattern)));
}

PatternFile load_pattern(const std::string& pattern, const LoadOptions& options) {
  return read_pattern(open_pattern(pattern), options);
}

}  // namespace tilelife::driver
