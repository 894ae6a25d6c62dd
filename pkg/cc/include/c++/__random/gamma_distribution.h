#pragma once
#include <__random/normal_distribution.h>

_LIBCPP_BEGIN_NAMESPACE_STD

// Marsaglia and Tsang's method, in its letters. A shape below 1 is raised by 1, and the result is then scaled down.
template <class _Real> struct __gamma_method {
  typedef __normal_source<_Real> __state;
  _Real __shape, __scale, __d, __c;
  __gamma_method(_Real __alpha, _Real __beta)
      : __shape(__alpha), __scale(__beta), __d((__alpha < 1 ? __alpha + 1 : __alpha) - _Real(1) / 3),
        __c(1 / std::sqrt(9 * __d)) {}

  template <class _Engine> _Real operator()(_Engine& __g, __state& __normal) const {
    const _Real __v = __accepted(__g, __normal);
    if (__shape >= 1) return __d * __v * __scale;
    _Real __u = 0;
    while (__u == 0) __u = std::__draw_unit<_Real>(__g);
    return std::pow(__u, 1 / __shape) * __d * __v * __scale;
  }

  template <class _Engine> _Real __accepted(_Engine& __g, __state& __normal) const {
    for (;;) {
      const _Real __x = __normal(__g), __root = 1 + __c * __x;
      if (__root <= 0) continue;
      const _Real __v = __root * __root * __root, __u = std::__draw_unit<_Real>(__g);
      if (__u <= 1 - 0.0331 * __x * __x * __x * __x) return __v;
      if (!(std::log(__u) > 0.5 * __x * __x + __d * (1.0 - __v + std::log(__v)))) return __v;
    }
  }
};

template <class _Real = double> class gamma_distribution {
  typedef __gamma_method<_Real> __method;

public:
  typedef _Real result_type;
  result_type(min)() const { return 0; }
  result_type(max)() const { return (numeric_limits<_Real>::max)(); }
  _TUTTI_TWO_PARAMETERS(gamma_distribution, _Real, alpha, 1, _Real, beta, 1)
};

_LIBCPP_END_NAMESPACE_STD
