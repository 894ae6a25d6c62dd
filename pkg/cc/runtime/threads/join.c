/* Waiting for a thread to end. */
#include "thread.h"
#include <stdlib.h>

static int join(pthread_t thread, void **result, const struct timespec *deadline) {
  if (!thread || thread->self != thread) return ESRCH;
  if (thread == __pthread_self()) return EDEADLK;
  __pthread_testcancel();
  for (int state; (state = __atomic_load_n(&thread->detach_state, __ATOMIC_SEQ_CST)) != DT_EXITED;) {
    if (state == DT_DETACHED) return EINVAL;
    int error = __timedwait_cp(&thread->detach_state, state, CLOCK_REALTIME, deadline, 1);
    if (error == ETIMEDOUT || error == EINVAL) return error;
  }
  if (result) *result = thread->result;
  if (is_main(thread)) return 0;
  thread->self = NULL;
  __libc_free(thread);
  return 0;
}

int __pthread_join(pthread_t thread, void **result) { return join(thread, result, NULL); }

weak_alias(__pthread_join, pthread_join);
weak_alias(join, pthread_timedjoin_np);

WEAK int pthread_tryjoin_np(pthread_t thread, void **result) {
  return thread->detach_state == DT_JOINABLE ? EBUSY : join(thread, result, NULL);
}
