/* The program's file descriptors. WASI cannot duplicate its own, so several of these may share one of WASI's. */
#pragma once
#include "wasi.h"
#include <sys/stat.h>

enum { MAX_DESCRIPTORS = 1024 };

struct open_file {
  int wasi;
  /* As F_GETFL gives them. */
  int flags;
  int descriptors;
  /* Of a folder: its absolute path, and where its listing has got to. */
  char *path;
  uint64_t cookie;
};

/* Null if the descriptor is not open. */
struct open_file *__tutti_file(int fd);

/* Gives the file the lowest free descriptor. It takes over `wasi` and `path`, also if it fails. */
long __tutti_add_file(int wasi, int flags, char *path);

/* Declares `file`, or leaves the system call. */
#define OPEN_FILE(file, fd)                  \
  struct open_file *file = __tutti_file(fd); \
  if (!file) return -EBADF

void __tutti_convert_stat(const struct wasi_filestat *about, struct stat *into);
mode_t __tutti_file_type(int wasi_type);
