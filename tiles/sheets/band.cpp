#include "tiles/sheets/band.hpp"

#include "tiles/threads/platform.hpp"

namespace tilelife::tiles {

Band::Band(const kernel::Kernel& kernel, const SheetShape& shape, Coord top, Coord bottom, int depth)
    : kernel_(kernel),
      lanes_(kernel.lanes),
      depth_(depth),
      own_{shape.extent.left, top, shape.extent.right, bottom} {
  const bool is_first = top == shape.extent.top && !shape.wraps_down;
  const bool is_last = bottom == shape.extent.bottom && !shape.wraps_down;
  origin_ = {shape.first_x(), top - (is_first ? 1 : depth)};
  const Coord height = bottom + (is_last ? 1 : depth) - origin_.y + 1;
  tallied_ = shape.cells.overlap(own_).moved(Point{} - origin_);
  form_ = {.columns = shape.columns(),
           .rows = divide_up(height, 2 * lanes_) * 2,
           .left = own_.left - origin_.x,
           .right = own_.right - origin_.x,
           .wraps = shape.wraps_across,
           .dead_rows = {is_first ? 0 : -1, is_last ? height - 1 : -1},
           .first_tallied_row = tallied_.top,
           .end_tallied_row = tallied_.bottom + 1,
           .y_of_first_row = static_cast<Word>(origin_.y)};
}

void Band::allocate() {
  const long columns = form_.columns;
  tallied_columns_.resize(columns + kStripRows);
  for (long i = 0; i < columns; ++i) {
    const auto bits_before = [&](Coord x) { return (x - i + columns - 1) / columns; };
    tallied_columns_[i] = {bit_range(bits_before(tallied_.left), bits_before(tallied_.right + 1) - 1),
                           bit_range(tallied_.left - i * kTileSide, tallied_.right - i * kTileSide),
                           mix(static_cast<Word>(tile_of(origin_.x) + i))};
  }
  form_.tallied_columns = tallied_columns_.data();

  // Each part starts on a cache line of its own.
  const auto whole_lines = [](long words) { return divide_up(words, kStripRows) * kStripRows; };
  const long cell_words = whole_lines(kernel::band_vectors(columns, form_.rows) * lanes_);
  const long moving_words = whole_lines(std::max(kRowsAtOnce * columns, form_.rows) * lanes_);
  const long scratch_words = kernel::band_scratch_vectors(columns, depth_, true) * lanes_;
  posted_words_ = whole_lines(depth_ * (columns + 2));
  memory_ = Pages((cell_words + moving_words + 4 * posted_words_ + scratch_words) * sizeof(Word));
  form_.cells = reinterpret_cast<Word*>(memory_.data());
  words_ = form_.cells + cell_words;
  posted_ = words_ + moving_words;
  form_.scratch = posted_ + 4 * posted_words_;
  std::fill(form_.cells, words_, 0);
}

Band::Slot Band::slot_of(Coord y) const {
  const auto slot = static_cast<unsigned>(y - origin_.y - form_.slip + form_.rows * lanes_);
  const auto rows = static_cast<unsigned>(form_.rows);
  return {slot % rows, slot / rows & (lanes_ - 1)};
}

Word* Band::posted(std::uint64_t stage, bool last_rows) const {
  return posted_ + (stage % 2 * 2 + (last_rows ? 1 : 0)) * posted_words_;
}

// Calls copy(own word, posted word) for `depth` rows, ghosts and all.
template <class Copy>
void Band::copy_rows(Coord top, Word* posted, const Copy& copy) {
  const long width = form_.columns + 2;
  const long lanes = lanes_;
  Slot slot = slot_of(top);
  for (const Word* end = posted + depth_ * width; posted != end; posted += width) {
    Word* own = form_.cells + slot.row * kernel::band_stride(form_.columns) * lanes + slot.lane;
    for (long i = 0; i < width; ++i) copy(own[i * lanes], posted[i]);
    if (++slot.row == form_.rows) slot = {0, (slot.lane + 1) & (lanes - 1)};
  }
}

bool Band::claim(std::uint64_t end) {
  platform->will_read(&progress_, 0);
  std::uint64_t progress = progress_.load(std::memory_order_relaxed);
  const auto is_behind = [&](const Band* other) {
    if (other == nullptr) return false;
    platform->will_read(&other->progress_, posted_words_ * sizeof(Word));
    return other->stage() < progress / 2;
  };
  if (progress % 2 != 0 || progress / 2 >= end || is_behind(above_) || is_behind(below_) ||
      !progress_.compare_exchange_strong(progress, progress + 1, std::memory_order_acquire))
    return false;
  platform->will_work_in(memory_.data(), memory_.bytes());
  return true;
}

void Band::step(const Rule& rule, Generation from, int generations, std::span<Tally> tallies, bool digested) {
  const auto take = [](Word& own, Word posted) { own = posted; };
  if (above_ != nullptr) copy_rows(own_.top - depth_, above_->posted(stage(), true), take);
  if (below_ != nullptr) copy_rows(own_.bottom + 1, below_->posted(stage(), false), take);

  std::array<kernel::BandTally, kernel::kMaxBandGenerations> found;
  kernel_.step_band(form_, {{&rule.program_from(from), &rule.program_from(from + 1)},
                            generations,
                            tallies.empty() ? nullptr : found.data(),
                            digested});
  for (std::size_t i = 0; i < tallies.size(); ++i) tallies[i].include(placed(found[i]));
}

Tally Band::tally() {
  kernel::BandTally found;
  kernel_.step_band(form_, {.generations = 0, .tallies = &found});
  return placed(found);
}

Tally Band::placed(const kernel::BandTally& tally) const {
  const auto& [population, digest, left, top, right, bottom] = tally;
  return population == 0 ? Tally{}
                         : Tally{{population, Box{left, top, right, bottom}.moved(origin_)}, digest};
}

void Band::end_stage() {
  const std::uint64_t next = stage() + 1;
  const auto post = [](Word own, Word& posted) { posted = own; };
  if (above_ != nullptr) copy_rows(own_.top, posted(next, false), post);
  if (below_ != nullptr) copy_rows(own_.bottom + 1 - depth_, posted(next, true), post);
  platform->will_write(&progress_);
  progress_.store(2 * next, std::memory_order_release);
}

}  // namespace tilelife::tiles
