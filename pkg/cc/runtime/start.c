/* Starts the program: its first thread, its arguments and environment, its constructors and then main. */
#include "wasi.h"
#include "pthread_impl.h"
#include "syscall.h"
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum { ROOM_ABOVE_MAIN = 64 << 10 };

int __main_void(void);
void __wasm_call_ctors(void);

static struct pthread main_thread = {
    .self = &main_thread,
    .prev = &main_thread,
    .next = &main_thread,
    .detach_state = DT_JOINABLE,
    .locale = &libc.global_locale,
    .robust_list.head = &main_thread.robust_list.head,
};

/* Each further thread sets its own. */
_Thread_local uintptr_t __thread_pointer = (uintptr_t)&main_thread;

int __tutti_argc;
char **__tutti_argv;

/* WASI's list of strings, with a null pointer after the last. */
static inline char **strings(int (*measure)(Address, Address), int (*get)(Address, Address), int *count) {
  uint32_t bytes;
  measure(NARROW(count), NARROW(&bytes));
  char **list = __libc_calloc(1, (*count + 1) * sizeof *list + bytes);
  if (!list) __tutti_fault("there is no memory for the program's arguments and environment");
  get(NARROW(list), NARROW(list + *count + 1));
  /* Widened in place, so from the end. */
  for (int i = *count - 1; i >= 0; i--) {
    Address start;
    memcpy(&start, (Address *)list + i, sizeof start);
    list[i] = (char *)(uintptr_t)start;
  }
  return list;
}

/* Called before input is read, so that a prompt shows, and when the program fails. */
void __tutti_flush(void) { fflush(stdout); }

void _start(void) {
  static size_t no_auxiliary_values[2];
  libc.auxv = no_auxiliary_values;
  libc.page_size = PAGESIZE;
  libc.can_do_threads = 1;
  main_thread.tid = __syscall(SYS_getpid);

  int variables;
  __environ = strings(__wasi_environ_sizes_get, __wasi_environ_get, &variables);
  __tutti_argv = strings(__wasi_args_sizes_get, __wasi_args_get, &__tutti_argc);
  __progname_full = __tutti_argv[0] ?: "";
  char *slash = strrchr(__progname_full, '/');
  __progname = slash ? slash + 1 : __progname_full;

  /* A line longer than the buffer leaves in pieces, between which another rank may print. */
  static char line[1 << 16];
  setvbuf(stdout, line, _IOLBF, sizeof line);

  /* On Linux the environment lies above main's frame, and takes the damage of a small overrun. Here the program's
   * constants would. */
  char *volatile above_main = __builtin_alloca(ROOM_ABOVE_MAIN);
  (void)above_main;

  __wasm_call_ctors();
  exit(__main_void());
}
