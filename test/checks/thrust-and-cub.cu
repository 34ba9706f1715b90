// RUN: %verify %s
#include <cub/device/device_reduce.cuh>
#include <thrust/device_vector.h>
#include <thrust/execution_policy.h>
#include <thrust/for_each.h>
#include <thrust/reduce.h>
#include <thrust/transform.h>
// flags: --extended-lambda
__constant__ float arr[64] = {1};
struct Lookup {
  __device__ float operator()(int key) const { return arr[key]; } // finds divergent-lookup 1..32
};
template <class T> struct Typed {
  __device__ T operator()(int key) const { return arr[key & 7]; } // finds divergent-lookup 1..8
};
struct Generic {
  template <class T> __device__ float operator()(T key) const { return arr[key & 15]; } // finds divergent-lookup 1..16
};
struct Scale {
  int which;
  __device__ float operator()(int key) const { return key * arr[which]; }
};

void run(thrust::device_vector<int> &keys, float *out, void *scratch, size_t bytes) {
  thrust::reduce(thrust::device, arr, arr + 4); // finds host-address
  thrust::reduce(arr, arr + 4); // finds host-address
  cub::DeviceReduce::Sum(scratch, bytes, arr, out, 4); // finds host-address
  thrust::device_ptr<float> to(out);
  thrust::transform(keys.begin(), keys.end(), to, Lookup());
  thrust::transform(keys.begin(), keys.end(), to, Typed<float>());
  thrust::transform(keys.begin(), keys.end(), to, Generic());
  thrust::transform(keys.begin(), keys.end(), to, Scale{3});
  const thrust::counting_iterator<int> first(0);
  thrust::for_each(first, first + 64, [out] __device__(int i) { out[i] = arr[i]; }); // finds divergent-index 32
}
