// The walk down the head of a text, to the line that settles its format.
#include "driver/patterns/readers/detect/bare_cells.hpp"
#include "driver/patterns/readers/detect/refusals.hpp"
#include "driver/patterns/readers/images/images.hpp"
#include "driver/patterns/readers/text/readers.hpp"

namespace tilelife::driver {
namespace {

constexpr std::size_t kNowhere = std::string_view::npos;

// Whatever stands just above one of these is a title, however much it looks like cells.
bool begins_with_header(std::string_view text) {
  text = trim_start(text, " \t\n");
  return is_rle_header(text) || has_prefix(text, "#life") || has_prefix(text, "#n ") ||
         has_prefix(text, "#cxrle");
}

// Walks down the lines until one names the format or can only be cells. All above it is the head.
class Detector {
 public:
  Detector(std::string_view text, bool is_whole, const LoadOptions& options, bool is_first)
      : text_(text), is_whole_(is_whole), options_(options), is_first_(is_first) {}

  // `start` has the place of the first line.
  std::optional<Layout> run(const Line& start) {
    for (Line line = start; !rest_.empty(); ++line.number, line.first_column = 1) {
      line.text = first_line(rest_);
      if (offset_of(rest_) > kMostCommentBytes)
        start.fail(start.text, "no pattern begins within the limit of " + bytes_text(kMostCommentBytes));
      // Only an RLE can be told by part of a line.
      if (line.text.size() == rest_.size() && !is_whole_ &&
          (line.text.size() < kLongestLook ||
           !(is_rle_header(trim(line.text)) || is_rle_body(line.text.substr(0, kLongestLook)))))
        throw NeedsMoreText();
      rest_.remove_prefix(std::min(rest_.size(), line.text.size() + 1));
      if (line.text.starts_with("```")) line.text = line.text.substr(0, 0);
      const std::string_view text = trim(line.text).substr(0, kLongestLook);
      if (std::optional<Layout> layout = by_label(line, text)) return layout;
      if (std::optional<Layout> layout = by_cells(line, text)) return layout;
      if (!has_blocks_ && ends_doubtful_rows(head_, line)) return bare_from_head(head_.size() - 1);
      if (const std::string_view generation = generation_in_title(text);
          !generation.empty() && text[0] != '!' && has_title_other_than(generation))
        return at_end(line);
      add_to_head(line, text);
    }
    if (!is_whole_) throw NeedsMoreText();
    return at_end({rest_, start.file, start.number, 1});
  }

 private:
  [[nodiscard]] std::size_t offset_of(std::string_view part) const {
    return static_cast<std::size_t>(part.data() - text_.data());
  }

  // The formats whose first line says what they are.
  std::optional<Layout> by_label(const Line& line, std::string_view text) {
    if (has_prefix(text, "#mcell")) return named(&kMCell, line.text);
    if (has_prefix(text, "[m2]")) return named(&kMacrocell, line.text);
    if (is_rle_header(text)) return named(&kRle, line.text);
    if (says_life_ && has_prefix(text, "#life")) return below_titles(&kCoordinates, line.text);
    if (is_apgcode(text)) return below_titles(&kApgcode, line.text);
    if (!is_job_statement(text)) return std::nullopt;
    // These two make likely titles as well.
    if ((has_prefix(text, "page") && begins_with_header(rest_)) ||
        (has_prefix(text, "rule") && resembles_row(first_line(trim_start(rest_, "\n")))))
      return std::nullopt;
    for (const Line& above : head_) {
      if (is_title(above) && resembles_job_statement(trim(above.text))) refuse_as_no_pattern(above);
    }
    return below_titles(&kJob, line.text);
  }

  std::optional<Layout> by_cells(const Line& line, std::string_view text) {
    if (text.empty() || is_comment(text) || (text[0] == '#' && (has_blocks_ || is_banner(text))))
      return std::nullopt;
    const bool has_rle_marks = has_any_of(text, "$!");
    if (!head_.empty() && (has_rle_marks || is_rle_body(text)) && !has_any_of(head_.back().text, "!")) {
      if (std::optional<Layout> layout = joined_rle(head_.size() - 1)) return layout;
    }
    if (!says_life_ && !has_rle_marks && text.size() < 80 && begins_with_header(rest_)) return std::nullopt;
    if (std::optional<Layout> list = below_names(line, text)) return list;
    if (is_plaintext_ && is_dblife_row(text) &&
        !has_any_of(rest_.substr(0, std::min(rest_.find('!'), kLongestLook)), "$"))
      return bare(line);
    // A row of `o` alone may begin an RLE that has lost its header.
    if ((is_rle_body(text) && (!says_life_ || has_rle_marks)) ||
        (has_only(text, "bo") && is_rle_body(first_line(rest_.substr(0, kLongestLook)))))
      return below_titles(&kRle, line.text);
    if (has_blocks_ && !is_prose(text))
      return below_titles(has_any_of(text, kDigits) ? &kCoordinates : &kBlocks, line.text);
    const bool is_labels =
        count_column_labels(text) != 0 && (options_.from != Reading::kMatrix || !is_digit(text[0]));
    if (is_labels || !generation_in_title(text).empty()) return std::nullopt;
    if ((resembles_row(text) && !is_doubtful_row(text)) ||
        find_opening({line.text.data(), text_.data() + text_.size()}) != kNowhere)
      return bare(line);
    return std::nullopt;
  }

