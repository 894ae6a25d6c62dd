/* What a Linux process knows of itself and its machine. */
#include "files.h"
#include <string.h>
#include <sys/resource.h>
#include <sys/sysinfo.h>
#include <sys/utsname.h>
#include <unistd.h>

IMPORT(tutti, rank) int __tutti_rank(void);
IMPORT(tutti, hostname) void __tutti_hostname(Address name, unsigned size);

enum { PARENT = 1000, USER = 1000 };
static const size_t MEMORY_BYTES = 1UL << 32;

/* The linker's. */
extern char __stack_low[], __stack_high[];

SYSCALL(exit_group, int status) { __wasi_proc_exit(status); }

SYSCALL(getpid) { return PARENT + 1 + __tutti_rank(); }
SYSCALL(gettid) { return gettid(); }
SYSCALL(getppid) { return PARENT; }
SYSCALL(getpgid) { return PARENT; }
SYSCALL(getsid) { return PARENT; }
SYSCALL(getuid) { return USER; }
SYSCALL(geteuid) { return USER; }
SYSCALL(getgid) { return USER; }
SYSCALL(getegid) { return USER; }
SYSCALL(wait4) { return -ECHILD; }

SYSCALL(umask, mode_t mask) {
  static mode_t current = 022;
  return __atomic_exchange_n(&current, mask & 0777, __ATOMIC_RELAXED);
}

SYSCALL(uname, struct utsname *names) {
  *names = (struct utsname){.sysname = "Tutti", .machine = "wasm64"};
  __tutti_hostname(NARROW(names->nodename), sizeof names->nodename);
  return 0;
}

/* The limits are fixed. Asking for a lower one has no effect. */
SYSCALL(prlimit64, int process, int resource, const struct rlimit *new, struct rlimit *old) {
  if ((unsigned)resource >= RLIM_NLIMITS) return -EINVAL;
  rlim_t limit = resource == RLIMIT_STACK    ? __stack_high - __stack_low
                 : resource == RLIMIT_NOFILE ? MAX_DESCRIPTORS
                                             : RLIM_INFINITY;
  if (new && (new->rlim_cur > limit || new->rlim_max > limit)) return -EPERM;
  if (old) *old = (struct rlimit){limit, limit};
  return 0;
}

SYSCALL(sysinfo, struct sysinfo *about) {
  *about = (struct sysinfo){.totalram = MEMORY_BYTES, .freeram = MEMORY_BYTES - (size_t)sbrk(0), .procs = 1, .mem_unit = 1};
  return 0;
}

SYSCALL(getrandom, void *bytes, size_t length) {
  return __tutti_errno(__wasi_random_get(NARROW(bytes), length)) ?: (unsigned)length;
}

/* There is no shell. Programs that end in system("pause") still run. */
WEAK int system(const char *command) {
  errno = ENOSYS;
  return command ? -1 : 0;
}
