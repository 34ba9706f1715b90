// RUN: %verify %s
#include <functional>
#define CHECK(call) do { if ((call) != cudaSuccess) return; } while (0)
struct Pair { int first, second; };
__constant__ int c, arr[4], other[4];
__constant__ Pair pair;
__device__ int counter;
__managed__ int managed;
namespace deep { template <class T> __constant__ T each; }

void forms(const int *v, bool flag, void **address, cudaGraphNode_t node) {
  CHECK(cudaMemcpyToSymbol(&c, v, 4)); // finds symbol-argument
  cudaMemcpyToSymbol(&arr, v, 4); // finds symbol-argument
  cudaMemcpyToSymbol((void *)&c, v, 4); // finds symbol-argument
  cudaMemcpyToSymbol((void *)arr, v, 4); // finds symbol-argument
  cudaMemcpyToSymbol(arr[1], v, 4); // finds symbol-argument
  cudaMemcpyToSymbol(arr + 1, v, 4); // finds symbol-argument
  cudaMemcpyToSymbol((const void *)(arr + 1), v, 4); // finds symbol-argument
  cudaMemcpyToSymbol(pair.second, v, 4); // finds symbol-argument
  cudaMemcpyToSymbolAsync(&counter, v, 4); // finds symbol-argument
  cudaMemcpyToSymbol(&deep::each<int>, v, 4); // finds symbol-argument
  cudaGetSymbolAddress(address, &c); // finds symbol-argument
  cudaGraphMemcpyNodeSetParamsToSymbol(node, &c, v, 4, 0, cudaMemcpyDefault); // finds symbol-argument
  int *local = arr;
  cudaMemcpyToSymbol(local, v, 4); // finds symbol-argument

  cudaMemcpyToSymbol(arr, v, 4);
  cudaMemcpyToSymbol(arr[0], v, 4);
  cudaMemcpyToSymbol(pair.first, v, 4);
  cudaMemcpyToSymbol((const void *)&c, v, 4);
  cudaMemcpyToSymbol(*local, v, 4);
  cudaMemcpyToSymbol(flag ? arr : other, v, 4);
  cudaMemcpyToSymbol(managed, v, 4);
  cudaMemcpyToSymbol(deep::each<int>, v, 4);
  const void *opaque = arr;
  cudaMemcpyToSymbol(opaque, v, 4);
}

template <class T> void byPointer(T *symbol, const int *v) { cudaMemcpyToSymbol(symbol, v, 4); } // finds symbol-argument
template <class T> void byValue(T symbol, const int *v) { cudaMemcpyToSymbol(symbol, v, 4); } // finds symbol-argument
template <class T> void byReference(T &symbol, const int *v) { cudaMemcpyToSymbol(symbol, v, 4); }
void byAddress(const void *symbol, const int *v) { cudaMemcpyToSymbol(symbol, v, 4); }
struct Binding {
  const void *symbol;
  void push(const int *v) const { cudaMemcpyToSymbol(symbol, v, 4); }
};

void wrappers(const int *v) {
  byPointer(arr, v);
  byValue(c, v);
  byReference(arr, v);
  byReference(arr[2], v); // finds symbol-argument
  byAddress(&c, v);
  byAddress(arr + 1, v); // finds symbol-argument
  Binding{arr}.push(v);
  const auto push = [v](auto &symbol) { cudaMemcpyToSymbol(symbol, v, 4); };
  push(arr);
  push(pair.second); // finds symbol-argument
}
