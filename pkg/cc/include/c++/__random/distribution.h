// The C++ standard fixes what a distribution's numbers are like, but not how they are made from an engine's. The
// headers of this folder replace those of libc++ whose methods differ from g++'s, down to the order of the draws.
//
// Each has a method: a class that is made from the parameters, and whose call turns an engine into one number. What
// it keeps between calls is its `__state`. The macros here give a method the interface that the standard asks for.
// <algorithm> includes this, so it must parse as C++98.
#pragma once
#include <__config>
#include <iosfwd>
#include <limits>

_LIBCPP_BEGIN_NAMESPACE_STD

struct __stateless {
  bool operator==(__stateless) const { return true; }
  template <class _Stream> void __write(_Stream&) const {}
  template <class _Stream> void __read(_Stream&) {}
};

template <class _State> struct __two_states {
  _State __first, __second;
  bool operator==(const __two_states& __other) const { return __first == __other.__first && __second == __other.__second; }
  template <class _Stream> void __write(_Stream& __out) const { __first.__write(__out), __second.__write(__out); }
  template <class _Stream> void __read(_Stream& __in) { __first.__read(__in), __second.__read(__in); }
};

// While it lives, numbers pass through the stream without loss.
template <class _Stream> struct __exact_format {
  _Stream& __stream;
  typename _Stream::fmtflags __flags;
  long __precision;
  explicit __exact_format(_Stream& __s)
      : __stream(__s), __flags(__s.flags(_Stream::dec | _Stream::scientific | _Stream::skipws)),
        __precision(__s.precision(numeric_limits<long double>::max_digits10)) {}
  ~__exact_format() { __stream.flags(__flags), __stream.precision(__precision); }
};

_LIBCPP_END_NAMESPACE_STD

#define _TUTTI_DISTRIBUTION(_Name)                                                                           \
  explicit _Name(const param_type& __p) : __param_(__p), __state_() {}                                       \
  void reset() { __state_ = __state(); }                                                                     \
  param_type param() const { return __param_; }                                                              \
  void param(const param_type& __p) { __param_ = __p; }                                                      \
  template <class _Engine> result_type operator()(_Engine& __g) { return (*this)(__g, __param_); }           \
  template <class _Engine> result_type operator()(_Engine& __g, const param_type& __p) {                     \
    return __p.__method_(__g, __state_);                                                                     \
  }                                                                                                          \
  friend bool operator==(const _Name& __x, const _Name& __y) {                                               \
    return __x.__param_ == __y.__param_ && __x.__state_ == __y.__state_;                                     \
  }                                                                                                          \
  friend bool operator!=(const _Name& __x, const _Name& __y) { return !(__x == __y); }                       \
  template <class _Char, class _Traits>                                                                      \
  friend basic_ostream<_Char, _Traits>& operator<<(basic_ostream<_Char, _Traits>& __out, const _Name& __x) { \
    __exact_format<basic_ostream<_Char, _Traits> > __format(__out);                                          \
    __x.__param_.__write(__out), __x.__state_.__write(__out);                                                \
    return __out;                                                                                            \
  }                                                                                                          \
  template <class _Char, class _Traits>                                                                      \
  friend basic_istream<_Char, _Traits>& operator>>(basic_istream<_Char, _Traits>& __in, _Name& __x) {        \
    __exact_format<basic_istream<_Char, _Traits> > __format(__in);                                           \
    _Name __y;                                                                                               \
    __y.__param_.__read(__in), __y.__state_.__read(__in);                                                    \
    if (__in) __x = __y;                                                                                     \
    return __in;                                                                                             \
  }                                                                                                          \
                                                                                                             \
private:                                                                                                     \
  typedef typename __method::__state __state;                                                                \
  param_type __param_;                                                                                       \
  __state __state_;

// The rest of a class that has `result_type` and `__method`. The parameter has a type, a name and a default.
#define _TUTTI_ONE_PARAMETER(_Name, _Ta, __a, __a0)                                                          \
  struct param_type {                                                                                        \
    typedef _Name distribution_type;                                                                         \
    param_type() : __a_(__a0), __method_(__a_) {}                                                            \
    explicit param_type(_Ta __x) : __a_(__x), __method_(__x) {}                                              \
    _Ta __a() const { return __a_; }                                                                         \
    friend bool operator==(const param_type& __x, const param_type& __y) { return __x.__a_ == __y.__a_; }    \
    friend bool operator!=(const param_type& __x, const param_type& __y) { return !(__x == __y); }           \
    template <class _Stream> void __write(_Stream& __out) const { __out << __a_; }                           \
    template <class _Stream> void __read(_Stream& __in) { __in >> __a_, __method_ = __method(__a_); }        \
    _Ta __a_;                                                                                                \
    __method __method_;                                                                                      \
  };                                                                                                         \
  _Name() : __state_() {}                                                                                    \
  explicit _Name(_Ta __x) : __param_(__x), __state_() {}                                                     \
  _Ta __a() const { return __param_.__a_; }                                                                  \
  _TUTTI_DISTRIBUTION(_Name)

#define _TUTTI_TWO_PARAMETERS(_Name, _Ta, __a, __a0, _Tb, __b, __b0)                                         \
  struct param_type {                                                                                        \
    typedef _Name distribution_type;                                                                         \
    param_type() : __a_(__a0), __b_(__b0), __method_(__a_, __b_) {}                                          \
    explicit param_type(_Ta __x, _Tb __y = __b0) : __a_(__x), __b_(__y), __method_(__x, __y) {}              \
    _Ta __a() const { return __a_; }                                                                         \
    _Tb __b() const { return __b_; }                                                                         \
    friend bool operator==(const param_type& __x, const param_type& __y) {                                   \
      return __x.__a_ == __y.__a_ && __x.__b_ == __y.__b_;                                                   \
    }                                                                                                        \
    friend bool operator!=(const param_type& __x, const param_type& __y) { return !(__x == __y); }           \
    template <class _Stream> void __write(_Stream& __out) const { __out << __a_ << ' ' << __b_; }            \
    template <class _Stream> void __read(_Stream& __in) {                                                    \
      __in >> __a_ >> __b_, __method_ = __method(__a_, __b_);                                                \
    }                                                                                                        \
    _Ta __a_;                                                                                                \
    _Tb __b_;                                                                                                \
    __method __method_;                                                                                      \
  };                                                                                                         \
  _Name() : __state_() {}                                                                                    \
  explicit _Name(_Ta __x, _Tb __y = __b0) : __param_(__x, __y), __state_() {}                                \
  _Ta __a() const { return __param_.__a_; }                                                                  \
  _Tb __b() const { return __param_.__b_; }                                                                  \
  _TUTTI_DISTRIBUTION(_Name)
