// CUDA 13 removed this header. cuconst-legacy.h has its declarations.
