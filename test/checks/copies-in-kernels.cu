// What a kernel only copies need not have been uploaded, and it may read a symbol as another type.
// RUN: %verify %s
struct Vector { float x, y, z; };
__constant__ Vector flat, solid;
__constant__ float weights[32], lengths[4], direct[4];
__constant__ double storage[4], precise[4];

__global__ void useFlat(float *o) { Vector v = flat; *o = v.x + v.y; }
__global__ void useSolid(float *o) { Vector v = solid; *o = v.x + v.z; }
__global__ void stage(float *o, int count) {
  __shared__ float near[32];
  near[threadIdx.x] = weights[threadIdx.x];
  __syncthreads();
  for (int i = 0; i < count; ++i) o[threadIdx.x] += near[i];
}
__global__ void keep(float *o, int count) {
  float mine[4], theirs[4];
  for (int i = 0; i < 4; ++i) mine[i] = lengths[i], theirs[i] = direct[i];
  for (int i = 0; i < count; ++i) *o += mine[i];
  *o += theirs[3];
}
__global__ void view(float *o) { *o = reinterpret_cast<const float *>(storage)[1] + precise[1]; }

int main() {
  Vector v;
  v.x = v.y = 1;
  const float two[2] = {1, 2}, eight[8] = {};
  cudaMemcpyToSymbol(flat, &v, sizeof v); // gap unproven
  cudaMemcpyToSymbol(solid, &v, sizeof v); // finds partial-upload
  cudaMemcpyToSymbol(weights, two, sizeof two); // gap unproven
  cudaMemcpyToSymbol(lengths, two, sizeof two); // gap unproven
  cudaMemcpyToSymbol(direct, two, sizeof two); // finds partial-upload
  cudaMemcpyToSymbol(storage, eight, sizeof eight);
  cudaMemcpyToSymbol(precise, eight, sizeof eight); // finds copy-type
  useFlat<<<1, 1>>>(nullptr), useSolid<<<1, 1>>>(nullptr), view<<<1, 1>>>(nullptr);
  stage<<<1, 32>>>(nullptr, 2), keep<<<1, 1>>>(nullptr, 2);
}
