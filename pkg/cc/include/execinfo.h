/* A wasm program cannot read its own call stack, so its backtrace is empty. A crash reports the stack anyway. */
#pragma once

static __inline__ int backtrace(void **__frames, int __room) { return (void)__frames, (void)__room, 0; }
static __inline__ char **backtrace_symbols(void *const *__frames, int __count) { return (void)__frames, (void)__count, (char **)0; }
static __inline__ void backtrace_symbols_fd(void *const *__frames, int __count, int __fd) { (void)__frames, (void)__count, (void)__fd; }
