#include <fmt/format.h>

#include <set>

#include "driver/commands/common_options.hpp"
#include "driver/support/escape.hpp"
#include "driver/support/system/machine.hpp"
#include "driver/support/system/stopping.hpp"
#include "driver/support/text.hpp"
#include "driver/tasks/bench/bench.hpp"
#include "driver/tasks/burn/burn.hpp"
#include "kernel/registry.hpp"

namespace tilelife::driver {
namespace {

// What an option lists, with none twice; or `all` for that word, or `usual` without the option.
template <class Item>
std::vector<Item> listed_items(const Arguments& arguments, const std::string& key, const auto& parser,
                               const std::vector<Item>& usual, const std::vector<Item>& all) {
  const auto parse = [&](std::string_view text) {
    std::vector<Item> items;
    for (const std::string_view word : split(text, ",")) {
      if (const Item item = parser(trim(word)); std::ranges::count(items, item) == 0) items.push_back(item);
    }
    return items;
  };
  return arguments.text(key) == "all" ? all : arguments.get(key, parse).value_or(usual);
}

std::vector<const Workload*> usable_workloads(bool on_ranks) {
  std::vector<const Workload*> all;
  for (const Workload& workload : workloads()) {
    if (!on_ranks || !workload.hashes) all.push_back(&workload);
  }
  return all;
}

std::string workload_list(bool on_ranks = false) {
  return join(usable_workloads(on_ranks), ", ",
              [](const Workload* one) { return fmt::format("{} ({})", one->name, one->description); });
}

const Workload* parse_workload(std::string_view name) {
  const auto found = std::ranges::find(workloads(), lower(name), &Workload::name);
  if (found == workloads().end())
    throw BadValue(in_quotes(name) + " is not a workload; choose from " + workload_list());
  return &*found;
}

std::set<int> chosen_counts(const Arguments& arguments, const std::string& key, int available, int most) {
  const auto parse = [most](std::string_view text) { return static_cast<int>(parse_count(text, 1, most)); };
  std::vector<int> usual = {available};
  for (int count = 1; count < available; count *= 2) usual.push_back(count);
  const std::vector<int> counts = listed_items(arguments, key, parse, usual, {available});
  return {counts.begin(), counts.end()};
}

// A simulation has no processors to be pinned to.
std::string chosen_pin(const Arguments& arguments) {
  const auto parse = [](std::string_view text) {
    static_cast<void>(this_hardware().places(lower(text), 1));
    return lower(text);
  };
  return arguments.get("--pin", parse).value_or(tiles::platform->is_real() ? "spread" : "none");
}

int most_threads_under(const std::string& pin) {
  const Hardware& hardware = this_hardware();
  const auto places = static_cast<int>(hardware.places(pin == "none" ? "compact" : pin, kMostThreads).size());
  const int real = default_threads(cgroup_limits());
  return hardware.is_made_up() ? places : pin == "none" ? real : std::min(places, real);
}

std::string chosen_format(const Arguments& arguments) {
  const std::string output = lower(arguments.text("--output").value_or(""));
  if (!arguments.has("--format") && (output.ends_with(".json") || output.ends_with(".jsonl"))) return "json";
  if (!arguments.has("--format") && output.ends_with(".csv")) return "csv";
  return arguments.choice("--format", {"table", "csv", "json"});
}

BurnRequest parse_burn_request(const Arguments& arguments) {
  arguments.forbid({"--workloads", "--sweep", "--size", "--scaling", "--time", "--repeats", "--baseline",
                    "--tolerance", "--svg", "--report"},
                   "cannot go with --burn");
  const std::string pin = chosen_pin(arguments);
  if (pin == "none") throw BadValue("--burn must pin its workers, to name a processor that errs");
  const auto workers = arguments.count("--threads", 1, kMostThreads);
  const Cpus cpus = this_hardware().places(pin, static_cast<int>(workers.value_or(kMostThreads)));
  if (workers > cpus.size())
    throw BadValue("--burn puts one worker on each processor, and there are " + grouped(cpus.size()));
  return {.seconds = *arguments.get("--burn", parse_duration),
          .cpus = cpus,
          .engine = {.kernel = arguments.get("--kernel", parse_kernel).value_or(&kernel::best_kernel()),
                     .memory_limit = default_memory_limit(cgroup_limits()),
                     .interrupt = stop_token()},
          .format = chosen_format(arguments),
          .output = arguments.text("--output").value_or("-"),
          .quiet = arguments.has("--quiet")};
}

}  // namespace

BenchRequest parse_bench_request(const Arguments& arguments, std::optional<int> ranks) {
  constexpr double kSecondsOfPart = 50;
  if (arguments.has("--repeats")) arguments.forbid({"--time"}, "cannot go with --repeats");
  if (!arguments.has("--baseline")) arguments.forbid({"--tolerance"}, "needs --baseline");
  const bool sweeps = arguments.has("--sweep") || (arguments.has("--report") && !ranks);
  const bool only_sweeps = sweeps && !arguments.has("--workloads") && !arguments.has("--report");
  if (only_sweeps)
    arguments.forbid({"--size", "--scaling", "--svg"}, "is for workloads; add them to --sweep with -w");
  const std::string pin = chosen_pin(arguments);
  const auto usable = only_sweeps ? std::vector<const Workload*>() : usable_workloads(ranks.has_value());
  BenchRequest request = {
      .workloads = listed_items(arguments, "--workloads", parse_workload, usable, usable),
      .kernels = listed_items(arguments, "--kernel", parse_kernel, {&kernel::best_kernel()},
                              kernel::usable_kernels()),
      .threads = chosen_counts(arguments, "--threads", most_threads_under(pin), kMostThreads),
      .ranks = chosen_counts(arguments, "--ranks", ranks.value_or(1), ranks.value_or(1)),
      .pin = pin,
      .size = static_cast<Coord>(arguments.count("--size", 1, 1'000'000).value_or(1)),
      .weak = arguments.choice("--scaling", {"strong", "weak"}) == "weak",
      .repeats = arguments.count("--repeats", 1, 1000),
      .seconds =
          arguments.get("--time", parse_duration).value_or(kSecondsOfPart * (sweeps && !only_sweeps ? 2 : 1)),
      .baseline = arguments.text("--baseline"),
      .tolerance = arguments.get("--tolerance", parse_percentage).value_or(0.1),
      .format = chosen_format(arguments),
      .output = arguments.text("--output").value_or("-"),
      .svg = arguments.text("--svg"),
      .report = arguments.text("--report"),
      .command_line = (ranks ? "tilelife-mpi bench" : "tilelife bench") + arguments.command_line(),
      .quiet = arguments.has("--quiet")};
  if (ranks && std::ranges::any_of(request.workloads, &Workload::hashes))
    throw BadValue("the workload 'hashing' cannot be shared among ranks; use 'tilelife bench' for it");
  if (sweeps) request.sweep_threads = {*request.threads.begin(), *request.threads.rbegin()};
  if (only_sweeps && arguments.has("--threads")) request.sweep_threads = request.threads;
  return request;
}

Command bench_command(bool on_ranks) {
  const Options measuring = {
      {"-w,--workloads", "LIST", "Any of " + workload_list(on_ranks) + ". Default: all"},
      {"-t,--threads", "LIST", "Such as 1,8,64. Default: 1, 2, 4 ... all"},
      {"--pin", "WHERE",
       "Where the threads run: spread (the default), compact, none, or a list such as 0-3,8"},
      {"--kernel", "LIST", "Such as sse2,avx2, or all. Default: the best here"},
      {"--size", "N", "Join N copies of each workload into one. Default 1"},
      {"--scaling", "KIND", "strong (the default) keeps the size; weak multiplies it by the threads"},
      {"--time", "TIME",
       "Stop sampling noisy rows after so long. Default: 50s, and as much again for a sweep beside them"},
      {"--repeats", "N", "Take just so many samples of each row, of which the median counts"}};
  const Options on_one_machine = {
      {"--sweep", "",
       "Measure dense boards from the first-level cache to main memory, beside what limits them"},
      {"--burn", "TIME", "Load every processor for so long, such as 10m. Status 4 names one that erred"}};
  const Options on_several = {
      {"--ranks", "LIST", "Such as 1,4,16. Default: 1, 2, 4 ... all. Weak scaling counts them too"}};
  const Options results = {
      {"--baseline", "FILE", "Compare with an earlier -f json. Status 4 if a row is slower"},
      {"--tolerance", "PERCENT", "How much slower a row may be. Default 10"},
      {"-f,--format", "F", "table, csv or json. Default: by the suffix of -o, or table"},
      {"-o,--output", "FILE", "Write the results here. Default: standard output"},
      {"--report", "FILE",
       on_ranks ? "Write one HTML page of it all" : "Write one HTML page of the workloads and a sweep"},
      {"--svg", "FILE", "Draw the scaling curves"},
      {"-q,--quiet", "", "Say only what is wrong"}};
  return {"bench", "Measure this machine, or burn it in",
          joined({measuring, on_ranks ? on_several : on_one_machine, results}),
          "tilelife bench\ntilelife bench -o today.json --report today.html\n"
          "tilelife bench --baseline today.json\ntilelife bench --burn 10m",
          [](const Arguments& arguments) {
            return arguments.has("--burn") ? run_burn(parse_burn_request(arguments))
                                           : run_bench(parse_bench_request(arguments));
          }};
}

}  // namespace tilelife::driver
