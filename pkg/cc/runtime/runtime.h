/* Shared by the files of the runtime, which lies between the C library and the program's imports. */
#pragma once
#include <errno.h>

/* A program's own function of the same name wins, as it does over a shared libc. */
#define WEAK __attribute__((__weak__))

#define IMPORT(module, name) __attribute__((import_module(#module), import_name(#name)))

/* Imports take 32-bit addresses, which is all that the memory has. */
typedef unsigned Address;
#define NARROW(pointer) ((Address)(unsigned long)(pointer))

/* Defines one of Linux's system calls, which returns its result or -errno. musl passes six longs to each. */
#define SYSCALL(name, ...)                                                                                   \
  static long sys_##name(__VA_ARGS__);                                                                       \
  long __syscall_##name(long a, long b, long c, long d, long e, long f) {                                    \
    _Pragma("clang diagnostic push") _Pragma("clang diagnostic ignored \"-Wint-conversion\"")                \
    return sys_##name SEVENTH(__VA_ARGS__ __VA_OPT__(, )(a, b, c, d, e, f), (a, b, c, d, e), (a, b, c, d),   \
                              (a, b, c), (a, b), (a), ());                                                   \
    _Pragma("clang diagnostic pop")                                                                          \
  }                                                                                                          \
  static long sys_##name(__VA_ARGS__)
#define SEVENTH(a, b, c, d, e, f, seventh, ...) seventh

IMPORT(tutti, fault) __attribute__((noreturn)) void __tutti_fault_at(Address cause);

/* Fails the job with this cause and the C stack. */
__attribute__((noreturn, always_inline)) static inline void __tutti_fault(const char *cause) {
  __tutti_fault_at(NARROW(cause));
}
