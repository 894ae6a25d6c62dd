#pragma once
#include <__random/distribution.h>
#include <__random/generate_canonical.h>

_LIBCPP_BEGIN_NAMESPACE_STD

// By inversion. A result that is too large for its type is drawn again.
template <class _Int> struct __geometric_method {
  typedef __stateless __state;
  double __rate;
  explicit __geometric_method(double __p) : __rate(-std::log(1 - __p)) {}
  template <class _Engine> _Int operator()(_Engine& __g, __state&) const {
    for (;;) {
      const double __failures = std::floor(std::__draw_exponential(__g) / __rate);
      if (!(__failures >= (numeric_limits<_Int>::max)() + 0.5)) return _Int(__failures);
    }
  }
};

template <class _Int = int> class geometric_distribution {
  typedef __geometric_method<_Int> __method;

public:
  typedef _Int result_type;
  result_type(min)() const { return 0; }
  result_type(max)() const { return (numeric_limits<_Int>::max)(); }
  _TUTTI_ONE_PARAMETER(geometric_distribution, double, p, 0.5)
};

_LIBCPP_END_NAMESPACE_STD
