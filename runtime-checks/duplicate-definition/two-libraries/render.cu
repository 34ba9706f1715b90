void amplifyOnDevice(float *answer);

void render(float *answer) { amplifyOnDevice(answer); }
