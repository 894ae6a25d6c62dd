/* A thread's stack is as large as under glibc. What it does not touch costs only addresses. */
#include "pthread_impl.h"

unsigned __default_stacksize = 8 << 20;
unsigned __default_guardsize = 4096;
