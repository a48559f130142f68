#include "driver/patterns/readers/detect.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "driver/patterns/readers/detect_board.hpp"
#include "driver/patterns/readers/images.hpp"
#include "driver/patterns/readers/readers.hpp"
#include "driver/support/escape.hpp"
#include "driver/support/numbers.hpp"
#include "driver/support/text.hpp"

namespace tilelife::driver {
namespace {

using namespace std::string_view_literals;

constexpr std::size_t kNowhere = std::string_view::npos;
constexpr std::size_t kFirstLook = 4096;
constexpr std::size_t kLongestPreamble = std::size_t{32} << 20;
// A line's beginning says all that is needed.
constexpr std::size_t kLongestLook = 2048;
constexpr int kMostTitleLines = 100;

constexpr std::pair<std::string_view, std::string_view> kBinaryFormats[] = {
    {"PK\3\4", "a zip archive; unzip it and give the pattern inside"},
    {"PK\5\6", "an empty zip archive"},
    {"BZh9", "packed with bzip2; unpack it, or use gzip"},
    {"\xfd\x37zXZ", "packed with xz; unpack it, or use gzip"},
    {"\x28\xb5\x2f\xfd", "packed with zstd; unpack it, or use gzip"},
    {"7z\xbc\xaf", "a 7-Zip archive; unpack it and give the pattern inside"},
    {"\x89PNG", "a PNG image, not a pattern"},
    {"GIF8", "a GIF image, not a pattern"},
    {"\xff\xd8\xff", "a JPEG image, not a pattern"},
    {"%PDF", "a PDF document, not a pattern"},
    {"{\\rtf", "rich text (RTF); save it as plain text"},
    {"\xff\xfe\0\0"sv, "UTF-32 text; save it as UTF-8"}};

bool is_coordinate_line(std::string_view line) {
  // NumPy writes exponents.
  const auto is_number = [](std::string_view word) {
    const std::size_t exponent = word.find_first_of("eE");
    return has_only(word, "0123456789+-.eE") &&
           (exponent == kNowhere || (exponent > 0 && is_digit(word.back())));
  };
  return has_any_of(line, kDigits) &&
         std::ranges::all_of(words(line.substr(0, line.find('#')), kCoordinateSeparators), is_number);
}

// Walks the lines at the head of a text until one settles the format.
class Detector {
 public:
  Detector(TextReader& reader, std::string_view head, bool whole)
      : reader_(reader), head_(head), whole_(whole) {}

  // Empty if it takes more text to tell.
  std::optional<Layout> run() {
    for (std::string_view rest = head_; !rest.empty(); ++lines_) {
      const std::size_t end = rest.find('\n');
      if (end == kNowhere && !whole_ && (rest.size() < kLongestLook || rest[0] == '#')) return std::nullopt;
      if (const auto layout = examine(trim(rest.substr(0, end)), end == kNowhere ? "" : rest.substr(end)))
        return labelled(*layout);
      if (end == kNowhere) break;
      rest.remove_prefix(end + 1);
    }
    if (!whole_) return std::nullopt;
    return labelled(without_data());
  }

 private:
  [[noreturn]] void fail(std::string_view part, std::string_view message) const {
    throw InputError(reader_.place(static_cast<std::size_t>(part.data() - head_.data())), message);
  }

  [[nodiscard]] Layout labelled(Layout layout) const {
    layout.says_life = says_life_;
    return layout;
  }

  std::optional<Layout> examine(std::string_view whole_line, std::string_view following) {
    const std::string_view line = whole_line.substr(0, kLongestLook);
    if (line.empty()) return std::nullopt;
    if (has_prefix(line, "#mcell")) return Layout{TextFormat::kMCell, lines_};
    if (line[0] == '#' && !is_picture_row(line)) {
      note_comment(whole_line);
    } else if (line[0] == '#' && !(has_live_mark(line) && !has_prefix(line, "#o"))) {
      if (!first_hash_row_ && has_only(line, "#. ")) first_hash_row_ = lines_;
    } else if (line[0] == '!') {
      plaintext_from_ = lines_ + 1;
      first_hash_row_.reset();
    } else if (auto layout = examine_data(line, following)) {
      return layout;
    } else {
      note_title(line);
    }
    return std::nullopt;
  }

