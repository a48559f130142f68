// Any bytes must give a Failure, or a pattern that survives being written and read again.
#include <cstdlib>

#include "driver/patterns/readers/load.hpp"
#include "driver/patterns/readers/pattern_cutter.hpp"
#include "driver/patterns/rules/rule_text.hpp"
#include "driver/patterns/snapshot.hpp"
#include "driver/patterns/writers/save.hpp"
#include "driver/support/text.hpp"

namespace {

using namespace tilelife::driver;

constexpr tilelife::tiles::EngineOptions kSmallEngine = {.memory_limit = 1 << 20};
constexpr std::size_t kMostTilesListed = 800;

void require(bool condition) {
  if (!condition) std::abort();
}

template <class Read>
bool is_accepted(const Read& read) {
  try {
    read();
    return true;
  } catch (const Failure&) {
    return false;
  } catch (const tilelife::tiles::MemoryLimitError&) {
    return false;
  }
}

void try_as_rule(const std::string& text) {
  tilelife::tiles::Rule rule;
  if (is_accepted([&] { rule = parse_rule(text); })) require(parse_rule(rule_name(rule)) == rule);
}

// A job may rightly ask for more stepping than the fuzzer has time for.
bool may_step_long(const std::string& bytes) {
  std::string text;
  is_accepted([&] {
    TextReader reader(open_memory("fuzz", bytes));
    text = lower(reader.peek(std::size_t{1} << 20));
  });
  const std::vector<std::string_view> all = words(text, " \t\f\v\n");
  return std::ranges::adjacent_find(all, [](std::string_view word, std::string_view next) {
           return word == "phase" && next.size() > 2;
         }) != all.end();
}

void try_as_pattern(const std::string& bytes, LoadOptions options) {
  options.engine = kSmallEngine;
  options.places_files = false;
  is_accepted([&] {
    const PatternFile first = read_pattern(open_memory("fuzz", bytes), options);
    // A tree may hold more cells than could ever be listed.
    const bool is_listed = first.pattern->tile_count() <= kMostTilesListed;
    for (const PatternWriter write : {write_rle, write_macrocell, write_snapshot}) {
      // Golly's formats hold a board as a grid, which counts from its middle.
      if (write != write_snapshot && first.pattern->rule().topology().is_board) continue;
      if (write == write_rle && !is_listed) continue;
      require(is_accepted([&] {
        StringOutput output;
        write(*first.pattern, first.info, output);
        const Pattern second = read_pattern(open_memory("written", output.text()), {}).pattern;
        require(!is_listed || second->digest() == first.pattern->digest());
        require(second->summary() == first.pattern->summary() && second->rule() == first.pattern->rule() &&
                second->generation() == first.pattern->generation());
      }));
    }
  });
}

// Each input is also read under one choice of the options that change how it is told.
LoadOptions options_for(std::size_t choice) {
  constexpr Reading kReadings[] = {Reading::kByContent, Reading::kMatrix, Reading::kCoordinates,
                                   Reading::kPicture, Reading::kPlaintext};
  LoadOptions options = {.from = kReadings[choice % 5], .invert = choice % 7 == 0};
  if (choice % 3 != 0) options.board = parse_board(choice % 3 == 1 ? "torus" : "walls:9x9");
  return options;
}

// A file that is read must give the same cells when it is cut up first, as a batch does.
void try_as_stream(const std::string& bytes, LoadOptions options) {
  options.engine = kSmallEngine;
  options.pick = 1;
  options.places_files = false;
  std::optional<tilelife::tiles::Summary> whole;
  is_accepted([&] { whole = read_pattern(open_memory("fuzz", bytes), options).pattern->summary(); });
  is_accepted([&] {
    std::size_t count = 0;
    for (PatternCutter cutter(open_memory("fuzz", bytes), options);
         const auto piece = cutter.next(1 << 20);) {
      require(++count <= bytes.size() * 1100 + 1);
      is_accepted([&] {
        const PatternFile file = piece->read(options);
        require(count > 1 || !whole || file.pattern->summary() == whole);
      });
    }
  });
}

}  // namespace

// NOLINTNEXTLINE(readability-identifier-naming): libFuzzer's name
extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  const std::string bytes(data, data + size);
  try_as_rule(bytes);
  if (!may_step_long(bytes)) {
    try_as_pattern(bytes, {});
    try_as_pattern(bytes, options_for(size));
    try_as_stream(bytes, {});
    try_as_stream(bytes, options_for(size));
  }
  return 0;
}
