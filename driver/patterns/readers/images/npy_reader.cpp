// NumPy's .npy: a magic string, a version, a Python dictionary as text, and the samples.
#include <fmt/format.h>

#include <cstring>

#include "driver/patterns/readers/images/images.hpp"
#include "driver/support/escape.hpp"
#include "driver/support/text.hpp"

namespace tilelife::driver {
namespace {

constexpr std::string_view kNpyMagic = "\x93NUMPY";
constexpr std::size_t kLongestNpyHeader = std::size_t{1} << 20;

std::string_view peek_header(ByteSource& source, std::size_t count) {
  if (source.peek(count).size() < count) throw BadValue("the array's header is cut short");
  return source.peek(count);
}

// Of the whole header.
std::size_t header_length(ByteSource& source) {
  const int version = static_cast<unsigned char>(peek_header(source, 8)[kNpyMagic.size()]);
  if (version < 1 || version > 3)
    throw BadValue(fmt::format("this is version {} of .npy, and only 1 to 3 are read", version));
  const std::string_view opening = peek_header(source, version == 1 ? 10 : 12);
  std::size_t length = 0;
  std::memcpy(&length, opening.data() + 8, opening.size() - 8);
  if (length > kLongestNpyHeader)
    throw BadValue("the array's header passes the limit of " + bytes_text(kLongestNpyHeader));
  return opening.size() + length;
}

// The text from a key's value onwards.
std::string_view dictionary_value(std::string_view dictionary, std::string_view key) {
  const std::size_t at = dictionary.find(key);
  if (at == std::string_view::npos) throw BadValue(fmt::format("the array's header has no '{}'", key));
  return trim_start(trim_start(dictionary.substr(at + key.size()), "'\""), ": ");
}

// From a type such as '<f8' or '|b1'.
void set_sample_type(std::string_view value, Raster& raster) {
  if (value.starts_with('[')) throw BadValue("this array holds records; save one field of it");
  value = trim_start(value, "'\"");
  const std::string_view whole = value.substr(0, value.find_first_of("'\""));
  const std::string_view type = trim_start(whole, "<>|=");
  if (type.starts_with('O'))
    throw BadValue("this array holds pickled objects, which are never read; save array.astype('uint8')");
  const bool is_float = type == "f2" || type == "f4" || type == "f8";
  const bool is_integer = type.size() == 2 && is_one_of(type[0], "iu") && is_one_of(type[1], "1248");
  if (!is_float && !is_integer && type != "b1") {
    throw BadValue(fmt::format("the type {} is not read; save booleans, integers, or floats of up to 64 bits",
                               in_quotes(whole)));
  }
  raster.sample_bits = 8 * (type[1] - '0');
  raster.big_endian = whole.starts_with('>');
  if (!is_float) return;
  // Without its sign, a NaN is any float whose bits pass those of infinity.
  raster.value_bits = tiles::bit_range(0, raster.sample_bits - 2);
  raster.largest = type == "f2" ? 0x7c00 : 0x7f800000;
  if (type == "f8") raster.largest = 0x7ff0000000000000;
  raster.excess = "NaN, which is neither dead nor alive";
}

// Further axes of length 1, as for a batch or a channel, move no sample.
void set_shape(std::string_view header, Raster& raster) {
  const std::string_view value = dictionary_value(header, "shape").substr(0, 1000);
  const std::size_t end = value.find(')');
  if (!value.starts_with('(') || end == std::string_view::npos)
    throw BadValue("the array's header has no proper 'shape'");
  std::vector<Coord> axes;
  for (const std::string_view length : words(value.substr(0, end), "(, L"))
    axes.push_back(static_cast<Coord>(parse_count(length, 0, tiles::kCoordinateLimit)));
  while (axes.size() > 2 && axes.front() == 1) axes.erase(axes.begin());
  while (axes.size() > 2 && axes.back() == 1) axes.pop_back();
  while (axes.size() > 3 && axes[1] == 1) axes.erase(axes.begin() + 1);
  const bool is_stack = axes.size() == 3 && std::ranges::count(axes, 0) == 0;
  if (axes.size() != 2 && !is_stack) {
    throw BadValue(fmt::format("the array's shape is {}, and a board's is (height, width)",
                               in_quotes(value.substr(0, end + 1))));
  }
  raster.size = {axes.back(), axes[axes.size() - 2]};
  if (!is_stack) return;
  raster.boards = axes[0];
  const std::string shape = fmt::format("({},{})", axes[1], axes[2]);
  raster.header_of_board = header;
  raster.header_of_board.replace(value.data() - header.data(), end + 1,
                                 fmt::format("{:<{}}", shape, end + 1));
}

}  // namespace

bool is_npy(ByteSource& source) { return source.peek(kNpyMagic.size()) == kNpyMagic; }

Raster peek_npy_header(ByteSource& source) {
  Raster raster = {.header_bytes = header_length(source)};
  const std::string_view dictionary = peek_header(source, raster.header_bytes);
  set_sample_type(dictionary_value(dictionary, "descr"), raster);
  set_shape(dictionary, raster);
  raster.may_be_list = raster.size.width == 2 || raster.size.height == 2;
  const std::string_view order = dictionary_value(dictionary, "fortran_order");
  raster.column_major = order.starts_with("True");
  if (!raster.column_major && !order.starts_with("False"))
    throw BadValue("the array's 'fortran_order' is neither True nor False");
  if (raster.column_major && raster.boards != 1)
    throw BadValue(
        "this stack is in Fortran order, which mingles its boards; save np.ascontiguousarray(array)");
  return raster;
}

}  // namespace tilelife::driver
