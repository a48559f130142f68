#include "driver/tasks/batch/batch_input.hpp"

#include <fmt/format.h>

#include "driver/patterns/pattern_copy.hpp"
#include "driver/patterns/readers/pattern_cutter.hpp"
#include "driver/patterns/rules/rule_text.hpp"
#include "driver/patterns/start.hpp"
#include "driver/support/escape.hpp"
#include "driver/support/io/hashes.hpp"

namespace tilelife::driver {

bool stands_for_its_class(std::uint64_t number, Size box, bool with_turns) {
  const auto cell_of = [&](int bit) { return Point{bit % box.width, bit / box.width}; };
  Box bounds;
  for_each_bit(number, [&](int bit) { bounds.include(cell_of(bit)); });
  if (bounds.corner() != Point{}) return false;
  for (int turn = 1; with_turns && turn < Orientation::kCount; ++turn) {
    const Orientation orientation = Orientation::numbered(turn);
    if (orientation.transposed && (bounds.height() > box.width || bounds.width() > box.height)) continue;
    std::uint64_t image = 0;
    for_each_bit(number, [&](int bit) {
      const Point cell = orientation.apply(cell_of(bit), bounds.width(), bounds.height());
      image |= std::uint64_t{1} << (cell.y * box.width + cell.x);
    });
    if (image < number) return false;
  }
  return true;
}

std::string box_pattern_rle(std::uint64_t number, Size box) {
  std::string text;
  for (; number != 0; number >>= box.width) {
    for (Word row = number & tiles::bit_range(0, box.width - 1); row != 0;) {
      const bool live = (row & 1) != 0;
      const int length = live ? std::countr_one(row) : std::countr_zero(row);
      text.append(length > 1 ? std::to_string(length) : "").append(live ? "o" : "b");
      row >>= length;
    }
    text += number >> box.width != 0 ? '$' : '!';
  }
  return text;
}

Soup BatchInput::soup() const {
  Soup soup = request_.soup;
  soup.index = index();
  soup.density = request_.sweep.density(setting(), soup.density);
  return soup;
}

tiles::Rule BatchInput::soup_rule() const {
  const tiles::Rule* given = request_.sweep.rule(setting());
  return rule_for(request_.reading, given != nullptr ? *given : tiles::Rule(), request_.soup.size);
}

std::uint64_t BatchInput::fingerprint() const {
  if (chunk_.patterns.empty()) return 0;
  return tiles::mix(tiles::mix(number_) ^
                    (std::uint64_t{checksum_of(pattern().path)} << 32 | checksum_of(pattern().bytes)));
}

PatternFile BatchInput::load(const tiles::EngineOptions& options) const {
  if (is_unreadable()) throw Failure(static_cast<int>(pattern().failure_status), pattern().failure);
  if (request_.source == BatchRequest::Source::kSoups) {
    // Place makes no difference to a fate on the open plane, and in the middle of a group a small
    // pattern needs no neighbouring groups.
    constexpr Point kMiddleOfGroup = {tiles::kGroupSide / 2 + 24, tiles::kGroupSide / 2 + 24};
    const tiles::Rule rule = soup_rule();
    const bool place_matters = request_.goal || rule.topology().bounded();
    return {make_soup(soup(), rule, options, place_matters ? std::nullopt : std::optional(kMiddleOfGroup))};
  }
  LoadOptions reading = request_.reading;
  reading.engine = options;
  if (const tiles::Rule* rule = request_.sweep.rule(setting())) reading.rule = *rule;
  if (request_.source == BatchRequest::Source::kBox)
    return PatternText{"<rle>", 1, box_pattern_rle(index(), request_.box)}.read(reading);
  return PatternText{pattern().path == "-" ? "<stdin>" : pattern().path, pattern().first_line,
                     pattern().bytes}
      .read(reading);
}

std::string BatchInput::label() const {
  if (request_.source == BatchRequest::Source::kSoups)
    return request_.soup.catagolue ? printable(soup().catagolue_id()) : fmt::format("soup {}", index());
  if (request_.source == BatchRequest::Source::kBox) return box_pattern_rle(index(), request_.box);
  if (pattern().path == "-") return fmt::format("<stdin>#{}", pattern().pick);
  return pattern().pick == 1 ? pattern().path : fmt::format("{}#{}", pattern().path, pattern().pick);
}

std::string BatchInput::rule_text() const {
  const tiles::Rule* rule = request_.sweep.rule(setting());
  if (rule != nullptr) return rule_name(*rule);
  return request_.source == BatchRequest::Source::kSoups ? rule_name({}) : "";
}

std::string BatchInput::density_text() const {
  return request_.source == BatchRequest::Source::kSoups ? fmt::to_string(soup().density) : "";
}

std::string BatchInput::soup_options() const {
  const Soup own = soup();
  if (own.catagolue) {
    const std::string id = own.catagolue_id();
    const std::string_view symmetry = own.catagolue->symmetry->name;
    return fmt::format("--soup-id{}{}{}{}", id.starts_with('-') ? '=' : ' ', shell_word(id),
                       symmetry == "C1" ? "" : " --symmetry ", symmetry == "C1" ? "" : symmetry);
  }
  std::string text =
      fmt::format("--soup {}x{} --seed {} --index {}", own.size.width, own.size.height, own.seed, own.index);
  if (own.density != Soup().density) text += fmt::format(" --density {}", own.density);
  if (own.symmetry != Symmetry::kC1) text += fmt::format(" --symmetry {}", symmetry_name(own.symmetry));
  return text;
}

std::string BatchInput::command() const {
  std::string text = "tilelife run ";
  if (request_.source == BatchRequest::Source::kSoups) {
    text += soup_options();
  } else if (request_.source == BatchRequest::Source::kBox) {
    text += shell_word(box_pattern_rle(index(), request_.box));
  } else {
    text += shell_path(pattern().path);
    if (pattern().pick != 1) text += fmt::format(" --pick {}", pattern().pick);
  }
  if (request_.sweep.rule(setting()) != nullptr) text += " -r " + shell_word(rule_text());
  return text + request_.reading_options;
}

}  // namespace tilelife::driver
