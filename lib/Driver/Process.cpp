// Subprocesses through posix_spawn: LLVM's own can neither read from a pipe nor be interrupted.

#include "acc2cuda/Driver/Process.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/SmallString.h"
#include "llvm/Support/Errno.h"
#include "llvm/Support/FileSystem.h"

#include <csignal>
#include <cstring>
#include <fcntl.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

namespace acc2cuda {

static constexpr int Interrupts[] = {SIGINT, SIGTERM, SIGHUP};

// A signal handler can reach nothing but globals.
static volatile std::sig_atomic_t PendingInterrupt = 0;
static volatile std::sig_atomic_t RunningChild = 0;

static void deferInterrupt(int Signal) {
  PendingInterrupt = Signal;
  if (RunningChild != 0)
    kill(RunningChild, Signal);
}

/// A signal that the caller of the build ignores, as nohup does, stays ignored.
static void handleInterrupts(void (*Handler)(int)) {
  for (const int Signal : Interrupts)
    if (std::signal(Signal, Handler) == SIG_IGN)
      std::signal(Signal, SIG_IGN);
}

DeferredInterrupts::DeferredInterrupts() { handleInterrupts(deferInterrupt); }

DeferredInterrupts::~DeferredInterrupts() {
  handleInterrupts(SIG_DFL);
  if (PendingInterrupt != 0)
    std::raise(PendingInterrupt);
}

bool DeferredInterrupts::pending() { return PendingInterrupt != 0; }

static llvm::Expected<pid_t> start(const Arguments &Command,
                                   const posix_spawn_file_actions_t *Redirections) {
  std::vector<char *> Words;
  for (const std::string &Word : Command)
    Words.push_back(const_cast<char *>(Word.c_str()));
  Words.push_back(nullptr);
  pid_t Child = 0;
  if (const int Why = posix_spawnp(&Child, Words[0], Redirections, nullptr, Words.data(), environ))
    return llvm::createStringError("cannot run '" + Command[0] + "': " + std::strerror(Why));
  return Child;
}

static llvm::Expected<int> finish(pid_t Child, const std::string &Program) {
  RunningChild = Child;
  if (PendingInterrupt != 0)
    kill(Child, PendingInterrupt);
  int Status = 0;
  const pid_t Ended = llvm::sys::RetryAfterSignal(-1, waitpid, Child, &Status, 0);
  RunningChild = 0;
  if (PendingInterrupt != 0)
    return llvm::createStringError("interrupted");
  if (Ended != Child)
    return llvm::createStringError("cannot wait for '" + Program + "': " + std::strerror(errno));
  if (WIFSIGNALED(Status) && WTERMSIG(Status) == SIGPIPE)
    return 128 + SIGPIPE; // Whoever was reading has had enough, and wants no message.
  if (WIFSIGNALED(Status))
    return llvm::createStringError("'" + Program + "' was ended: " + strsignal(WTERMSIG(Status)));
  return WEXITSTATUS(Status);
}

llvm::Expected<int> runProgram(const Arguments &Command) {
  auto Child = start(Command, nullptr);
  if (!Child)
    return Child.takeError();
  return finish(*Child, Command[0]);
}

llvm::Expected<Captured> captureProgram(const Arguments &Command) {
  int Pipe[2];
  if (pipe2(Pipe, O_CLOEXEC) != 0)
    return llvm::errorCodeToError(llvm::errnoAsErrorCode());
  posix_spawn_file_actions_t Redirections;
  posix_spawn_file_actions_init(&Redirections);
  posix_spawn_file_actions_adddup2(&Redirections, Pipe[1], STDOUT_FILENO);
  posix_spawn_file_actions_adddup2(&Redirections, Pipe[1], STDERR_FILENO);
  auto Child = start(Command, &Redirections);
  posix_spawn_file_actions_destroy(&Redirections);
  close(Pipe[1]);

  llvm::SmallString<0> Text;
  llvm::Error Unread = llvm::sys::fs::readNativeFileToEOF(Pipe[0], Text);
  close(Pipe[0]);
  auto Status = Child ? finish(*Child, Command[0]) : Child.takeError();
  if (llvm::Error Failure = llvm::joinErrors(Status.takeError(), std::move(Unread)))
    return Failure;
  return Captured{*Status, std::string(Text)};
}

} // namespace acc2cuda