  void note_comment(std::string_view line) {
    first_hash_row_.reset();
    const bool labelled_life = has_prefix(line, "#life");
    if (labelled_life) says_life_ = true;
    if ((has_prefix(line, "#p ") || lower(line) == "#p") && !first_block_) first_block_ = lines_;
    if (labelled_life && is_coordinate_line(line.substr(std::min(line.size(), "#Life 1.06"sv.size()))))
      one_line_list_ = lines_;
    note_swallowed_header(line);
  }

  void note_swallowed_header(std::string_view line) {
    const std::size_t header = find_rle_header(line);
    swallowed_.reset();
    if (header == kNowhere) return;
    swallowed_body_ = has_any_of(line.substr(header), "!");
    const std::size_t line_start =
        head_.rfind('\n', static_cast<std::size_t>(line.data() - head_.data())) + 1;
    swallowed_ = {TextFormat::kRle, lines_,
                  static_cast<std::size_t>(line.data() - head_.data()) - line_start + header};
  }

  void note_title(std::string_view line) {
    if (has_prefix(line, "@rule")) fail(line, "this is a rule table, not a pattern");
    if (has_any_of(line, "\0"sv)) fail(line.substr(line.find('\0')), "this is binary data, not a pattern");
    if (!swallowed_ || !swallowed_body_) note_swallowed_header(line);
    titles_.push_back(line);
    if (std::ssize(titles_) > kMostTitleLines) refuse_title(titles_[0]);
    first_hash_row_.reset();
  }

  std::optional<Layout> examine_data(std::string_view line, std::string_view following) {
    if (is_rle_header(line)) return Layout{TextFormat::kRle, lines_};
    if (has_prefix(line, "[m2]")) return Layout{TextFormat::kMacrocell, lines_};
    if (swallowed_ && !swallowed_body_ && (is_rle_body(line) || has_any_of(line, "$"))) return swallowed_;
    if (is_job_statement(line) && !(has_prefix(line, "page") && comes_before_header(following)))
      return job_layout();
    if (is_apgcode(line)) return titled({TextFormat::kApgcode, lines_});
    if (auto layout = table_layout(line)) return layout;
    // A header or label still to come makes whatever looks like data before it a title after all.
    if (line.size() < 80 && !has_any_of(line, "$!") && comes_before_header(following)) return std::nullopt;
    if (is_picture_row(line) || begins_dblife(line, following))
      return titled(picture_layout(line, following));
    if (is_coordinate_line(line) && (words(line, kCoordinateSeparators).size() > 1 || says_life_)) {
      return titled({TextFormat::kCoordinates, lines_});
    }
    if (says_life_ && !has_any_of(line, "$!") && has_any_of(line, kDigits) && !is_prose(line))
      return Layout{TextFormat::kCoordinates, lines_};
    if (is_rle_body(line)) return titled({TextFormat::kRle, lines_});
    return std::nullopt;
  }

  [[nodiscard]] bool begins_dblife(std::string_view line, std::string_view following) const {
    const std::string_view next = trim_start(following, "\n");
    return plaintext_from_ && !says_life_ && !first_block_ && is_dblife_row(line) &&
           !has_any_of(following.substr(0, kLongestLook), "$") &&
           !next.substr(0, next.find('\n')).ends_with("O!");
  }

  // Where x and y are not the only columns, only the names above show that this row is data.
  [[nodiscard]] std::optional<Layout> table_layout(std::string_view row) const {
    const auto names = std::find_if_not(titles_.rbegin(), titles_.rend(), is_ruled_line);
    const std::optional<CellColumns> columns =
        names == titles_.rend() ? std::nullopt : CellColumns::named_by(*names);
    if (!columns || !columns->has_others()) return std::nullopt;
    const std::vector<std::string_view> fields = split_quoted(row, columns->separator);
    const std::size_t least =
        columns->separator == ' ' ? columns->count : std::max(columns->x, columns->y) + 1;
    // One number is enough, so that the reader can say what is wrong with the other.
    const auto is_number = [&](std::size_t i) {
      return has_any_of(fields[i], kDigits) && has_only(fields[i], "0123456789+-.eE");
    };
    if (fields.size() < least || (!is_number(columns->x) && !is_number(columns->y))) return std::nullopt;
    return Layout{.format = TextFormat::kCoordinates,
                  .preamble_lines = lines_,
                  .columns = *columns,
                  .names_columns = true};
  }

