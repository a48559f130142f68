#include "driver/tasks/batch/batch.hpp"

#include <fmt/format.h>

#include "driver/patterns/placement.hpp"
#include "driver/patterns/readers/images/images.hpp"
#include "driver/patterns/readers/load.hpp"
#include "driver/patterns/writers/save.hpp"
#include "driver/support/io/file_identity.hpp"
#include "driver/support/system/console.hpp"
#include "driver/support/system/memory_budget.hpp"
#include "driver/support/system/stopping.hpp"
#include "driver/support/text.hpp"
#include "driver/tasks/batch/batch_inputs.hpp"
#include "driver/tasks/batch/resumable_output.hpp"

namespace tilelife::driver {
namespace {

std::string batch_summary(const Totals& totals, std::uint64_t inputs_before, double seconds) {
  std::vector<std::string> parts;
  for (const std::string_view kind : kKindNames) {
    if (const auto entry = totals.kinds.find(std::string(kind)); entry != totals.kinds.end())
      parts.push_back(fmt::format("{} {}", entry->second, kind));
  }
  if (totals.bad_inputs != 0) parts.push_back(fmt::format("{} bad", totals.bad_inputs));
  std::uint64_t objects = 0;
  for (const auto& [key, total] : totals.census)
    objects += is_object_label(CensusKey::of(key).apgcode) ? total.count : 0;
  return fmt::format("tilelife: {}{}{}, {:.3f} s, {:.0f} inputs/s", counted(totals.inputs, "input"),
                     parts.empty() ? "" : " (" + join(parts, ", ") + ")",
                     objects == 0 ? "" : ", " + counted(objects, "object"), seconds,
                     static_cast<double>(totals.inputs - inputs_before) / std::max(seconds, 1e-9));
}

// For a search of soups: the rarest objects and the longest life, each with a command that shows it.
void tell_finds(const BatchRequest& request, const Totals& totals, Console& console) {
  constexpr std::size_t kRarestShown = 5;
  if (!request.has_soups()) return;
  const auto as_fate = [&](std::string_view command) {
    take_prefix(command, "tilelife run");
    return fmt::format("tilelife fate{}{}", command,
                       request.limit == kDefaultFateLimit ? "" : fmt::format(" --limit {}", request.limit));
  };
  // Among those seen equally seldom, still lifes are the least news, and small ones less than large.
  std::multimap<std::tuple<std::uint64_t, bool, std::size_t>, const Totals::Row*> finds;
  for (const Totals::Row& row : totals.census) {
    const std::string_view apgcode = CensusKey::of(row.first).apgcode;
    if (apgcode == kUnnamedLabel || apgcode == "zz_ERROR") continue;
    finds.insert({{row.second.count, apgcode.starts_with("xs"), ~apgcode.size()}, &row});
    if (finds.size() > kRarestShown) finds.erase(std::prev(finds.end()));
  }
  for (const auto& [rank, row] : finds) {
    const auto& [name, count, sample] = row->second;
    console.note(fmt::format("tilelife: rarest: {} of {}{}: {}", grouped(count),
                             CensusKey::of(row->first).apgcode, name.empty() ? "" : " (" + name + ")",
                             as_fate(sample)));
  }
  if (totals.longest.command.empty()) return;
  const std::uint64_t untimed = totals.inputs_without_lifespans;
  console.note(fmt::format("tilelife: longest-lived{}: {}: {}",
                           untimed == 0 ? "" : " after the first " + counted(untimed, "input"),
                           counted(totals.longest.lifespan, "generation"), as_fate(totals.longest.command)));
}

// As when `-o` has lost its value and taken the first input, or names a file in an input folder. Any
// table of numbers could be coordinates, so that alone is no sign.
bool holds_pattern(const std::string& path) try {
  if (!has_content(path)) return false;
  std::unique_ptr<ByteSource> source = open_file(path);
  for (const std::string_view ours :
       {"input,name,", "{\"input\":", "apgcode,name,", "tilelife batch resume"}) {
    if (source->peek(ours.size()) == ours) return false;
  }
  const std::optional<PatternFormat> format = PatternFormat::of_path(path);
  return (format && format->write != write_cell_list) || is_surely_a_pattern(std::move(source));
} catch (const std::exception&) {
  return false;
}

// Refuses any that would replace an input, another output or saved work.
std::vector<std::string> own_outputs(const BatchRequest& request) {
  std::vector<std::string> paths = {request.rows_path};
  const std::string resume = ResumableOutput::resume_path(paths[0], request.census_path.value_or("-"));
  if (!resume.empty()) paths.push_back(resume);
  if (request.census_path) paths.push_back(*request.census_path);
  refuse_shared_outputs({paths.begin() + (request.format || paths[0] != "-" ? 0 : 1), paths.end()});
  for (const std::string& path : paths) {
    if (path == "-") continue;
    if (lower(path).ends_with(".gz"))
      throw BadValue(path + ": a batch writes plain text; pipe its rows through gzip instead");
    const auto is_it = [&](const std::string& input) {
      return is_same_file(path, input == "-" ? "/dev/stdin" : input);
    };
    if (std::ranges::any_of(request.paths, is_it) || (request.rules_path && is_it(*request.rules_path)))
      throw BadValue(path + " is both an input and an output");
    if (path != resume) check_writable(path);
    if (path + ".resume" != resume) refuse_to_replace_saved_work(path);
    const bool is_own_array = request.writes_boards && has_content(path + ".resume");
    if (!is_own_array && holds_pattern(path))
      throw BadValue(path + " holds a pattern, so a batch will not write over it");
  }
  std::ranges::replace(paths, std::string("-"), std::string("/dev/stdout"));
  return paths;
}

// The .npy in which a batch writes the last generation of each input. Its header comes first, so the shape
// must be known beforehand, and no board can be left out.
struct ResultArray {
  std::uint64_t boards;
  std::string axes;  // as in "100, 32, 32"
};

std::optional<ResultArray> result_array(const BatchRequest& request) {
  if (!request.writes_boards) return std::nullopt;
  std::uint64_t boards = request.numbers();
  tiles::Topology grid = request.board_for(request.soup.size);
  if (!request.has_soups()) {
    const bool is_one_file = request.paths.size() == 1 && !is_passing_input(request.paths[0]);
    const std::unique_ptr<ByteSource> source = is_one_file ? open_pattern(request.paths[0]) : nullptr;
    if (!source || !is_npy(*source))
      throw BadValue(request.rows_path +
                     ": a stack of results needs --soups N, or one .npy file as the input");
    const Raster raster = peek_raster(*source);
    if (__builtin_mul_overflow(raster.boards, request.sweep.size(), &boards))
      throw BadValue("this sweep would have over 2^64 inputs");
    grid = request.board_for(raster.size);
  }
  const double bytes = 2 * static_cast<double>(grid.width) * static_cast<double>(grid.height);
  if (const auto limit = static_cast<double>(request.engine.memory_limit); bytes > limit) {
    throw tiles::MemoryLimitError(fmt::format("each board of {} would need {} of memory, and the limit is {}",
                                              request.rows_path, bytes_text(bytes), bytes_text(limit)));
  }
  return ResultArray{boards, fmt::format("{}, {}, {}", boards, grid.height, grid.width)};
}

class Batch {
 public:
  explicit Batch(const BatchRequest& request) : request_(request) {}

