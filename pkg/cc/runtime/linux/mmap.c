/* Mappings as blocks of the heap. A file is read when it is mapped, and a shared one is written back when it is
 * synchronised or unmapped, and at exit. Protections have no effect. */
#include "files.h"
#include "lock.h"
#include "syscall.h"
#include <fcntl.h>
#include <limits.h>
#include <stdlib.h>
#include <sys/mman.h>

enum { NO_FILE = -1 };

/* It lies at the start of its block, before the first whole page. */
struct mapping {
  struct mapping *next;
  char *start;
  size_t length;
  /* Pages may be unmapped piecemeal. The block is freed when all are. */
  size_t still_mapped;
  int fd;
  off_t offset;
};

static struct mapping *mappings;
static volatile int lock[1];

static size_t whole_pages(size_t bytes) { return (bytes + PAGESIZE - 1) & -(size_t)PAGESIZE; }

/* Reads or writes the part of the mapping that the file covers. */
static long transfer(long call, int fd, const struct mapping *mapping, char *start, size_t length) {
  struct stat about;
  long error = __syscall(SYS_fstat, fd, &about);
  if (error) return error;
  off_t at = mapping->offset + (start - mapping->start), end = at + length;
  if (end > about.st_size) end = about.st_size;
  for (long done; at < end; at += done, start += done)
    if ((done = __syscall(call, fd, start, end - at, at)) <= 0) return done;
  return 0;
}

static long write_back(const struct mapping *mapping, char *start, size_t length) {
  return mapping->fd == NO_FILE ? 0 : transfer(SYS_pwrite64, mapping->fd, mapping, start, length);
}

static void write_all_back(void) {
  for (struct mapping *each = mappings; each; each = each->next) write_back(each, each->start, each->length);
}

static long load(struct mapping *mapping, int fd, int is_written_back) {
  static int exit_knows;
  OPEN_FILE(file, fd);
  if (is_written_back && (file->flags & O_ACCMODE) != O_RDWR) return -EACCES;
  long error = transfer(SYS_pread64, fd, mapping, mapping->start, mapping->length);
  if (error || !is_written_back) return error;
  if (!__atomic_exchange_n(&exit_knows, 1, __ATOMIC_RELAXED)) atexit(write_all_back);
  mapping->fd = __syscall(SYS_dup, fd);
  return mapping->fd < 0 ? mapping->fd : 0;
}

SYSCALL(mmap, void *hint, size_t length, int protection, int flags, int fd, off_t offset) {
  if (length == 0 || offset < 0 || flags & MAP_FIXED) return -EINVAL;
  length = whole_pages(length);
  struct mapping *mapping = calloc(1, sizeof *mapping + PAGESIZE + length);
  if (!mapping) return -ENOMEM;
  *mapping = (struct mapping){NULL, (char *)whole_pages((size_t)(mapping + 1)), length, length, NO_FILE, offset};
  long error = flags & MAP_ANONYMOUS ? 0 : load(mapping, fd, flags & MAP_SHARED && protection & PROT_WRITE);
  if (error) return free(mapping), error;
  LOCK(lock);
  mapping->next = mappings;
  mappings = mapping;
  UNLOCK(lock);
  return (long)mapping->start;
}

/* The link to the mapping that holds `start`. `length` is cut to what it holds from there. */
static struct mapping **find(char *start, size_t *length) {
  struct mapping **link = &mappings;
  while (*link && (size_t)(start - (*link)->start) >= (*link)->length) link = &(*link)->next;
  size_t left = *link ? (*link)->start + (*link)->length - start : 0;
  *length = *length < left ? whole_pages(*length) : left;
  return link;
}

SYSCALL(msync, char *start, size_t length) {
  LOCK(lock);
  struct mapping *mapping = *find(start, &length);
  long error = mapping ? write_back(mapping, start, length) : -ENOMEM;
  UNLOCK(lock);
  return error;
}

SYSCALL(munmap, char *start, size_t length) {
  if (length == 0 || (size_t)start % PAGESIZE) return -EINVAL;
  LOCK(lock);
  struct mapping **link = find(start, &length), *mapping = *link;
  long error = mapping ? write_back(mapping, start, length) : 0;
  int is_gone = mapping && (length == mapping->length || (mapping->still_mapped -= length) == 0);
  if (is_gone) *link = mapping->next;
  UNLOCK(lock);
  if (!is_gone) return error;
  if (mapping->fd != NO_FILE) __syscall(SYS_close, mapping->fd);
  free(mapping);
  return error;
}

SYSCALL(mprotect) { return 0; }
SYSCALL(madvise) { return 0; }
SYSCALL(mlock) { return 0; }
SYSCALL(munlock) { return 0; }
SYSCALL(mlockall) { return 0; }
SYSCALL(munlockall) { return 0; }
