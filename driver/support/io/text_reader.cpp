#include "driver/support/io/text_reader.hpp"

#include <algorithm>

#include "driver/support/numbers.hpp"

namespace tilelife::driver {
namespace {

std::uint64_t count_characters(std::string_view text) {
  return static_cast<std::uint64_t>(
      std::ranges::count_if(text, [](char byte) { return (byte & 0xc0) != 0x80; }));
}

// A counter of one byte lets the compiler take sixteen characters at a time.
std::uint64_t count_line_feeds(std::string_view text) {
  constexpr std::size_t kBlock = 240;
  std::uint64_t total = 0;
  for (std::size_t start = 0; start < text.size(); start += kBlock) {
    std::uint8_t count = 0;
    for (const char byte : text.substr(start, kBlock)) count += byte == '\n' ? 1 : 0;
    total += count;
  }
  return total;
}

void move_over(std::string_view text, std::uint64_t& line, std::uint64_t& column) {
  if (const std::uint64_t breaks = count_line_feeds(text); breaks != 0) {
    line += breaks;
    column = 1;
    text.remove_prefix(text.rfind('\n') + 1);
  }
  column += count_characters(text);
}

}  // namespace

Place Line::place_of(std::string_view part) const {
  return {
      *file, number,
      first_column + count_characters(text.substr(0, static_cast<std::size_t>(part.data() - text.data())))};
}

TextReader::TextReader(std::unique_ptr<ByteSource> source, std::uint64_t first_line)
    : source_(std::move(source)), decoder_(*source_), line_(first_line) {}

std::string_view TextReader::peek(std::size_t bytes) {
  if (more_ && buffer_.size() - position_ < bytes) {
    buffer_.erase(0, position_);
    position_ = 0;
    while (more_ && buffer_.size() < bytes) more_ = decoder_.append_to(buffer_);
  }
  return std::string_view(buffer_).substr(position_);
}

void TextReader::consume(std::size_t bytes) {
  move_over(std::string_view(buffer_).substr(position_, bytes), line_, column_);
  position_ += bytes;
}

Place TextReader::place(std::size_t offset) const {
  Place place = {source_->name(), line_, column_};
  move_over(std::string_view(buffer_).substr(position_, offset), place.line, place.column);
  return place;
}

std::optional<Line> TextReader::next_line() {
  std::string_view text = peek();
  if (text.empty()) return std::nullopt;
  std::size_t end = text.find('\n');
  while (end == std::string_view::npos && more_) {
    const std::size_t searched = text.size();
    if (searched > kLongestLine)
      throw InputError(place(), "this line is longer than the limit of " + bytes_text(kLongestLine));
    text = peek(searched + 1);
    end = text.find('\n', searched);
  }
  Line line = {text.substr(0, end), &source_->name(), line_, column_};
  position_ += std::min(line.text.size() + 1, text.size());
  ++line_;
  column_ = 1;
  if (line.text.starts_with("```")) line.text = line.text.substr(0, 0);
  return line;
}

}  // namespace tilelife::driver
