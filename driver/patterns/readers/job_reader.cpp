// Job files: keywords that give a pattern and say how to run it.
#include <fmt/format.h>

#include <numeric>
#include <set>

#include "driver/patterns/readers/job_placing.hpp"
#include "driver/patterns/readers/readers.hpp"
#include "driver/support/escape.hpp"
#include "driver/support/text.hpp"

namespace tilelife::driver {
namespace {

constexpr std::string_view kKeywords[] = {"generations", "every", "rows",   "spots", "place",
                                          "rule",        "page",  "window", "end"};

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

// BOARD is not among those that a title may be a misspelling of, as "Board 1" is a likely title.
bool is_keyword(std::string_view word) {
  return word == "board" || std::ranges::find(kKeywords, word) != std::end(kKeywords);
}

std::size_t edit_distance(std::string_view a, std::string_view b) {
  std::vector<std::size_t> row(b.size() + 1);
  std::iota(row.begin(), row.end(), 0);
  for (const char letter : a) {
    std::size_t diagonal = row[0]++;
    for (std::size_t j = 1; j <= b.size(); ++j) {
      diagonal = std::exchange(
          row[j], std::min({row[j] + 1, row[j - 1] + 1, diagonal + (letter == b[j - 1] ? 0 : 1)}));
    }
  }
  return row.back();
}

class JobReader {
 public:
  JobReader(TextReader& reader, const PatternLoader& load, const LoadOptions& options,
            PatternBuilder& builder)
      : reader_(reader), load_(load), options_(options), builder_(builder) {}

  void read() {
    builder_.fix_position();
    const Place start = reader_.place();
    while (const std::optional<Line> line = reader_.next_line()) {
      const Statement statement = split_statement(line->text);
      if (!statement.keyword.empty() || !statement.argument.empty()) obey(*line, statement);
    }
    if (!has_pattern_) throw InputError(start, "the job has no pattern; add ROWS, SPOTS or PLACE");
    // These have waited for the rule, which may come after them.
    for (const Placing& placing : phased_) put(placing);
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
    if (keyword == "rows" || keyword == "spots" || keyword == "place") {
      has_pattern_ = true;
      if (keyword == "rows") return read_rows(line, argument);
      if (keyword == "spots") return read_spots(line, argument);
      return place(line, argument);
    }
    if (!settings_seen_.insert(keyword).second)
      line.fail(text, "this keyword has been given before; keep one of the two");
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
    const std::vector<std::string_view> numbers = words(rest, kCoordinateSeparators);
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
    PictureRows rows(builder_.map(), argument.empty() ? Point{} : parse_at_clause(line, argument),
                     std::nullopt);
    read_section([&](const Line& row) { rows.add(row, row.text); });
  }

  void read_spots(const Line& line, std::string_view argument) {
    if (!argument.empty()) line.fail(argument, "the spots go on the lines below SPOTS");
    read_section([&](const Line& spots) { add_coordinate_line(spots, spots.text, false, builder_.map()); });
  }

  void place(const Line& line, std::string_view argument) {
    const std::vector<std::string_view> parts = words(argument);
    const auto at =
        std::find_if(parts.rbegin(), parts.rend(), [](std::string_view word) { return lower(word) == "at"; });
    if (at == parts.rend() || at->data() == argument.data())
      line.fail(argument, "expected a pattern and its place, like PLACE glider AT 10 -20");
    const auto name_length = static_cast<std::size_t>(at->data() - argument.data());
    const std::span<const std::string_view> clause(std::prev(at.base()), parts.end());
    const std::span<const std::string_view> posing = clause.subspan(Pose::start_in(clause));
    const std::string_view at_clause(at->data(),
                                     posing.empty() ? argument.data() + argument.size() : posing[0].data());
    const std::string_view name = trim(argument.substr(0, name_length), " \t\"'");
    const Point corner = parse_at_clause(line, at_clause);
    Placing placing = {std::string(name), Pose::parse(line, posing), corner, line.place_of(name),
                       line.place_of(*at)};
    if (placing.pose.phase == 0) return put(placing);
    phased_.push_back(std::move(placing));
  }

  void put(const Placing& placing) {
    if (!copy_ || copy_name_ != placing.name) {
      copy_.emplace(*parse_at(placing.name_place, [&] { return load_(placing.name); }));
      copy_name_ = placing.name;
    }
    const auto& [orientation, phase] = placing.pose;
    std::optional<PatternCopy> posed;
    if (orientation.transposed || orientation.mirrored_x || orientation.mirrored_y)
      posed = copy_->turned(orientation);
    if (phase != 0) {
      posed = parse_at(placing.at_place, [&] {
        return in_phase(posed ? *posed : *copy_, placing.pose.phase, rule(), options_.engine);
      });
    }
    const PatternCopy& copy = posed ? *posed : *copy_;
    if (!tiles::kWholePlane.contains(Box::at(placing.corner, copy.width(), copy.height())))
      throw InputError(placing.at_place, "the pattern passes the largest coordinate, 2^61 - 1");
    copy.put(builder_.map(), placing.corner);
  }

  // Every way that a job has of giving its rule counts as one that Golly obeys.
  [[nodiscard]] tiles::Rule rule() const {
    if (options_.rule) return *options_.rule;
    return builder_.golly().rule.value_or(tiles::Rule());
  }

  TextReader& reader_;
  const PatternLoader& load_;
  const LoadOptions& options_;
  PatternBuilder& builder_;
  std::set<std::string> settings_seen_;
  bool has_pattern_ = false;
  std::optional<PatternCopy> copy_;
  std::string copy_name_;
  std::vector<Placing> phased_;
};

}  // namespace

// A title may well begin with "Place" or "Rule", so the argument must look right too.
bool is_job_statement(std::string_view line) {
  const auto [keyword, argument] = split_statement(line);
  if (keyword == "rows" || keyword == "spots") return argument.empty() || has_prefix(argument, "at ");
  if (keyword == "place")
    return words(argument).size() == 1 || lower(argument).find(" at ") != std::string::npos;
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
  const auto is_near = [&, &typed = word](std::string_view keyword) {
    return edit_distance(typed, keyword) <= (keyword.size() > 4 ? 2 : 1) ||
           (typed.size() >= 3 && keyword.starts_with(typed));
  };
  return has_few_words && word.size() < 16 && word.size() >= 3 && std::ranges::any_of(kKeywords, is_near);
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

void read_job(TextReader& reader, const PatternLoader& load, const LoadOptions& options,
              PatternBuilder& builder) {
  JobReader(reader, load, options, builder).read();
}

}  // namespace tilelife::driver
