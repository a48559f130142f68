#include "driver/support/io/text_reader.hpp"

#include <algorithm>
#include <charconv>
#include <utility>

#include "driver/support/numbers.hpp"
#include "driver/support/text.hpp"

namespace tilelife::driver {
namespace {

void move_over(std::string_view text, std::uint64_t& line, std::uint64_t& column) {
  if (const std::uint64_t breaks = std::ranges::count(text, '\n'); breaks != 0) {
    line += breaks;
    column = 1;
    text.remove_prefix(text.rfind('\n') + 1);
  }
  column += count_characters(text);
}

}  // namespace

Place Line::place_of(std::string_view part) const {
  return {*file, number, first_column + count_characters({text.data(), part.data()})};
}

std::uint64_t Line::count(std::string_view part, std::uint64_t least, std::uint64_t most) const {
  std::uint64_t plain = 0;
  const auto [end, error] = std::from_chars(part.begin(), part.end(), plain);
  if (error == std::errc() && end == part.end() && plain >= least && plain <= most) return plain;
  return parse(part, [&](std::string_view digits) { return parse_count(digits, least, most); });
}

TextReader::TextReader(std::unique_ptr<ByteSource> source, std::uint64_t first_line)
    : source_(std::move(source)), decoder_(*source_), line_(first_line) {}

std::string_view TextReader::peek(std::size_t bytes) {
  if (more_ && buffer_.size() - position_ < bytes) {
    extend_copy();
    buffer_.erase(0, position_);
    position_ = copied_up_to_ = 0;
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

void TextReader::unread(const Line& line) {
  position_ = static_cast<std::size_t>(line.text.data() - buffer_.data());
  line_ = line.number;
  column_ = line.first_column;
}

bool TextReader::skip_past(char mark) {
  for (std::string_view text; !(text = peek()).empty(); consume(text.size())) {
    const std::size_t line_end = text.find('\n');
    const std::size_t found = std::min(line_end, text.substr(0, line_end).find(mark));
    if (found == std::string_view::npos) continue;
    consume(found + 1);
    return text[found] == mark;
  }
  return false;
}

std::int64_t TextReader::bytes_in_hand() const {
  return static_cast<std::int64_t>(buffer_.size() - position_ + decoder_.bytes_held());
}

std::uint64_t TextReader::bytes_left_in_file() const {
  const std::uint64_t left = decoder_.is_verbatim() && more_ && !copy_ ? source_->bytes_left_in_file() : 0;
  return left == 0 ? 0 : left + bytes_in_hand();
}

std::unique_ptr<ByteSource> TextReader::part(std::int64_t offset, std::uint64_t count) const {
  return source_->part(offset - bytes_in_hand(), count);
}

void TextReader::skip_part(std::int64_t count, const Place& end) {
  source_->skip(count - bytes_in_hand());
  decoder_.drop_bytes_held();
  position_ = buffer_.size();
  column_ = end.line == 1 ? column_ + end.column - 1 : end.column;
  line_ += end.line - 1;
}

void TextReader::start_copy(std::size_t most_bytes) {
  copy_.emplace();
  copied_up_to_ = position_;
  longest_copy_ = most_bytes;
}

void TextReader::extend_copy() {
  if (copy_ && copy_->size() + position_ - copied_up_to_ > longest_copy_) copy_.reset();
  if (copy_) copy_->append(buffer_, copied_up_to_, position_ - copied_up_to_);
}

std::optional<std::string> TextReader::take_copy() {
  extend_copy();
  return std::exchange(copy_, std::nullopt);
}

}  // namespace tilelife::driver
