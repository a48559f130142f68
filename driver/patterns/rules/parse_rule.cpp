#include <fmt/format.h>

#include <optional>

#include "driver/patterns/rules/neighbour_set.hpp"
#include "driver/patterns/rules/rule_text.hpp"
#include "driver/support/errors.hpp"
#include "driver/support/escape.hpp"
#include "driver/support/numbers.hpp"
#include "driver/support/text.hpp"

namespace tilelife::driver {
namespace {

using kernel::kNeighbourhoods;
using kernel::RuleTable;
using NamedText = std::pair<std::string_view, std::string_view>;

constexpr std::string_view kSmallLetters = "abcdefghijklmnopqrstuvwxyz";

constexpr NamedText kRuleNames[] = {{"life", "b3/s23"},
                                    {"conway", "b3/s23"},
                                    {"conwayslife", "b3/s23"},
                                    {"conwaylife", "b3/s23"},
                                    {"gameoflife", "b3/s23"},
                                    {"highlife", "b36/s23"},
                                    {"drylife", "b37/s23"},
                                    {"pedestrianlife", "b38/s23"},
                                    {"honeylife", "b38/s238"},
                                    {"eightlife", "b3/s238"},
                                    {"day&night", "b3678/s34678"},
                                    {"dayandnight", "b3678/s34678"},
                                    {"daynight", "b3678/s34678"},
                                    {"seeds", "b2/s"},
                                    {"lifewithoutdeath", "b3/s012345678"},
                                    {"livefreeordie", "b2/s0"},
                                    {"replicator", "b1357/s1357"},
                                    {"fredkin", "b1357/s02468"},
                                    {"diamoeba", "b35678/s5678"},
                                    {"2x2", "b36/s125"},
                                    {"34life", "b34/s34"},
                                    {"morley", "b368/s245"},
                                    {"move", "b368/s245"},
                                    {"anneal", "b4678/s35678"},
                                    {"maze", "b3/s12345"},
                                    {"mazectric", "b3/s1234"},
                                    {"coral", "b3/s45678"},
                                    {"amoeba", "b357/s1358"},
                                    {"gnarl", "b1/s1"},
                                    {"serviettes", "b234/s"},
                                    {"longlife", "b345/s5"},
                                    {"flock", "b3/s12"},
                                    {"antilife", "b0123478/s01234678"},
                                    {"tlife", "b3/s2-i34q"},
                                    {"justfriends", "b2-a/s12"}};

constexpr NamedText kManyStateNames[] = {{"wireworld", "WireWorld"},     {"briansbrain", "Brian's Brain"},
                                         {"starwars", "Star Wars"},      {"jvn", "von Neumann's automaton"},
                                         {"langtons", "Langton's rule"}, {"immigration", "Immigration"},
                                         {"quadlife", "QuadLife"}};

[[noreturn]] void refuse_kind(std::string_view kind) {
  throw BadValue(fmt::format("is {}; tilelife runs only two-state rules of the 3x3 block", kind));
}

[[noreturn]] void refuse_spelling(std::string_view cause) {
  throw BadValue(fmt::format("is not understood: {}; write it like B3/S23, B2-a/S12 or HighLife", cause));
}

// Whether the text is this letter and a number, and then one of `followers` or nothing.
bool is_letter_and_number(std::string_view text, std::string_view letter, std::string_view followers) {
  return take_prefix(text, letter) && !take_run(text, kDigits).empty() &&
         has_only(text.substr(0, 1), followers);
}

void refuse_other_kinds(std::string_view text) {
  const std::string key = name_key(text);
  for (const auto& [start, name] : kManyStateNames) {
    if (key.starts_with(start)) refuse_kind(fmt::format("{}, which has more than two states", name));
  }
  if (text.ends_with("investigator")) refuse_kind("an Investigator rule, with many states");
  if (has_any_of(text, "|"))
    refuse_kind("an alternating rule, which changes from one generation to the next");
  const bool starts_with_range = is_letter_and_number(text, "r", ",bs");
  if (starts_with_range || (split(text, ",").size() == 5 && has_only(text, "0123456789,"))) {
    refuse_kind("a Larger than Life rule, with a wider neighbourhood");
  }
  if (is_letter_and_number(text, "w", "")) refuse_kind("one of Wolfram's one-dimensional rules");
  if (is_letter_and_number(text, "m", ",") || text.starts_with("ms,d")) refuse_kind("a Margolus rule");
  const bool begins_with_counts = has_only(text.substr(0, text.find_first_not_of(kSmallLetters)), "bsvh");
  const std::vector<std::string_view> parts = split(text, "/_");
  if (is_letter_and_number(text, "g", "bs/") ||
      (begins_with_counts && parts.size() == 3 && has_only(parts[2], "0123456789cgvh"))) {
    refuse_kind("a Generations rule, with more than two states");
  }
  if (!begins_with_counts)
    throw BadValue("is unknown: no rule has that name; write it like B3/S23, B2-a/S12 or HighLife");
  if (has_any_of(text, kDigits) && has_any_of(text.substr(std::max<std::size_t>(text.size(), 2) - 2), "l")) {
    refuse_kind("a rule on a triangular grid");
  }
}

// The neighbourhoods that one side of a rule, such as "2-a34q", accepts. As in Golly, where a digit comes
// again, its letters are added to what it has so far, or after '-' taken away.
RuleTable parse_conditions(std::string_view text, const NeighbourSet& set) {
  RuleTable accepted;
  unsigned counts_seen = 0;
  while (!text.empty()) {
    if (!is_digit(text[0])) refuse_spelling("expected a digit and found " + describe_character(text));
    const int count = text[0] - '0';
    if (count > set.size()) refuse_spelling(fmt::format("a cell has only {} neighbours", set.size()));
    text.remove_prefix(1);
    const bool all_but = take_prefix(text, "-");
    const std::string_view letters = take_run(text, kSmallLetters);
    if (!letters.empty() && !set.suffix.empty()) {
      refuse_spelling("letters are read only for the eight-cell neighbourhood");
    }
    if (!has_only(letters, hensel_letters(count))) {
      refuse_spelling(fmt::format("the letters for {} neighbours are '{}'", count, hensel_letters(count)));
    }
    const bool starts_from_all = (counts_seen >> count & 1U) == 0 && (all_but || letters.empty());
    counts_seen |= 1U << count;
    for (unsigned neighbourhood = 0; neighbourhood < kNeighbourhoods; ++neighbourhood) {
      if (set.count(neighbourhood) != count) continue;
      accepted[neighbourhood] = is_one_of(hensel_letter(neighbourhood), letters)
                                    ? !all_but
                                    : accepted[neighbourhood] || starts_from_all;
    }
  }
  return accepted;
}

// Into birth and survival. Without the letters B and S, the text has survival first.
std::pair<std::string_view, std::string_view> split_sides(std::string_view text) {
  const std::size_t slash = text.find_first_of("/_\\,");
  const std::size_t end =
      slash != std::string_view::npos ? slash : std::min(text.find_first_of("bs", 1), text.size());
  std::string_view first = text.substr(0, end);
  std::string_view second = text.substr(slash != std::string_view::npos ? end + 1 : end);
  if (slash == std::string_view::npos && !has_any_of(first.substr(0, 1), "bs")) {
    refuse_spelling(has_only(text, kDigits) ? "it has no '/' between survival and birth"
                                            : "no rule has that name");
  }
  const bool birth_first = first.starts_with('b') || (second.starts_with('s') && !first.starts_with('s'));
  if (!birth_first) std::swap(first, second);
  take_prefix(first, "b");
  take_prefix(second, "s");
  return {first, second};
}

RuleTable parse_birth_survival(std::string_view text) {
  NeighbourSet set = kMoore;
  for (const NeighbourSet& other : {kVonNeumann, kHexagonal}) {
    if (text.ends_with(lower(other.suffix))) set = other;
  }
  text.remove_suffix(set.suffix.size());
  const auto [birth_text, survival_text] = split_sides(text);
  const RuleTable birth = parse_conditions(birth_text, set);
  const RuleTable survival = parse_conditions(survival_text, set);
  RuleTable table;
  for (unsigned neighbourhood = 0; neighbourhood < kNeighbourhoods; ++neighbourhood) {
    table[neighbourhood] =
        (neighbourhood & kernel::kCentreBit) != 0 ? survival[neighbourhood] : birth[neighbourhood];
  }
  return table;
}

RuleTable parse_map(std::string_view code) {
  code = trim_end(code, "=");
  if (!has_only(code, kBase64)) refuse_spelling("a MAP rule holds only letters, digits, '+' and '/'");
  for (const NeighbourSet& set : kNeighbourSets) {
    if (code.size() != set.map_length()) continue;
    RuleTable table;
    for (unsigned neighbourhood = 0; neighbourhood < kNeighbourhoods; ++neighbourhood) {
      const unsigned index = set.map_index(neighbourhood);
      table[neighbourhood] = ((kBase64.find(code[index / 6]) >> (5 - index % 6)) & 1U) != 0;
    }
    return table;
  }
  refuse_spelling(fmt::format("a MAP rule has 86, 22 or 6 characters, and this has {}", code.size()));
}

// The counts in a list such as "2-3,5" or "2..3", less `own`, as digits.
std::string counts_in(std::span<const std::string_view> ranges, std::uint64_t own) {
  std::string digits;
  for (const std::string_view range : ranges) {
    const std::vector<std::string_view> ends = words(range, "bs-.");
    if (ends.empty()) continue;
    for (std::uint64_t n = std::max(parse_count(ends[0], 0, 9), own); n <= parse_count(ends.back(), 0, 9);
         ++n)
      digits += std::to_string(n - own);
  }
  return digits;
}

// Larger than Life at range 1, as in "r1,c2,s2-3,b3" or "r1,c0,m1,s3..4,b3..3,nm". With m1 a cell counts
// itself.
std::string from_range_notation(std::string_view text) {
  std::vector<std::string_view> items = split(text, ",");
  const std::string_view shape = items.back().starts_with('n') ? items.back() : "nm";
  if (items.back().starts_with('n')) items.pop_back();
  const auto item = [&](char letter) {
    return std::ranges::find_if(items, [&](std::string_view each) { return each.starts_with(letter); });
  };
  if (item('c') != items.end() && parse_count(item('c')->substr(1)) > 2)
    refuse_kind("a Generations rule, with more than two states");
  if (item('b') == items.end() || item('s') > item('b')) refuse_spelling("it needs S and then B");
  if (!has_only(shape, "nmh+") || shape.size() != 2)
    refuse_spelling("its neighbourhood must be NM, NN or NH");
  const std::uint64_t own = item('m') != items.end() && *item('m') == "m1" ? 1 : 0;
  return fmt::format("b{}/s{}{}", counts_in({item('b'), items.end()}, 0),
                     counts_in({item('s'), item('b')}, own),
                     shape == "nm" ? "" : (shape == "nh" ? "h" : "v"));
}

// Of "History" or "Super", or 0.
std::size_t length_of_marks_suffix(std::string_view table) {
  for (const std::string_view suffix : {"history", "super"}) {
    if (lower(table).ends_with(suffix)) return suffix.size();
  }
  return 0;
}

RuleTable parse_table(std::string_view text) {
  text.remove_suffix(length_of_marks_suffix(text));
  if (has_prefix(text, "map")) {
    if (lower(text) == text)
      refuse_spelling("a MAP rule depends on letter case, and this one has lost its capitals");
    return parse_map(text.substr(3));
  }
  std::string lowered = lower(text);
  if (lowered.empty()) refuse_spelling("it is empty");
  for (const auto& [name, spelling] : kRuleNames) {
    if (name_key(lowered) == name) return parse_birth_survival(spelling);
  }
  if (lowered.starts_with("r1,")) lowered = from_range_notation(lowered);
  // A Generations rule with two states is an ordinary one.
  if (split(lowered, "/").size() == 3 && (lowered.ends_with("/2") || lowered.ends_with("/c2")))
    lowered.resize(lowered.rfind('/'));
  refuse_other_kinds(lowered);
  return parse_birth_survival(lowered);
}

std::string without_blanks(std::string_view text) {
  std::string result(trim(text, " \t\"'"));
  std::erase_if(result, [](char c) { return is_one_of(c, kBlanks); });
  return result;
}

tiles::Rule parse_afresh(std::string_view text) {
  const std::string compact = without_blanks(text);
  const std::size_t colon = compact.find(':');
  try {
    const RuleTable table = parse_table(std::string_view(compact).substr(0, colon));
    return {table, colon == std::string::npos ? tiles::Topology{}
                                              : parse_grid(std::string_view(compact).substr(colon + 1))};
  } catch (const BadValue& error) {
    throw BadValue(fmt::format("the rule {} {}", in_quotes(text), error.what()));
  }
}

}  // namespace

// A batch of files usually names one rule over and over, and searching for its steps takes milliseconds.
tiles::Rule parse_rule(std::string_view text) {
  thread_local std::optional<std::pair<std::string, tiles::Rule>> latest;
  if (!latest || latest->first != text) latest.emplace(std::pair(std::string(text), parse_afresh(text)));
  return latest->second;
}

bool is_rule(std::string_view text) try {
  parse_rule(text);
  return true;
} catch (const BadValue&) {
  return false;
}

bool is_history_rule(std::string_view text) {
  return length_of_marks_suffix(without_blanks(text.substr(0, text.find(':')))) != 0;
}

}  // namespace tilelife::driver
