#pragma once

#include "judge/interface.hpp"

WARPSCHOOL_ANSWER(void, scale, (const float* in, float* out, float factor, int n));