  // A line such as "#......" is no row if it stands above a comment or a header, or has done so before.
  [[nodiscard]] bool is_banner(std::string_view text) const {
    const std::string_view next = trim(first_line(rest_));
    const auto is_same = [&](const Line& above) { return trim(above.text) == text && !may_be_row(above); };
    return begins_with_header(rest_) ||
           (next.starts_with('#') && is_comment(next) && !is_series_title(next)) ||
           std::ranges::any_of(head_, is_same);
  }

  // Nothing stands between the titles of two generations where the first has no cells to list.
  [[nodiscard]] bool has_title_other_than(std::string_view generation) const {
    return std::ranges::any_of(head_, [&](const Line& line) {
      const std::string_view own = generation_in_title(line.text);
      return !own.empty() && own != generation && !line.text.starts_with('!');
    });
  }

  void add_to_head(const Line& line, std::string_view text) {
    if (line.text.empty()) return;
    if (const std::size_t zero = text.find('\0'); zero != kNowhere)
      line.fail(text.substr(zero),
                "this is binary data, or UTF-16 with no byte-order mark; save it as UTF-8");
    if (has_prefix(text, "@rule")) line.fail(text, "this is a rule table, not a pattern");
    // Xlife puts a bare #R or #A above a list.
    const bool is_label = has_prefix(text, "#life") || text == "#R" || text == "#A";
    if (is_label && words(text).size() > 3 && has_only(text.substr(5), "0123456789+-. \t"))
      line.fail(text, "other lines have run into this one; each cell needs a line of its own");
    says_life_ = says_life_ || is_label;
    has_blocks_ =
        has_blocks_ || is_label || text == "#P" || (text.starts_with("#P ") && !is_prose(text.substr(2)));
    is_plaintext_ = is_plaintext_ || text.starts_with('!');
    head_.push_back(line);
  }

  // A format that names itself, and begins at `start`.
  Layout named(const TextFormat* format, std::string_view start) {
    return {.format = format, .remarks = std::move(head_), .head_bytes = offset_of(start)};
  }

  Layout below_titles(const TextFormat* format, std::string_view start) {
    refuse_faulty_rows(head_);
    return named(format, start);
  }

  // Pasting may join comments, the header and even the body into one line. The comments still begin at their
  // `#`.
  std::optional<Layout> joined_rle(std::size_t index) {
    const Line joined = head_[index];
    const std::size_t header = find_rle_header(joined.text);
    if (header == kNowhere) return std::nullopt;
    head_.resize(index);
    for (std::string_view rest = joined.text.substr(0, header); !rest.empty();) {
      const std::string_view part = rest.substr(0, rest.find('#', 1));
      head_.push_back(part_of_line(joined, part));
      rest.remove_prefix(part.size());
    }
    return named(&kRle, joined.text.substr(header));
  }

  // Names of columns make a list of whatever stands below them, which may hold more than x and y.
  std::optional<Layout> below_names(const Line& line, std::string_view row) {
    const auto is_names = [](const Line& above) { return is_title(above) || trim(above.text) == "# x,y"; };
    const auto names = std::find_if(
        head_.rbegin(), head_.rbegin() + std::min<std::ptrdiff_t>(std::ssize(head_), 3), is_names);
    if (names == head_.rend() || !is_names(*names) || (!row.empty() && has_only(row, "-_=~+:|,;\" \t")))
      return std::nullopt;
    const std::optional<CellColumns> columns = columns_named_by(names->text);
    if (!columns) return std::nullopt;
    if (columns->count > 2 && !row.empty()) {
      const std::vector<std::string_view> fields = split_quoted(row, columns->separator);
      const std::size_t least =
          columns->separator == ' ' ? columns->count : std::max(columns->x, columns->y) + 1;
      // One number is enough, so that the reader can say what is wrong with the other.
      if (fields.size() < least ||
          !(resembles_number(fields[columns->x]) || resembles_number(fields[columns->y])))
        return std::nullopt;
    }
    refuse_deciding_columns(*names, *columns, row);
    head_.erase(std::prev(names.base()));
    return bare_list(line, *columns);
  }

