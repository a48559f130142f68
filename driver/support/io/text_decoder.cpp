#include "driver/support/io/text_decoder.hpp"

#include <algorithm>
#include <utility>

#include "driver/support/escape.hpp"

namespace tilelife::driver {
namespace {

constexpr std::size_t kLargestChunk = std::size_t{128} << 10;
constexpr std::size_t kLongestCharacter = 4;
constexpr char32_t kReplacement = 0xfffd;
constexpr char kDosEndOfFile = '\x1a';

bool is_plain_byte(char byte) {
  return static_cast<unsigned char>(byte) < 0x80 && byte != '\r' && byte != kDosEndOfFile;
}

// The length of the leading bytes that need no decoding. Whole blocks are tested without a branch.
std::size_t plain_length(std::string_view bytes) {
  constexpr std::size_t kBlock = 32;
  std::size_t length = 0;
  for (; length + kBlock <= bytes.size(); length += kBlock) {
    unsigned char odd = 0;
    for (std::size_t i = 0; i < kBlock; ++i) {
      const auto byte = static_cast<unsigned char>(bytes[length + i]);
      odd |= static_cast<unsigned char>((byte & 0x80) | (byte == '\r' ? 1 : 0) |
                                        (byte == kDosEndOfFile ? 1 : 0));
    }
    if (odd != 0) break;
  }
  while (length < bytes.size() && is_plain_byte(bytes[length])) ++length;
  return length;
}

}  // namespace

// Without a mark, UTF-16 shows in the zero half of each ASCII character.
TextDecoder::TextDecoder(ByteSource& source) : source_(source) {
  const std::string_view start = source.peek(4);
  const auto zeros_from = [&](std::size_t i) {
    return start.size() == 4 && start[i] == 0 && start[i + 2] == 0 && start[1 - i] != 0 && start[3 - i] != 0;
  };
  if (start.starts_with("\xff\xfe") || zeros_from(1)) encoding_ = Encoding::kUtf16Little;
  if (start.starts_with("\xfe\xff") || zeros_from(0)) encoding_ = Encoding::kUtf16Big;
}

bool TextDecoder::append_to(std::string& text) {
  const std::size_t kept = pending_.size();
  pending_.resize(kept + chunk_bytes_);
  const std::size_t count = source_.read(std::span(pending_).subspan(kept));
  pending_.resize(kept + count);
  const bool last = count < chunk_bytes_;
  chunk_bytes_ = std::min(2 * chunk_bytes_, kLargestChunk);
  pending_.erase(0, encoding_ == Encoding::kBytes ? decode_bytes(pending_, last, text)
                                                  : decode_utf16(pending_, last, text));
  if (last) text.append(static_cast<std::size_t>(std::exchange(carriage_returns_, 0)), '\n');
  return !last;
}

std::size_t TextDecoder::decode_bytes(std::string_view bytes, bool last, std::string& text) {
  std::string_view rest = bytes;
  while (!rest.empty() && (last || rest.size() >= kLongestCharacter)) {
    std::size_t used = carriage_returns_ == 0 ? plain_length(rest) : 0;
    text.append(rest.substr(0, used));
    if (used == 0) {
      const Character character = first_character(rest);
      append_character(character.code, text);
      used = character.bytes;
    }
    rest.remove_prefix(used);
  }
  return bytes.size() - rest.size();
}

std::size_t TextDecoder::decode_utf16(std::string_view bytes, bool last, std::string& text) {
  const std::size_t high = encoding_ == Encoding::kUtf16Big ? 0 : 1;
  const auto unit = [&](std::size_t at) -> char32_t {
    if (at + 2 > bytes.size()) return kReplacement;
    return static_cast<unsigned char>(bytes[at + high]) * 256U +
           static_cast<unsigned char>(bytes[at + 1 - high]);
  };
  std::size_t at = 0;
  for (; at < bytes.size() && (last || at + kLongestCharacter <= bytes.size()); at += 2) {
    char32_t code = unit(at);
    if ((code & 0xfc00U) == 0xd800 && (unit(at + 2) & 0xfc00U) == 0xdc00) {
      at += 2;
      code = 0x10000 + ((code & 0x3ffU) << 10U) + (unit(at) & 0x3ffU);
    }
    append_character((code & ~0x7ffU) == 0xd800 ? kReplacement : code, text);
  }
  return std::min(at, bytes.size());
}

void TextDecoder::append_character(char32_t code, std::string& text) {
  // A file converted for Windows twice ends its lines with CR CR LF.
  constexpr int kMostAbsorbed = 2;
  if (code == '\r') {
    if (++carriage_returns_ <= kMostAbsorbed) return;
    --carriage_returns_;
    text += '\n';
    return;
  }
  const int unabsorbed = std::exchange(carriage_returns_, 0);
  if (code != '\n') text.append(static_cast<std::size_t>(unabsorbed), '\n');

  const auto among = [code](std::u32string_view set) { return set.find(code) != std::u32string_view::npos; };
  if (among(U"\ufeff\u200b\u00ad\x1a")) return;
  if (among(U"\u00a0\u2007\u2009\u202f")) code = ' ';
  if (among(U"\u2028\u2029\x85")) code = '\n';
  if (code == U'\u2212') code = '-';
  append_utf8(text, code);
}

}  // namespace tilelife::driver
