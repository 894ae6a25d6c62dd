/* The routines for devices. The host is the only one, and clang compiles a target region as a call. */
#include "openmp.h"
#include <errno.h>
#include <stdlib.h>
#include <string.h>

/* The host is numbered after the other devices. */
enum { OTHER_DEVICES = 0, HOST = OTHER_DEVICES };

static bool is_host(int device) { return device == HOST || device == omp_initial_device; }

WEAK int omp_get_num_devices(void) { return OTHER_DEVICES; }
WEAK int omp_get_device_num(void) { return HOST; }
WEAK int omp_get_initial_device(void) { return HOST; }
WEAK int omp_is_initial_device(void) { return true; }
WEAK void omp_set_default_device(int device) { self()->task->controls.device = device; }
WEAK int omp_get_default_device(void) { return self()->task->controls.device; }

WEAK void *omp_target_alloc(size_t bytes, int device) { return is_host(device) ? malloc(bytes) : NULL; }
WEAK void omp_target_free(void *memory, int device) { free(memory); }
WEAK int omp_target_is_present(const void *memory, int device) { return is_host(device); }

WEAK int omp_target_memcpy(void *to, const void *from, size_t bytes, size_t to_offset, size_t from_offset,
                           int to_device, int from_device) {
  if (!is_host(to_device) || !is_host(from_device)) return EINVAL;
  memmove((char *)to + to_offset, (const char *)from + from_offset, bytes);
  return 0;
}