  static bool is_ruled_line(std::string_view line) { return has_only(line, "=-_`~,; \t\""); }

  static std::optional<CellColumns> two_columns(std::string_view line) {
    const std::optional<CellColumns> columns = CellColumns::named_by(line);
    return columns && !columns->has_others() ? columns : std::nullopt;
  }

  static bool comes_before_header(std::string_view following) {
    const std::string_view next = trim_start(following, " \t\n");
    return is_rle_header(next) || has_prefix(next, "#life") || has_prefix(next, "#n ") ||
           has_prefix(next, "#cxrle");
  }

  [[nodiscard]] Layout picture_layout(std::string_view line, std::string_view following) const {
    if (first_block_ || says_life_) return {TextFormat::kBlocks, first_block_.value_or(lines_)};
    // A row of `o` alone could also begin an RLE that has lost its header.
    const std::string_view near = following.substr(0, kLongestLook);
    if (has_only(line, "o") && has_any_of(near, "$") &&
        has_only(near.substr(0, near.find('!')), "0123456789bo$ \n")) {
      return {TextFormat::kRle, lines_};
    }
    const auto other_marks = [](std::string_view row) { return is_picture_row(row) && has_live_mark(row); };
    const bool hash = !other_marks(line) && std::ranges::none_of(split(near, "\n"), other_marks);
    const std::uint64_t first_row = hash ? first_hash_row_.value_or(lines_) : lines_;
    if (plaintext_from_ && titles_.empty()) return {TextFormat::kPlaintext, *plaintext_from_, 0, hash};
    return {plaintext_from_ ? TextFormat::kPlaintext : TextFormat::kPicture, first_row, 0, hash};
  }

  // Where no header marks the start of the data, only plain prose is passed over as a title.
  [[nodiscard]] Layout titled(Layout layout) const {
    std::optional<CellColumns> columns;
    for (const std::string_view title : titles_) {
      if (is_ruled_line(title)) continue;
      if (columns) fail(title, "expected two whole numbers here, below the names of the columns");
      if (layout.format == TextFormat::kCoordinates) columns = two_columns(title);
      if (!is_prose(title) && !columns) refuse_title(title);
    }
    layout.columns = columns.value_or(CellColumns{});
    layout.names_columns = columns.has_value();
    return layout;
  }

  [[nodiscard]] Layout job_layout() const {
    for (const std::string_view title : titles_) {
      if (resembles_job_statement(title)) fail(title, job_keyword_message(words(title)[0]));
    }
    return titled({TextFormat::kJob, lines_});
  }

  [[noreturn]] void refuse_title(std::string_view line) const {
    if (line[0] == '<' && has_any_of(line, ">"))
      fail(line, "this is a web page, not a pattern; save the plain text of the pattern");
    if (resembles_job_statement(line)) fail(line, job_keyword_message(words(line)[0]));
    if (CellColumns::named_by(line)) fail(line, "no rows of two whole numbers follow these names of columns");
    // Blame the first character that does not suit the format which the line most resembles.
    const bool like_rle = has_any_of(line, "$!");
    const bool like_list = !like_rle && !has_any_of(line, kLiveMarks) && has_any_of(line, kDigits);
    const std::size_t odd = like_rle || like_list
                                ? line.find_first_not_of(like_rle ? "0123456789bo$ " : kCoordinateCharacters)
                                : find_non_picture(line);
    if (odd != kNowhere && !is_prose(line)) {
      fail(line.substr(odd),
           fmt::format("{} does not belong in {}", describe_character(line.substr(odd)),
                       like_rle    ? "RLE, which has counts, b, o, $ and a closing !"
                       : like_list ? "a list of coordinates, which has two whole numbers to a line"
                                   : "a picture, where '.' is dead and 'o' or '*' alive"));
    }
    fail(line, fmt::format("{} is not the start of a pattern; expected RLE, a picture of '.' and 'o', a "
                           "matrix, coordinates, macrocell, an apgcode or a job",
                           in_quotes(line)));
  }

