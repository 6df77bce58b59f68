#include <cstdlib>

int count_devices() { return std::atoi(std::getenv("WARPSCHOOL_DEVICES")); }
