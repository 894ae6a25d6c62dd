// A number in [0, 1), whose digits are an engine's numbers, the least significant first.
#pragma once
#include <__config>
#include <cmath>
#include <cstdint>
#include <limits>

_LIBCPP_BEGIN_NAMESPACE_STD

template <class _Real, size_t __bits, class _Engine> _Real generate_canonical(_Engine& __g) {
  const size_t __digits = numeric_limits<_Real>::digits, __wanted = __bits < __digits ? __bits : __digits;
  const uint64_t __span = (_Engine::max)() - (_Engine::min)();
  const size_t __bits_per_draw = __span == UINT64_MAX ? 64 : 63 - __builtin_clzll(__span + 1);
  const _Real __radix = __span == UINT64_MAX ? _Real(18446744073709551616.0) : _Real(__span + 1);
  _Real __sum = 0, __scale = 1;
  size_t __drawn = 0;
  do {
    __sum += _Real(__g() - (_Engine::min)()) * __scale;
    __scale *= __radix;
  } while ((__drawn += __bits_per_draw) < __wanted);
  // Rounding can give 1.
  return __sum < __scale ? __sum / __scale : 1 - numeric_limits<_Real>::epsilon() / 2;
}

template <class _Real, class _Engine> _Real __draw_unit(_Engine& __g) {
  return std::generate_canonical<_Real, numeric_limits<_Real>::digits>(__g);
}

template <class _Engine> double __draw_exponential(_Engine& __g) { return -std::log(1 - std::__draw_unit<double>(__g)); }

_LIBCPP_END_NAMESPACE_STD
