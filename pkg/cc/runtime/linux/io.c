/* The system calls on an open file. */
#include "files.h"
#include <dirent.h>
#include <fcntl.h>
#include <limits.h>
#include <stddef.h>
#include <string.h>
#include <sys/ioctl.h>
#include <sys/uio.h>
#include <unistd.h>

/* Linux moves no more in one call. */
enum { MAX_TRANSFER = 0x7ffff000 };
enum { AT_POSITION = -1 };
enum direction { READ, WRITE };

static inline long transfer(enum direction direction, int fd, const struct iovec *vector, int count, off_t offset) {
  OPEN_FILE(file, fd);
  if ((unsigned)count > IOV_MAX) return -EINVAL;
  if ((file->flags & O_ACCMODE) == (direction == READ ? O_WRONLY : O_RDONLY)) return -EBADF;
  if (file->path) return -EISDIR;
  struct wasi_part parts[count + 1];
  size_t room = MAX_TRANSFER;
  int used = 0;
  for (int i = 0; i < count; i++) {
    size_t length = vector[i].iov_len < room ? vector[i].iov_len : room;
    if (length > 0) parts[used++] = (struct wasi_part){NARROW(vector[i].iov_base), length};
    room -= length;
  }
  uint32_t done;
  int error = offset == AT_POSITION
                  ? (direction == READ ? __wasi_fd_read : __wasi_fd_write)(file->wasi, NARROW(parts), used, NARROW(&done))
                  : (direction == READ ? __wasi_fd_pread : __wasi_fd_pwrite)(file->wasi, NARROW(parts), used, offset, NARROW(&done));
  return __tutti_errno(error) ?: done;
}

static inline long transfer_at(enum direction direction, int fd, const struct iovec *vector, int count, off_t offset) {
  if (offset < 0) return -EINVAL;
  return transfer(direction, fd, vector, count, offset);
}

#define ONE_PART(start, length) &(struct iovec){start, length}, 1

SYSCALL(read, int fd, void *start, size_t length) { return transfer(READ, fd, ONE_PART(start, length), AT_POSITION); }
SYSCALL(write, int fd, void *start, size_t length) { return transfer(WRITE, fd, ONE_PART(start, length), AT_POSITION); }
SYSCALL(readv, int fd, struct iovec *vector, int count) { return transfer(READ, fd, vector, count, AT_POSITION); }
SYSCALL(writev, int fd, struct iovec *vector, int count) { return transfer(WRITE, fd, vector, count, AT_POSITION); }
SYSCALL(pread64, int fd, void *start, size_t length, off_t at) { return transfer_at(READ, fd, ONE_PART(start, length), at); }
SYSCALL(pwrite64, int fd, void *start, size_t length, off_t at) { return transfer_at(WRITE, fd, ONE_PART(start, length), at); }
SYSCALL(preadv, int fd, struct iovec *vector, int count, off_t at) { return transfer_at(READ, fd, vector, count, at); }
SYSCALL(pwritev, int fd, struct iovec *vector, int count, off_t at) { return transfer_at(WRITE, fd, vector, count, at); }

SYSCALL(lseek, int fd, off_t offset, int whence) {
  OPEN_FILE(file, fd);
  if ((unsigned)whence > SEEK_END) return -EINVAL;
  if (file->path) return file->cookie = offset + (whence == SEEK_CUR ? file->cookie : 0);
  int64_t position;
  return __tutti_errno(__wasi_fd_seek(file->wasi, offset, whence, NARROW(&position))) ?: position;
}

SYSCALL(ftruncate, int fd, off_t size) {
  OPEN_FILE(file, fd);
  if (size < 0 || (file->flags & O_ACCMODE) == O_RDONLY) return -EINVAL;
  return __tutti_errno(__wasi_fd_filestat_set_size(file->wasi, size));
}

mode_t __tutti_file_type(int wasi_type) {
  switch (wasi_type) {
  case WASI_DEVICE: return S_IFCHR;
  case WASI_FOLDER: return S_IFDIR;
  case WASI_FILE: return S_IFREG;
  case WASI_LINK: return S_IFLNK;
  default: return S_IFIFO;
  }
}