  int run(const ExecuteChunks& execute) {
    take_up_earlier_work();
    output_.open(array_ ? npy_header(array_->axes) : batch_header(request_));
    const LastResort last_resort([this](const Ending& ending) {
      output_.commit();
      // A census that is no ordinary file might keep the process waiting.
      stop(ending, is_plain_file(census_path_));
    });
    bool supply_ended = false;
    const auto next = [&]() -> std::optional<Chunk> {
      if (stop_token().raised()) return std::nullopt;
      std::optional<Chunk> chunk = inputs_->next();
      supply_ended = !chunk;
      return chunk;
    };
    std::optional<Overdraft> overdraft;
    try {
      execute(request_, {next, [this] { inputs_->read_ahead(); }}, std::bind_front(&Batch::take, this));
      console_.clear_progress();
      overdraft.emplace();
      output_.close();
    } catch (const Failure&) {
      // The rows could not be written.
      overdraft.emplace();
      write_partial_census();
      throw;
    }
    const bool is_whole = supply_ended && totals_.numbers_used == inputs_->numbers_used();
    if (const auto ending = stop_request(); ending && !is_whole) return stop(*ending, true);
    tell_finds(request_, totals_, console_);
    write_census();
    output_.mark_finished();
    console_.note(batch_summary(totals_, before_.inputs, stopwatch_.seconds()));
    return totals_.status;
  }

