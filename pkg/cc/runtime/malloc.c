/* The allocator's entry points, over Doug Lea's malloc. They lock only while there are several threads. */
#include "runtime.h"
#include "libc.h"
#include "lock.h"
#include <malloc.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

void *__dlmalloc(size_t bytes), *__dlrealloc(void *block, size_t bytes), *__dlmemalign(size_t alignment, size_t bytes);
void __dlfree(void *block);
size_t __dlmalloc_usable_size(void *block);

static volatile int lock[1];

static inline void enter(void) {
  if (libc.need_locks) LOCK(lock);
}

static inline void leave(void) {
  if (lock[0] < 0) UNLOCK(lock);
}

/* The allocator calls this when its records make no sense. */
_Noreturn void __tutti_heap_fault(void) {
  __tutti_fault("the heap is damaged: a block was freed twice, did not come from malloc, or was written past its end");
}

/* A long block takes whole cache lines, with its header. Arrays that follow each other then lie alike within their
 * lines, as on Linux, and a copy from one to the other runs at full speed. */
static inline size_t padded(size_t bytes) {
  enum { LONG = 4096, LINE = 64, HEADER = sizeof(size_t) };
  return bytes < LONG || bytes > UINT32_MAX ? bytes : (bytes + HEADER + LINE - 1) / LINE * LINE - HEADER;
}

void *__libc_malloc(size_t bytes) {
  enter();
  void *block = __dlmalloc(padded(bytes));
  leave();
  return block;
}

void __libc_free(void *block) {
  enter();
  __dlfree(block);
  leave();
}

void *__libc_realloc(void *old, size_t bytes) {
  if (old && bytes == 0) return __libc_free(old), NULL;
  enter();
  void *block = __dlrealloc(old, bytes);
  leave();
  return block;
}

/* What lies beyond the heap's old end is zero already, and costs nothing until it is touched. */
void *__libc_calloc(size_t count, size_t size) {
  enum { WORTH_ASKING = 1 << 16 };
  size_t bytes;
  if (__builtin_mul_overflow(count, size, &bytes)) return errno = ENOMEM, NULL;
  enter();
  uintptr_t fresh = bytes < WORTH_ASKING ? UINTPTR_MAX : (uintptr_t)sbrk(0);
  char *block = __dlmalloc(padded(bytes));
  leave();
  if (!block || (uintptr_t)block >= fresh) return block;
  return memset(block, 0, fresh - (uintptr_t)block < bytes ? fresh - (uintptr_t)block : bytes);
}

void *__libc_memalign(size_t alignment, size_t bytes) {
  enter();
  void *block = __dlmemalign(alignment, bytes);
  leave();
  return block;
}

weak_alias(__libc_malloc, malloc);
weak_alias(__libc_free, free);
weak_alias(__libc_realloc, realloc);
weak_alias(__libc_calloc, calloc);
weak_alias(__libc_memalign, memalign);

WEAK void *aligned_alloc(size_t alignment, size_t bytes) { return memalign(alignment, bytes); }

WEAK int posix_memalign(void **into, size_t alignment, size_t bytes) {
  if (alignment < sizeof(void *) || alignment & (alignment - 1)) return EINVAL;
  void *block = memalign(alignment, bytes);
  if (block) *into = block;
  return block ? 0 : ENOMEM;
}

WEAK void *reallocarray(void *old, size_t count, size_t size) {
  size_t bytes;
  return realloc(old, __builtin_mul_overflow(count, size, &bytes) ? SIZE_MAX : bytes);
}

WEAK size_t malloc_usable_size(void *block) { return __dlmalloc_usable_size(block); }

WEAK struct mallinfo2 mallinfo2(void) {
  struct mallinfo2 __dlmallinfo(void);
  enter();
  struct mallinfo2 about = __dlmallinfo();
  leave();
  return about;
}

WEAK struct mallinfo mallinfo(void) {
  struct mallinfo2 about = mallinfo2();
  return (struct mallinfo){.arena = about.arena, .ordblks = about.ordblks, .uordblks = about.uordblks, .fordblks = about.fordblks};
}

/* There is nothing to tune, and a wasm memory never shrinks. */
WEAK int mallopt(int parameter, int value) { return 1; }
WEAK int malloc_trim(size_t pad) { return 0; }
