#include "driver/tasks/tester/tester.hpp"

#include <fmt/format.h>
#include <unistd.h>

#include <fstream>

#include "driver/support/errors.hpp"
#include "driver/support/record.hpp"
#include "driver/support/system/stopping.hpp"
#include "driver/tasks/tester/inquiry.hpp"
#include "driver/tasks/tester/verdict.hpp"
#include "driver/views/pictures/difference_picture.hpp"

namespace tilelife::driver {
namespace {

using FilesByName = std::vector<std::pair<std::string, std::string>>;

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
  const std::string heading = "case,width,height,generations,start,result,name\n";
  FilesByName files = {{"manifest.csv", heading}};
  for (int number = 1; const TestCase& test : make_suite(request.assignment)) {
    files.emplace_back(fmt::format("{:03}-start.{}", number, request.suffix), request.file_of(*test.start));
    files.emplace_back(fmt::format("{:03}-result.{}", number, request.suffix),
                       request.file_of(*test.right_result()));
    // No field has a comma, for the sake of the simplest script.
    std::string name = test.name;
    std::erase(name, ',');
    files[0].second += fmt::format("{},{},{},{},{},{},{}\n", number++, test.size().width, test.size().height,
                                   test.generations, files.end()[-2].first, files.back().first, name);
  }
  check_folder(folder, files, files[0].first, heading.substr(0, heading.size() - 1));
  write_folder(folder, files);
  Console(request.quiet)
      .note(fmt::format("tilelife: wrote {} to {}", counted(files.size() / 2, "case"), folder));
  return kDone;
}

FilesByName names_of_kept_files(const TestRequest& request) {
  return {{"verdict.txt", ""},
          {"start." + request.suffix, ""},
          {"right." + request.suffix, ""},
          {"output." + request.suffix, ""},
          {"difference.png", ""}};
}

void keep_smallest(const Verdict& verdict, const FailingCase& smallest) {
  const Pattern right = smallest.test.right_result();
  FilesByName files = names_of_kept_files(verdict.request);
  files[0].second = verdict.text();
  files[1].second = verdict.request.file_of(*smallest.test.start);
  files[2].second = verdict.request.file_of(*right);
  files[3].second = smallest.outcome.result;
  if (const auto& difference = smallest.outcome.difference; difference && difference->cells) {
    files[4].second = difference_png(*right, *difference->cells->theirs, difference->cells->first_wrong);
  } else {
    std::error_code ignored;
    std::filesystem::remove(verdict.folder / files[4].first, ignored);
    files.pop_back();
  }
  write_folder(verdict.folder, files);
}

void explain_failure(Verdict& verdict, std::size_t first, Subject& subject) {
  std::optional<double> slowest_pass;
  const TestCase* largest = &verdict.suite[first];
  const auto shorter_side = [](const TestCase& test) {
    return std::min(test.size().width, test.size().height);
  };
  for (std::size_t i = 0; i < verdict.suite.size(); ++i) {
    const Outcome& outcome = verdict.outcomes[i];
    if (outcome.kind == Outcome::Kind::kPassed)
      slowest_pass = std::max(slowest_pass.value_or(0), outcome.seconds);
    if (outcome.difference && shorter_side(verdict.suite[i]) >= shorter_side(*largest))
      largest = &verdict.suite[i];
  }
  const FailingCase& smallest = verdict.smallest.emplace(
      shrink({verdict.suite[first], verdict.outcomes[first]}, subject, slowest_pass));
  if (smallest.comes_and_goes()) {
    verdict.diagnosis.push_back(fmt::format(
        "the failure comes and goes: this case failed {} of {} runs{}", smallest.failures, smallest.runs,
        smallest.failures == 1 && verdict.request.jobs > 1
            ? ". Only that one was beside other runs; if they share a file, try -j 1"
            : ""));
  }
  if (smallest.outcome.difference)
    std::ranges::copy(inquire(smallest, *largest, subject), std::back_inserter(verdict.diagnosis));
  if (const auto trait = find_common_trait(verdict.suite, verdict.outcomes))
    verdict.diagnosis.push_back(*trait);
  stop_token().throw_if_raised();
  verdict.folder =
      verdict.request.keep ? std::filesystem::path(*verdict.request.keep) : make_temporary_folder();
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
    std::ranges::move(subject.run_all(suite.subspan(first), std::mem_fn(&Outcome::was_stopped)),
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
  if (request.keep) check_folder(*request.keep, names_of_kept_files(request), "verdict.txt", "FAILED: ");
  Verdict verdict = {request, make_suite(request.assignment)};
  Subject subject(request);
  const LastResort last_resort([&](const Ending&) { subject.clear_away(); });
  run_suite(verdict, subject);
  const std::size_t first =
      std::ranges::find_if(verdict.outcomes, &Outcome::failed) - verdict.outcomes.begin();
  if (first < verdict.suite.size()) explain_failure(verdict, first, subject);
  write_file("-", request.format == "json"    ? verdict.json()
                  : request.format == "junit" ? verdict.junit()
                                              : verdict.text());
  if (verdict.smallest) keep_smallest(verdict, *verdict.smallest);
  return verdict.smallest ? kCheckDiffers : kDone;
} catch (const tiles::Interrupt::Raised&) {
  const Ending ending = stop_request().value_or(Ending());
  throw Failure(ending.status, "stopped " + ending.reason);
}

}  // namespace tilelife::driver
