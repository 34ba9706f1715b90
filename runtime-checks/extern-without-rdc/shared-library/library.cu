__constant__ float gain;

void setGain(float value) { cudaMemcpyToSymbol(gain, &value, sizeof value); }
