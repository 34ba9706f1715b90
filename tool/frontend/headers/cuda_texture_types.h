// Newer toolkits lack this header. cuconst-legacy.h has its declarations.
