/* The address of the calling thread's `struct pthread`. */
extern _Thread_local uintptr_t __thread_pointer;
static inline uintptr_t __get_tp(void) { return __thread_pointer; }

#define MC_PC gregs[0]
