// Sorts as many random ints as its argument says, with Thrust.
#include <thrust/device_vector.h>
#include <thrust/sort.h>

#include <algorithm>
#include <random>
#include <string>
#include <vector>

int main(int, char** argv) {
    std::vector<int> keys(std::stoul(argv[1]));
    std::generate(keys.begin(), keys.end(), std::mt19937());
    thrust::device_vector<int> on_device = keys;
    thrust::sort(on_device.begin(), on_device.end());
    thrust::copy(on_device.begin(), on_device.end(), keys.begin());
    return std::is_sorted(keys.begin(), keys.end()) ? 0 : 1;
}
