/* Ending a thread, and freeing it. It cannot free its own stack, so its joiner does, or else a later pthread_create. */
#include "thread.h"
#include "lock.h"
#include <math.h>
#include <stddef.h>
#include <stdlib.h>

/* Each does nothing unless the program links it. */
static void nothing(void) {}
weak_alias(nothing, __pthread_tsd_run_dtors);
weak_alias(nothing, __do_orphaned_stdio_locks);

/* Guards the list of threads that live, and that of detached ones that have ended or are about to. */
static volatile int list_lock[1];
static struct thread *detached;

void __tl_lock(void) { LOCK(list_lock); }
void __tl_unlock(void) { UNLOCK(list_lock); }

void __do_cleanup_push(struct __ptcb *handler) {
  handler->__next = __pthread_self()->cancelbuf;
  __pthread_self()->cancelbuf = handler;
}

void __do_cleanup_pop(struct __ptcb *handler) { __pthread_self()->cancelbuf = handler->__next; }

void __tutti_unlist(pthread_t thread) {
  __tl_lock();
  thread->next->prev = thread->prev;
  thread->prev->next = thread->next;
  int others = --libc.threads_minus_1;
  __tl_unlock();
  if (others == 0) __tutti_futex_wake(&libc.threads_minus_1, 1);
}

/* The next thread to lock a robust mutex learns that its owner died. Any other stays locked. */
static void abandon_mutexes(pthread_t self) {
  enum { OWNER_DIED = 0x40000000 };
  for (volatile void *volatile *link; (link = self->robust_list.head) != &self->robust_list.head;) {
    pthread_mutex_t *mutex = (void *)((char *)link - offsetof(pthread_mutex_t, _m_next));
    self->robust_list.head = *link;
    a_store(&mutex->_m_lock, OWNER_DIED);
    __tutti_futex_wake(&mutex->_m_lock, 1);
  }
}

void __tutti_end_thread(void) {
  pthread_t self = __pthread_self();
  self->canceldisable = PTHREAD_CANCEL_DISABLE;
  __pthread_tsd_run_dtors();
  abandon_mutexes(self);
  __do_orphaned_stdio_locks();
  if (is_main(self)) return;
  __tutti_unlist(self);
  if (a_cas(&self->detach_state, DT_JOINABLE, DT_EXITING) != DT_DETACHED) return;
  __tl_lock();
  ((struct thread *)self)->next_detached = detached;
  detached = (struct thread *)self;
  __tl_unlock();
}

void __tutti_free_detached(void) {
  __tl_lock();
  for (struct thread **link = &detached, *thread; (thread = *link);) {
    if (thread->pthread.detach_state == DT_EXITED) *link = thread->next_detached, __libc_free(thread);
    else link = &thread->next_detached;
  }
  __tl_unlock();
}

_Noreturn void __pthread_exit(void *result) {
  pthread_t self = __pthread_self();
  self->canceldisable = PTHREAD_CANCEL_DISABLE;
  for (struct __ptcb *handler; (handler = self->cancelbuf);) {
    self->cancelbuf = handler->__next;
    handler->__f(handler->__x);
  }
  self->result = result;
  if (!is_main(self)) {
    enum { CPP_EXCEPTION };
    ((struct thread *)self)->has_exited = 1;
    __builtin_wasm_throw(CPP_EXCEPTION, ((struct thread *)self)->unwinding);
  }

  /* The program lives until its last thread has ended. */
  __tutti_end_thread();
  a_store(&self->detach_state, DT_EXITED);
  __tutti_futex_wake(&self->detach_state, INT_MAX);
  for (int others; (others = __atomic_load_n(&libc.threads_minus_1, __ATOMIC_SEQ_CST));)
    __tutti_futex_wait(&libc.threads_minus_1, others, INFINITY);
  exit(0);
}

weak_alias(__pthread_exit, pthread_exit);
