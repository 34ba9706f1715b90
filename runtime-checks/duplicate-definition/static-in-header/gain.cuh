static __constant__ float gain;
