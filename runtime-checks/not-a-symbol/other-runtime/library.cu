__constant__ float gain;

__global__ void amplify(float *answer) { *answer = 10 * gain; }

void amplifyOnDevice(float *answer) { amplify<<<1, 1>>>(answer); }

const void *gainSymbol() { return &gain; }
