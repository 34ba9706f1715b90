static __constant__ float gain;

// The host's linker keeps one file's instance, and that reads one file's symbol.
template <class T> __global__ void amplify(T *answer) { *answer += 10 * gain; }
