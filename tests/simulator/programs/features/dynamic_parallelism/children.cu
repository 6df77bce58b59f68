#include "../../program.cuh"
#include "children.cuh"

__global__ void fill(int* values, int count, int first) {
    if (global_thread() < count) values[global_thread()] = first + global_thread();
}

__global__ void scale_and_add(int* values, int count, int factor, int term) {
    const int i = global_thread();
    if (i < count) values[i] = values[i] * factor + term;
}

__global__ void sum_into(const int* values, int count, int* sum) {
    if (global_thread() < count) atomicAdd(sum, values[global_thread()]);
}
