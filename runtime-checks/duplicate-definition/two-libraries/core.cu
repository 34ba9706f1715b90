__constant__ float gain;

__global__ void amplify(float *answer) { *answer = 10 * gain; }

void setGain(float value) { cudaMemcpyToSymbol(gain, &value, sizeof value); }

void amplifyOnDevice(float *answer) {
  amplify<<<1, 1>>>(answer);
  cudaDeviceSynchronize();
}
