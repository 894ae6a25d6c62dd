// Gives std::hash of a string the value that it has under g++: Appleby's MurmurHash64A. Programs use it to deal words
// out to ranks. The overload is more specialised than libc++'s.
#pragma once
#include_next <__string/char_traits.h>

_LIBCPP_BEGIN_NAMESPACE_STD

template <class _Char> size_t __do_string_hash(const _Char* __first, const _Char* __last) {
  const uint64_t __seed = 0xc70f6907, __factor = 0xc6a4a7935bd1e995, __shift = 47;
  const unsigned char* __bytes = reinterpret_cast<const unsigned char*>(__first);
  size_t __left = (__last - __first) * sizeof(_Char);
  uint64_t __hash = __seed ^ (__left * __factor), __word;
  for (; __left >= sizeof __word; __left -= sizeof __word, __bytes += sizeof __word) {
    __builtin_memcpy(&__word, __bytes, sizeof __word);
    __word *= __factor;
    __hash = (__hash ^ (__word ^ __word >> __shift) * __factor) * __factor;
  }
  if (__left > 0) {
    for (__word = 0; __left > 0;) __word = __word << 8 | __bytes[--__left];
    __hash = (__hash ^ __word) * __factor;
  }
  __hash = (__hash ^ __hash >> __shift) * __factor;
  return __hash ^ __hash >> __shift;
}

_LIBCPP_END_NAMESPACE_STD
