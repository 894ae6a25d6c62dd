// Each element in turn is swapped with one that is not after it (Fisher and Yates).
#pragma once
#include <__algorithm/preferred.h>
#include <__random/uniform_int_distribution.h>
#include <stdlib.h>

_LIBCPP_BEGIN_NAMESPACE_STD

template <class _Policy, class _Iterator, class _Sentinel, class _Engine>
_Iterator __shuffle(_Iterator __first, _Sentinel __end, _Engine&& __g) _TUTTI_PREFERRED {
  typedef _IterOps<_Policy> _Ops;
  const _Iterator __last = _Ops::next(__first, __end);
  const long __size = __last - __first;
  const bool __in_pairs = __size > 0 && __two_draws::__fit(__g, __size);
  for (long __i = 1; __i < __size; ++__i) {
    if (__in_pairs && (__size - __i) % 2 == 0) {
      const __two_draws __places(__g, __i + 1, __i + 2);
      _Ops::iter_swap(__first + __i, __first + long(__places.__first));
      _Ops::iter_swap(__first + ++__i, __first + long(__places.__second));
    } else {
      _Ops::iter_swap(__first + __i, __first + long(std::__draw_up_to(__g, __i)));
    }
  }
  return __last;
}

// C++17 removed these two, but g++ has them still.
template <class _Iterator, class _Below> void random_shuffle(_Iterator __first, _Iterator __last, _Below&& __below) _TUTTI_PREFERRED {
  for (long __i = 1; __i < __last - __first; ++__i) {
    const long __place = __below(__i + 1);
    if (__place != __i) std::iter_swap(__first + __i, __first + __place);
  }
}

inline long __rand_below(long __count) { return ::rand() % __count; }

template <class _Iterator> void random_shuffle(_Iterator __first, _Iterator __last) _TUTTI_PREFERRED {
  std::random_shuffle(__first, __last, __rand_below);
}

_LIBCPP_END_NAMESPACE_STD

#include_next <__algorithm/shuffle.h>
