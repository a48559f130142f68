#pragma once

#include <string>

#include "driver/support/io/byte_source.hpp"

namespace tilelife::driver {

// Turns a file as people really save it into UTF-8 with plain line feeds. It undoes byte-order
// marks, UTF-16, Latin-1 and other line ends, and what web pages do to blanks and minus signs.
class TextDecoder {
 public:
  explicit TextDecoder(ByteSource& source);

  // Appends some more text, and returns false once there is none to come.
  bool append_to(std::string& text);

 private:
  enum class Encoding { kBytes, kUtf16Little, kUtf16Big };

  // Each returns how many bytes it used; a character cut by the end of a chunk waits for the next.
  std::size_t decode_bytes(std::string_view bytes, bool last, std::string& text);
  std::size_t decode_utf16(std::string_view bytes, bool last, std::string& text);
  void append_character(char32_t code, std::string& text);

  ByteSource& source_;
  Encoding encoding_ = Encoding::kBytes;
  std::string pending_;
  std::size_t chunk_bytes_ = 1024;
  int carriage_returns_ = 0;  // those just seen, which a line feed may yet absorb
};

}  // namespace tilelife::driver
