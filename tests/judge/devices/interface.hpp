#pragma once

#include "judge/interface.hpp"

WARPSCHOOL_ANSWER(int, count_devices, ());
