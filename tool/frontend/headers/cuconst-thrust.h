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
  template <class U> __host__ __device__ const U &operator()(const U &value) const { return value; }
};
} // namespace thrust
#endif
