#pragma once
#include <__random/normal_distribution.h>

_LIBCPP_BEGIN_NAMESPACE_STD

// It counts the rarer outcome, by the methods of Devroye's Non-Uniform Random Variate Generation, X.4. Rejection
// needs a whole number as the mean, so it takes a slightly lower chance. Waiting times add the rest, or a small mean.
template <class _Int> struct __binomial_method {
  typedef __normal_source<double> __state;
  enum { __large_mean = 8 };
  // The parts of the curve that lies above the distribution.
  enum { __right_bell, __left_bell, __right_tail, __left_tail, __parts };

  struct __side {
    double __tail_start = 0, __deviation = 0;
    // Of its tail, which falls as exp(-distance / __tail_length()).
    double __tail_length() const { return 2 * __deviation * __deviation / __tail_start; }
    double __tail_area() const { return __tail_length() * std::exp(-__tail_start / __tail_length()); }
  };

  _Int __trials;
  bool __counts_failures;
  double __mode = 0, __waiting_limit, __log_odds = 0, __log_mode_factorials = 0;
  __side __right, __left;
  // The area of each part and those before it.
  double __area[__parts] = {};

  __binomial_method(_Int __t, double __p) : __trials(__t), __counts_failures(__p > 0.5) {
    const double __chance = __counts_failures ? 1 - __p : __p;
    if (__t * __chance >= __large_mean) __mode = std::floor(__t * __chance);
    const double __hit = __mode > 0 ? __mode / __t : 0, __miss = 1 - __hit;
    __waiting_limit = -std::log(1 - (__chance - __hit) / __miss);
    if (__mode == 0) return;

    const double __pi = 3.14159265358979323846, __variance = __mode * __miss, __misses = __t * __miss;
    auto __make_side = [&](double __ratio, double __mean) {
      __side __result;
      __result.__tail_start = std::round(std::fmax(1, std::sqrt(__variance * std::log(128 * __ratio / __pi))));
      __result.__deviation = std::sqrt(__variance) * (1 + __result.__tail_start / (4 * __mean));
      return __result;
    };
    __right = __make_side(__mode / (81 * __miss), __mode);
    __left = __make_side(__misses / __hit, __misses);
    __log_odds = std::log(__hit / __miss);
    __log_mode_factorials = __log_factorials(__mode);
    __area[__right_bell] = std::exp(__right_lift()) * __right.__deviation * std::sqrt(__pi / 2);
    __area[__left_bell] = __left.__deviation * std::sqrt(__pi / 2);
    __area[__right_tail] = std::exp(__right.__tail_start / __misses) * __right.__tail_area();
    __area[__left_tail] = __left.__tail_area();
    for (int __part = 1; __part < __parts; ++__part) __area[__part] += __area[__part - 1];
  }

  double __right_lift() const { return 2 * __right.__tail_start / __mode; }
  double __log_factorials(double __hits) const { return std::lgamma(__hits + 1) + std::lgamma(__trials - __hits + 1); }

  template <class _Engine> _Int operator()(_Engine& __g, __state& __normal) const {
    _Int __hits = __mode > 0 ? __by_rejection(__g, __normal) : 0;
    for (double __waited = 0; __hits < __trials; ++__hits) {
      __waited += std::__draw_exponential(__g) / (__trials - __hits);
      if (!(__waited <= __waiting_limit)) break;
    }
    return __counts_failures ? __trials - __hits : __hits;
  }

  template <class _Engine> _Int __by_rejection(_Engine& __g, __state& __normal) const {
    for (;;) {
      const double __u = __area[__parts - 1] * std::__draw_unit<double>(__g);
      const bool __in_bell = __u <= __area[__left_bell];
      const bool __is_right = __u <= __area[__in_bell ? __right_bell : __right_tail];
      const __side& __s = __is_right ? __right : __left;
      double __y, __log_curve;
      if (__in_bell) {
        const double __n = __normal(__g);
        __y = __s.__deviation * std::fabs(__n);
        if (__y >= __s.__tail_start) continue;
        __log_curve = -__n * __n / 2 + (__is_right ? __right_lift() : 0);
      } else {
        __y = __s.__tail_start + __s.__tail_length() * std::__draw_exponential(__g);
        __log_curve = -__y / __s.__tail_length() + (__is_right ? __s.__tail_start / (__trials - __mode) : 0);
      }
      const double __slack = std::__draw_exponential(__g);
      const double __distance = std::floor(__is_right ? __y : -__y), __hits = __mode + __distance;
      if (__hits < 0 || __hits > __trials) continue;
      if (__log_curve - __slack <= __log_mode_factorials - __log_factorials(__hits) + __distance * __log_odds)
        return _Int(__hits);
    }
  }
};

template <class _Int = int> class binomial_distribution {
  typedef __binomial_method<_Int> __method;

public:
  typedef _Int result_type;
  result_type(min)() const { return 0; }
  result_type(max)() const { return t(); }
  _TUTTI_TWO_PARAMETERS(binomial_distribution, _Int, t, 1, double, p, 0.5)
};

_LIBCPP_END_NAMESPACE_STD
