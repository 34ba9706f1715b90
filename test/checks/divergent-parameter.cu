// RUN: %verify %s --checks=divergent-* --min-ways=4
struct Table { int values[64]; };
__global__ void byValue(Table table, int *o) { *o = table.values[threadIdx.x]; } // finds divergent-parameter 32
__global__ void gridConstant(const __grid_constant__ Table table, int *o) { *o = table.values[threadIdx.x % 8]; } // finds divergent-parameter 8
__global__ void uniform(Table table, int *o) { *o = table.values[blockIdx.x]; }
__global__ void byPointer(const Table *table, int *o) { *o = table->values[threadIdx.x]; }
