/* Fails the job for a C++ exception that nothing catches. Wasm unwinds before it knows that, so the host notes the stack
 * at each throw, and hands an exception that reaches it back to std::terminate. */
#include "runtime.h"
#include <stdarg.h>
#include <stdio.h>

IMPORT(tutti, thrown) void __tutti_note_stack(Address exception);

void *__cxa_begin_catch(void *exception);
_Noreturn void terminate(void) __asm__("_ZSt9terminatev");

/* libunwind calls this before it throws. */
void __tutti_thrown(void *exception) { __tutti_note_stack(NARROW(exception)); }

__attribute__((export_name("__tutti_uncaught"))) void __tutti_uncaught(void *exception) {
  __cxa_begin_catch(exception);
  terminate();
}

/* How libc++abi gives up, as in "terminating due to uncaught exception of type %s: %s". */
_Noreturn void abort_message(const char *format, ...) {
  char cause[1024];
  va_list arguments;
  va_start(arguments, format);
  vsnprintf(cause, sizeof cause, format, arguments);
  __tutti_fault(cause);
}
