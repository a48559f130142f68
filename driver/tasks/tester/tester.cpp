#include "driver/tasks/tester/tester.hpp"

#include <fmt/format.h>
#include <unistd.h>

#include <fstream>
#include <map>

#include "driver/support/errors.hpp"
#include "driver/support/system/console.hpp"
#include "driver/support/system/stopping.hpp"
#include "driver/tasks/tester/verdict.hpp"
#include "driver/views/pictures/difference_picture.hpp"

namespace tilelife::driver {
namespace {

using FilesByName = std::map<std::string, std::string>;

// It must be possible to write there. Files are replaced only in a folder that an earlier test has written,
// which the first line of one tells.
void check_folder(const std::filesystem::path& folder, const FilesByName& files, const std::string& sign,
                  std::string_view opening) {
  std::error_code ignored;
  std::filesystem::path nearest = std::filesystem::absolute(folder);
  while (!std::filesystem::exists(nearest, ignored) && nearest.has_relative_path())
    nearest = nearest.parent_path();
  if (access((nearest / ".").c_str(), W_OK) != 0) throw IoError("write in", folder.string(), errno);
  if (std::string line; std::getline(std::ifstream(folder / sign), line) && line.starts_with(opening)) return;
  for (const auto& [name, bytes] : files) {
    if (std::filesystem::exists(folder / name, ignored))
      throw BadValue((folder / name).string() +
                     " would be replaced, and is not from an earlier test; name another folder");
  }
}

void write_folder(const std::filesystem::path& folder, const FilesByName& files) {
  if (std::error_code error; !std::filesystem::create_directories(folder, error) && error)
    throw IoError("make", folder.string(), error.value());
  for (const auto& [name, bytes] : files) write_file(folder / name, bytes);
}

int write_suite(const TestRequest& request, const std::string& folder) {
  const std::string heading = "case,width,height,generations,start,result,name";
  FilesByName files = {{"manifest.csv", heading + "\n"}};
  for (int number = 1; TestCase & test : make_suite(request.assignment)) {
    const std::string start = request.file_name(fmt::format("{:03}-start", number));
    const std::string result = request.file_name(fmt::format("{:03}-result", number));
    files.insert({{start, request.file_of(*test.start)}, {result, request.file_of(*test.right_result())}});
    // No field has a comma, for the sake of the simplest script.
    std::erase(test.name, ',');
    files["manifest.csv"] += fmt::format("{},{},{},{},{},{},{}\n", number++, test.size().width,
                                         test.size().height, test.generations, start, result, test.name);
  }
  check_folder(folder, files, "manifest.csv", heading);
  write_folder(folder, files);
  Console(request.quiet)
      .note(fmt::format("tilelife: wrote {} to {}", counted(files.size() / 2, "case"), folder));
  return kDone;
}

void check_folder_to_keep(const std::string& folder, const TestRequest& request) {
  FilesByName files = {{"verdict.txt", ""}, {"difference.png", ""}};
  for (const char* stem : {"start", "right", "output"}) files[request.file_name(stem)] = "";
  check_folder(folder, files, "verdict.txt", "FAILED: ");
}

void keep_smallest(const Verdict& verdict, const FailingCase& smallest) {
  const TestRequest& request = verdict.request;
  const Pattern right = smallest.test.right_result();
  FilesByName files = {{"verdict.txt", verdict.told_as("text")},
                       {request.file_name("start"), request.file_of(*smallest.test.start)},
                       {request.file_name("right"), request.file_of(*right)},
                       {request.file_name("output"), smallest.outcome.result}};
  std::error_code ignored;
  std::filesystem::remove(verdict.folder / "difference.png", ignored);
  if (const auto& difference = smallest.outcome.difference; difference && difference->cells)
    files["difference.png"] =
        difference_png(*right, *difference->cells->theirs, difference->cells->first_wrong);
  write_folder(verdict.folder, files);
}

// Runs that share the processors can slow each other a thousandfold, if their threads spin while they wait.
bool was_only_crowded(const TestCase& test, const Outcome& outcome, Subject& subject) {
  constexpr int kRunsAlone = 5;
  if (outcome.kind != Outcome::Kind::kTimeout || !outcome.was_busy) return false;
  for (int run = 0; run < kRunsAlone; ++run) {
    if (subject.run(test).kind == Outcome::Kind::kTimeout) return false;
  }
  return true;
}

// The first case runs alone, and shows whether the program can be started. None is begun after one was
// stopped.
void run_suite(Verdict& verdict, Subject& subject) {
  const std::span<const TestCase> suite = verdict.suite;
  std::vector<Outcome>& outcomes = verdict.outcomes = {subject.run(suite[0])};
  while (outcomes.size() < suite.size() && !outcomes.back().was_stopped) {
    const std::size_t first = outcomes.size();
    std::ranges::move(subject.run_all(suite.subspan(first), &Outcome::was_stopped),
                      std::back_inserter(outcomes));
    const std::size_t stopped = std::ranges::find_if(outcomes, &Outcome::was_stopped) - outcomes.begin();
    if (stopped == suite.size() || !subject.runs_side_by_side() ||
        !was_only_crowded(suite[stopped], outcomes[stopped], subject))
      break;
    verdict.was_crowded = true;
    subject.run_one_at_a_time();
    outcomes.resize(stopped);
  }
  outcomes.resize(suite.size());
  // Empty results may have come before any other, if the first cases die out.
  for (std::size_t i = 0; i < suite.size(); ++i) {
    if (outcomes[i].was_silent && subject.lists_cells()) outcomes[i] = subject.run(suite[i]);
  }
}

}  // namespace

int run_tester(const TestRequest& request) try {
  if (request.write) return write_suite(request, *request.write);
  if (request.keep) check_folder_to_keep(*request.keep, request);
  Verdict verdict = {request, make_suite(request.assignment)};
  Subject subject(request);
  const LastResort last_resort([&](const Ending&) { subject.clear_away(); });
  run_suite(verdict, subject);
  if (verdict.first_failure() < verdict.suite.size()) {
    verdict.smallest = shrink_first_failure(verdict, subject);
    verdict.diagnosis = inquire_into(*verdict.smallest, verdict, subject);
    stop_token().throw_if_raised();
    verdict.folder = request.keep ? std::filesystem::path(*request.keep) : make_temporary_folder();
  }
  write_file("-", verdict.told_as(request.format));
  if (verdict.smallest) keep_smallest(verdict, *verdict.smallest);
  return verdict.smallest ? kCheckDiffers : kDone;
} catch (const tiles::Interrupt::Raised&) {
  const Ending ending = stop_request().value_or(Ending());
  throw Failure(ending.status, "stopped " + ending.reason);
}

}  // namespace tilelife::driver
