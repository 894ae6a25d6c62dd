/* A thread that the program has started, and the imports that run it (pkg/guest/threads). */
#pragma once
#include "threads.h"
#include "pthread_impl.h"

/* The start of the one block that also holds its keys' values, its thread-locals and its stack. */
struct thread {
  struct pthread pthread;
  void *(*start)(void *);
  void *argument;
  void *locals;
  struct thread *next_detached;
  int has_exited;
  /* What pthread_exit throws, so that C++ destructors run: an _Unwind_Exception of no language. */
  _Alignas(16) long unwinding[4];
};

/* Has a worker call __tutti_run_thread on this stack, then zero `exit_word` and wake those who wait on it.
 * Returns whether there was room for another thread. */
IMPORT(tutti, thread_spawn) int __tutti_spawn(Address thread, Address stack_low, Address stack_high, Address exit_word);

/* Calls a start routine, and catches `unwinding`. Programs cast these freely, and wasm itself would trap unless the
 * type were exact. */
IMPORT(tutti, thread_call) void *__tutti_call(Address start, void *argument, Address unwinding);

/* Ends the thread's present or next sleep. 0 is the main thread. */
IMPORT(tutti, thread_interrupt) void __tutti_interrupt(Address thread);

static inline int is_main(pthread_t thread) { return !thread->map_base; }

/* Runs the calling thread's destructors, and gives up what it holds. */
hidden void __tutti_end_thread(void);

/* Frees the detached threads that have ended. */
hidden void __tutti_free_detached(void);

/* Takes a thread out of the list of those that live. */
hidden void __tutti_unlist(pthread_t thread);
