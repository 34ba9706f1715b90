void setGain(float value);

// Nothing refers to this file.
static const bool isSet = (setGain(3), true);
