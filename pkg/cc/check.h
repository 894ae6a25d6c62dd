/* What <mpi.h> is under --check. Each call that takes a buffer becomes a macro, which tells runtime/check the size
 * and the type that the compiler sees; src/bindings/c/declared.rs judges them. The build appends those macros. */
#pragma once
#include_next <mpi.h>

#ifdef __cplusplus
extern "C" {
#endif
/* containers.ts fills in the last two. */
void *__tutti_buffer(void *buffer, size_t room, MPI_Datatype element, const char *text, void *vector, void *string);
__attribute__((import_module("mpi"), import_name("MPI_Tutti_forget"))) int __tutti_forget(int result);
#ifdef __cplusplus
}
#endif

/* In place of a datatype, for a buffer of pointers, of containers that have data(), and of other containers. */
enum { TUTTI_POINTERS = 1, TUTTI_CONTAINERS_WITH_DATA, TUTTI_CONTAINERS };

#ifdef __cplusplus
/* A class with an allocator keeps its elements elsewhere. */
extern "C++" {
template <class _Tp, class = void, class = void> struct __tutti_class {
  enum { __element = 0 };
};
template <class _Tp, class _Any> struct __tutti_class<_Tp, __decltype(void(sizeof(typename _Tp::allocator_type))), _Any> {
  template <class _Up> static char __has_data(__decltype(((_Up *)0)->data()));
  template <class _Up> static long __has_data(...);
  enum { __element = sizeof __has_data<_Tp>(0) == 1 ? TUTTI_CONTAINERS_WITH_DATA : TUTTI_CONTAINERS };
};
}
#define TUTTI_POINTEE(buffer) __remove_cv(__remove_all_extents(__remove_pointer(__decay(__decltype((buffer))))))
#define TUTTI_POINTER(buffer) (TUTTI_POINTEE(buffer) *)0
#define TUTTI_HOLDS(T, datatype) T *: datatype
#define TUTTI_OTHER(buffer) (MPI_Datatype)(long)__tutti_class<TUTTI_POINTEE(buffer)>::__element
#else
#define TUTTI_POINTER(buffer) (buffer)
#define TUTTI_HOLDS(T, datatype) T *: datatype, const T *: datatype, T(*)[]: datatype, const T(*)[]: datatype
#define TUTTI_OTHER(buffer) (MPI_Datatype)0
#endif
#define TUTTI_CASES(T, datatype) TUTTI_HOLDS(T, datatype), T **: (MPI_Datatype)(long)TUTTI_POINTERS

#define TUTTI_ELEMENT(buffer)                                                                                  \
  _Generic(TUTTI_POINTER(buffer), TUTTI_CASES(short, MPI_SHORT), TUTTI_CASES(unsigned short, MPI_UNSIGNED_SHORT), \
           TUTTI_CASES(int, MPI_INT), TUTTI_CASES(unsigned, MPI_UNSIGNED), TUTTI_CASES(long, MPI_LONG),        \
           TUTTI_CASES(unsigned long, MPI_UNSIGNED_LONG), TUTTI_CASES(long long, MPI_LONG_LONG),               \
           TUTTI_CASES(unsigned long long, MPI_UNSIGNED_LONG_LONG), TUTTI_CASES(float, MPI_FLOAT),             \
           TUTTI_CASES(double, MPI_DOUBLE), TUTTI_CASES(long double, MPI_LONG_DOUBLE), default: TUTTI_OTHER(buffer))

/* Only the first use of the argument is evaluated. */
#define TUTTI_BUFFER(buffer, text) \
  __tutti_buffer((void *)(buffer), __builtin_dynamic_object_size(buffer, 0), TUTTI_ELEMENT(buffer), text, 0, 0)