  Layout bare_list(const Line& first, const CellColumns& columns) {
    Layout layout = below_titles(&kCoordinates, first.text);
    layout.is_bare = true;
    layout.columns = columns;
    return layout;
  }

  Layout bare(const Line& row) {
    refuse_faulty_rows(head_);
    const std::string_view whole_lines = is_whole_ ? text_ : text_.substr(0, text_.rfind('\n') + 1);
    return lay_out_bare_cells({whole_lines, is_whole_, is_plaintext_, std::move(head_), row}, options_);
  }

  Layout bare_from_head(std::size_t index) {
    const Line row = head_[index];
    head_.resize(index);
    Layout layout = bare(row);
    // Whatever follows has helped to make this a row.
    layout.judged_bytes = text_.size();
    return layout;
  }

  // No line has been sure to be cells.
  std::optional<Layout> at_end(const Line& end) {
    if (says_life_) return below_titles(&kCoordinates, end.text);
    if (std::optional<Layout> empty_list = below_names(end, "")) return empty_list;
    for (std::size_t index = head_.size(); index-- > 0;) {
      const Line& line = head_[index];
      if (std::optional<Layout> rle = has_any_of(line.text, "!") ? joined_rle(index) : std::nullopt)
        return rle;
      if (are_last_rows(std::span(head_).first(index + 1)) ||
          (may_be_row(line) && is_first_ && head_.size() == 1))
        return bare_from_head(index);
      refuse_false_comment(line, &kBlocks);
    }
    if (has_title_other_than("")) return bare_list(end, {});
    if (!is_first_) return std::nullopt;
    for (const Line& line : head_) {
      if (is_title(line) && generation_in_title(line.text).empty()) refuse_as_no_pattern(line);
    }
    end.fail(end.text, trim(text_, " \t\n").empty() ? "this is empty, with no pattern in it"
                                                    : "this holds only comments, and no pattern");
  }

  std::string_view text_;
  std::string_view rest_ = text_;
  bool is_whole_;
  const LoadOptions& options_;
  bool is_first_;
  std::vector<Line> head_;  // without its empty lines
  bool says_life_ = false;
  bool has_blocks_ = false;  // or says Life
  bool is_plaintext_ = false;
};

// Text beyond the end of bare cells may have had a say in their layout. If so, their own text is looked at
// again, alone. `start` has all the whole lines in hand.
Layout look_again_alone(Layout layout, Line start, TextReader& reader, const LoadOptions& options) {
  while (!layout.is_enclosed) {
    const std::string_view judged = start.text.substr(0, layout.judged_bytes);
    const std::size_t length = PatternLines(reader, layout).length_within(judged);
    if (length == judged.size()) break;
    start.text = start.text.substr(0, length);
    const std::uint64_t end_line = start.number + std::ranges::count(start.text, '\n');
    try {
      Layout alone = Detector(start.text, true, options, true).run(start).value_or(Layout());
      if (alone.format != layout.format) {
        throw TwoReadings(
            {*start.file, end_line},
            "the cells above this line are of one format alone, and of another with those below "
            "it; put a title such as '# gen 1' here, or give --from");
      }
      layout = std::move(alone);
    } catch (const InputError&) {
      layout.refusal = std::current_exception();
    }
    layout.end_line = end_line;
  }
  return layout;
}

}  // namespace

std::optional<Layout> detect_layout(TextReader& reader, const LoadOptions& options, bool is_first) try {
  if (is_plain_netpbm(reader)) return Layout{&kNetpbm};
  const Place place = reader.place();
  for (std::size_t wanted = 16384; wanted < 8 * TextReader::kLongestLine; wanted *= 2) {
    const std::string_view text = reader.peek(wanted).substr(0, wanted);
    const bool is_whole = text.size() < wanted;
    const Line start = {is_whole ? text : text.substr(0, text.rfind('\n') + 1), &reader.source().name(),
                        place.line, place.column};
    try {
      std::optional<Layout> layout = Detector(text, is_whole, options, is_first).run(start);
      return layout ? look_again_alone(std::move(*layout), start, reader, options) : layout;
    } catch (const NeedsMoreText&) {
      if (text.size() - start.text.size() > TextReader::kLongestLine) break;
    }
  }
  throw InputError(place, "a line is longer than the limit of " + bytes_text(TextReader::kLongestLine));
} catch (const InputError&) {
  return Layout{.refusal = std::current_exception()};
}

}  // namespace tilelife::driver
