// Selection sampling (Knuth's algorithm S), with one draw for two elements if the engine's range allows it.
#pragma once
#include <__algorithm/preferred.h>
#include <__random/uniform_int_distribution.h>

_LIBCPP_BEGIN_NAMESPACE_STD

template <class _Policy, class _Iterator, class _Sentinel, class _Output, class _Count, class _Engine>
_Output __sample(_Iterator __first, _Sentinel __last, _Output __out, _Count __count, _Engine& __g, forward_iterator_tag)
    _TUTTI_PREFERRED {
  uint64_t __left = _IterOps<_Policy>::distance(__first, __last);
  uint64_t __wanted = uint64_t(__count) < __left ? __count : __left;
  const bool __in_pairs = __left > 0 && __two_draws::__fit(__g, __left);
  uint64_t __spare = 0;
  for (bool __has_spare = false; __wanted > 0; ++__first, (void)--__left) {
    uint64_t __draw;
    if (__has_spare) {
      __draw = __spare, __has_spare = false;
    } else if (__in_pairs && __left >= 2) {
      const __two_draws __draws(__g, __left, __left - 1);
      __draw = __draws.__first, __spare = __draws.__second, __has_spare = true;
    } else {
      __draw = std::__draw_up_to(__g, __left - 1);
    }
    if (__draw < __wanted) *__out++ = *__first, (void)--__wanted;
  }
  return __out;
}

_LIBCPP_END_NAMESPACE_STD

#include_next <__algorithm/sample.h>
