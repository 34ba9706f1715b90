// RUN: %verify %s
__constant__ float gain;
__device__ float level;
float onHost;
struct Amplifier {
  float gain;
  void push() { cudaMemcpyToSymbol(gain, &gain, 4); } // finds not-a-symbol
  void pushOuter() { cudaMemcpyToSymbol(::gain, &gain, 4); }
};

void uploads(const float *v, const void *unseen, float &unseenToo) {
  cudaMemcpyToSymbol(onHost, v, 4); // finds not-a-symbol
  Amplifier amplifier{1};
  amplifier.push();
  amplifier.pushOuter();
  float *buffer;
  cudaMalloc(&buffer, 4);
  cudaMemcpyToSymbol(buffer, v, 4); // finds not-a-symbol
  float back;
  cudaMemcpyFromSymbol(&gain, back, 4); // finds not-a-symbol
  cudaMemcpyFromSymbol(&back, level, 4);
  cudaMemcpyToSymbol(unseen, v, 4);
  cudaMemcpyToSymbol(unseenToo, v, 4);
}
