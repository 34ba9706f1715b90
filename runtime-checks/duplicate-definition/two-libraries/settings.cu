void setGain(float value);

void configure() { setGain(3); }
