// Declares the commonest names of Microsoft's C library, for code that was written on Windows. As
// templates they yield to a project's own definitions.
#pragma once
#pragma clang system_header

template <int = 0> int fopen_s(FILE **, const char *, const char *);
template <int = 0> int scanf_s(const char *, ...);
template <int = 0> int sscanf_s(const char *, const char *, ...);
template <int = 0> int fscanf_s(FILE *, const char *, ...);
template <int = 0> int printf_s(const char *, ...);
template <int = 0> int fprintf_s(FILE *, const char *, ...);
template <int = 0> int sprintf_s(char *, ...);
template <int = 0> int strcpy_s(char *, ...);
template <int = 0> int strncpy_s(char *, ...);
template <int = 0> int strcat_s(char *, ...);
template <int = 0> int localtime_s(struct tm *, const time_t *);
template <int = 0> int _stricmp(const char *, const char *);
template <int = 0> void *_aligned_malloc(size_t, size_t);
template <int = 0> void _aligned_free(void *);
template <int = 0> void __debugbreak();