static struct timespec timespec_of(uint64_t time) { return (struct timespec){time / NANOSECONDS, time % NANOSECONDS}; }

/* WASI has no owners or permissions, so files have those that new ones get. */
void __tutti_convert_stat(const struct wasi_filestat *about, struct stat *into) {
  *into = (struct stat){
      .st_dev = about->device,
      .st_ino = about->inode,
      .st_mode = __tutti_file_type(about->type) | (about->type == WASI_FOLDER ? 0755 : 0644),
      .st_nlink = about->links,
      .st_uid = getuid(),
      .st_gid = getgid(),
      .st_size = about->size,
      .st_blksize = 4096,
      .st_blocks = (about->size + 511) / 512,
      .st_atim = timespec_of(about->accessed),
      .st_mtim = timespec_of(about->modified),
      .st_ctim = timespec_of(about->changed),
  };
}

SYSCALL(fstat, int fd, struct stat *into) {
  OPEN_FILE(file, fd);
  struct wasi_filestat about;
  long error = __tutti_errno(__wasi_fd_filestat_get(file->wasi, NARROW(&about)));
  if (!error) __tutti_convert_stat(&about, into);
  return error;
}

SYSCALL(fallocate, int fd, int mode, off_t offset, off_t length) {
  struct stat about;
  if (mode != 0) return -EOPNOTSUPP;
  if (offset < 0 || length <= 0) return -EINVAL;
  return sys_fstat(fd, &about) ?: about.st_size < offset + length ? sys_ftruncate(fd, offset + length) : 0;
}

/* Each write has reached the host by the time that it returns. */
static long check_open(int fd) { return __tutti_file(fd) ? 0 : -EBADF; }
SYSCALL(fsync, int fd) { return check_open(fd); }
SYSCALL(fdatasync, int fd) { return check_open(fd); }
SYSCALL(fadvise64, int fd) { return check_open(fd); }
SYSCALL(fchmod, int fd) { return check_open(fd); }

/* Whether to buffer a stream by lines. A pipe is, so that a crash loses no finished line. */
int __tutti_is_stream(int fd) {
  struct stat about;
  return !sys_fstat(fd, &about) && !S_ISREG(about.st_mode);
}

/* `isatty` asks for the window's size. A terminal is a device that cannot seek. */
SYSCALL(ioctl, int fd, int request, struct winsize *size) {
  OPEN_FILE(file, fd);
  struct wasi_fdstat about;
  if (request != TIOCGWINSZ || __wasi_fd_fdstat_get(file->wasi, NARROW(&about))) return -ENOTTY;
  if (about.type != WASI_DEVICE || about.rights & WASI_MAY_SEEK) return -ENOTTY;
  *size = (struct winsize){.ws_row = 24, .ws_col = 80};
  return 0;
}

SYSCALL(getdents64, int fd, char *entries, size_t room) {
  OPEN_FILE(file, fd);
  if (!file->path) return -ENOTDIR;
  char listed[2048];
  uint32_t length;
  long error = __tutti_errno(__wasi_fd_readdir(file->wasi, NARROW(listed), sizeof listed, file->cookie, NARROW(&length)));
  if (error) return error;
  size_t used = 0;
  struct wasi_dirent from;
  for (size_t at = 0; at + sizeof from <= length; at += from.name_length) {
    memcpy(&from, listed + at, sizeof from);
    at += sizeof from;
    size_t bytes = (offsetof(struct dirent, d_name) + from.name_length + 8) & -8;
    /* The last one may be cut short. */
    if (at + from.name_length > length || used + bytes > room) break;
    struct dirent *to = memset(entries + used, 0, bytes);
    to->d_ino = from.inode;
    to->d_off = file->cookie = from.next;
    to->d_reclen = bytes;
    to->d_type = from.type == WASI_PIPE ? DT_UNKNOWN : IFTODT(__tutti_file_type(from.type));
    memcpy(to->d_name, listed + at, from.name_length);
    used += bytes;
  }
  return used == 0 && length > 0 ? -EINVAL : used;
}
