// Each program here prints what its calls answer. The .txt file beside it has what an H200 printed.
#pragma once
#include <cuda.h>

#include <cstdio>

#define SHOW(...) (printf("%s: %lld\n", #__VA_ARGS__, (long long)(__VA_ARGS__)), fflush(stdout))
