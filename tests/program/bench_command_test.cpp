// `tilelife bench` as users run it. No test depends on how long anything takes.
#include "tests/support/shell.hpp"

namespace tilelife::test {
namespace {

class BenchCommand : public Shell {
 protected:
  // Runs Python on the list `rows` of a JSON result.
  std::string with_rows(const std::string& file, const std::string& python) {
    write("check.py",
          "import json\nrows = [json.loads(line) for line in open('" + file + "')]\n" + python + "\n");
    return out("python3 check.py");
  }
  // A result as if from a machine that takes so many times as long, and is perfectly steady.
  void scale_times(const std::string& from, const std::string& factor, const std::string& to) {
    write(to, with_rows(from, "for r in rows:\n r['seconds'] *= " + factor +
                                  "; r['samples'] = [r['seconds']] * 5; print(json.dumps(r))"));
  }
};

constexpr const char* kQuickBench = "tilelife bench -w settling -t 1 --repeats 1 -q ";

TEST_F(BenchCommand, ChecksSignaturesAndDrawsTheCurve) {
  EXPECT_EQ(out("tilelife bench -w settling -t 1,2 --scaling weak --repeats 1 -f csv --svg s.svg | cut -d, "
                "-f1,3,4,15"),
            "workload,threads,size,signature_matches\nsettling,1,1,true\nsettling,2,2,true\n");
  EXPECT_TRUE(contains(read("s.svg"), "ideal"));
}

TEST_F(BenchCommand, StatesTheLimitForTheCircuitThatRuns) {
  write("table", out(kQuickBench + std::string("--kernel scalar")));
  EXPECT_EQ(out("tail -n 1 table | sed 's/: [0-9.]* [kMGT] /: N /'"),
            "One core's limit with scalar, at 16 operations a vector: N updates/s\n");
}

TEST_F(BenchCommand, RecordsSamplesTheMachineAndTooManyThreads) {
  out("tilelife bench -w settling -t 4096 --repeats 3 -o r.json");
  EXPECT_EQ(with_rows("r.json", R"(for r in rows:
  assert sorted(r['samples'])[1] == r['seconds'] and r['noisy'] == (r['margin'] > 0.03)
  assert all(r['machine'][key] for key in 'processor cores numa_nodes compiler version date allowed'.split())
  print(len(r['samples']), r['oversubscribed'], r['rows'], type(r['machine']['caches']).__name__))"),
            "3 True 1 list\n");
}

TEST_F(BenchCommand, KeepsItsRowsWhenStopped) {
  // By the time that it has used two seconds of processor, it is well past the first row.
  const Result result = shell(
      "tilelife bench -w settling,sparse -t 1 --repeats 1000 -o r.json --svg s.svg &\n"
      "is_busy() { (($(cut -d' ' -f14 /proc/$!/stat) > 2 * $(getconf CLK_TCK))); }; await is_busy; kill -INT "
      "$!; wait $!");
  EXPECT_EQ(result.status, 130);
  EXPECT_TRUE(contains(result.err, "stopped on SIGINT"));
  EXPECT_EQ(with_rows("r.json", "print(rows[0]['workload'], rows[0]['rows'] == len(rows))"),
            "settling True\n");
  EXPECT_TRUE(contains(read("s.svg"), "settling"));
}

TEST_F(BenchCommand, FailsOnlyIfSlowerThanItsBaseline) {
  const std::string bench = kQuickBench;
  out(bench + "-o now.json");
  scale_times("now.json", "1e4", "slow.json");
  scale_times("now.json", "1e-4", "fast.json");
  const Result slower = shell(bench + "--baseline fast.json -f json");
  EXPECT_EQ(slower.status, 4);
  EXPECT_TRUE(contains(slower.out, R"("verdict":"slower")"));
  EXPECT_TRUE(contains(slower.out, R"("oversubscribed":false)"));
  EXPECT_TRUE(contains(slower.err, "longer than in the baseline"));
  out(bench + "--baseline fast.json --tolerance 1e9%");
  // As editors and jq save it.
  out("{ printf '\\xef\\xbb\\xbf['; python3 -m json.tool slow.json; echo ']'; } | sed 's/$/\\r/' | gzip "
      ">saved.gz");
  EXPECT_TRUE(contains(out(bench + "--baseline saved.gz"), "faster"));
  EXPECT_TRUE(
      contains(out(bench + "--baseline \"$SOURCE/tests/data/bench-e441ef8.json\" --tolerance 1e9"), "same"));
}

TEST_F(BenchCommand, RefusesABaselineThatIsCutOrOfOtherWork) {
  out("tilelife bench -w settling -t 1,2 --repeats 1 -o r.json; head -n 1 r.json >line.json; head -c -9 "
      "r.json >cut.json\n"
      "cat r.json r.json >two.json; : >empty.json; tilelife bench --burn 0.01 -o burn.json; echo 'a,b' "
      ">r.csv\n"
      "sed 's/matches\":true/matches\":false/' r.json >wrong.json; sed 's/\"samples\":./&\"x\",/' r.json "
      ">odd.json");
  const std::pair<const char*, const char*> cases[] = {{"line.json", "cut short, with 1 of its 2 rows"},
                                                       {"cut.json", "cut short after 1 row"},
                                                       {"two.json", "more than one result"},
                                                       {"empty.json", "it is empty"},
                                                       {"burn.json", "no usable 'workload'"},
                                                       {"r.csv", "not JSON"},
                                                       {"wrong.json", "was wrong"},
                                                       {"odd.json", "no usable 'samples'"},
                                                       {"r.json -w guns", "it lacks 'guns'"},
                                                       {"r.json --sweep", "it lacks 'sweep'"},
                                                       {"r.json -w settling --size 2", "another signature"},
                                                       {"r.json -w settling -t 3", "only size 1 on 1 thread"},
                                                       {"r.json -w settling -o ./r.json", "r.json"}};
  for (const auto& [options, message] : cases)
    expect_failure(std::string("tilelife bench --baseline ") + options, 2, message);
}

TEST_F(BenchCommand, SweepsTheCachesOfItsMachineAndReportsNamesAsText) {
  out(R"(sed 's|}$|,"machine":{"governor":"<script>alert(1)</script>"}}|' "$SOURCE"/tests/data/bench-e441ef8.json >old.json)");
  out("HWLOC_SYNTHETIC='pack:1 l2:1(size=262144) l1d:1(size=32768) core:1 pu:1' " + std::string(kQuickBench) +
      "--baseline old.json --tolerance 1e9 --report '<b>.html' -o r.json");
  EXPECT_EQ(with_rows("r.json", R"(for r in rows[1:]:
  assert r['signature_matches'] and min(r['bandwidth'], r['logic_limit'], r['circuit_limit']) > 0 and r['bound_by']
  print(r['bytes'] >> 10, r['level'], end=' '))"),
            "8 L1 32 L2 128 L2 512 memory 2048 memory 8192 memory 32768 memory 65536 memory ");
  const std::string page = read("<b>.html");
  for (const char* part :
       {"Roofline", "Comparison", "ideal", "simulated", "&lt;script&gt;", "&lt;b&gt;.html"})
    EXPECT_TRUE(contains(page, part));
  for (const char* part : {"<script", "<b>", "src=", "href=", "nan", "inf"})
    EXPECT_FALSE(contains(page, part)) << part;
}

TEST_F(BenchCommand, RefusesOptionsThatWouldMislead) {
  const std::pair<const char*, const char*> cases[] = {{"--pin 99999", "not among those allowed"},
                                                       {"--pin close", "is not spread"},
                                                       {"--tolerance 5", "needs --baseline"},
                                                       {"--time 9 --repeats 2", "cannot go with"},
                                                       {"--sweep --size 2", "is for workloads"},
                                                       {"-w dense --size 1e6", "memory"},
                                                       {"--burn 0", "above 0"},
                                                       {"--burn 1 --sweep", "cannot go with --burn"},
                                                       {"--burn 1 --pin none", "must pin"},
                                                       {"--burn 1 -t 4096", "one worker on each"}};
  for (const auto& [options, message] : cases)
    expect_failure(std::string("tilelife bench ") + options, 2, message);
}

using BurnCommand = Shell;

TEST_F(BurnCommand, LoadsEveryProcessorOfTwoSockets) {
  EXPECT_EQ(out("HWLOC_SYNTHETIC='pack:2 core:2 pu:1' tilelife bench --burn 0.01 -f json | "
                R"(sed -E 's/."cpu":(.),"cell_updates":[1-9][0-9]*,"errors":0,.*/\1/')"),
            "0\n1\n2\n3\n");
}

TEST_F(BurnCommand, LogsAsItGoesAndGivesItsCountsWhenStopped) {
  const Result result = shell(
      "tilelife bench --burn 10 -t 1 -o b.csv 2>log & await grep -q '0 errors' log; kill $!; wait $!; echo "
      "$?; "
      "cut -d, -f3 b.csv");
  EXPECT_EQ(result.out, "143\nerrors\n0\n");
  EXPECT_TRUE(contains(read("log"), "stopped on SIGTERM; no processor erred"));
}

}  // namespace
}  // namespace tilelife::test
