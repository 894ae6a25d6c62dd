/* Starting a thread. */
#include "thread.h"
#include "stdio_impl.h"
#include <stdlib.h>
#include <string.h>

/* The linker's. It fills a block with the thread-locals' first values, and makes it the calling thread's. */
void __wasm_init_tls(void *block);

/* Each is null or zero unless the program links it. */
static FILE *volatile no_file;
weak_alias(no_file, __stdin_used);
weak_alias(no_file, __stdout_used);
weak_alias(no_file, __stderr_used);
static volatile size_t no_keys;
weak_alias(no_keys, __pthread_tsd_size);
static void *no_values[1];
weak_alias(no_values, __pthread_tsd_main);

enum {
  STACK_ALIGNMENT = 16,
  /* Added to the size that is asked for, since a frame here may be larger than natively. */
  STACK_SLACK = 32 << 10,
  /* Beneath the stack. A function that calls no other may use a little there unchecked. */
  RED_ZONE = 256,
};

static char *align(void *address, size_t alignment) { return (char *)(((uintptr_t)address + alignment - 1) & -alignment); }

static void lock_from_now(FILE *file) {
  if (file && file->lock < 0) file->lock = 0;
}

static void become_threaded(void) {
  for (FILE *file = *__ofl_lock(); file; file = file->next) lock_from_now(file);
  __ofl_unlock();
  lock_from_now(__stdin_used);
  lock_from_now(__stdout_used);
  lock_from_now(__stderr_used);
  __pthread_self()->tsd = __pthread_tsd_main;
  libc.threaded = libc.need_locks = 1;
}

static struct thread *allocate(const pthread_attr_t *attributes) {
  size_t locals_alignment = __builtin_wasm_tls_align();
  size_t zeroed = sizeof(struct thread) + __pthread_tsd_size;
  size_t stack_size = attributes->_a_stacksize ?: __default_stacksize;
  size_t own_stack = attributes->_a_stackaddr ? 0 : RED_ZONE + STACK_SLACK + stack_size + STACK_ALIGNMENT;
  size_t size = zeroed + locals_alignment + __builtin_wasm_tls_size() + own_stack;
  struct thread *thread = __libc_malloc(size);
  if (!thread) return NULL;
  memset(thread, 0, zeroed);
  thread->locals = align((char *)thread + zeroed, locals_alignment);

  static int started;
  pthread_t self = &thread->pthread;
  self->self = self;
  self->tid = __syscall(SYS_getpid) + __atomic_add_fetch(&started, 1, __ATOMIC_RELAXED);
  self->detach_state = attributes->_a_detach ? DT_DETACHED : DT_JOINABLE;
  self->map_base = (unsigned char *)thread;
  self->map_size = size;
  self->stack = (void *)((attributes->_a_stackaddr ?: (uintptr_t)thread + size) & -STACK_ALIGNMENT);
  self->stack_size = stack_size;
  self->tsd = (void **)(thread + 1);
  self->robust_list.head = &self->robust_list.head;
  self->locale = &libc.global_locale;
  return thread;
}

int __pthread_create(pthread_t *restrict into, const pthread_attr_t *restrict attributes, void *(*start)(void *),
                     void *restrict argument) {
  static const pthread_attr_t defaults;
  if (!attributes || attributes == __ATTRP_C11_THREAD) attributes = &defaults;
  if (!libc.threaded) become_threaded();
  __tutti_free_detached();
  struct thread *thread = allocate(attributes);
  if (!thread) return EAGAIN;
  thread->start = start;
  thread->argument = argument;

  pthread_t self = __pthread_self(), new = &thread->pthread;
  char *stack_low = (char *)new->stack - new->stack_size + (attributes->_a_stackaddr ? RED_ZONE : -STACK_SLACK);
  /* As under glibc, the thread finds its own id in the program's variable. */
  *into = new;
  __tl_lock();
  new->next = self->next;
  new->prev = self;
  new->next->prev = self->next = new;
  libc.threads_minus_1++;
  __tl_unlock();
  if (__tutti_spawn(NARROW(thread), NARROW(stack_low), NARROW(new->stack), NARROW(&new->detach_state))) return 0;
  __tutti_unlist(new);
  __libc_free(thread);
  return EAGAIN;
}

weak_alias(__pthread_create, pthread_create);

/* Apart from its caller, which might read the address of the thread-locals before that is set. */
__attribute__((__noinline__)) static void run(struct thread *thread) {
  __thread_pointer = (uintptr_t)thread;
  void *result = __tutti_call(NARROW(thread->start), thread->argument, NARROW(thread->unwinding));
  if (!thread->has_exited) thread->pthread.result = result;
  __tutti_end_thread();
}

__attribute__((export_name("__tutti_run_thread"))) void __tutti_run_thread(Address address) {
  struct thread *thread = (struct thread *)(uintptr_t)address;
  __wasm_init_tls(thread->locals);
  run(thread);
}
