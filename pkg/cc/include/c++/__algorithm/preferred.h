// The C++ standard leaves open how algorithms use random numbers, and how they order equal elements. The headers of
// this folder make g++'s choices. Most add an overload of the function in which libc++ does the work, for both the
// classic and the ranges form, and then include libc++'s header. They must parse as C++98.
#pragma once
#include <__algorithm/iterator_operations.h>
#include <__config>

// Clang picks an overload with this attribute over one that is otherwise as good.
#define _TUTTI_PREFERRED __attribute__((__enable_if__(true, "")))
