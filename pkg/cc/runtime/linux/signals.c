/* Signals that a rank sends to itself. Its handler runs at once in the sending thread, unless that has blocked it. */
#include "runtime.h"
#include "ksigaction.h"
#include <signal.h>
#include <stdint.h>
#include <string.h>
#include <unistd.h>

#define BIT(signal) (1UL << ((signal) - 1))

static const uint64_t IGNORED_BY_DEFAULT = BIT(SIGCHLD) | BIT(SIGCONT) | BIT(SIGURG) | BIT(SIGWINCH);
static const uint64_t UNBLOCKABLE = BIT(SIGKILL) | BIT(SIGSTOP);

static struct k_sigaction actions[_NSIG];
static _Thread_local uint64_t blocked, pending;

static void deliver(int signal) {
  struct k_sigaction action = actions[signal];
  if (action.handler == SIG_IGN || (action.handler == SIG_DFL && BIT(signal) & IGNORED_BY_DEFAULT)) return;
  if (action.handler == SIG_DFL) {
    char cause[80] = "the program was ended by a signal that it raised: ";
    strlcat(cause, strsignal(signal), sizeof cause);
    __tutti_fault(cause);
  }
  if (action.flags & SA_RESETHAND) actions[signal].handler = SIG_DFL;
  /* The signal is not blocked meanwhile, since a handler that leaves by siglongjmp could not unblock it. */
  if (!(action.flags & SA_SIGINFO)) return action.handler(signal);
  siginfo_t about = {.si_signo = signal, .si_code = SI_USER, .si_pid = getpid()};
  ((void (*)(int, siginfo_t *, void *))action.handler)(signal, &about, NULL);
}

static void deliver_pending(void) {
  for (uint64_t due; (due = pending & ~blocked);) {
    int signal = __builtin_ctzl(due) + 1;
    pending &= ~BIT(signal);
    deliver(signal);
  }
}

static long raise_here(int signal) {
  if ((unsigned)signal >= _NSIG) return -EINVAL;
  if (signal > 0) pending |= BIT(signal);
  deliver_pending();
  return 0;
}

SYSCALL(tkill, int thread, int signal) { return thread == gettid() || signal == 0 ? raise_here(signal) : -ENOTSUP; }
SYSCALL(kill, int process, int signal) { return process == 0 || process == getpid() ? raise_here(signal) : -ESRCH; }

SYSCALL(rt_sigaction, int signal, const struct k_sigaction *new, struct k_sigaction *old) {
  if (signal < 1 || signal >= _NSIG || (new && BIT(signal) & UNBLOCKABLE)) return -EINVAL;
  if (old) *old = actions[signal];
  if (new) actions[signal] = *new;
  return 0;
}

SYSCALL(rt_sigprocmask, int how, const uint64_t *set, uint64_t *old) {
  uint64_t before = blocked;
  if (set) blocked = (how == SIG_BLOCK ? before | *set : how == SIG_UNBLOCK ? before & ~*set : *set) & ~UNBLOCKABLE;
  if (old) *old = before;
  deliver_pending();
  return 0;
}

SYSCALL(rt_sigpending, uint64_t *set) { return *set = pending, 0; }
