// RUN: %verify %s
//--- off/upload.cu
__constant__ int c;
void upload(int v) { cudaMemcpyToSymbol(c, &v, 4); }
//--- off/kernel.cu
extern __constant__ int c; // finds extern-without-rdc
extern __constant__ int unused;
__global__ void use(int *o) { *o = c; }
//--- last-flag-wins/kernel.cu
// flags: -rdc=true -rdc=false
extern __constant__ int d; // finds extern-without-rdc
__global__ void use(int *o) { *o = d; }
//--- on/upload.cu
// flags: -dc
__constant__ int c;
void upload(int v) { cudaMemcpyToSymbol(c, &v, 4); }
//--- on/kernel.cu
// flags: --relocatable-device-code true
extern __constant__ int c;
__global__ void use(int *o) { *o = c; }
