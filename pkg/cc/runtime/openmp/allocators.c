/* Allocators, which clang also uses for the allocate directive and for depobj. There is one kind of memory, so an
 * allocator is only an alignment. */
#include "openmp.h"
#include <stdlib.h>
#include <string.h>

/* The handle of a program's own allocator is its alignment, with this bit. */
static const omp_uintptr_t OWN = (omp_uintptr_t)1 << 63;

/* Gives the null allocator for what cannot be honoured, as the standard asks. */
WEAK omp_allocator_handle_t omp_init_allocator(omp_memspace_handle_t space, int count, const omp_alloctrait_t traits[]) {
  omp_uintptr_t alignment = 1;
  for (const omp_alloctrait_t *trait = traits; trait < traits + count; trait++) {
    if (trait->value == omp_atv_default) continue;
    if (trait->key == omp_atk_alignment) alignment = trait->value;
    if (trait->key == omp_atk_pool_size || (trait->key == omp_atk_pinned && trait->value)) return omp_null_allocator;
  }
  return __builtin_popcountl(alignment) == 1 ? OWN | alignment : omp_null_allocator;
}

WEAK void omp_destroy_allocator(omp_allocator_handle_t allocator) {}
WEAK omp_allocator_handle_t omp_get_default_allocator(void) { return self()->task->controls.allocator; }

WEAK void omp_set_default_allocator(omp_allocator_handle_t allocator) {
  self()->task->controls.allocator = allocator ?: omp_default_mem_alloc;
}

WEAK void *omp_aligned_alloc(size_t alignment, size_t bytes, omp_allocator_handle_t allocator) {
  if (!allocator) allocator = omp_get_default_allocator();
  if (allocator & OWN) alignment = MAX(alignment, allocator & ~OWN);
  void *memory;
  return bytes > 0 && posix_memalign(&memory, MAX(alignment, _Alignof(max_align_t)), bytes) == 0 ? memory : NULL;
}

WEAK void *omp_aligned_calloc(size_t alignment, size_t count, size_t size, omp_allocator_handle_t allocator) {
  size_t bytes;
  void *memory = __builtin_mul_overflow(count, size, &bytes) ? NULL : omp_aligned_alloc(alignment, bytes, allocator);
  return memory ? memset(memory, 0, bytes) : NULL;
}

WEAK void *omp_alloc(size_t bytes, omp_allocator_handle_t allocator) { return omp_aligned_alloc(1, bytes, allocator); }

WEAK void *omp_calloc(size_t count, size_t size, omp_allocator_handle_t allocator) {
  return omp_aligned_calloc(1, count, size, allocator);
}

WEAK void omp_free(void *memory, omp_allocator_handle_t allocator) { free(memory); }

void *__kmpc_aligned_alloc(int32_t global_thread, size_t alignment, size_t bytes, omp_allocator_handle_t allocator) {
  void *memory = omp_aligned_alloc(alignment, MAX(bytes, 1), allocator);
  if (!memory) __tutti_fault("OpenMP ran out of memory");
  return memory;
}

void *__kmpc_alloc(int32_t global_thread, size_t bytes, omp_allocator_handle_t allocator) {
  return __kmpc_aligned_alloc(global_thread, 1, bytes, allocator);
}

void __kmpc_free(int32_t global_thread, void *memory, omp_allocator_handle_t allocator) { free(memory); }

omp_allocator_handle_t __kmpc_init_allocator(int32_t global_thread, omp_memspace_handle_t space, int32_t count,
                                             const omp_alloctrait_t *traits) {
  return omp_init_allocator(space, count, traits);
}

void __kmpc_destroy_allocator(int32_t global_thread, omp_allocator_handle_t allocator) {}
