#pragma once
#include <__random/normal_distribution.h>

_LIBCPP_BEGIN_NAMESPACE_STD

// For a small mean, it counts the uniform factors that keep a product above exp(-mean). For a large one it is
// Devroye's rejection method (Non-Uniform Random Variate Generation, X.3), which draws the distance from the mode.
template <class _Int> struct __poisson_method {
  typedef __normal_source<double> __state;
  enum { __large_mean = 12 };
  // The parts of the curve that lies above the distribution.
  enum { __left_bell, __right_bell, __below_mode, __at_mode, __above_mode, __right_tail, __parts };
  // By how much, in logarithms, the curve is raised at 1 above the mode.
  static constexpr double __margin = 1.0 / 78;

  double __mean, __least_product = 0;
  double __mode = 0, __tail_start = 0, __width = 0, __log_mean = 0, __log_mode_factorial = 0;
  // The area of each part and those before it.
  double __area[__parts] = {};

  explicit __poisson_method(double __m) : __mean(__m) {
    if (!(__mean >= __large_mean)) {
      __least_product = std::exp(-__mean);
      return;
    }
    const double __pi = 3.14159265358979323846;
    __mode = std::floor(__mean);
    __log_mean = std::log(__mean);
    __log_mode_factorial = std::lgamma(__mode + 1);
    const double __best_start = std::sqrt(2 * __mode * std::log(128 * __mode / __pi));
    __tail_start = std::round(std::fmax(6, std::fmin(__mode, __best_start)));
    __width = 2 * __mode + __tail_start;
    __area[__left_bell] = std::sqrt(__mode * __pi / 2);
    __area[__right_bell] = std::sqrt(__width * __pi / 4) * std::exp(1 / __width);
    __area[__below_mode] = __area[__at_mode] = 1;
    __area[__above_mode] = std::exp(__margin);
    __area[__right_tail] = 2 * __width / __tail_start * std::exp(__log_tail(__tail_start));
    for (int __part = 1; __part < __parts; ++__part) __area[__part] += __area[__part - 1];
  }

  double __log_tail(double __y) const { return -__tail_start / __width * (1 + __y / 2); }

  template <class _Engine> _Int operator()(_Engine& __g, __state& __normal) const {
    if (__mean >= __large_mean) return __by_rejection(__g, __normal);
    _Int __count = 0;
    for (double __product = 1; (__product *= std::__draw_unit<double>(__g)) > __least_product;) ++__count;
    return __count;
  }

  template <class _Engine> _Int __by_rejection(_Engine& __g, __state& __normal) const {
    for (;;) {
      const double __u = __area[__parts - 1] * std::__draw_unit<double>(__g), __slack = std::__draw_exponential(__g);
      double __distance, __log_curve = 0;
      if (__u <= __area[__left_bell]) {
        const double __n = __normal(__g);
        __distance = std::floor(-std::fabs(__n) * std::sqrt(__mode) - 1);
        if (__distance < -__mode) continue;
        __log_curve = -__n * __n / 2;
      } else if (__u <= __area[__right_bell]) {
        const double __y = 1 + std::fabs(__normal(__g)) * std::sqrt(__width / 2);
        __distance = std::ceil(__y);
        if (__distance > __tail_start) continue;
        __log_curve = __y * (2 - __y) / __width;
      } else if (__u <= __area[__at_mode]) {
        __distance = __u <= __area[__below_mode] ? -1 : 0;
      } else if (__u <= __area[__above_mode]) {
        __distance = 1, __log_curve = __margin;
      } else {
        const double __y = __tail_start + std::__draw_exponential(__g) * 2 * __width / __tail_start;
        __distance = std::ceil(__y), __log_curve = __log_tail(__y);
      }
      const double __count = __mode + __distance;
      if (__log_curve - __slack - __distance * __log_mean > __log_mode_factorial - std::lgamma(__count + 1)) continue;
      if (__count < (numeric_limits<_Int>::max)() + 0.5) return _Int(__count);
    }
  }
};

template <class _Int = int> class poisson_distribution {
  typedef __poisson_method<_Int> __method;

public:
  typedef _Int result_type;
  result_type(min)() const { return 0; }
  result_type(max)() const { return (numeric_limits<_Int>::max)(); }
  _TUTTI_ONE_PARAMETER(poisson_distribution, double, mean, 1)
};

_LIBCPP_END_NAMESPACE_STD
