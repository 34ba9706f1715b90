__constant__ float cosines[10000] = {2};

__device__ float cosine(int i) { return cosines[i]; }
