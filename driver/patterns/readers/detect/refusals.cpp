#include "driver/patterns/readers/detect/refusals.hpp"

#include <fmt/format.h>

#include "driver/patterns/readers/text/readers.hpp"

namespace tilelife::driver {

void refuse_as_no_pattern(const Line& line) {
  const std::string_view text = trim(line.text);
  if (text[0] == '<' && has_any_of(text, ">"))
    line.fail(text, "this is a web page, not a pattern; save the plain text of the pattern");
  if (resembles_job_statement(text)) line.fail(text, job_keyword_message(words(text)[0]));
  // Blame the first character that does not suit the format which the line most resembles.
  const bool is_like_rle = has_any_of(text, "$!");
  const bool is_like_list = !is_like_rle && !has_any_of(text, "oO*xX") && has_any_of(text, kDigits);
  const std::size_t odd = text.find_first_not_of(is_like_rle    ? "0123456789bo$ "
                                                 : is_like_list ? "0123456789+-. \t,;()[]{}\"'"
                                                                : ".-_ #oO*xX@");
  if (odd != std::string_view::npos && !is_prose(text)) {
    line.fail(text.substr(odd),
              fmt::format("{} does not belong in {}", describe_character(text.substr(odd)),
                          is_like_rle    ? "RLE, which has counts, b, o, $ and a closing !"
                          : is_like_list ? "a matrix or a list of cells, which have numbers"
                                         : "a picture, where '.' is dead and 'o' or '*' alive"));
  }
  line.fail(text, in_quotes(text) +
                      " is not the start of a pattern; expected RLE, a picture of '.' and 'o', a matrix, "
                      "coordinates, macrocell, an apgcode or a job");
}

void refuse_faulty_rows(std::span<const Line> head) {
  const auto is_name = [](std::string_view word) { return is_letter(word[0]); };
  for (const Line& line : head) {
    const std::string_view text = trim(line.text);
    if (!is_title(line) || is_prose(text) || !generation_in_title(text).empty() ||
        count_column_labels(text) != 0)
      continue;
    if (const auto all = words(text, kPunctuation); all.size() == 1 || !std::ranges::all_of(all, is_name))
      refuse_as_no_pattern(line);
  }
}

void refuse_false_title(const Line& line, std::size_t width) {
  const std::string_view text = trim(line.text);
  const std::vector<std::string_view> fields =
      words(text, has_any_of(text, ",;\t") ? ",;\t\"" : kPunctuation);
  if (fields.size() != width || is_comment(text) || !generation_in_title(text).empty() ||
      has_any_of(text, ":="))
    return;
  if (has_any_of(text, ",;\t") && std::ranges::any_of(fields, resembles_number))
    line.fail(text,
              "this could be a title, or a row with a word in it; mend the row, or put # before a title");
  // As in "id,delta,c0,c1,c2", where each row is a whole board behind some facts about it.
  const auto stem = [&](std::size_t i) { return trim_end(fields[i], kDigits); };
  if (is_digit(text.back()) && stem(width - 1) == stem(width - 2) && stem(0) != stem(width - 1))
    line.fail(text,
              "this column holds no cells; leave out all but the cells, and give each board rows of its own");
}

void refuse_false_comment(const Line& line, const TextFormat* format) {
  const std::string_view text = trim(line.text);
  if (has_prefix(text, "#frame"))
    line.fail(text, "this file holds a timeline; save one generation of it instead");
  for (const std::string_view error : {"#n/a", "#value!", "#div/0!", "#ref!", "#name?", "#num!", "#null!"}) {
    if (has_prefix(text, error)) line.fail(text, "a spreadsheet's error stands where a number should");
  }
  if ((!text.starts_with("#I ") && !text.starts_with("#B ")) || format == &kJob) return;
  const std::vector<std::string_view> parts = words(text);
  if (parts.size() == 2 || (parts.size() > 3 && resembles_number(parts[2]) && resembles_number(parts[3])))
    line.fail(text, "Xlife's includes (#I) and blocks (#B) are not read; save the pattern as RLE");
}

// Any column that begins with 0 or 1 may be a state or a time, unless it only numbers the rows.
void refuse_deciding_columns(const Line& header, const CellColumns& columns, std::string_view row) {
  constexpr std::string_view kDeciding[] = {"alive", "live", "dead", "state", "status", "value",     "z",
                                            "t",     "time", "step", "frame", "gen",    "generation"};
  constexpr std::string_view kNumbering[] = {"", "id", "index", "i", "n", "no", "number", "#"};
  const std::vector<std::string_view> names = split_quoted(trim(header.text, " "), columns.separator);
  const std::vector<std::string_view> fields = split_quoted(row, columns.separator);
  for (std::size_t i = 0; columns.count > 2 && i < names.size(); ++i) {
    const std::string value = i < fields.size() ? CellWord::of(fields[i]).meaning : "";
    const bool may_decide = i != columns.x && i != columns.y && (value == "0" || value == "1") &&
                            std::ranges::count(kNumbering, lower(names[i])) == 0;
    if (may_decide || std::ranges::count(kDeciding, lower(names[i])) != 0)
      header.fail(names[i],
                  "beside this column a row need not be a live cell of the one pattern; list only those");
  }
}

}  // namespace tilelife::driver
