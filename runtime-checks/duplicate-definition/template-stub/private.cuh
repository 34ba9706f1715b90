static __constant__ float gain;

template <class T> static __global__ void amplify(T *answer) { *answer += 10 * gain; }
