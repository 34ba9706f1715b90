// RUN: %verify %s
// Each unit would mean something else under the headers that its neighbours have precompiled.
//--- clash/a.cu
#include <vector>
namespace std { int unique_ptr; }
__constant__ int c;
void upload(int *v) { cudaMemcpyToSymbol(&c, v, 4); } // finds symbol-argument
//--- macro-of-another-header/a.cu
#include <vector>
__constant__ int c;
#ifndef _GLIBCXX_MEMORY
void upload(int *v) { cudaMemcpyToSymbol(&c, v, 4); } // finds symbol-argument
#endif
//--- forgotten-include/a.cu
// partial
#include <vector>
__constant__ int c;
std::function<void()> never;
//--- steering/a.cu
#define _UNIQUE_PTR_H 1
#define _GLIBCXX_MEMORY 1
#include <memory>
__constant__ int c;
#ifndef _SHARED_PTR_H
void upload(int *v) { cudaMemcpyToSymbol(&c, v, 4); } // finds symbol-argument
#endif
//--- own-header/a.cu
// flags: -I.
#include <vector>
#include <memory>
void upload(int *v) { cudaMemcpyToSymbol(&c, v, 4); } // finds symbol-argument
//--- own-header/memory
__constant__ int c;
