/* The calls of WASI preview 1 that the runtime makes, with the layouts that they have for a 32-bit memory. */
#pragma once
#include "runtime.h"
#include <stdint.h>

#define WASI(name, ...) IMPORT(wasi_snapshot_preview1, name) int __wasi_##name(__VA_ARGS__)

WASI(args_sizes_get, Address count, Address bytes);
WASI(args_get, Address starts, Address text);
WASI(environ_sizes_get, Address count, Address bytes);
WASI(environ_get, Address starts, Address text);
WASI(clock_res_get, int clock, Address nanoseconds);
WASI(clock_time_get, int clock, uint64_t precision, Address nanoseconds);
WASI(poll_oneoff, Address subscriptions, Address events, unsigned count, Address reported);
WASI(random_get, Address bytes, unsigned length);
WASI(fd_close, int fd);
WASI(fd_fdstat_get, int fd, Address fdstat);
WASI(fd_fdstat_set_flags, int fd, int flags);
WASI(fd_filestat_get, int fd, Address filestat);
WASI(fd_filestat_set_size, int fd, uint64_t size);
WASI(fd_filestat_set_times, int fd, uint64_t accessed, uint64_t modified, int which);
WASI(fd_read, int fd, Address parts, unsigned count, Address done);
WASI(fd_write, int fd, Address parts, unsigned count, Address done);
WASI(fd_pread, int fd, Address parts, unsigned count, uint64_t offset, Address done);
WASI(fd_pwrite, int fd, Address parts, unsigned count, uint64_t offset, Address done);
WASI(fd_readdir, int fd, Address entries, unsigned room, uint64_t cookie, Address used);
WASI(fd_seek, int fd, int64_t offset, int whence, Address position);
WASI(path_open, int fd, int lookup, Address path, unsigned length, int how, uint64_t rights, uint64_t inherited,
     int flags, Address opened);
WASI(path_filestat_get, int fd, int lookup, Address path, unsigned length, Address filestat);
WASI(path_filestat_set_times, int fd, int lookup, Address path, unsigned length, uint64_t accessed, uint64_t modified,
     int which);
WASI(path_readlink, int fd, Address path, unsigned length, Address target, unsigned room, Address used);
WASI(path_create_directory, int fd, Address path, unsigned length);
WASI(path_remove_directory, int fd, Address path, unsigned length);
WASI(path_unlink_file, int fd, Address path, unsigned length);
WASI(path_rename, int fd, Address path, unsigned length, int new_fd, Address new_path, unsigned new_length);
IMPORT(wasi_snapshot_preview1, proc_exit) _Noreturn void __wasi_proc_exit(int status);

enum { WASI_REALTIME, WASI_MONOTONIC, WASI_PROCESS_TIME, WASI_THREAD_TIME };
/* WASI has no type for a pipe, so the host reports one as unknown. */
enum { WASI_PIPE = 0, WASI_DEVICE = 2, WASI_FOLDER = 3, WASI_FILE = 4, WASI_LINK = 7 };
enum { WASI_MAY_READ = 1 << 1, WASI_MAY_SEEK = 1 << 2, WASI_MAY_WRITE = 1 << 6 };
enum { WASI_CREATE = 1, WASI_ONLY_FOLDER = 2, WASI_EXCLUSIVE = 4, WASI_TRUNCATE = 8 };
enum { WASI_SET_ACCESSED = 1, WASI_SET_MODIFIED = 4 };
enum { WASI_APPEND = 1, WASI_FOLLOW_LINKS = 1 };
/* The descriptor through which every path is reached. */
enum { WASI_ROOT = 3 };

struct wasi_part {
  Address start;
  uint32_t length;
};

struct wasi_fdstat {
  uint8_t type;
  uint16_t flags;
  uint64_t rights, inherited;
};

struct wasi_filestat {
  uint64_t device, inode;
  uint8_t type;
  uint64_t links, size, accessed, modified, changed;
};

/* Its name follows it. */
struct wasi_dirent {
  uint64_t next, inode;
  uint32_t name_length;
  uint8_t type;
};

struct wasi_clock_subscription {
  uint64_t user_data, tag;
  uint32_t clock;
  uint64_t timeout, precision;
  uint16_t is_absolute;
};

enum { NANOSECONDS = 1000000000 };

/* Linux's -errno for WASI's, or 0. */
long __tutti_errno(int wasi_errno);
