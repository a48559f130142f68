// Between us and the program stands a *keeper*: a copy of this process that adopts every orphan below it. So
// it can end them all, even those that have left the program's group, and even if we are killed.
#include "driver/tasks/tester/child_process.hpp"

#include <dirent.h>
#include <fcntl.h>
#include <poll.h>
#include <spawn.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <csignal>
#include <system_error>

#include "driver/support/errors.hpp"
#include "driver/support/escape.hpp"
#include "driver/support/pinned.hpp"

namespace tilelife::driver {
namespace {

struct KeepersReport {
  int error = 0;  // from starting the program
  ChildEnding ending;
};

// All that posix_spawn needs, made beforehand, as the copy of a process with threads should allocate nothing.
struct Launch : Pinned {
  std::string folder;
  std::vector<char*> arguments;
  std::vector<char*> variables;
  posix_spawn_file_actions_t files{};

  explicit Launch(ChildRequest& request) : folder("TMPDIR=" + request.temporary_folder) {
    for (std::string& word : request.arguments) arguments.push_back(word.data());
    arguments.push_back(nullptr);
    for (char** variable = environ; *variable != nullptr; ++variable) {
      if (!std::string_view(*variable).starts_with("TMPDIR=")) variables.push_back(*variable);
    }
    variables.insert(variables.end(), {folder.data(), nullptr});
    constexpr int kWriting = O_WRONLY | O_CREAT | O_APPEND;
    posix_spawn_file_actions_init(&files);
    posix_spawn_file_actions_addopen(&files, STDIN_FILENO, request.input.c_str(), O_RDONLY, 0);
    posix_spawn_file_actions_addopen(&files, STDOUT_FILENO, request.output.c_str(), kWriting, 0600);
    posix_spawn_file_actions_addopen(&files, STDERR_FILENO, request.errors.c_str(), kWriting, 0600);
  }
  ~Launch() { posix_spawn_file_actions_destroy(&files); }

  // In a group of its own, and with no signal blocked or ignored. Returns an errno, or 0.
  int start(pid_t& program) const {
    sigset_t signals;
    posix_spawnattr_t attributes;
    posix_spawnattr_init(&attributes);
    sigemptyset(&signals), posix_spawnattr_setsigmask(&attributes, &signals);
    sigfillset(&signals), posix_spawnattr_setsigdefault(&attributes, &signals);
    posix_spawnattr_setflags(&attributes,
                             POSIX_SPAWN_SETSIGMASK | POSIX_SPAWN_SETSIGDEF | POSIX_SPAWN_SETPGROUP);
    return posix_spawnp(&program, arguments[0], &files, &attributes, arguments.data(), variables.data());
  }
};

// A child's number cannot go to another process before it has been waited for.
void kill_own_children() {
  DIR* processes = opendir("/proc");
  if (processes == nullptr) return;
  // NOLINTNEXTLINE(concurrency-mt-unsafe): the keeper has one thread
  while (const dirent* entry = readdir(processes)) {
    const auto number = static_cast<pid_t>(std::strtol(entry->d_name, nullptr, 10));
    if (siginfo_t ignored; number > 0 && waitid(P_PID, number, &ignored, WEXITED | WNOHANG | WNOWAIT) == 0)
      kill(number, SIGKILL);
  }
  closedir(processes);
}

KeepersReport keep(const Launch& launch, pid_t parent) {
  sigset_t news;
  sigemptyset(&news), sigaddset(&news, SIGCHLD), sigaddset(&news, SIGTERM);
  setsid();
  prctl(PR_SET_CHILD_SUBREAPER, 1);
  prctl(PR_SET_PDEATHSIG, SIGTERM);
  KeepersReport report;
  pid_t program = 0;
  if (getppid() != parent || (report.error = launch.start(program)) != 0) return report;

  siginfo_t ended = {};
  while (sigwaitinfo(&news, nullptr) != SIGTERM &&
         waitid(P_PID, program, &ended, WEXITED | WNOHANG | WNOWAIT) == 0 && ended.si_pid == 0)
    continue;
  kill(-program, SIGKILL);
  kill(program, SIGKILL);
  waitpid(program, &report.ending.status, 0);
  for (pid_t reaped = 0; (reaped = waitpid(-1, nullptr, WNOHANG)) >= 0;) {
    if (reaped == 0) kill_own_children(), usleep(1000);
  }
  rusage usage = {};
  getrusage(RUSAGE_CHILDREN, &usage);
  for (const timeval time : {usage.ru_utime, usage.ru_stime})
    report.ending.busy_seconds += static_cast<double>(time.tv_sec) + static_cast<double>(time.tv_usec) / 1e6;
  return report;
}

}  // namespace

ChildEnding run_child(ChildRequest request, const std::function<bool()>& must_stop) {
  const Launch launch(request);
  const pid_t self = getpid();
  std::array<int, 2> ends{};
  if (pipe2(ends.data(), O_CLOEXEC) != 0) throw IoError("make", "a pipe", errno);
  // If this were ignored, as it may be at the start, no status could be had.
  static_cast<void>(std::signal(SIGCHLD, SIG_DFL));
  sigset_t all;
  sigset_t before;
  sigfillset(&all);
  pthread_sigmask(SIG_BLOCK, &all, &before);
  const pid_t keeper = fork();
  if (keeper == 0) {
    const KeepersReport report = keep(launch, self);
    _exit(write(ends[1], &report, sizeof report) == sizeof report ? 0 : 1);
  }
  KeepersReport report = {.error = keeper < 0 ? errno : 0, .ending = {SIGKILL}};
  pthread_sigmask(SIG_SETMASK, &before, nullptr);

  // Other keepers hold the pipe open, so one that has been killed is noticed only by asking.
  pollfd answer = {ends[0], POLLIN, 0};
  bool has_ended = keeper < 0;
  bool was_stopped = false;
  while (!has_ended && poll(&answer, 1, 10) <= 0) {
    has_ended = waitpid(keeper, nullptr, WNOHANG) != 0;
    if (!has_ended && must_stop()) was_stopped = true, kill(keeper, SIGTERM);
  }
  if (KeepersReport told; poll(&answer, 1, 0) > 0 && read(ends[0], &told, sizeof told) == sizeof told)
    report = told;
  while (!has_ended && waitpid(keeper, nullptr, 0) < 0 && errno == EINTR) continue;
  for (const int end : ends) close(end);
  if (report.error != 0)
    throw BadValue("cannot start " + in_quotes(request.arguments[0]) + ": " +
                   std::generic_category().message(report.error));
  return {report.ending.status, report.ending.busy_seconds, was_stopped};
}

}  // namespace tilelife::driver
