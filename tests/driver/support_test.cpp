#include "driver/support/escape.hpp"
#include "driver/support/system/machine.hpp"
#include "tests/support/loaded.hpp"
#include "tests/support/shell.hpp"

namespace tilelife::test {
namespace {

TEST(Numbers, AreReadInEachSpellingAndNoOther) {
  for (const char* text : {"50000", "50,000", "50_000", "5e4", "5E+4", "0.5e5", "050000"})
    EXPECT_EQ(driver::parse_count(text), 50'000) << text;
  EXPECT_EQ(driver::parse_count("2^20"), 1 << 20);
  EXPECT_EQ(driver::parse_count("18446744073709551615"), ~std::uint64_t{0});
  for (const char* text :
       {"", "abc", "-1", "1.5", "1,5", "5,0000", "0,500", "1,000_000", "1.25e1", "5e", "e5", "5k", "0x10",
        "1 000", "2^64", "1e20", "18446744073709551616", "9^99999999999999999999", "2^2^2"}) {
    EXPECT_THROW(driver::parse_count(text), driver::BadValue) << text;
  }
}

TEST(Numbers, WithUnitsAndParts) {
  EXPECT_EQ(driver::parse_bytes("512M"), 512 << 20);
  EXPECT_EQ(driver::parse_bytes("1.5GiB"), 3U << 29);
  EXPECT_EQ(driver::parse_seconds("2m"), 120);
  EXPECT_EQ(driver::parse_fraction("25%"), 0.25);
  EXPECT_EQ(driver::parse_rectangle("-5,1e3,100,200"), (Box{-5, 1000, 94, 1199}));
  EXPECT_THROW(driver::parse_bytes("8X"), driver::BadValue);
  EXPECT_THROW(driver::parse_seconds("nan"), driver::BadValue);
  EXPECT_THROW(driver::parse_fraction("37"), driver::BadValue);
  EXPECT_THROW(driver::parse_size("1,000x5"), driver::BadValue);
}

TEST(Escapes, KeepTextAsText) {
  // NOLINTNEXTLINE(misc-misleading-bidirectional): that is what it must remove
  EXPECT_EQ(driver::printable("a\x1b[0m\xc2\x9b\xe2\x80\xae\xff"), "a?[0m??\ufffd");
  EXPECT_EQ(driver::csv_field("=SUM(A1,\"x\")"), "\"'=SUM(A1,\"\"x\"\")\"");
  EXPECT_EQ(driver::csv_field("\t@cmd"), "' @cmd");
  EXPECT_EQ(driver::json_string("\"\\\n"), R"("\"\\\u000a")");
  EXPECT_EQ(driver::xml_text("<a&b>"), "&lt;a&amp;b&gt;");
  EXPECT_EQ(driver::shell_word("it's $x"), R"('it'\''s $x')");
}

using Cgroups = Shell;

TEST_F(Cgroups, OfVersion2GiveTheTightestLimitsOfAllAncestors) {
  write("proc/self/cgroup", "0::/jobs/7\n");
  write("sys/fs/cgroup/jobs/7/memory.max", "max\n");
  write("sys/fs/cgroup/jobs/7/cpu.max", "50000 100000\n");
  write("sys/fs/cgroup/jobs/memory.max", "400000000\n");
  write("sys/fs/cgroup/jobs/cpu.max", "max 100000\n");
  const driver::CgroupLimits limits = driver::cgroup_limits(out("printf %s \"$PWD\""));
  EXPECT_EQ(driver::default_threads(limits), 1);
  EXPECT_EQ(driver::default_memory_limit(limits), 300'000'000);
}

TEST_F(Cgroups, GiveOnlyWhatIsStillFreeBelowTheThrottle) {
  write("proc/self/cgroup", "0::/\n");
  write("sys/fs/cgroup/memory.max", "9000\n");
  write("sys/fs/cgroup/memory.high", "5000\n");
  write("sys/fs/cgroup/memory.current", "3000\n");
  write("sys/fs/cgroup/memory.stat", "anon 1000\ninactive_file 1500\nactive_file 500\n");
  EXPECT_EQ(driver::cgroup_limits(out("printf %s \"$PWD\"")).memory_bytes, 4000);
}

TEST_F(Cgroups, OfVersion1AreReadToo) {
  write("proc/self/cgroup", "5:cpu,cpuacct:/docker/x\n4:memory:/docker/x\n");
  write("sys/fs/cgroup/cpu,cpuacct/cpu.cfs_quota_us", "250000\n");
  write("sys/fs/cgroup/cpu,cpuacct/cpu.cfs_period_us", "100000\n");
  write("sys/fs/cgroup/memory/memory.limit_in_bytes", "1000\n");
  const driver::CgroupLimits limits = driver::cgroup_limits(out("printf %s \"$PWD\""));
  EXPECT_EQ(limits.cores, 2.5);
  EXPECT_EQ(limits.memory_bytes, 1000);
}

}  // namespace
}  // namespace tilelife::test
