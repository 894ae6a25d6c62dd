// libc++ has a `__gcd` of its own, for unsigned numbers only. Programs mean that of ../algorithm.
#pragma once
#define __gcd __unsigned_gcd
#include_next <__numeric/gcd_lcm.h>
#undef __gcd
