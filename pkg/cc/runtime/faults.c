/* Gives a cause to failures that would otherwise be a bare trap, or pass unnoticed. */
#include "runtime.h"
#include <stdlib.h>

WEAK void abort(void) { __tutti_fault("abort() was called"); }

/* What -fsanitize=null calls. */
void __ubsan_handle_type_mismatch_minimal_abort(void) { __tutti_fault("bad address: a null pointer was dereferenced"); }

/* Address 0 is readable in wasm, so atoi(argv[1]) with no argument would quietly give 0. */
static const char *present(const char *text) {
  if (!text) __tutti_fault("bad address: a null pointer was given as a number's text (is a command-line argument missing?)");
  return text;
}

WEAK int atoi(const char *text) { return (int)strtoll(present(text), NULL, 10); }
WEAK long atol(const char *text) { return strtol(present(text), NULL, 10); }
WEAK long long atoll(const char *text) { return strtoll(present(text), NULL, 10); }
WEAK double atof(const char *text) { return strtod(present(text), NULL); }
