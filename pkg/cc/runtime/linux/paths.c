/* The system calls that take a path, and the current folder, which WASI lacks. */
#include "files.h"
#include "syscall.h"
#include <fcntl.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>
#include <unistd.h>

static char cwd[PATH_MAX] = "/";

/* The host writes the current folder here before the program starts. */
Address __tutti_cwd(void) { return NARROW(cwd); }

/* An absolute path. */
struct path {
  size_t length;
  char text[2 * PATH_MAX];
};

/* As WASI takes it: from the root, without the first slash. */
#define FROM_ROOT(path) NARROW((path).text + 1), (path).length - 1

static long resolve(struct path *path, int folder, const char *name) {
  if (!name) return -EFAULT;
  if (!*name) return -ENOENT;
  if (strnlen(name, PATH_MAX) == PATH_MAX) return -ENAMETOOLONG;
  const char *base = *name == '/' ? "/" : cwd;
  if (*name != '/' && folder != AT_FDCWD) {
    OPEN_FILE(file, folder);
    if (!(base = file->path)) return -ENOTDIR;
    if (strlen(base) >= PATH_MAX) return -ENAMETOOLONG;
  }
  while (*name == '/') name++;
  char *end = stpcpy(path->text, base);
  if (end[-1] != '/') *end++ = '/';
  path->length = stpcpy(end, *name ? name : ".") - path->text;
  return 0;
}

/* Declares a path, or leaves the system call. */
#define RESOLVE(variable, folder, name) \
  struct path variable;                 \
  for (long error = resolve(&variable, folder, name); error;) return error

static int lookup(int at_flags) { return at_flags & AT_SYMLINK_NOFOLLOW ? 0 : WASI_FOLLOW_LINKS; }

SYSCALL(openat, int folder, const char *name, int flags) {
  if ((flags & O_TMPFILE) == O_TMPFILE) return -EOPNOTSUPP;
  RESOLVE(path, folder, name);
  int access = flags & O_ACCMODE, wasi;
  int how = (flags & O_CREAT ? WASI_CREATE : 0) | (flags & O_DIRECTORY ? WASI_ONLY_FOLDER : 0) |
            (flags & O_EXCL ? WASI_EXCLUSIVE : 0) | (flags & O_TRUNC ? WASI_TRUNCATE : 0);
  int rights = WASI_MAY_SEEK | (access == O_WRONLY ? 0 : WASI_MAY_READ) | (access & (O_WRONLY | O_RDWR) ? WASI_MAY_WRITE : 0);
  long error = __tutti_errno(__wasi_path_open(WASI_ROOT, flags & O_NOFOLLOW ? 0 : WASI_FOLLOW_LINKS, FROM_ROOT(path), how,
                                              rights, rights, flags & O_APPEND ? WASI_APPEND : 0, NARROW(&wasi)));
  /* A real disk opens a folder as if it were a file. */
  struct wasi_filestat about;
  if (!error && access == O_RDONLY && !how && !__wasi_fd_filestat_get(wasi, NARROW(&about)) && about.type == WASI_FOLDER)
    __wasi_fd_close(wasi), error = -EISDIR;
  if (error == -EISDIR && access == O_RDONLY && !how) return sys_openat(folder, name, flags | O_DIRECTORY);
  return error ?: __tutti_add_file(wasi, flags, flags & O_DIRECTORY ? strdup(path.text) : NULL);
}

SYSCALL(newfstatat, int folder, const char *name, struct stat *into, int flags) {
  if (flags & AT_EMPTY_PATH && !*name) return __syscall(SYS_fstat, folder, into);
  RESOLVE(path, folder, name);
  struct wasi_filestat about;
  long error = __tutti_errno(__wasi_path_filestat_get(WASI_ROOT, lookup(flags), FROM_ROOT(path), NARROW(&about)));
  if (!error) __tutti_convert_stat(&about, into);
  return error;
}

SYSCALL(faccessat, int folder, const char *name, int mode) {
  struct stat about;
  return sys_newfstatat(folder, name, &about, 0) ?: mode & X_OK && !(about.st_mode & S_IXUSR) ? -EACCES : 0;
}

