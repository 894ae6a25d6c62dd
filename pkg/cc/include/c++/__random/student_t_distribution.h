#pragma once
#include <__random/chi_squared_distribution.h>

_LIBCPP_BEGIN_NAMESPACE_STD

template <class _Real> struct __student_t_method {
  typedef __two_states<__normal_source<_Real>> __state;
  _Real __degrees;
  __chi_squared_method<_Real> __chi_squared;
  explicit __student_t_method(_Real __n) : __degrees(__n), __chi_squared(__n) {}
  template <class _Engine> _Real operator()(_Engine& __g, __state& __normals) const {
    const _Real __normal = __normals.__first(__g);
    return __normal * std::sqrt(__degrees / __chi_squared(__g, __normals.__second));
  }
};

template <class _Real = double> class student_t_distribution {
  typedef __student_t_method<_Real> __method;

public:
  typedef _Real result_type;
  result_type(min)() const { return numeric_limits<_Real>::lowest(); }
  result_type(max)() const { return (numeric_limits<_Real>::max)(); }
  _TUTTI_ONE_PARAMETER(student_t_distribution, _Real, n, 1)
};

_LIBCPP_END_NAMESPACE_STD
