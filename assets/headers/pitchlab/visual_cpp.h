// What a Visual C++ project has without asking: the contents of the usual stdafx.h, and the functions that end in _s.
// Pitchlab puts visual_ before each call of one. Where Windows would end the program over a size, so do these.
#pragma once

#include <errno.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

#ifndef _T
typedef char _TCHAR;
typedef char TCHAR;
#define _T(text) text
#define _tmain main
#define _tprintf printf
#endif

#define visual_printf_s printf
#define visual_fprintf_s fprintf
#define visual__snprintf snprintf
#define visual__stricmp strcasecmp
#define visual_strtok_s strtok_r
#define visual__countof(array) (sizeof(array) / sizeof((array)[0]))

static inline void visual_require_room(const char* function, size_t needed, size_t size) {
  if (needed <= size) return;
  fprintf(stderr, "%s: %zu > %zu\n", function, needed, size);
  abort();
}

// After the pointer for each %s, %c and %[ comes the size of its buffer. That becomes the conversion's width. Reads
// from the text if there is one, and else from the file.
static inline int visual_scan(FILE* file, const char* text, const char* format, va_list arguments) {
  enum { kMostTargets = 16, kLongestFormat = 1024 };
  char plain[kLongestFormat + 12 * kMostTargets];
  char* end = plain;
  void* to[kMostTargets] = {0};
  size_t count = 0;
  visual_require_room("scanf_s", strlen(format) + 1, kLongestFormat);
  while (*format != 0) {
    if ((*end++ = *format++) != '%') continue;
    if (*format == '%' || *format == '*') {
      *end++ = *format++;
      continue;
    }
    visual_require_room("scanf_s", count + 1, kMostTargets);
    to[count++] = va_arg(arguments, void*);
    char* letter = NULL;
    const unsigned long width = strtoul(format, &letter, 10);
    if (*letter == 'c') (void)va_arg(arguments, unsigned);
    if (*letter != 's' && *letter != '[') continue;
    const unsigned room = va_arg(arguments, unsigned) - 1;
    end += sprintf(end, "%u", width > 0 && width < room ? (unsigned)width : room);
    format = letter;
  }
  *end = 0;
#define PITCHLAB_TARGETS \
  to[0], to[1], to[2], to[3], to[4], to[5], to[6], to[7], to[8], to[9], to[10], to[11], to[12], to[13], to[14], to[15]
  return text != NULL ? sscanf(text, plain, PITCHLAB_TARGETS) : fscanf(file, plain, PITCHLAB_TARGETS);
#undef PITCHLAB_TARGETS
}

static inline int visual_fscanf_s(FILE* file, const char* format, ...) {
  va_list arguments;
  va_start(arguments, format);
  const int count = visual_scan(file, NULL, format, arguments);
  va_end(arguments);
  return count;
}

static inline int visual_sscanf_s(const char* text, const char* format, ...) {
  va_list arguments;
  va_start(arguments, format);
  const int count = visual_scan(NULL, text, format, arguments);
  va_end(arguments);
  return count;
}

#define visual_scanf_s(...) visual_fscanf_s(stdin, __VA_ARGS__)

static inline int visual_sprintf_s(char* buffer, size_t size, const char* format, ...) {
  va_list arguments;
  va_start(arguments, format);
  const int length = vsnprintf(buffer, size, format, arguments);
  va_end(arguments);
  visual_require_room("sprintf_s", (size_t)length + 1, size);
  return length;
}

static inline int visual_fopen_s(FILE** file, const char* path, const char* mode) {
  *file = fopen(path, mode);
  return *file != NULL ? 0 : errno;
}

static inline size_t visual_fread_s(void* buffer, size_t size, size_t each, size_t count, FILE* file) {
  visual_require_room("fread_s", each * count, size);
  return fread(buffer, each, count, file);
}

static inline char* visual_gets_s(char* buffer, size_t size) {
  if (fgets(buffer, (int)size, stdin) == NULL) return NULL;
  buffer[strcspn(buffer, "\r\n")] = 0;
  return buffer;
}

static inline int visual_memcpy_s(void* to, size_t size, const void* from, size_t count) {
  visual_require_room("memcpy_s", count, size);
  memcpy(to, from, count);
  return 0;
}

#define _TRUNCATE ((size_t)-1)

static inline int visual_strncpy_s(char* to, size_t size, const char* from, size_t count) {
  const size_t length = strnlen(from, count == _TRUNCATE ? size - 1 : count);
  visual_require_room("strncpy_s", length + 1, size);
  memcpy(to, from, length);
  to[length] = 0;
  return 0;
}

static inline int visual_strcpy_s(char* to, size_t size, const char* from) {
  visual_require_room("strcpy_s", strlen(from) + 1, size);
  strcpy(to, from);
  return 0;
}

static inline int visual_strcat_s(char* to, size_t size, const char* from) {
  visual_require_room("strcat_s", strlen(to) + strlen(from) + 1, size);
  strcpy(to + strlen(to), from);
  return 0;
}

// In C++ an array brings its own size.
#ifdef __cplusplus
template <size_t Size, class... Values>
int visual_sprintf_s(char (&buffer)[Size], const char* format, Values... values) {
  return visual_sprintf_s(buffer, Size, format, values...);
}
template <size_t Size>
char* visual_gets_s(char (&buffer)[Size]) {
  return visual_gets_s(buffer, Size);
}
template <size_t Size>
int visual_strncpy_s(char (&to)[Size], const char* from, size_t count) {
  return visual_strncpy_s(to, Size, from, count);
}
template <size_t Size>
int visual_strcpy_s(char (&to)[Size], const char* from) {
  return visual_strcpy_s(to, Size, from);
}
template <size_t Size>
int visual_strcat_s(char (&to)[Size], const char* from) {
  return visual_strcat_s(to, Size, from);
}
#endif
