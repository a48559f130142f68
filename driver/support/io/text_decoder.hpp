#pragma once

#include <string>

#include "driver/support/io/byte_source.hpp"

namespace tilelife::driver {

// Gives a file's text as UTF-8 with plain line feeds, and undoes what web pages and word processors do to
// blanks and minus signs. A file is UTF-8 unless a byte-order mark says otherwise.
class TextDecoder {
 public:
  // Throws an InputError that names a zip, an image or another kind of file that is not text.
  explicit TextDecoder(ByteSource& source);

  // Appends some more text, and returns false once there is none to come.
  bool append_to(std::string& text);
  // Whether all the text so far is in the source byte for byte.
  [[nodiscard]] bool is_verbatim() const { return encoding_ == nullptr && !has_replaced_; }
  // That have been read from the source, and not yet given.
  [[nodiscard]] std::size_t bytes_held() const { return pending_.size(); }
  void drop_bytes_held() { pending_.clear(); }

 private:
  ByteSource& source_;
  const char* encoding_;  // null for UTF-8 with no mark
  std::string pending_;   // bytes that the end of a chunk may have cut from their character
  std::size_t chunk_bytes_ = 1024;
  bool has_replaced_ = false;
};

}  // namespace tilelife::driver
