// Replaces the two steps from which libc++ builds its heaps, and so priority_queue and partial_sort. Both are Floyd's:
// a hole sinks to a leaf, and a value then rises from there. Of two equal children, the right one moves up.
#pragma once
#include <__algorithm/preferred.h>
#include <__assert>

_LIBCPP_BEGIN_NAMESPACE_STD

template <class _Policy, class _Iterator, class _Less>
_LIBCPP_CONSTEXPR_SINCE_CXX14 long __sink_hole(_Iterator __heap, _Less& __less_than, long __size, long __hole) {
  for (long __child = 2 * __hole + 1; __child < __size; __hole = __child, __child = 2 * __hole + 1) {
    if (__child + 1 < __size && !__less_than(*(__heap + (__child + 1)), *(__heap + __child))) ++__child;
    *(__heap + __hole) = _IterOps<_Policy>::__iter_move(__heap + __child);
  }
  return __hole;
}

template <class _Policy, class _Less, class _Iterator>
_LIBCPP_CONSTEXPR_SINCE_CXX14 void __sift_down(_Iterator __heap, _Less&& __less_than, long __size, _Iterator __start) {
  typename iterator_traits<_Iterator>::value_type __value(_IterOps<_Policy>::__iter_move(__start));
  const long __top = __start - __heap;
  long __hole = std::__sink_hole<_Policy>(__heap, __less_than, __size, __top);
  for (; __hole > __top && __less_than(*(__heap + (__hole - 1) / 2), __value); __hole = (__hole - 1) / 2)
    *(__heap + __hole) = _IterOps<_Policy>::__iter_move(__heap + (__hole - 1) / 2);
  *(__heap + __hole) = std::move(__value);
}

// For pop_heap, which fills the hole with the last element. That one has left the heap already.
template <class _Policy, class _Less, class _Iterator>
_LIBCPP_CONSTEXPR_SINCE_CXX14 _Iterator __floyd_sift_down(_Iterator __heap, _Less&& __less_than, long __size) {
  return __heap + std::__sink_hole<_Policy>(__heap, __less_than, __size - 1, 0);
}

_LIBCPP_END_NAMESPACE_STD