  [[nodiscard]] Layout without_data() const {
    if (swallowed_ && swallowed_body_ && !says_life_) return *swallowed_;
    if (one_line_list_) return {TextFormat::kCoordinates, *one_line_list_};
    if (says_life_) return titled({TextFormat::kCoordinates, lines_ + 1});
    if (!titles_.empty())
      refuse_title(titles_[titles_.size() > 1 && !generation_in_title(titles_[0]).empty() ? 1 : 0]);
    if (first_hash_row_) return {TextFormat::kPicture, *first_hash_row_, 0, true};
    fail(head_, trim(head_, " \t\n").empty() ? "this is empty, with no pattern in it"
                                             : "this holds only comments, and no pattern");
  }

  TextReader& reader_;
  std::string_view head_;
  bool whole_;
  std::uint64_t lines_ = 0;
  std::vector<std::string_view> titles_;
  bool says_life_ = false;
  std::optional<std::uint64_t> plaintext_from_;
  std::optional<std::uint64_t> first_block_;
  std::optional<std::uint64_t> first_hash_row_;
  std::optional<std::uint64_t> one_line_list_;
  // A header behind other text on the latest line, and whether a whole body follows it there.
  std::optional<Layout> swallowed_;
  bool swallowed_body_ = false;
};

}  // namespace

// Prose has a word that no pattern format could spell, and does not begin as data does.
bool is_prose(std::string_view line) {
  const bool capitalised = line.size() > 2 && line[0] != to_lower(line[0]) &&
                           has_only(line.substr(1), "abcdefghijklmnopqrstuvwxyz");
  if (capitalised) return true;
  const std::string letters = lower(line);
  const auto is_word = [](std::string_view word) { return word.size() > 1 && !has_only(word, "boxy"); };
  const bool has_word = std::ranges::any_of(
      words(letters, " \t.,;:*$!#0123456789\"'()[]"),
      [&](std::string_view word) { return is_word(word) && std::ranges::count_if(word, is_letter) > 1; });
  return has_word && !has_any_of(trim_start(line, "([{\"").substr(0, 1), "0123456789+-.*");
}

bool is_rle_header(std::string_view line) {
  if (!take_prefix(line, "x") && !take_prefix(line, "y")) return false;
  return trim_start(line, " \t\n").starts_with('=');
}

bool is_rle_body(std::string_view line) {
  const std::string_view body = line.substr(0, line.find('!'));
  const bool has_structure = has_any_of(body, "$0123456789") || body.size() < line.size();
  return has_structure && has_any_of(body, "oO$") &&
         (has_only(body, "0123456789bo$ \t") || has_only(body, "0123456789BO$ \t"));
}

std::size_t find_rle_header(std::string_view line) {
  for (std::size_t at = line.find_first_of("xX"); at != kNowhere; at = line.find_first_of("xX", at + 1)) {
    std::string_view rest = line.substr(at);
    if (!is_rle_header(rest)) continue;
    rest = trim_start(rest.substr(1), " \t=0123456789");
    if (take_prefix(rest, ",") && is_rle_header(trim_start(rest))) return at;
  }
  return kNowhere;
}

void refuse_binary_formats(ByteSource& source) {
  const std::string_view start = source.peek(8);
  for (const auto& [magic, kind] : kBinaryFormats) {
    if (start.starts_with(magic)) throw InputError({source.name()}, fmt::format("this is {}", kind));
  }
}

Layout detect_layout(TextReader& reader, const LoadOptions& options) {
  if (is_plain_netpbm(reader)) return {TextFormat::kNetpbm};
  std::optional<Layout> layout;
  std::optional<InputError> refusal;
  for (std::size_t wanted = kFirstLook; !layout && !refusal;) {
    const std::string_view head = reader.peek(wanted);
    try {
      layout = Detector(reader, head, head.size() < wanted).run();
    } catch (const InputError& error) {
      refusal = error;
    }
    wanted = 2 * head.size();
    if (!layout && !refusal && wanted > kLongestPreamble)
      refusal.emplace(reader.place(),
                      "no pattern begins within the limit of " + bytes_text(kLongestPreamble / 2.0));
  }
  if (const auto board = detect_board(reader, layout, options)) return *board;
  if (!layout) throw InputError(*refusal);
  return *layout;
}

}  // namespace tilelife::driver
