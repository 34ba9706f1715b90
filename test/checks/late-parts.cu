// A symbol that is filled in parts, of which one may come too late.
// RUN: %verify %s
#include <cstddef>
struct Body { float mass, drag; };
static __constant__ Body late, inTime, afterWarmUp, unreadPart;
static __constant__ float table[4], perTrip[4];

__global__ void fall(float *o) { *o = late.mass * late.drag + inTime.mass * inTime.drag + unreadPart.mass; }
__global__ void rise(float *o) { *o = afterWarmUp.mass * afterWarmUp.drag; }
__global__ void sum(float *o) { for (int k = 0; k < 4; ++k) *o += table[k]; }
__global__ void pick(float *o, int trip) { *o = perTrip[trip]; }

template <class T> void setMass(T &body, float value) { cudaMemcpyToSymbol(body, &value, sizeof value, offsetof(Body, mass)); }

int main() {
  const float values[4] = {1, 2, 3, 4};
  setMass(late, 1), setMass(inTime, 1), setMass(afterWarmUp, 1), setMass(unreadPart, 1);
  cudaMemcpyToSymbol(inTime, values, sizeof(float), offsetof(Body, drag));
  fall<<<1, 1>>>(nullptr);
  cudaMemcpyToSymbol(late, values, sizeof(float), offsetof(Body, drag)); // finds partial-upload
  cudaMemcpyToSymbol(inTime, values, sizeof(Body));
  cudaMemcpyToSymbol(unreadPart, values, sizeof(float), offsetof(Body, drag));

  rise<<<1, 1>>>(nullptr);
  cudaMemcpyToSymbol(afterWarmUp, values, sizeof(float), offsetof(Body, drag)); // finds partial-upload
  rise<<<1, 1>>>(nullptr);

  cudaMemcpyToSymbol(table, values, 2 * sizeof(float));
  sum<<<1, 1>>>(nullptr);
  cudaMemcpyToSymbol(table, values, sizeof table); // finds partial-upload

  // Each trip prepares the next one's element.
  cudaMemcpyToSymbol(perTrip, values, sizeof(float));
  for (int trip = 0; trip < 3; ++trip) {
    pick<<<1, 1>>>(nullptr, trip);
    cudaMemcpyToSymbol(perTrip, values, sizeof(float), (trip + 1) * sizeof(float));
  }
}
