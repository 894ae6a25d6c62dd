// Musser's introsort: quicksort down to short runs, heapsort if it goes too deep, and insertion sort to finish.
// Plain numbers in rising order keep libc++'s faster sort, since equal ones cannot be told apart.
#pragma once
#include <__algorithm/partial_sort.h>
#include <__algorithm/preferred.h>

_LIBCPP_BEGIN_NAMESPACE_STD

// Hoare's partition, around the median of the second, middle and last elements, which is first moved to the front.
template <class _Policy, class _Iterator, class _Less>
_Iterator __split_at_median(_Iterator __first, _Iterator __last, _Less& __less_than) {
  const _Iterator __a = __first + 1, __b = __first + (__last - __first) / 2, __c = __last - 1;
  const bool __rising = bool(__less_than(*__a, *__b));
  const _Iterator __lesser = __rising ? __a : __b, __greater = __rising ? __b : __a;
  _IterOps<_Policy>::iter_swap(
      __first, __less_than(*__greater, *__c) ? __greater : __less_than(*__lesser, *__c) ? __c : __lesser);
  for (_Iterator __low = __a, __high = __c;; ++__low, (void)--__high) {
    while (__less_than(*__low, *__first)) ++__low;
    while (__less_than(*__first, *__high)) --__high;
    if (!(__low < __high)) return __low;
    _IterOps<_Policy>::iter_swap(__low, __high);
  }
}

template <class _Policy, class _Iterator, class _Less>
void __sort_by_insertion(_Iterator __first, _Iterator __last, _Less& __less_than) {
  for (_Iterator __next = __first; __next != __last; ++__next) {
    typename iterator_traits<_Iterator>::value_type __value(_IterOps<_Policy>::__iter_move(__next));
    _Iterator __hole = __next;
    for (; __hole != __first && __less_than(__value, *(__hole - 1)); --__hole)
      *__hole = _IterOps<_Policy>::__iter_move(__hole - 1);
    *__hole = std::move(__value);
  }
}

inline int __split_limit(long __size) { return 2 * (63 - __builtin_clzl(__size | 1)); }

template <class _Policy, class _Iterator, class _Less>
void __sort_by_splitting(_Iterator __first, _Iterator __last, _Less& __less_than, int __splits_left) {
  const long __short_run = 16;
  while (__last - __first > __short_run) {
    if (__splits_left-- == 0) return (void)std::__partial_sort<_Policy>(__first, __last, __last, __less_than);
    const _Iterator __cut = std::__split_at_median<_Policy>(__first, __last, __less_than);
    std::__sort_by_splitting<_Policy>(__cut, __last, __less_than, __splits_left);
    __last = __cut;
  }
  std::__sort_by_insertion<_Policy>(__first, __last, __less_than);
}

template <class _Policy, class _Iterator, class _Less>
void __sort_dispatch(_Iterator __first, _Iterator __last, _Less& __less_than) _TUTTI_PREFERRED {
  std::__sort_by_splitting<_Policy>(__first, __last, __less_than, std::__split_limit(__last - __first));
}

_LIBCPP_END_NAMESPACE_STD

#include_next <__algorithm/sort.h>
