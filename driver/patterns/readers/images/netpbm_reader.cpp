#include <fmt/format.h>

#include "driver/patterns/readers/images/images.hpp"
#include "driver/patterns/readers/text/cell_rows.hpp"
#include "driver/patterns/readers/text/readers.hpp"

namespace tilelife::driver {
namespace {

constexpr std::string_view kNetpbmSpace = " \n\t\r\f\v";
constexpr std::size_t kLongestNetpbmHeader = std::size_t{1} << 20;

// Takes white space and comments, and tells whether there were any.
bool take_gap(std::string_view& text, std::vector<std::string_view>* comments = nullptr) {
  const std::size_t before = text.size();
  while ((text = trim_start(text, kNetpbmSpace)).starts_with('#')) {
    const std::string_view comment = text.substr(0, text.find_first_of("\r\n"));
    if (comments != nullptr) comments->push_back(comment.substr(1));
    text.remove_prefix(comment.size());
  }
  return text.size() < before;
}

// Enough of the start of a text or of bytes to hold its header; empty unless it begins with P, one of `kinds`
// and two numbers, which a title such as "P2 oscillator" does not.
std::string_view netpbm_head(auto& source, std::string_view kinds) {
  for (std::size_t wanted = 64;; wanted *= 4) {
    const std::string_view head = source.peek(wanted);
    std::string_view rest = trim_start(head, kNetpbmSpace);
    if (rest.size() < 2 || rest[0] != 'P' || !is_one_of(rest[1], kinds)) return {};
    rest.remove_prefix(2);
    int numbers = 0;
    while (numbers < 3 && take_gap(rest) && !take_run(rest, "-0123456789").empty()) ++numbers;
    if (numbers == 3 && rest.starts_with('#')) rest.remove_prefix(first_line(rest).size());
    if (rest.size() > 2 || head.size() < wanted || wanted >= kLongestNetpbmHeader)
      return numbers >= 2 || rest.empty() ? head : std::string_view();
  }
}

// `header_bytes` reaches to the end of the last number.
Raster parse_netpbm_header(std::string_view head, const std::string& file) {
  std::string_view rest = trim_start(head, kNetpbmSpace);
  const char kind = rest[1];
  if (kind == '3' || kind == '6')
    throw InputError({file}, "this is a PPM image, in colour; make a PGM of it, as ppmtopgm does");
  rest.remove_prefix(2);
  std::vector<std::string_view> comments;
  const auto take_number = [&](std::string_view what, std::uint64_t least, std::uint64_t most) {
    take_gap(rest, &comments);
    const std::string_view before = head.substr(0, head.size() - rest.size());
    const Place place = {file, static_cast<std::uint64_t>(std::ranges::count(before, '\n')) + 1,
                         before.size() - (before.rfind('\n') + 1) + 1};
    const std::string_view digits = take_run(rest, kDigits);
    if (digits.empty()) {
      throw InputError(place, fmt::format("expected the image's {}{}", what,
                                          rest.empty() ? "; the file is cut short" : ", a whole number"));
    }
    return parse_at(place, [&] { return parse_count(digits, least, most); });
  };
  Raster raster = {.big_endian = true};
  raster.size.width = static_cast<Coord>(take_number("width", 0, tiles::kCoordinateLimit));
  raster.size.height = static_cast<Coord>(take_number("height", 0, tiles::kCoordinateLimit));
  const bool is_bitmap = kind == '1' || kind == '4';
  raster.largest = is_bitmap ? 1 : take_number("largest value", 1, 65'535);
  raster.sample_bits = is_bitmap ? 1 : (raster.largest > 255 ? 16 : 8);
  raster.excess = fmt::format("above the image's largest value, {}", raster.largest);
  raster.header_bytes = head.size() - rest.size();
  raster.comments.assign(comments.begin(), comments.end());
  return raster;
}

// Lines mean nothing in P1 and P2, so the text is taken in bulk. Returns whether it has several values, and
// no 0.
bool read_plain_samples(TextReader& reader, const Raster& header, TileMap& map) {
  CellRows rows(map, {});
  Word least = ~Word{0};
  Word most = 0;
  Word sample = 0;
  bool has_sample = false;
  const auto end_sample = [&] {
    if (!std::exchange(has_sample, false)) return;
    rows.add(sample != 0 ? 1 : 0, 1);
    least = std::min(least, sample);
    most = std::max(most, std::exchange(sample, 0));
    if (rows.next().x == header.size.width) rows.end_row();
  };
  const auto is_full = [&] { return rows.next().y == header.size.height || header.size.width == 0; };
  const auto add_digit = [&](char digit, std::size_t at) {
    if (is_full()) throw InputError(reader.place(at), more_data_follows(header.size));
    sample = sample * 10 + static_cast<Word>(digit - '0');
    has_sample = true;
    if (sample > header.largest) throw InputError(reader.place(at), "this is " + header.excess);
    if (header.sample_bits == 1) end_sample();
  };
  for (std::string_view text; !(text = reader.peek()).empty();) {
    std::size_t at = 0;
    for (; at < text.size() && (is_digit(text[at]) || is_one_of(text[at], kNetpbmSpace)); ++at)
      is_digit(text[at]) ? add_digit(text[at], at) : end_sample();
    reader.consume(at);
    if (at == text.size()) continue;
    end_sample();
    if (text[at] == '#') {
      reader.skip_past('\n');
    } else if (is_full()) {
      break;  // Netpbm allows any text after the values.
    } else {
      throw InputError(reader.place(),
                       describe_character(text.substr(at)) + " does not belong among the image's values");
    }
  }
  end_sample();
  if (!is_full()) throw InputError(reader.place(), data_ends_at(rows.next(), header.size));
  return least > 0 && least < most;
}

}  // namespace

bool is_plain_netpbm(TextReader& reader) { return !netpbm_head(reader, "12").empty(); }

void read_plain_netpbm(PatternLines& lines, PatternBuilder& builder) {
  TextReader& reader = lines.reader();
  const Place start = reader.place();
  const Raster header = parse_netpbm_header(netpbm_head(reader, "12"), start.file);
  begin_image(header, start, builder);
  reader.consume(header.header_bytes);
  if (read_plain_samples(reader, header, builder.map()) && builder.options().from != Reading::kMatrix)
    throw TwoReadings(start, kNoDeadValue);
}

bool is_raw_netpbm(ByteSource& source) { return !netpbm_head(source, "3456").empty(); }

Raster peek_netpbm_header(ByteSource& source) {
  const std::string_view head = netpbm_head(source, "3456");
  Raster raster = parse_netpbm_header(head, source.name());
  std::string_view rest = head.substr(raster.header_bytes);
  if (rest.starts_with('#')) {
    // Netpbm takes the comment's line end for that of the header, but its manual asks for another.
    rest.remove_prefix(first_line(rest).size());
    if (rest.starts_with("\n\n")) rest.remove_prefix(1);
  }
  if (!rest.empty() && !is_one_of(rest[0], kNetpbmSpace))
    throw InputError({source.name()}, "the image's header must end with a line break, before the data");
  // One character of white space ends the header; two, if every line of it has ended as on Windows.
  const bool has_crlf = rest.starts_with("\r\n") && head.find("\r\n") < raster.header_bytes;
  raster.header_bytes = head.size() - rest.size() + (has_crlf ? 2 : 1);
  return raster;
}

}  // namespace tilelife::driver
