// The keyboard functions of conio.h, on the standard input.
#pragma once

#include <stdio.h>

// When the input has ended, each key is Enter.
static inline int _getch(void) {
  fflush(stdout);
  const int key = getchar();
  return key == EOF || key == '\n' ? '\r' : key;
}

static inline int _getche(void) { return putchar(_getch()); }

// There is no keyboard to ask. Every second answer is yes, which ends a loop that waits for a key and also one that
// drains them.
static inline int _kbhit(void) {
  static int askings = 0;
  return askings++ % 2;
}

static inline int getch(void) { return _getch(); }
static inline int getche(void) { return _getche(); }
static inline int kbhit(void) { return _kbhit(); }

// Pitchlab writes this in place of a getch() whose key is thrown away.
static inline int visual_any_key(void) { return '\r'; }
