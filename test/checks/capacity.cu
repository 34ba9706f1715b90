// RUN: %verify %s
//--- over/a.cu
__constant__ char small = 1;
__constant__ double large[8192] = {1}; // finds capacity
//--- full/a.cu
__constant__ double large[8192] = {1};
__device__ double elsewhere[8192];
//--- full/b.cu
__constant__ double more[8192] = {1};
