#include <fmt/format.h>

#include <set>

#include "driver/commands/common_options.hpp"
#include "driver/support/escape.hpp"
#include "driver/support/io/file_identity.hpp"
#include "driver/support/io/output.hpp"
#include "driver/support/system/machine.hpp"
#include "driver/support/text.hpp"
#include "driver/tasks/bench/tables.hpp"
#include "driver/tasks/ranks/team.hpp"
#include "kernel/registry.hpp"

namespace tilelife::driver {
namespace {

template <class Parser>
auto list_of(Parser parser) {
  return [parser](std::string_view text) {
    std::vector<decltype(parser(text))> items;
    for (const std::string_view item : split(text, ",")) items.push_back(parser(trim(item)));
    return items;
  };
}

std::string workload_list(bool on_ranks = false) {
  std::vector<std::string> entries;
  for (const Workload& workload : workloads()) {
    if (!on_ranks || !workload.hashes)
      entries.push_back(fmt::format("{} ({})", workload.name, workload.description));
  }
  return join(entries, ", ");
}

const Workload* parse_workload(std::string_view name) {
  const auto found = std::ranges::find(workloads(), lower(name), &Workload::name);
  if (found == workloads().end())
    throw BadValue(in_quotes(name) + " is not a workload; choose from " + workload_list());
  return &*found;
}

std::vector<const Workload*> chosen_workloads(const Arguments& arguments, bool on_ranks) {
  std::vector<const Workload*> all;
  for (const Workload& workload : workloads()) {
    if (!on_ranks || !workload.hashes) all.push_back(&workload);
  }
  all = arguments.get("--workloads", list_of(parse_workload)).value_or(all);
  if (on_ranks && std::ranges::any_of(all, &Workload::hashes))
    throw BadValue("the workload 'hashing' cannot be shared among ranks; use 'tilelife bench' for it");
  return all;
}

std::vector<const kernel::Kernel*> chosen_kernels(const Arguments& arguments) {
  if (arguments.text("--kernel") == "all") return kernel::usable_kernels();
  return arguments.get("--kernel", list_of(parse_kernel)).value_or(std::vector{&kernel::best_kernel()});
}

std::set<int> chosen_counts(const Arguments& arguments, const std::string& key, int available, int most) {
  const auto parse = [most](std::string_view text) { return static_cast<int>(parse_count(text, 1, most)); };
  if (const auto listed = arguments.get(key, list_of(parse))) return {listed->begin(), listed->end()};
  std::set<int> counts = {available};
  for (int count = 1; count < available; count *= 2) counts.insert(count);
  return counts;
}

std::uint64_t copies_of(const Workload& workload, std::uint64_t size, bool weak, int cores) {
  return workload.hashes ? 1 : size * (weak ? cores : 1);
}

// The thread counts take turns, so that a busy spell on the machine slows them all alike.
void measure_series(std::span<Measurement> series, std::uint64_t repeats) {
  for (std::uint64_t repeat = 0; repeat < repeats; ++repeat) {
    for (Measurement& measurement : series) measurement.run_once();
  }
  for (Measurement& measurement : series) measurement.compare_with(series.front());
}

}  // namespace

int run_bench(const Arguments& arguments, Team* team) {
  const std::string format = arguments.choice("--format", {"table", "csv", "json"});
  const bool weak = arguments.choice("--scaling", {"strong", "weak"}) == "weak";
  const std::uint64_t size = arguments.count("--size", 1, 1'000'000).value_or(1);
  const std::uint64_t repeats = arguments.count("--repeats", 1, 1000).value_or(3);
  const CgroupLimits limits = cgroup_limits();
  const std::set<int> threads = chosen_counts(arguments, "--threads", default_threads(limits), kMostThreads);
  const int all_ranks = team != nullptr ? team->size() : 1;
  const std::set<int> ranks = chosen_counts(arguments, "--ranks", all_ranks, all_ranks);
  const std::vector<const kernel::Kernel*> kernels = chosen_kernels(arguments);
  const std::optional<std::string> picture = arguments.text("--svg");
  if (picture) {
    check_writable(*picture);
    refuse_shared_outputs({arguments.text("--output").value_or("-"), *picture});
  }
  std::vector<Measurement> all;
  for (const Workload* workload : chosen_workloads(arguments, team != nullptr)) {
    for (const kernel::Kernel* kernel : kernels) {
      for (const int rank_count : ranks) {
        for (const int count : threads) {
          all.push_back({workload,
                         {kernel, count, default_memory_limit(limits), /*coasting=*/false},
                         copies_of(*workload, size, weak, count * rank_count),
                         team,
                         rank_count});
        }
      }
    }
  }

  const std::string processor = processor_name();
  const std::unique_ptr<Output> output = create_file(arguments.text("--output").value_or("-"));
  output->write(bench_header(format, processor, weak, team != nullptr));
  const std::size_t series_length = threads.size() * ranks.size();
  for (std::size_t first = 0; first < all.size(); first += series_length) {
    output->flush();
    const std::span<Measurement> series = std::span(all).subspan(first, series_length);
    measure_series(series, repeats);
    for (const Measurement& measurement : series)
      output->write(bench_row(format, processor, weak, measurement));
  }
  if (format == "table") {
    output->write("\n");
    for (const kernel::Kernel* kernel : kernels) output->write(limit_lines(*kernel));
  }
  output->finish();
  if (picture) write_result(*picture, scaling_svg(all, processor, weak));

  Console console(arguments.has("--quiet"));
  const auto wrong = std::ranges::find(all, false, &Measurement::signature_matches);
  if (wrong != all.end()) {
    throw Failure(kCheckDiffers, fmt::format("the result of '{}' with {} on {} differs from its signature; "
                                             "this machine or build computes wrongly",
                                             wrong->workload->name, wrong->engine.kernel->name,
                                             counted(wrong->engine.threads, "thread")));
  }
  console.note("tilelife: every result matches its signature");
  return kDone;
}

Command bench_command(bool on_ranks) {
  Command command = {
      "bench",
      "Measure this machine",
      {{"-w,--workloads", "LIST", "Any of " + workload_list(on_ranks) + ". Default: all"},
       {"-t,--threads", "LIST", "Such as 1,8,64. Default: 1, 2, 4 ... all"},
       {"--kernel", "LIST", "Such as sse2,avx2, or all. Default: the best here"},
       {"--size", "N", "Run N copies of each workload at once. Default 1"},
       {"--scaling", "KIND", "strong (the default) keeps the size; weak multiplies it by the threads"},
       {"--repeats", "N", "Runs of each, of which the median counts. Default 3"},
       {"-f,--format", "F", "table (the default), csv or json"},
       {"-o,--output", "FILE", "Write the results here. Default: standard output"},
       {"--svg", "FILE", "Draw the scaling curves"},
       {"-q,--quiet", "", "Leave out the closing line"}},
      "tilelife bench\ntilelife bench -w dense --scaling weak -f csv --svg scaling.svg",
      [](const Arguments& arguments) { return run_bench(arguments, nullptr); }};
  if (on_ranks)
    command.options.push_back(
        {"--ranks", "LIST", "Such as 1,4,16. Default: 1, 2, 4 ... all. Weak scaling counts them too"});
  return command;
}

}  // namespace tilelife::driver
