#include "driver/support/io/text_decoder.hpp"

#include <unicode/ucnv.h>

#include <algorithm>
#include <utility>

#include "driver/support/errors.hpp"

namespace tilelife::driver {
namespace {

using TextPair = std::pair<std::string_view, std::string_view>;

constexpr std::size_t kLargestChunk = std::size_t{128} << 10;
constexpr std::size_t kLongestMarkedText = std::size_t{1} << 30;

constexpr TextPair kBinaryFormats[] = {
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
    {"{\\rtf", "rich text (RTF); save it as plain text"}};

// A file converted for Windows twice ends its lines with CR CR LF, and 1A ends one from DOS.
constexpr std::size_t kLongestOddity = 3;
constexpr TextPair kOddities[] = {{"\r\n", "\n"},   {"\r\r\n", "\n"}, {"\r", "\n"},    {"\u2028", "\n"},
                                  {"\u2029", "\n"}, {"\u0085", "\n"}, {"\u00a0", " "}, {"\u2007", " "},
                                  {"\u2009", " "},  {"\u202f", " "},  {"\u2212", "-"}, {"\ufeff", ""},
                                  {"\u200b", ""},   {"\u00ad", ""},   {"\x1a", ""}};

constexpr bool may_be_odd(char byte) { return (byte & 0x80) != 0 || byte == '\r' || byte == '\x1a'; }

// The length of the leading bytes that need no look. Whole blocks are tested without a branch.
std::size_t plain_length(std::string_view bytes) {
  constexpr std::size_t kBlock = 32;
  std::size_t length = 0;
  for (; length + kBlock <= bytes.size(); length += kBlock) {
    unsigned char odd = 0;
    for (std::size_t i = 0; i < kBlock; ++i) {
      const auto byte = static_cast<unsigned char>(bytes[length + i]);
      odd |= static_cast<unsigned char>((byte & 0x80) | (byte == '\r' ? 1 : 0) | (byte == '\x1a' ? 1 : 0));
    }
    if (odd != 0) break;
  }
  while (length < bytes.size() && !may_be_odd(bytes[length])) ++length;
  return length;
}

std::string as_utf8(const std::string& bytes, const char* encoding, const std::string& file) {
  std::string text(bytes.size() / 2 * 3 + 4, '\0');
  UErrorCode status = U_ZERO_ERROR;
  const int length = ucnv_convert("UTF-8", encoding, text.data(), static_cast<int>(text.size()), bytes.data(),
                                  static_cast<int>(bytes.size()), &status);
  if (U_FAILURE(status) != 0) throw InputError({file}, std::string("this is not sound ") + encoding);
  text.resize(static_cast<std::size_t>(length));
  return text;
}

}  // namespace

TextDecoder::TextDecoder(ByteSource& source) : source_(source) {
  const std::string_view start = source.peek(8);
  for (const auto& [magic, kind] : kBinaryFormats) {
    if (start.starts_with(magic)) throw InputError({source.name()}, "this is " + std::string(kind));
  }
  UErrorCode status = U_ZERO_ERROR;
  encoding_ = ucnv_detectUnicodeSignature(start.data(), static_cast<int>(start.size()), nullptr, &status);
}

bool TextDecoder::append_to(std::string& text) {
  bool is_last = false;
  do {
    const std::size_t kept = pending_.size();
    if (kept > kLongestMarkedText)
      throw InputError({source_.name()}, "text with a byte-order mark may have 1 GiB; save it without one");
    pending_.resize(kept + chunk_bytes_);
    pending_.resize(kept + source_.read(std::span(pending_).subspan(kept)));
    is_last = pending_.size() < kept + chunk_bytes_;
    chunk_bytes_ = std::min(2 * chunk_bytes_, kLargestChunk);
  } while (encoding_ != nullptr && !is_last);
  if (encoding_ != nullptr) pending_ = as_utf8(pending_, encoding_, source_.name());

  std::string_view rest = pending_;
  while (rest.size() >= (is_last ? 1 : kLongestOddity)) {
    const std::string_view plain = rest.substr(0, std::max<std::size_t>(plain_length(rest), 1));
    const auto* odd = std::ranges::find_if(kOddities, [&](const TextPair& pair) {
      return pair.first[0] == rest[0] && rest.starts_with(pair.first);
    });
    const auto [found, meaning] = odd != std::end(kOddities) ? *odd : TextPair(plain, plain);
    has_replaced_ = has_replaced_ || odd != std::end(kOddities);
    text.append(meaning);
    rest.remove_prefix(found.size());
  }
  pending_.erase(0, pending_.size() - rest.size());
  return !is_last;
}

}  // namespace tilelife::driver
