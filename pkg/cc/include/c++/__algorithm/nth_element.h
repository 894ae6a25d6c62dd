// Musser's introselect: the splits of sort.h, of which only the side with the nth place is followed.
#pragma once
#include <__algorithm/sort.h>

_LIBCPP_BEGIN_NAMESPACE_STD

template <class _Policy, class _Iterator, class _Less>
_LIBCPP_CONSTEXPR_SINCE_CXX20 void
__nth_element_impl(_Iterator __first, _Iterator __nth, _Iterator __last, _Less& __less_than) _TUTTI_PREFERRED {
  if (__nth == __last) return;
  const long __short_run = 3;
  int __splits_left = __libcpp_is_constant_evaluated() ? 0 : std::__split_limit(__last - __first);
  while (__splits_left > 0 && __last - __first > __short_run) {
    const _Iterator __cut = std::__split_at_median<_Policy>(__first, __last, __less_than);
    (__cut <= __nth ? __first : __last) = __cut;
    --__splits_left;
  }
  if (__libcpp_is_constant_evaluated() || __last - __first > __short_run)
    std::__partial_sort<_Policy>(__first, __nth + 1, __last, __less_than);
  else
    std::__sort_by_insertion<_Policy>(__first, __last, __less_than);
}

_LIBCPP_END_NAMESPACE_STD

#include_next <__algorithm/nth_element.h>