 private:
  void take_up_earlier_work() {
    if (request_.must_resume && output_.resume_file().empty())
      throw BadValue("--resume needs -o FILE or --census FILE, naming an ordinary file in a writable folder");
    const auto skip = [this](const Totals& done, bool may_drop) {
      // A pipe cannot be compared and then read again, and a file that failed may since have been mended.
      if (may_drop && !request_.paths.empty() &&
          (done.bad_inputs != 0 || std::ranges::any_of(request_.paths, is_passing_input)))
        return false;
      if (inputs_->skip(done)) return true;
      inputs_ = std::make_unique<BatchInputs>(request_, own_outputs_);
      return false;
    };
    output_.take_up_earlier_work(request_.format.has_value(), !request_.must_resume, skip);
    before_ = {.numbers_used = totals_.numbers_used, .inputs = totals_.inputs};
    stopwatch_ = {};
    if (totals_.inputs == 0) return;
    console_.note(fmt::format("tilelife: carrying on after {}; to start afresh, remove {}",
                              counted(totals_.inputs, "input"), output_.resume_file()));
  }

  void take(const ChunkResult& result) {
    if (has_gap_) return;
    has_gap_ = result.is_cut_short;
    for (const std::string& message : result.messages) console_.warn(message);
    if (array_ && result.totals.bad_inputs != 0)
      throw Failure(result.totals.status,
                    request_.rows_path + " is unfinished, as it can leave out no board");
    if (array_ && result.totals.inputs > array_->boards - totals_.inputs)
      throw BadValue(request_.rows_path + " has the results of the first array, and more follows that");
    if (shares_terminal_ && !result.rows.empty()) console_.clear_progress();
    output_.add(result, request_.samples);
    const double seconds = stopwatch_.seconds();
    if (!refresh_.due(seconds)) return;
    output_.flush();
    if (commits_.due(seconds)) output_.commit();
    const auto to_do = static_cast<double>(request_.numbers() - before_.numbers_used);
    console_.show_progress(counted(totals_.inputs, "input"),
                           static_cast<double>(totals_.numbers_used - before_.numbers_used),
                           request_.count == 0 ? std::nullopt : std::optional(to_do),
                           request_.source == BatchRequest::Source::kBox ? "subsets" : "inputs", seconds);
  }

  void write_census() const {
    if (request_.census_path)
      write_result(census_path_, totals_.census_csv(request_.samples, request_.sweep.has_columns));
  }

  // A census never gives way to a part of itself.
  void write_partial_census() {
    if (!request_.census_path) return;
    if (output_.is_behind()) return console_.warn("tilelife: the finished census is left as it was");
    write_census();
    console_.warn("tilelife: the census covers " + counted(totals_.inputs, "input"));
  }

  int stop(const Ending& ending, bool writes_census) {
    if (writes_census) write_partial_census();
    tell_finds(request_, totals_, console_);
    const bool can_carry_on = !output_.resume_file().empty() && !output_.is_behind();
    console_.warn(fmt::format("tilelife: stopped {} after {}{}", ending.reason,
                              counted(totals_.inputs, "input"),
                              can_carry_on ? "; carry on with the same command" : ""));
    return ending.status;
  }

  const BatchRequest& request_;
  Console console_{request_.quiet};
  std::string census_path_ = request_.census_path.value_or("-");
  std::vector<std::string> own_outputs_ = own_outputs(request_);
  std::optional<ResultArray> array_ = result_array(request_);
  ResumableOutput output_{request_.rows_path, census_path_,
                          request_.settings + (array_ ? " --output <" + array_->axes + ">" : "")};
  const Totals& totals_ = output_.totals();
  Totals before_;  // the counts of what an earlier command did
  std::unique_ptr<BatchInputs> inputs_ = std::make_unique<BatchInputs>(request_, own_outputs_);
  bool has_gap_ = false;  // once a chunk has been cut short, those after it are of no use
  bool shares_terminal_ = terminal_size() && request_.rows_path == "-";
  Stopwatch stopwatch_;
  IntervalTimer refresh_{0.2};
  IntervalTimer commits_{1};
};

}  // namespace

int run_batch(const BatchRequest& request, const ExecuteChunks& execute) {
  for (const tiles::Rule& rule : request.sweep.rules) {
    if (!rule_caveat(rule).empty()) Console(false).warn_once("tilelife", rule_caveat(rule));
  }
  return Batch(request).run(execute);
}

}  // namespace tilelife::driver
