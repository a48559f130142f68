// Another program's cells, for one generation or many.
#include <fmt/format.h>

#include "driver/patterns/readers/load.hpp"
#include "driver/patterns/readers/pattern_cutter.hpp"
#include "driver/support/io/file_identity.hpp"
#include "driver/support/io/numbered_path.hpp"
#include "driver/tasks/check/board_comparer.hpp"
#include "driver/tasks/check/expectations.hpp"
#include "driver/tasks/run/schedule.hpp"

namespace tilelife::driver {
namespace {

class ExpectedBoards final : public Expectations {
 public:
  ExpectedBoards(CheckRequest request, OpenAgain open, const CellSource& start, Console& console)
      : request_(std::move(request)),
        open_(std::move(open)),
        console_(console),
        comparer_(request_.reading, start.rule().topology(), request_.likely_areas) {
    needs_cells_ = true;
    if (open_) {
      request_.path = open_()->name();
      expect(request_.path, "board", generations_in_file(start));
      return;
    }
    std::vector<Generation> generations;
    for (const NumberedFile& file : find_numbered_files(request_.path)) {
      InputLog::note(paths_.emplace_back(file.path));
      generations.push_back(file.generation);
    }
    if (paths_.empty())
      throw BadValue("--check: no file is named like " + request_.path + ", with a generation for the %d");
    expect(request_.path, "file", std::move(generations));
  }

 private:
  using ReadFile = BoardComparer::ReadFile;

  // Boards that do not say which generations they are stand for those that the run shows, in turn.
  std::vector<Generation> generations_in_file(const CellSource& start) {
    std::size_t count = 0;
    for (PatternCutter cutter(open_(), options_); cutter.next(0);) ++count;
    is_lone_ = count == 1 && request_.last;
    if (is_lone_) return {request_.last.value_or(0)};
    std::vector<Generation> generations;
    bool has_start = false;
    for (PatternCutter cutter(open_(), options_);
         const auto text = cutter.next(options_.engine.memory_limit);) {
      const ReadFile read = [&](const LoadOptions& options) { return text->read(options); };
      if (generations.empty()) has_start = !compare_any_reading(read, text->file, start);
      generations.push_back(generation_of(read));
    }
    if (count > 1) cutter_.emplace(open_(), options_);
    if (generations.back() != 0 &&
        std::ranges::adjacent_find(generations, std::greater_equal()) == generations.end())
      return generations;
    if (count == 1)
      throw BadValue("--check: say with -g which generation " + request_.path +
                     " holds, or put %d in the name");

    const Generation first = start.generation();
    if (count == 2 && has_start && request_.last && !request_.every) return {first, *request_.last};
    const Every every = request_.every.value_or(Every());
    const Schedule endless = {first, ~Generation{0}, every};
    for (Generation next = has_start ? first : endless.next_after(first);
         Generation & generation : generations)
      generation = std::exchange(next, endless.next_after(next));
    return generations;
  }

  [[nodiscard]] Generation generation_of(const ReadFile& read) const try {
    return read(options_).pattern->generation();
  } catch (const InputError&) {
    return 0;  // it is refused when its turn comes
  }

  std::optional<Difference> compare_one(std::size_t index, const Frame& frame) override {
    if (!cutter_) {
      const auto open = [&] { return open_ ? open_() : open_file(paths_[index]); };
      return compare_any_reading([&](const LoadOptions& options) { return read_pattern(open(), options); },
                                 open_ ? request_.path : paths_[index], *frame.pattern);
    }
    for (; boards_cut_ < index; ++boards_cut_) cutter_->next(0);
    ++boards_cut_;
    const PatternText text = cutter_->next(options_.engine.memory_limit).value_or(PatternText{request_.path});
    return compare_any_reading([&](const LoadOptions& options) { return text.read(options); },
                               fmt::format("{}#{}", text.file, index + 1), *frame.pattern);
  }

  std::optional<Difference> compare_any_reading(const ReadFile& read, const std::string& path,
                                                const CellSource& ours) {
    std::optional<Difference> difference = comparer_.compare(read, path, ours, is_lone_);
    // What is doubtful in one of these files is so in all.
    if (!std::exchange(has_warned_, true)) {
      for (const std::string& warning : comparer_.warnings()) console_.warn(warning);
    }
    return difference;
  }

  CheckRequest request_;
  OpenAgain open_;
  Console& console_;
  BoardComparer comparer_;
  const LoadOptions& options_ = comparer_.options();
  std::vector<std::string> paths_;       // one for each generation, or else
  std::optional<PatternCutter> cutter_;  // the one file, if it has several boards
  std::size_t boards_cut_ = 0;
  bool is_lone_ = false;
  bool has_warned_ = false;
};

}  // namespace

std::unique_ptr<Expectations> expect_boards(const CheckRequest& request, OpenAgain open,
                                            const CellSource& start, Console& console) {
  return std::make_unique<ExpectedBoards>(request, std::move(open), start, console);
}

}  // namespace tilelife::driver
