// Of windows.h, only the timers, Sleep, and the types that they need.
#pragma once

#include <stdlib.h>
#include <string.h>
#include <time.h>

// A long has 32 bits on Windows.
typedef unsigned char BYTE;
typedef unsigned short WORD;
typedef unsigned int DWORD;
typedef unsigned int UINT;
typedef int BOOL;
typedef int LONG;
typedef long long LONGLONG;
typedef unsigned long long ULONGLONG;

#ifndef TRUE
#define TRUE 1
#define FALSE 0
#endif

typedef union _LARGE_INTEGER {
  struct {
    DWORD LowPart;
    LONG HighPart;
  };
  LONGLONG QuadPart;
} LARGE_INTEGER;

typedef struct _SYSTEMTIME {
  WORD wYear, wMonth, wDayOfWeek, wDay, wHour, wMinute, wSecond, wMilliseconds;
} SYSTEMTIME;

static inline BOOL QueryPerformanceFrequency(LARGE_INTEGER* frequency) {
  frequency->QuadPart = 10000000;
  return TRUE;
}

static inline BOOL QueryPerformanceCounter(LARGE_INTEGER* count) {
  struct timespec now;
  clock_gettime(CLOCK_MONOTONIC, &now);
  count->QuadPart = now.tv_sec * 10000000LL + now.tv_nsec / 100;
  return TRUE;
}

static inline ULONGLONG GetTickCount64(void) {
  LARGE_INTEGER count;
  QueryPerformanceCounter(&count);
  return (ULONGLONG)count.QuadPart / 10000;
}

static inline DWORD GetTickCount(void) { return (DWORD)GetTickCount64(); }
static inline DWORD timeGetTime(void) { return GetTickCount(); }

// These ask for a finer clock, and it is fine enough.
static inline UINT timeBeginPeriod(UINT milliseconds) { return 0; }
static inline UINT timeEndPeriod(UINT milliseconds) { return 0; }

static inline void __windowsTime(SYSTEMTIME* time, struct tm* (*split)(const time_t*, struct tm*)) {
  struct timespec now;
  struct tm parts;
  clock_gettime(CLOCK_REALTIME, &now);
  split(&now.tv_sec, &parts);
  const SYSTEMTIME found = {(WORD)(parts.tm_year + 1900), (WORD)(parts.tm_mon + 1),     (WORD)parts.tm_wday,
                            (WORD)parts.tm_mday,          (WORD)parts.tm_hour,          (WORD)parts.tm_min,
                            (WORD)parts.tm_sec,           (WORD)(now.tv_nsec / 1000000)};
  *time = found;
}

static inline void GetLocalTime(SYSTEMTIME* time) { __windowsTime(time, localtime_r); }
static inline void GetSystemTime(SYSTEMTIME* time) { __windowsTime(time, gmtime_r); }

static inline void Sleep(DWORD milliseconds) {
  const struct timespec pause = {(time_t)(milliseconds / 1000), (long)(milliseconds % 1000) * 1000000};
  nanosleep(&pause, NULL);
}
