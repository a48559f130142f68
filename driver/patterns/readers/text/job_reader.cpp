// Job files: keywords that give a pattern and say how to run it.
#include <fmt/format.h>

#include <filesystem>
#include <map>
#include <set>

#include "driver/patterns/readers/load.hpp"
#include "driver/patterns/readers/text/cell_rows.hpp"
#include "driver/patterns/readers/text/readers.hpp"
#include "driver/patterns/rules/rule_text.hpp"
#include "driver/support/io/file_identity.hpp"
#include "tiles/engines/make_engine.hpp"

namespace tilelife::driver {
namespace {

constexpr std::string_view kKeywords[] = {"generations", "every", "rows", "spots",  "place",
                                          "rule",        "board", "page", "window", "end"};

struct Statement {
  std::string keyword;  // in lower case
  std::string_view argument;
};

// A colon or an equals sign after the keyword can mean nothing else.
Statement split_statement(std::string_view line) {
  line = trim(line.substr(0, line.find('#')));
  const std::size_t end = std::min(line.find_first_of(" \t:="), line.size());
  return {lower(line.substr(0, end)), trim_start(line.substr(end), " \t:=")};
}

bool is_keyword(std::string_view word) { return std::ranges::find(kKeywords, word) != std::end(kKeywords); }

// What is done to a pattern before it is put down.
struct Pose {
  Orientation orientation;
  Generation phase = 0;
};

bool is_pose_keyword(std::string_view word) {
  const std::string name = lower(word);
  return name == "turn" || name == "flip" || name == "phase";
}

// Turns are clockwise, a flip exchanges left and right, and they are made in the order given.
Pose parse_pose(const Line& line, std::span<const std::string_view> words) {
  Pose pose;
  Orientation& turned = pose.orientation;
  std::set<std::string> seen;
  for (std::size_t i = 0; i < words.size(); ++i) {
    const std::string name = lower(words[i]);
    if (!is_pose_keyword(name))
      line.fail(words[i], "expected TURN 90, 180 or 270, FLIP, or PHASE and a number");
    if (!seen.insert(name).second) line.fail(words[i], "this has been given before");
    if (name == "flip") {
      turned.mirrored_x = !turned.mirrored_x;
    } else if (++i == words.size()) {
      line.fail(words.back(), "a number must follow this");
    } else if (name == "phase") {
      pose.phase = line.count(words[i]);
    } else if (words[i] != "0" && words[i] != "90" && words[i] != "180" && words[i] != "270") {
      line.fail(words[i],
                in_quotes(words[i]) + " is not a turn; write 90, 180 or 270, for degrees clockwise");
    } else {
      // A quarter turn exchanges x and y, and then mirrors x.
      for (std::uint64_t degrees = line.count(words[i]); degrees > 0; degrees -= 90)
        turned = {!turned.transposed, !turned.mirrored_y, turned.mirrored_x};
    }
  }
  return pose;
}

// The pattern after so many generations alone on the open plane. Throws BadValue at a limit.
PatternCopy in_phase(const PatternCopy& pattern, Generation phase, const PatternBuilder& builder) {
  const tiles::Rule rule = builder.rule().value_or(tiles::Rule());
  // A signal ends the whole reading, so there is no half-stepped pattern to keep.
  tiles::EngineOptions options = builder.options().engine;
  options.interrupt = {};
  if (rule.alternates() && phase % 2 != 0)
    throw BadValue("under this rule odd generations fill the plane, so PHASE must be even");
  auto map = std::make_shared<TileMap>(options);
  pattern.put(*map, {});
  map->set_rule({rule.table(), {}});
  const std::unique_ptr<Engine> engine = tiles::make_engine(options);
  engine->load(Pattern(std::move(map)));
  if (const tiles::Stop stop = engine->advance(phase); stop != tiles::Stop::kArrived)
    throw BadValue("PHASE stopped " + limit_reached(stop, options));
  require_room(options, static_cast<double>(engine->tile_count()), 0);
  return PatternCopy(*engine);
}

class JobReader {
 public:
  JobReader(TextReader& reader, PatternBuilder& builder) : reader_(reader), builder_(builder) {}

  void read() {
    builder_.set_corner({});
    const Place start = reader_.place();
    while (const std::optional<Line> line = reader_.next_line()) {
      const Statement statement = split_statement(line->text);
      if (!statement.keyword.empty() || !statement.argument.empty()) obey(*line, statement);
    }
    if (placings_.empty() && !keywords_seen_.contains("rows") && !keywords_seen_.contains("spots"))
      throw InputError(start, "the job has no pattern; add ROWS, SPOTS or PLACE");
    // These have waited for the rule, which may come after them.
    const bool has_own_rule = builder_.rule().has_value();
    for (const Placing& placing : placings_) {
      if (!copies_.contains(placing.name)) parse_at(placing.name_place, [&] { load(placing, has_own_rule); });
    }
    for (const Placing& placing : placings_) put(placing);
  }

