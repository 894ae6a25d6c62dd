/* The table of file descriptors. */
#include "files.h"
#include "lock.h"
#include <fcntl.h>
#include <stdlib.h>

static struct open_file standard[] = {{0, O_RDONLY, 1}, {1, O_WRONLY, 1}, {2, O_WRONLY, 1}};
static struct open_file *table[MAX_DESCRIPTORS] = {&standard[0], &standard[1], &standard[2]};
static unsigned char close_on_exec[MAX_DESCRIPTORS];
static volatile int lock[1];

struct open_file *__tutti_file(int fd) { return (unsigned)fd < MAX_DESCRIPTORS ? table[fd] : NULL; }

static void release(struct open_file *file) {
  if (!file || __atomic_sub_fetch(&file->descriptors, 1, __ATOMIC_ACQ_REL) > 0) return;
  __wasi_fd_close(file->wasi);
  free(file->path);
  if (file < standard || file > &standard[2]) free(file);
}

/* Returns the file that was there. */
static struct open_file *place(int fd, struct open_file *file, int flags) {
  struct open_file *old = table[fd];
  if (file) __atomic_add_fetch(&file->descriptors, 1, __ATOMIC_RELAXED);
  table[fd] = file;
  close_on_exec[fd] = (flags & O_CLOEXEC) != 0;
  return old;
}

static long place_from(int fd, struct open_file *file, int flags) {
  LOCK(lock);
  while (fd < MAX_DESCRIPTORS && table[fd]) fd++;
  if (fd < MAX_DESCRIPTORS) place(fd, file, flags);
  UNLOCK(lock);
  return fd < MAX_DESCRIPTORS ? fd : -EMFILE;
}

static void replace(int fd, struct open_file *file, int flags) {
  LOCK(lock);
  struct open_file *old = place(fd, file, flags);
  UNLOCK(lock);
  release(old);
}

long __tutti_add_file(int wasi, int flags, char *path) {
  struct open_file *file = malloc(sizeof *file);
  if (!file) return __wasi_fd_close(wasi), free(path), -ENOMEM;
  *file = (struct open_file){wasi, flags & (O_ACCMODE | O_APPEND | O_NONBLOCK), 1, path};
  long fd = place_from(0, file, flags);
  release(file);
  return fd;
}

SYSCALL(close, int fd) {
  OPEN_FILE(file, fd);
  replace(fd, NULL, 0);
  return 0;
}

SYSCALL(dup, int fd) {
  OPEN_FILE(file, fd);
  return place_from(0, file, 0);
}

SYSCALL(dup3, int fd, int copy, int flags) {
  OPEN_FILE(file, fd);
  if ((unsigned)copy >= MAX_DESCRIPTORS) return -EBADF;
  if (copy == fd) return -EINVAL;
  replace(copy, file, flags);
  return copy;
}

static long set_flags(struct open_file *file, int flags) {
  enum { SETTABLE = O_APPEND | O_NONBLOCK };
  /* A stream refuses, and always appends. */
  __wasi_fd_fdstat_set_flags(file->wasi, flags & O_APPEND ? WASI_APPEND : 0);
  file->flags = (file->flags & ~SETTABLE) | (flags & SETTABLE);
  return 0;
}

SYSCALL(fcntl, int fd, int command, int argument) {
  OPEN_FILE(file, fd);
  switch (command) {
  case F_DUPFD:
  case F_DUPFD_CLOEXEC:
    if ((unsigned)argument >= MAX_DESCRIPTORS) return -EINVAL;
    return place_from(argument, file, command == F_DUPFD ? 0 : O_CLOEXEC);
  case F_GETFD: return close_on_exec[fd];
  case F_SETFD: return close_on_exec[fd] = argument & FD_CLOEXEC, 0;
  case F_GETFL: return file->flags;
  case F_SETFL: return set_flags(file, argument);
  case F_GETLK:
  case F_SETLK:
  case F_SETLKW: return -ENOLCK;
  default: return -EINVAL;
  }
}
