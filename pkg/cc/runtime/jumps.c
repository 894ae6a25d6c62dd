/* What Clang turns setjmp and longjmp into, and the tags of wasm's exceptions for them and for C++. */
#include <setjmp.h>

__asm__(".globl __cpp_exception\n.tagtype __cpp_exception i64\n__cpp_exception:\n"
        ".globl __c_longjmp\n.tagtype __c_longjmp i64\n__c_longjmp:\n");

enum { LONGJMP_TAG = 1 };

struct jump {
  /* The call of a function that used setjmp, and which of its uses it was. */
  void *call;
  unsigned label;
  /* Clang's code reads this from the exception. */
  struct {
    struct jump *target;
    int value;
  } thrown;
};
_Static_assert(sizeof(struct jump) <= sizeof(jmp_buf), "");

void __wasm_setjmp(struct jump *jump, unsigned label, void *call) { *jump = (struct jump){call, label}; }

unsigned __wasm_setjmp_test(struct jump *jump, void *call) { return jump->call == call ? jump->label : 0; }

void __wasm_longjmp(struct jump *jump, int value) {
  jump->thrown.target = jump;
  jump->thrown.value = value ?: 1;
  __builtin_wasm_throw(LONGJMP_TAG, &jump->thrown);
}
