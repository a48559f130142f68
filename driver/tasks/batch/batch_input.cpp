#include "driver/tasks/batch/batch_input.hpp"

#include <fmt/format.h>

#include "driver/patterns/readers/load.hpp"
#include "driver/patterns/rules/rule_text.hpp"
#include "driver/patterns/start.hpp"
#include "driver/support/errors.hpp"
#include "driver/support/io/hashes.hpp"

namespace tilelife::driver {
namespace {

// On one line and without a header.
std::string subset_rle(std::uint64_t subset, Size box) {
  std::string text;
  for (; subset != 0; subset >>= box.width) {
    for (Word row = subset & tiles::bit_range(0, box.width - 1); row != 0;) {
      const bool live = (row & 1) != 0;
      const int length = live ? std::countr_one(row) : std::countr_zero(row);
      text.append(length > 1 ? std::to_string(length) : "").append(live ? "o" : "b");
      row >>= length;
    }
    text += subset >> box.width != 0 ? '$' : '!';
  }
  return text;
}

std::string options_that_make(const Soup& soup) {
  if (soup.catagolue) {
    const std::string id = soup.catagolue_id();
    const std::string symmetry(soup.catagolue->symmetry->name);
    return (id.starts_with('-') ? "--soup-id=" : "--soup-id ") + shell_word(id) +
           (symmetry == "C1" ? "" : " --symmetry " + symmetry);
  }
  std::string text = fmt::format("--soup {}x{} --seed {} --index {}", soup.size.width, soup.size.height,
                                 soup.seed, soup.index);
  if (soup.density != Soup().density) text += fmt::format(" --density {}", soup.density);
  if (soup.symmetry != Symmetry::kC1) text += fmt::format(" --symmetry {}", symmetry_name(soup.symmetry));
  return text;
}

}  // namespace

BatchInput::BatchInput(const BatchRequest& request, const Chunk& chunk, std::uint64_t number)
    : request_(request), number_(number), index_(request.first + number / request.sweep.size()) {
  const Sweep& sweep = request.sweep;
  if (!sweep.rules.empty()) rule_ = &sweep.rules[number % sweep.size() / sweep.density_count()];
  if (!chunk.patterns.empty()) cut_ = &chunk.patterns[index_ - chunk.first / sweep.size()];
}

tiles::Rule BatchInput::soup_rule() const {
  return rule_for(request_.reading, rule_ != nullptr ? *rule_ : tiles::Rule(), request_.soup.size);
}

Soup BatchInput::soup() const {
  const std::vector<double>& densities = request_.sweep.densities;
  Soup soup = request_.soup;
  soup.index = index_;
  if (!densities.empty()) soup.density = densities[number_ % densities.size()];
  return soup;
}

bool BatchInput::is_repeat() const {
  if (request_.source != BatchRequest::Source::kBox) return false;
  const Size box = request_.box;
  const auto cell_of = [&](int bit) { return Point{bit % box.width, bit / box.width}; };
  Box bounds;
  for_each_bit(index_, [&](int bit) { bounds.include(cell_of(bit)); });
  if (bounds.corner() != Point{}) return true;
  for (int turn = 1; request_.skips_turns && turn < Orientation::kCount; ++turn) {
    const Orientation orientation = Orientation::numbered(turn);
    if (orientation.transposed && (bounds.height() > box.width || bounds.width() > box.height)) continue;
    std::uint64_t image = 0;
    for_each_bit(index_, [&](int bit) {
      const Point cell = orientation.apply(cell_of(bit), bounds.width(), bounds.height());
      image |= std::uint64_t{1} << (cell.y * box.width + cell.x);
    });
    if (image < index_) return true;
  }
  return false;
}

std::uint64_t BatchInput::fingerprint() const {
  if (cut_ == nullptr) return 0;
  return tiles::mix(tiles::mix(number_) ^ (Word{checksum_of(cut_->path)} << 32 | checksum_of(cut_->bytes)));
}

PatternFile BatchInput::load(const tiles::EngineOptions& options) const {
  if (request_.has_soups()) {
    // Place makes no difference to a fate on the open plane, and in the middle of a group a small
    // pattern needs no neighbouring groups.
    constexpr Point kMiddleOfGroup = {tiles::kGroupSide / 2 + 24, tiles::kGroupSide / 2 + 24};
    const tiles::Rule rule = soup_rule();
    const bool place_matters = request_.goal || rule.topology().bounded();
    return {make_soup(soup(), rule, options, place_matters ? std::nullopt : std::optional(kMiddleOfGroup))};
  }
  if (is_unreadable()) throw Failure(cut_->failure_status, cut_->failure);
  LoadOptions reading = request_.reading;
  reading.engine = options;
  if (rule_ != nullptr) reading.rule = *rule_;
  if (cut_ == nullptr) return read_pattern(open_memory("<rle>", label()), reading);
  return read_pattern(open_memory(cut_->path == "-" ? "<stdin>" : cut_->path, cut_->bytes), reading,
                      cut_->first_line);
}

std::string BatchInput::label() const {
  if (request_.has_soups())
    return request_.soup.catagolue ? printable(soup().catagolue_id()) : fmt::format("soup {}", index_);
  if (cut_ == nullptr) return subset_rle(index_, request_.box);
  if (cut_->path == "-") return fmt::format("<stdin>#{}", cut_->pick);
  return cut_->pick == 1 ? cut_->path : fmt::format("{}#{}", cut_->path, cut_->pick);
}

std::string BatchInput::rule_text() const {
  return rule_ != nullptr ? rule_name(*rule_) : request_.has_soups() ? rule_name({}) : "";
}

std::string BatchInput::density_text() const {
  return request_.has_soups() ? fmt::to_string(soup().density) : "";
}

std::string BatchInput::command() const {
  std::string text = "tilelife run ";
  text += request_.has_soups() ? options_that_make(soup())
          : cut_ != nullptr    ? shell_path(cut_->path)
                               : shell_word(label());
  if (cut_ != nullptr && cut_->pick != 1) text += fmt::format(" --pick {}", cut_->pick);
  if (rule_ != nullptr) text += " -r " + shell_word(rule_text());
  return text + request_.reading_options;
}

}  // namespace tilelife::driver
