// CUDA 13 has NVTX only in its header-only form, which keeps the same functions.
#pragma once
#include <nvtx3/nvToolsExt.h>
