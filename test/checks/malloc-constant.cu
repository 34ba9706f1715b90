// RUN: %verify %s
struct Mesh { float *points; int count; };
__constant__ float *lost, *published, *wrapped, *hostOnly, *viaLocal;
__constant__ Mesh mesh;
__global__ void use(float *out) { *out = *lost + *published + *wrapped + *viaLocal + *mesh.points; }
template <class T> void allocate(T **pointer) { cudaMalloc(pointer, 16); }

void setUp() {
  cudaMalloc((void **)&lost, 16); // finds malloc-constant
  cudaMallocManaged(&mesh.points, 16); // finds malloc-constant
  allocate(&wrapped); // finds malloc-constant
  cudaMalloc(&published, 16);
  cudaMalloc(&hostOnly, 16);
  float *local;
  cudaMalloc(&local, 16);
  cudaMemcpyToSymbol(viaLocal, &local, sizeof local);
}
void publish() { cudaMemcpyToSymbol(published, &published, sizeof published); }
