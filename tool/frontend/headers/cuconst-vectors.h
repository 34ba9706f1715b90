// Stands in for the vector arithmetic of NVIDIA's samples, where it is not installed. Without it,
// hardly a statement of a ray tracer's or a particle code's kernels parses.
#pragma once
#pragma clang system_header

#include <cuda_runtime.h>
#include <math.h>

typedef unsigned int uint;
typedef unsigned short ushort;

// As templates they yield to a project's own definitions.
#define __CUCONST_BOTH template <int = 0> __host__ __device__
#define __CUCONST_OPERATOR(V, S, OP)                                                               \
  __CUCONST_BOTH V operator OP(V, V);                                                              \
  __CUCONST_BOTH V operator OP(V, S);                                                              \
  __CUCONST_BOTH V operator OP(S, V);                                                              \
  __CUCONST_BOTH void operator OP## = (V &, V);                                                    \
  __CUCONST_BOTH void operator OP## = (V &, S);
#define __CUCONST_VECTOR(V, S)                                                                     \
  __CUCONST_OPERATOR(V, S, +)                                                                      \
  __CUCONST_OPERATOR(V, S, -)                                                                      \
  __CUCONST_OPERATOR(V, S, *)                                                                      \
  __CUCONST_OPERATOR(V, S, /)                                                                      \
  __CUCONST_BOTH V operator-(V);                                                                   \
  template <class T> __host__ __device__ V make_##V(T);                                            \
  __CUCONST_BOTH V min(V, V);                                                                      \
  __CUCONST_BOTH V max(V, V);                                                                      \
  __CUCONST_BOTH V clamp(V, V, V);                                                                 \
  __CUCONST_BOTH V clamp(V, S, S);                                                                 \
  __CUCONST_BOTH S dot(V, V);
#define __CUCONST_REAL(V)                                                                          \
  __CUCONST_BOTH V fminf(V, V);                                                                    \
  __CUCONST_BOTH V fmaxf(V, V);                                                                    \
  __CUCONST_BOTH V fmodf(V, V);                                                                    \
  __CUCONST_BOTH V lerp(V, V, float);                                                              \
  __CUCONST_BOTH V normalize(V);                                                                   \
  __CUCONST_BOTH V floorf(V);                                                                      \
  __CUCONST_BOTH V fracf(V);                                                                       \
  __CUCONST_BOTH V fabs(V);                                                                        \
  __CUCONST_BOTH float length(V);
#define __CUCONST_FAMILY(NAME, S)                                                                  \
  __CUCONST_VECTOR(NAME##2, S)                                                                     \
  __CUCONST_VECTOR(NAME##3, S)                                                                     \
  __CUCONST_VECTOR(NAME##4, S)                                                                     \
  __CUCONST_BOTH NAME##3 make_##NAME##3(NAME##2, S);                                               \
  __CUCONST_BOTH NAME##4 make_##NAME##4(NAME##3, S);                                               \
  __CUCONST_BOTH S clamp(S, S, S);

__CUCONST_FAMILY(float, float)
__CUCONST_FAMILY(int, int)
__CUCONST_FAMILY(uint, uint)
__CUCONST_REAL(float2)
__CUCONST_REAL(float3)
__CUCONST_REAL(float4)
__CUCONST_BOTH float lerp(float, float, float);
__CUCONST_BOTH float fracf(float);
__CUCONST_BOTH float smoothstep(float, float, float);
__CUCONST_BOTH float3 cross(float3, float3);
__CUCONST_BOTH float3 reflect(float3, float3);
