#pragma once
#include <__random/distribution.h>
#include <__random/generate_canonical.h>

_LIBCPP_BEGIN_NAMESPACE_STD

// Standard normal numbers by Marsaglia's polar method, which makes two at a time.
template <class _Real> struct __normal_source {
  bool __has_spare = false;
  _Real __spare = 0;

  template <class _Engine> _Real operator()(_Engine& __g) {
    __has_spare = !__has_spare;
    if (!__has_spare) return __spare;
    for (;;) {
      const _Real __x = 2 * std::__draw_unit<_Real>(__g) - 1, __y = 2 * std::__draw_unit<_Real>(__g) - 1;
      const _Real __square = __x * __x + __y * __y;
      if (__square > 1 || __square == 0) continue;
      const _Real __factor = std::sqrt(-2 * std::log(__square) / __square);
      __spare = __x * __factor;
      return __y * __factor;
    }
  }
  bool operator==(const __normal_source& __other) const {
    return __has_spare == __other.__has_spare && (!__has_spare || __spare == __other.__spare);
  }
  template <class _Stream> void __write(_Stream& __out) const { __out << ' ' << __has_spare << ' ' << __spare; }
  template <class _Stream> void __read(_Stream& __in) { __in >> __has_spare >> __spare; }
};

template <class _Real> struct __normal_method {
  typedef __normal_source<_Real> __state;
  _Real __mean, __deviation;
  __normal_method(_Real __m, _Real __d) : __mean(__m), __deviation(__d) {}
  template <class _Engine> _Real operator()(_Engine& __g, __state& __normal) const {
    return __normal(__g) * __deviation + __mean;
  }
};

template <class _Real = double> class normal_distribution {
  typedef __normal_method<_Real> __method;

public:
  typedef _Real result_type;
  result_type(min)() const { return numeric_limits<_Real>::lowest(); }
  result_type(max)() const { return (numeric_limits<_Real>::max)(); }
  _TUTTI_TWO_PARAMETERS(normal_distribution, _Real, mean, 0, _Real, stddev, 1)
};

_LIBCPP_END_NAMESPACE_STD
