#include "driver/patterns/readers/pattern_cutter.hpp"

#include "driver/patterns/readers/load.hpp"
#include "driver/patterns/readers/text/readers.hpp"
#include "driver/patterns/snapshot.hpp"

namespace tilelife::driver {
namespace {

std::string_view start_of_line(TextReader& reader) {
  return trim(first_line(reader.peek(kLongestLook).substr(0, kLongestLook)));
}

// Returns whether there was one. Whatever follows an RLE is a remark unless it is another.
bool pass_rle(TextReader& reader) {
  bool has_cells = false;
  while (!reader.peek().empty()) {
    const std::string_view text = start_of_line(reader);
    // Either of these begins a new pattern, even if the one before has lost its `!`.
    if (has_cells && (find_rle_header(text) == 0 || has_prefix(text, "#cxrle"))) break;
    const bool is_remark = text.starts_with('#');
    // A damaged body may have no header to give it away, but unlike prose it has counts or row ends.
    const std::string_view word = first_word(text);
    has_cells = has_cells || (!is_remark && (is_rle_header(text) || is_rle_body(text) ||
                                             (has_any_of(word, "$!") && has_any_of(word, "$123456789"))));
    if (!has_cells || is_remark) {
      reader.skip_past('\n');
    } else if (reader.skip_past('!')) {
      const std::string_view rest = start_of_line(reader);
      if (!is_rle_header(rest) && !(is_rle_body(rest) && has_any_of(rest, "!"))) reader.skip_past('\n');
      break;
    }
  }
  return has_cells;
}

}  // namespace

PatternFile PatternText::read(const LoadOptions& options) const {
  if (!bytes)
    throw tiles::MemoryLimitError("this pattern's text is too long to hold", Place{file, first_line}.text());
  return read_pattern(open_memory(file, *bytes), options, first_line);
}

PatternCutter::PatternCutter(std::unique_ptr<ByteSource> source, const LoadOptions& options)
    : options_(options) {
  if (is_snapshot(*source) || is_raster(*source)) {
    binary_ = std::move(source);
    return;
  }
  text_ = std::make_unique<TextReader>(std::move(source));
  next_ = detect_layout(*text_, options_, true).value_or(Layout());
  // An RLE that has swallowed its header is cut by no line.
  holds_rles_ = next_.format == nullptr
                    ? has_any_of(text_->peek(), "$")
                    : next_.format == &kRle && !text_->peek().substr(0, next_.head_bytes).ends_with(' ');
}

// A pattern whose format cannot be told runs to the end.
bool PatternCutter::pass_text() {
  if (holds_rles_) return pass_rle(*text_);
  has_more_ = next_.format != nullptr;
  if (has_more_) {
    text_->consume(next_.head_bytes);
    if (next_.format == &kRle) {
      pass_rle(*text_);
    } else {
      for (PatternLines lines(*text_, next_); lines.next();) {
      }
      while (next_trailing_key(*text_, next_)) {
      }
    }
    std::optional<Layout> after = detect_layout(*text_, options_, false);
    // A last title is an empty generation only in a series of lists.
    has_more_ = after && (after->format != &kCoordinates || next_.format == &kCoordinates ||
                          text_->peek(after->head_bytes + 1).size() > after->head_bytes);
    next_ = std::move(after).value_or(Layout());
  }
  while (!has_more_ && !text_->peek().empty()) text_->consume(text_->peek().size());
  return true;
}

// What is not a sound raster runs to the end.
PatternText PatternCutter::next_binary(std::size_t most_bytes) {
  PatternText pattern = {binary_->name(), 1, ""};
  const auto take = [&](std::uint64_t count) {
    binary_->pass(count, [&](std::string_view more) {
      count -= more.size();
      if (pattern.bytes && pattern.bytes->append(more).size() > most_bytes) pattern.bytes.reset();
    });
    return count == 0;
  };
  if (boards_left_ == 0 && (raster_ = peek_sound_raster(*binary_))) {
    take(raster_->header_bytes);
    boards_left_ = raster_->boards;
  }
  if (raster_) {
    if (raster_->boards != 1) pattern.bytes = raster_->header_of_board;
    boards_left_ = take(bytes_of_samples(*raster_)) ? boards_left_ - 1 : 0;
  }
  has_more_ = raster_ && (boards_left_ != 0 || is_raster(*binary_));
  if (!has_more_) take(~std::uint64_t{0});
  return pattern;
}

std::optional<PatternText> PatternCutter::next(std::size_t most_bytes) {
  if (!has_more_) return std::nullopt;
  if (binary_) return next_binary(most_bytes);
  PatternText pattern = {text_->source().name(), text_->place().line};
  const bool is_first = pattern.first_line == 1 && text_->place().column == 1;
  text_->start_copy(most_bytes);
  const bool is_pattern = pass_text();
  has_more_ = has_more_ && is_pattern;
  pattern.bytes = text_->take_copy();
  if (holds_rles_ && pattern.bytes && !pattern.bytes->ends_with('\n')) *pattern.bytes += '\n';
  return is_pattern || is_first ? std::optional(std::move(pattern)) : std::nullopt;
}

}  // namespace tilelife::driver