/* Permissions are not kept. */
SYSCALL(fchmodat, int folder, const char *name) { return sys_faccessat(folder, name, F_OK); }

SYSCALL(truncate, const char *name, off_t size) {
  long fd = sys_openat(AT_FDCWD, name, O_WRONLY);
  if (fd < 0) return fd;
  long result = __syscall(SYS_ftruncate, fd, size);
  __syscall(SYS_close, fd);
  return result;
}

SYSCALL(mkdirat, int folder, const char *name) {
  RESOLVE(path, folder, name);
  return __tutti_errno(__wasi_path_create_directory(WASI_ROOT, FROM_ROOT(path)));
}

SYSCALL(unlinkat, int folder, const char *name, int flags) {
  RESOLVE(path, folder, name);
  return __tutti_errno((flags & AT_REMOVEDIR ? __wasi_path_remove_directory : __wasi_path_unlink_file)(WASI_ROOT, FROM_ROOT(path)));
}

SYSCALL(renameat, int old_folder, const char *old_name, int new_folder, const char *new_name) {
  RESOLVE(old, old_folder, old_name);
  RESOLVE(new, new_folder, new_name);
  return __tutti_errno(__wasi_path_rename(WASI_ROOT, FROM_ROOT(old), WASI_ROOT, FROM_ROOT(new)));
}

/* As on a file system that has no links. */
SYSCALL(linkat) { return -EPERM; }
SYSCALL(symlinkat) { return -EPERM; }

SYSCALL(readlinkat, int folder, const char *name, char *target, size_t room) {
  RESOLVE(path, folder, name);
  /* The host refuses to cut a target short. */
  char whole[PATH_MAX];
  uint32_t length;
  long error = __tutti_errno(__wasi_path_readlink(WASI_ROOT, FROM_ROOT(path), NARROW(whole), sizeof whole, NARROW(&length)));
  if (error) return error;
  if (length > room) length = room;
  memcpy(target, whole, length);
  return length;
}

SYSCALL(utimensat, int folder, const char *name, const struct timespec *times, int flags) {
  struct timespec now;
  clock_gettime(CLOCK_REALTIME, &now);
  uint64_t to[2];
  int which = 0;
  for (int i = 0; i < 2; i++) {
    const struct timespec *time = times && times[i].tv_nsec != UTIME_NOW ? &times[i] : &now;
    to[i] = (uint64_t)time->tv_sec * NANOSECONDS + time->tv_nsec;
    if (time->tv_nsec != UTIME_OMIT) which |= i == 0 ? WASI_SET_ACCESSED : WASI_SET_MODIFIED;
  }
  if (!name) {
    OPEN_FILE(file, folder);
    return __tutti_errno(__wasi_fd_filestat_set_times(file->wasi, to[0], to[1], which));
  }
  RESOLVE(path, folder, name);
  return __tutti_errno(__wasi_path_filestat_set_times(WASI_ROOT, lookup(flags), FROM_ROOT(path), to[0], to[1], which));
}

SYSCALL(getcwd, char *into, size_t room) {
  size_t bytes = strlen(cwd) + 1;
  if (bytes > room) return -ERANGE;
  memcpy(into, cwd, bytes);
  return bytes;
}

/* The path is made plain, since "a/.." would stop working once "a" was removed. */
SYSCALL(chdir, const char *name) {
  RESOLVE(spelled, AT_FDCWD, name);
  struct stat wanted, found;
  long error = sys_newfstatat(AT_FDCWD, name, &wanted, 0);
  if (error) return error;
  if (!S_ISDIR(wanted.st_mode)) return -ENOTDIR;
  if (spelled.length >= PATH_MAX) return -ENAMETOOLONG;
  /* Files in memory have folders above "/", which realpath would take for "/" itself. */
  char plain[PATH_MAX];
  int is_same = realpath(spelled.text, plain) && !sys_newfstatat(AT_FDCWD, plain, &found, 0) && found.st_ino == wanted.st_ino;
  strcpy(cwd, is_same ? plain : spelled.text);
  return 0;
}

SYSCALL(fchdir, int fd) {
  OPEN_FILE(file, fd);
  return file->path ? sys_chdir(file->path) : -ENOTDIR;
}