 private:
  struct Placing {
    std::string name;
    Pose pose;
    Point corner;
    Place name_place;
    Place at_place;
  };

  void obey(const Line& line, const Statement& statement) {
    const auto& [keyword, argument] = statement;
    const std::string_view text = trim(line.text);
    if (!is_keyword(keyword))
      line.fail(text, job_keyword_message(text.substr(0, std::max<std::size_t>(keyword.size(), 1))));
    if (keyword == "end") line.fail(text, "this END closes no ROWS or SPOTS");
    const bool is_new = keywords_seen_.insert(keyword).second;
    if (keyword == "rows") return read_rows(line, argument);
    if (keyword == "spots") return read_spots(line, argument);
    if (keyword == "place") return place(line, argument);
    if (!is_new) line.fail(text, "this keyword has been given before; keep one of the two");
    JobSettings& job = builder_.file().job;
    if (keyword == "generations") job.goal = line.parse(argument, parse_goal);
    if (keyword == "every") job.every = line.parse(argument, parse_every);
    if (keyword == "page") job.page = line.parse(argument, parse_page_size);
    if (keyword == "window") job.window = line.parse(argument, parse_rectangle);
    if (keyword == "board")
      builder_.request_board(line.parse(argument, parse_board), line.place_of(argument));
    if (keyword == "rule") builder_.set_rule(argument, line.place_of(argument));
  }

  static Point parse_at_clause(const Line& line, std::string_view clause) {
    std::string_view rest = clause;
    const bool has_at = take_prefix(rest, "at");
    const std::vector<std::string_view> numbers = words(rest, kPunctuation);
    if (!has_at || numbers.size() != 2) line.fail(clause, "expected AT and two numbers, like AT 10 -20");
    return {line.parse(numbers[0], parse_coordinate), line.parse(numbers[1], parse_coordinate)};
  }

  // Passes `add` each line up to END, or to the end of the file.
  template <class Add>
  void read_section(const Add& add) {
    while (const std::optional<Line> line = reader_.next_line()) {
      const Statement statement = split_statement(line->text);
      if (statement.keyword == "end" && statement.argument.empty()) return;
      if (is_keyword(statement.keyword))
        line->fail(trim(line->text), "put END on a line of its own before this keyword");
      add(*line);
    }
  }

  void read_rows(const Line& line, std::string_view argument) {
    CellRows rows(builder_.map(), kPlaintextRows,
                  argument.empty() ? Point{} : parse_at_clause(line, argument));
    read_section([&](const Line& row) {
      rows.add_line(row);
      rows.end_row();
    });
  }

  void read_spots(const Line& line, std::string_view argument) {
    if (!argument.empty()) line.fail(argument, "the spots go on the lines below SPOTS");
    read_section([&](const Line& spots) { CoordinateList{builder_.map()}.add_line(spots); });
  }

  void place(const Line& line, std::string_view argument) {
    const std::vector<std::string_view> all = words(argument);
    if (all.empty()) line.fail(argument, "expected a pattern and its place, like PLACE glider AT 10 -20");
    // A name may have blanks, but its first word is no keyword.
    const std::span<const std::string_view> parts = std::span(all).subspan(1);
    const auto at =
        std::find_if(parts.rbegin(), parts.rend(), [](std::string_view word) { return lower(word) == "at"; });
    const std::span<const std::string_view> clause =
        at == parts.rend() ? parts : parts.last(at - parts.rbegin() + 1);
    const std::span<const std::string_view> posing = {std::ranges::find_if(clause, is_pose_keyword),
                                                      clause.end()};
    const char* const pose_start = posing.empty() ? argument.data() + argument.size() : posing[0].data();
    const std::string_view at_clause(at == parts.rend() ? pose_start : at->data(), pose_start);
    const std::string_view name = trim({argument.data(), at_clause.data()}, " \t\"'");
    placings_.push_back({std::string(name), parse_pose(line, posing),
                         at_clause.empty() ? Point{} : parse_at_clause(line, at_clause), line.place_of(name),
                         line.place_of(at_clause)});
  }

