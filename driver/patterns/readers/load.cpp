#include "driver/patterns/readers/load.hpp"

#include <fmt/format.h>

#include <filesystem>

#include "driver/patterns/known_patterns.hpp"
#include "driver/patterns/readers/images.hpp"
#include "driver/patterns/readers/readers.hpp"
#include "driver/patterns/readers/rle_stream.hpp"
#include "driver/patterns/snapshot.hpp"
#include "driver/support/escape.hpp"
#include "driver/support/text.hpp"

namespace tilelife::driver {
namespace {

namespace fs = std::filesystem;

bool is_a_file(const fs::path& path) {
  std::error_code ignored;
  return fs::exists(path, ignored) && !fs::is_directory(path, ignored);
}

// A job's files are found beside it. They may not place files in turn, so nothing can loop.
PatternLoader loader_for_job(const std::string& job_file, const LoadOptions& options) {
  return [folder = fs::path(job_file).parent_path(), options](std::string_view name) {
    auto source = options.places_files && is_a_file(folder / name) ? open_file((folder / name).string())
                                                                   : open_built_in(name);
    if (!source)
      throw BadValue(in_quotes(name) + " is not a built-in name, an apgcode or a file beside the job");
    return read_pattern(
               std::move(source),
               {.engine = options.engine, .rule = tiles::Rule(), .places_files = false, .needs_tiles = true})
        .pattern;
  };
}

void read_body(TextReader& reader, const Layout& layout, const Preamble& preamble, const LoadOptions& options,
               PatternBuilder& builder) {
  switch (layout.format) {
    case TextFormat::kRle:
      return read_rle(reader, preamble, builder);
    case TextFormat::kPlaintext:
    case TextFormat::kPicture:
      return read_picture(reader, layout, preamble, builder);
    case TextFormat::kBlocks:
      return read_blocks(reader, builder);
    case TextFormat::kCoordinates:
      return read_coordinates(reader, layout, preamble, options, builder);
    case TextFormat::kMatrix:
      return read_matrix(reader, layout, preamble, options, builder);
    case TextFormat::kNetpbm:
      return read_plain_netpbm(reader, builder);
    case TextFormat::kMCell:
      return read_mcell(reader, builder);
    case TextFormat::kMacrocell:
      return read_macrocell(reader, builder);
    case TextFormat::kApgcode:
      return read_apgcode(reader, builder);
    case TextFormat::kJob:
      return read_job(reader, loader_for_job(reader.source().name(), options), options, builder);
  }
}

// Inside a `catch`: turns what the map or the tree throws into errors that have a place.
[[noreturn]] void rethrow_at(const Place& place, const LoadOptions& options) {
  const auto too_large = [&] {
    const std::string limit = bytes_text(static_cast<double>(options.engine.memory_limit));
    return TooLargeForMemory(
        place, TooLargeForMemory("the pattern would need more than the memory limit of " + limit));
  };
  try {
    throw;
  } catch (const tiles::MemoryLimitError&) {
    throw too_large();
  } catch (const tiles::NodeTable::Full&) {
    throw too_large();
  } catch (const std::out_of_range&) {
    throw InputError(place, "the pattern has cells outside the range of coordinates, -2^61 to 2^61 - 1");
  }
}

PatternFile read_picked_rle(TextReader& reader, LoadOptions options) {
  const std::uint64_t wanted = std::exchange(options.pick, 1);
  RleStream stream(reader);
  for (std::uint64_t number = 1; std::optional<PatternText> piece = stream.next(); ++number) {
    if (number == wanted) return piece->read(options);
  }
  throw InputError(reader.place(), fmt::format("there is no RLE number {} in this file", wanted));
}

using BinaryReader = void (*)(ByteSource& source, PatternBuilder& builder);

BinaryReader binary_reader_for(ByteSource& source) {
  if (is_snapshot(source)) return read_snapshot;
  if (is_npy(source)) return read_npy;
  return is_raw_netpbm(source) ? read_raw_netpbm : nullptr;
}

}  // namespace

bool is_binary_pattern(ByteSource& source) { return binary_reader_for(source) != nullptr; }

PatternFile read_text_pattern(TextReader& reader, const LoadOptions& options) {
  if (options.pick > 1) return read_picked_rle(reader, options);
  const bool encoded = is_encoded_unlike_golly(reader.source().peek(2));
  const Layout layout = detect_layout(reader, options);
  PatternBuilder builder(options);
  // Golly reads only the first pattern of a file.
  const bool golly_tries = is_golly_format(layout) && reader.place().line == 1;
  builder.golly().is_tried = golly_tries;
  if (golly_tries && (encoded || !golly_recognises(reader.peek(), layout.format)))
    builder.warn_once(reader.place(),
                      "Golly tells a format by a file's first bytes, and would mistake this one");
  const Preamble preamble = read_preamble(reader, layout, options, builder);
  const Place start = reader.place();
  try {
    read_body(reader, layout, preamble, options, builder);
    reader.source().verify_rest();
    if (golly_tries && layout.format != TextFormat::kMacrocell && !kGollyPlane.contains(builder.bounds()))
      builder.warn_once(start, kBeyondGollyPlane);
    return builder.finish(start);
  } catch (const std::exception&) {
    rethrow_at(reader.place(), options);
  }
}

PatternFile read_pattern(std::unique_ptr<ByteSource> source, const LoadOptions& options) {
  if (const BinaryReader read = binary_reader_for(*source)) {
    try {
      PatternBuilder builder(options);
      read(*source, builder);
      return builder.finish({source->name()});
    } catch (const std::exception&) {
      rethrow_at({source->name()}, options);
    }
  }
  refuse_binary_formats(*source);
  TextReader reader(std::move(source));
  return read_text_pattern(reader, options);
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
  if (std::error_code ignored; has_any_of(pattern, "./") || fs::exists(pattern, ignored))
    return open_file(pattern);
  throw BadValue(
      fmt::format("{} is not a file, an apgcode or a built-in name; 'tilelife run --help' lists the names",
                  in_quotes(pattern)));
}

PatternFile load_pattern(const std::string& pattern, const LoadOptions& options) {
  return read_pattern(open_pattern(pattern), options);
}

}  // namespace tilelife::driver
