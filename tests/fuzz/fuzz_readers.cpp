// Any bytes must give a Failure, or a pattern that survives being written and read again.
#include <cstdlib>

#include "driver/patterns/readers/rle_stream.hpp"
#include "driver/patterns/rules/rule_text.hpp"
#include "driver/patterns/snapshot.hpp"
#include "driver/patterns/writers/save.hpp"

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
  }
}

void try_as_rule(const std::string& text) {
  tilelife::tiles::Rule rule;
  if (is_accepted([&] { rule = parse_rule(text); })) require(parse_rule(rule_name(rule)) == rule);
}

void try_as_pattern(const std::string& bytes) {
  is_accepted([&] {
    const PatternFile first =
        read_pattern(open_memory("fuzz", bytes), {.engine = kSmallEngine, .places_files = false});
    // A tree may hold more cells than could ever be listed.
    const bool is_listed = first.pattern->tile_count() <= kMostTilesListed;
    for (const PatternWriter write : {write_rle, write_macrocell, write_snapshot}) {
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

void try_as_stream(const std::string& bytes) {
  is_accepted([&] {
    TextReader reader(open_memory("fuzz", bytes));
    for (RleStream stream(reader); const auto piece = stream.next();) require(!piece->text.empty());
  });
}

}  // namespace

// NOLINTNEXTLINE(readability-identifier-naming): libFuzzer's name
extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  const std::string bytes(data, data + size);
  try_as_rule(bytes);
  try_as_pattern(bytes);
  try_as_stream(bytes);
  return 0;
}