  // A file is found beside the job, and may not place files in turn, so nothing can loop. Where the job gives
  // no rule, it has that of the files that it places.
  void load(const Placing& placing, bool has_own_rule) {
    const std::string path = std::filesystem::path(reader_.source().name()).parent_path() / placing.name;
    auto source =
        builder_.options().places_files && is_a_file(path) ? open_file(path) : open_built_in(placing.name);
    if (!source)
      throw BadValue(in_quotes(placing.name) +
                     " is not a built-in name, an apgcode or a file beside the job");
    const PatternFile file =
        read_pattern(std::move(source), {.engine = builder_.options().engine,
                                         .rule = has_own_rule ? std::optional(tiles::Rule()) : std::nullopt,
                                         .places_files = false,
                                         .needs_tiles = true});
    copies_.emplace(placing.name, *file.pattern);
    for (const std::string& warning : file.warnings) builder_.file().warnings.push_back(warning);
    if (!has_own_rule && file.names_rule) {
      const tiles::Rule& own = file.pattern->rule();
      const bool is_on_board =
          own.topology().is_board || builder_.options().board || keywords_seen_.contains("board");
      const std::string rule = rule_name(is_on_board ? own.on({}) : own);
      if (builder_.rule() && rule_name(*builder_.rule()) != rule) {
        throw BadValue(
            fmt::format("this has the rule {}, and a file placed before it has {}; choose with RULE", rule,
                        rule_name(*builder_.rule())));
      }
      builder_.set_rule(rule, placing.name_place);
    }
    if (file.pattern->generation() % 2 != 0 && builder_.rule() && builder_.rule()->alternates())
      throw BadValue(
          "under this rule odd generations fill the plane, so what is placed must be at an even one");
  }

  void put(const Placing& placing) {
    const PatternCopy& whole = copies_.at(placing.name);
    const Pose& pose = placing.pose;
    std::optional<PatternCopy> posed;
    if (pose.orientation != Orientation()) posed = whole.turned(pose.orientation);
    if (pose.phase != 0)
      posed =
          parse_at(placing.at_place, [&] { return in_phase(posed ? *posed : whole, pose.phase, builder_); });
    const PatternCopy& copy = posed ? *posed : whole;
    if (!tiles::kWholePlane.contains(Box::at(placing.corner, copy.width(), copy.height())))
      throw InputError(placing.at_place, "the pattern passes the largest coordinate, 2^61 - 1");
    copy.put(builder_.map(), placing.corner);
  }

  TextReader& reader_;
  PatternBuilder& builder_;
  std::set<std::string> keywords_seen_;
  std::vector<Placing> placings_;
  std::map<std::string, PatternCopy> copies_;
};

}  // namespace

// A title may well begin with "Place" or "Rule", so the argument must look right too.
bool is_job_statement(std::string_view line) {
  const auto [keyword, argument] = split_statement(line);
  if (keyword == "rows" || keyword == "spots") return argument.empty() || has_prefix(argument, "at ");
  if (keyword == "place")
    return words(argument).size() == 1 || lower(argument).find(" at ") != std::string::npos ||
           line.starts_with("PLACE");
  if (keyword == "board") {
    const std::string edges = lower(argument.substr(0, argument.find_first_of(": \t")));
    return edges == "torus" || edges == "walls" ||
           (line.starts_with("BOARD") && words(argument).size() == 1 && is_letter(argument[0]));
  }
  if (keyword == "rule") return words(argument).size() == 1 && !has_any_of(line, "=");
  return is_keyword(keyword) && keyword != "end" && !argument.empty() &&
         has_only(argument, "0123456789+-,_^eExX. \t");
}

bool resembles_job_statement(std::string_view line) {
  const auto [word, argument] = split_statement(line);
  const bool has_few_words =
      words(argument).size() <= 1 || has_any_of(argument.substr(argument.size() - 1), kDigits);
  // Keywords are usually in capitals, and titles seldom.
  const auto is_near = [&, &typed = word](std::string_view keyword) {
    return typed.starts_with(keyword.substr(0, 3));
  };
  return has_few_words && word.size() >= 3 &&
         (std::ranges::any_of(kKeywords, is_near) ||
          has_only(line.substr(0, word.size()), "ABCDEFGHIJKLMNOPQRSTUVWXYZ"));
}

std::string job_keyword_message(std::string_view word) {
  if (is_keyword(lower(word)))
    return fmt::format("what follows {} is not understood; see the guide's section on job files",
                       in_quotes(word));
  return fmt::format(
      "{} is not a keyword; a job has GENERATIONS, EVERY, ROWS, SPOTS, PLACE, RULE, BOARD, PAGE and WINDOW, "
      "and # for comments",
      in_quotes(word));
}

void read_job(PatternLines& lines, PatternBuilder& builder) { JobReader(lines.reader(), builder).read(); }

}  // namespace tilelife::driver
