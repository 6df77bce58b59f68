// Kernels that are launched from another file than their own.
#pragma once

__global__ void fill(int* values, int count, int first);
__global__ void scale_and_add(int* values, int count, int factor, int term);
__global__ void sum_into(const int* values, int count, int* sum);
