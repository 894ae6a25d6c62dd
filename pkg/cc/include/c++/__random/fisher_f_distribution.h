#pragma once
#include <__random/chi_squared_distribution.h>

_LIBCPP_BEGIN_NAMESPACE_STD

template <class _Real> struct __fisher_f_method {
  typedef __two_states<__normal_source<_Real>> __state;
  _Real __m, __n;
  __chi_squared_method<_Real> __above, __below;
  __fisher_f_method(_Real __x, _Real __y) : __m(__x), __n(__y), __above(__x), __below(__y) {}
  template <class _Engine> _Real operator()(_Engine& __g, __state& __normals) const {
    const _Real __numerator = __above(__g, __normals.__first) * __n;
    return __numerator / (__below(__g, __normals.__second) * __m);
  }
};

template <class _Real = double> class fisher_f_distribution {
  typedef __fisher_f_method<_Real> __method;

public:
  typedef _Real result_type;
  result_type(min)() const { return 0; }
  result_type(max)() const { return (numeric_limits<_Real>::max)(); }
  _TUTTI_TWO_PARAMETERS(fisher_f_distribution, _Real, m, 1, _Real, n, 1)
};

_LIBCPP_END_NAMESPACE_STD
