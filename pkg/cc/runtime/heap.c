/* Where malloc gets its memory. Growing a wasm memory takes up to a millisecond whatever the amount, and
 * malloc asks for one page at a time, so this grows it by an eighth and hands that out in parts. */
#include "runtime.h"
#include <stdint.h>
#include <unistd.h>

enum { PAGE = 65536, MAX_PAGES = 65536 };

static int grow_to(size_t pages) {
  return pages <= MAX_PAGES && __builtin_wasm_memory_grow(0, pages - __builtin_wasm_memory_size(0)) != SIZE_MAX;
}

WEAK void *sbrk(intptr_t increment) {
  extern char __heap_base[];
  static size_t end = (size_t)__heap_base;
  size_t pages = __builtin_wasm_memory_size(0);
  size_t start = end, needed = (start + increment + PAGE - 1) / PAGE;
  if (increment < 0 || (needed > pages && !grow_to(needed + pages / 8) && !grow_to(needed))) {
    errno = ENOMEM;
    return (void *)-1;
  }
  end += increment;
  return (void *)start;
}
