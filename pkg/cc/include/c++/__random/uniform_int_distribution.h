#pragma once
#include <__random/distribution.h>
#include <cstdint>

_LIBCPP_BEGIN_NAMESPACE_STD

// Lemire's method: the high word of a product, unless the low word is among the few that would favour a result.
template <class _Word, class _Product, class _Engine> _Word __draw_by_product(_Engine& __g, _Word __count) {
  for (;;) {
    const _Product __product = _Product(__g()) * __count;
    const _Word __low = _Word(__product);
    if (__low >= __count || __low >= _Word(-__count) % __count) return _Word(__product >> numeric_limits<_Word>::digits);
  }
}

// A number from 0 to `__last`, inclusive.
template <class _Engine> uint64_t __draw_up_to(_Engine& __g, uint64_t __last) {
  const uint64_t __least = (_Engine::min)(), __span = (_Engine::max)() - __least;
  if (__last == __span) return __g() - __least;
  if (__last > __span) {
    for (;;) {
      const uint64_t __high = (__span + 1) * std::__draw_up_to(__g, __last / (__span + 1));
      const uint64_t __sum = __high + (__g() - __least);
      if (__sum <= __last && __sum >= __high) return __sum;
    }
  }
  if (__span == UINT64_MAX) return std::__draw_by_product<uint64_t, __uint128_t>(__g, __last + 1);
  if (__span == UINT32_MAX) return std::__draw_by_product<uint32_t, uint64_t>(__g, uint32_t(__last + 1));
  for (const uint64_t __share = __span / (__last + 1);;) {
    const uint64_t __result = (__g() - __least) / __share;
    if (__result <= __last) return __result;
  }
}

// Two numbers, below `__count1` and `__count2`, from one draw. It is for engines whose range allows their product.
struct __two_draws {
  uint64_t __first, __second;
  template <class _Engine> __two_draws(_Engine& __g, uint64_t __count1, uint64_t __count2) {
    const uint64_t __both = std::__draw_up_to(__g, __count1 * __count2 - 1);
    __first = __both / __count2, __second = __both % __count2;
  }
  template <class _Engine> static bool __fit(_Engine&, uint64_t __count) {
    return ((_Engine::max)() - (_Engine::min)()) / __count >= __count;
  }
};

template <class _Int> struct __uniform_int_method {
  typedef __stateless __state;
  uint64_t __least, __span;
  __uniform_int_method(_Int __a, _Int __b) : __least(__a), __span(uint64_t(__b) - uint64_t(__a)) {}
  template <class _Engine> _Int operator()(_Engine& __g, __state&) const {
    return _Int(__least + std::__draw_up_to(__g, __span));
  }
};

template <class _Int = int> class uniform_int_distribution {
  static_assert(numeric_limits<_Int>::is_integer && sizeof(_Int) <= 8, "the result must be an integer of up to 64 bits");
  typedef __uniform_int_method<_Int> __method;

public:
  typedef _Int result_type;
  result_type(min)() const { return a(); }
  result_type(max)() const { return b(); }
  _TUTTI_TWO_PARAMETERS(uniform_int_distribution, _Int, a, 0, _Int, b, (numeric_limits<_Int>::max)())
};

_LIBCPP_END_NAMESPACE_STD
