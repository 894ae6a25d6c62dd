/* pthread_cancel. Nothing can interrupt wasm code, so a thread acts on it only at a cancellation point. */
#include "thread.h"

/* A wait on a condition masks cancellation, since it must first lock its mutex again. */
static long act_on_cancel(pthread_t self) {
  if (self->canceldisable == PTHREAD_CANCEL_ENABLE) __pthread_exit(PTHREAD_CANCELED);
  self->canceldisable = PTHREAD_CANCEL_DISABLE;
  return -ECANCELED;
}

static int is_cancelled(pthread_t thread) {
  a_barrier();
  return thread->cancel && thread->canceldisable != PTHREAD_CANCEL_DISABLE;
}

/* A system call that is a cancellation point. */
long __syscall_cp_c(long call, long a, long b, long c, long d, long e, long f) {
  pthread_t self = __pthread_self();
  if (call != SYS_close && is_cancelled(self)) return act_on_cancel(self);
  long result = __syscall(call, a, b, c, d, e, f);
  int was_cut_short = result == -EINTR || call == SYS_nanosleep || call == SYS_clock_nanosleep;
  return was_cut_short && is_cancelled(self) ? act_on_cancel(self) : result;
}

void __testcancel(void) {
  pthread_t self = __pthread_self();
  if (self->cancel && self->canceldisable == PTHREAD_CANCEL_ENABLE) act_on_cancel(self);
}

WEAK int pthread_cancel(pthread_t thread) {
  a_store(&thread->cancel, 1);
  if (thread == __pthread_self()) {
    if (thread->cancelasync) __testcancel();
  } else if (is_cancelled(thread)) {
    __tutti_interrupt(is_main(thread) ? 0 : NARROW(thread));
  }
  return 0;
}
