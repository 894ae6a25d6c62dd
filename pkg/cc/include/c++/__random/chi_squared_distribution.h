#pragma once
#include <__random/gamma_distribution.h>

_LIBCPP_BEGIN_NAMESPACE_STD

template <class _Real> struct __chi_squared_method : __gamma_method<_Real> {
  explicit __chi_squared_method(_Real __n) : __gamma_method<_Real>(__n / 2, 2) {}
};

template <class _Real = double> class chi_squared_distribution {
  typedef __chi_squared_method<_Real> __method;

public:
  typedef _Real result_type;
  result_type(min)() const { return 0; }
  result_type(max)() const { return (numeric_limits<_Real>::max)(); }
  _TUTTI_ONE_PARAMETER(chi_squared_distribution, _Real, n, 1)
};

_LIBCPP_END_NAMESPACE_STD
