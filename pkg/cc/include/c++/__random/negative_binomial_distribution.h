#pragma once
#include <__random/gamma_distribution.h>
#include <__random/poisson_distribution.h>

_LIBCPP_BEGIN_NAMESPACE_STD

// A Poisson number whose mean is a gamma number.
template <class _Int> struct __negative_binomial_method {
  typedef __normal_source<double> __state;
  __gamma_method<double> __mean;
  __negative_binomial_method(_Int __k, double __p) : __mean(__k, (1 - __p) / __p) {}
  template <class _Engine> _Int operator()(_Engine& __g, __state& __normal) const {
    __state __fresh;
    return __poisson_method<_Int>(__mean(__g, __normal))(__g, __fresh);
  }
};

template <class _Int = int> class negative_binomial_distribution {
  typedef __negative_binomial_method<_Int> __method;

public:
  typedef _Int result_type;
  result_type(min)() const { return 0; }
  result_type(max)() const { return (numeric_limits<_Int>::max)(); }
  _TUTTI_TWO_PARAMETERS(negative_binomial_distribution, _Int, k, 1, double, p, 0.5)
};

_LIBCPP_END_NAMESPACE_STD
