// Declares what Thrust 3 removed, for the units that name it and have no stand-in of their own.
#pragma once
#pragma clang system_header

// It dropped this header too. Asking for its version would fix its options before the unit can.
#if __has_include(<thrust/version.h>) && !__has_include(<thrust/async/copy.h>)
namespace thrust {
template <class Argument, class Result> struct unary_function {
  typedef Argument argument_type;
  typedef Result result_type;
};
template <class First, class Second, class Result> struct binary_function {
  typedef First first_argument_type;
  typedef Second second_argument_type;
  typedef Result result_type;
};
template <class T = void> struct identity {
  template <class U> __attribute__((host, device)) const U &operator()(const U &value) const {
    return value;
  }
};
// They came with any header, and now need <thrust/extrema.h>, whose own then hide these.
namespace cuconst_old {
template <class T> __attribute__((host, device)) T min(const T &a, const T &b);
template <class T> __attribute__((host, device)) T max(const T &a, const T &b);
} // namespace cuconst_old
using namespace cuconst_old;
} // namespace thrust
#endif
