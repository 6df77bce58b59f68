// Mistakes in offloaded regions, for -fopenacc or for -fopenmp. The argument names one.
#include <stdlib.h>
#include <string.h>

int main(int count, char** arguments) {
    const int n = 128 * count;
    float* a = calloc(n + 1, sizeof(float));
    float* b = calloc(n + 1, sizeof(float));
    if (strcmp(arguments[1], "out-of-bounds") == 0) {
#pragma acc parallel loop copyin(a[0 : n]) copyout(b[0 : n])
#pragma omp target teams distribute parallel for map(to : a[0 : n]) map(from : b[0 : n]) num_teams(2)
        for (int i = 0; i < n; ++i)
            b[i] = a[i + 1];  // out-of-bounds
    }
    if (strcmp(arguments[1], "out-of-bounds in data") == 0) {
#pragma acc data copy(a[0 : n], b[0 : n])
#pragma omp target data map(a[0 : n], b[0 : n])
        {
#pragma acc parallel loop
#pragma omp target teams distribute parallel for num_teams(2)
            for (int i = 0; i <= n; ++i)
                a[i] = b[i] = 1;  // out-of-bounds in data
        }
    }
    if (strcmp(arguments[1], "out-of-bounds after enter") == 0) {
#pragma acc enter data copyin(a[0 : n], b[0 : n])
#pragma omp target enter data map(to : a[0 : n], b[0 : n])
#pragma acc parallel loop present(a[0 : n]) async(1) wait(2, 3)
#pragma omp target teams distribute parallel for num_teams(2)
        for (int i = 0; i <= n; ++i)
            a[i] = 1;  // out-of-bounds after enter
#pragma acc wait
    }
    if (strcmp(arguments[1], "race on a sum") == 0) {
#pragma acc parallel loop copy(a[0 : n], b[0 : 1])
#pragma omp target teams distribute parallel for map(a[0 : n], b[0 : 1]) num_teams(2)
        for (int i = 0; i < n; ++i)
            b[0] += a[i] + i;  // race on a sum
    }
    if (strcmp(arguments[1], "race") == 0) {
#pragma acc parallel loop copy(a[0 : n])
#pragma omp target teams distribute parallel for map(a[0 : n]) num_teams(2)
        for (int i = 1; i < n; ++i)
            a[i] += a[i - 1] + 1;  // race
    }
    if (strcmp(arguments[1], "uninitialised") == 0) {
#pragma acc parallel loop create(a[0 : n]) copyout(b[0 : n])
#pragma omp target teams distribute parallel for map(alloc : a[0 : n]) map(from : b[0 : n]) num_teams(2)
        for (int i = 0; i < n; ++i)
            b[i] = a[i] + 1;  // uninitialised
    }
    if (strcmp(arguments[1], "bad-pointer") == 0) {
#pragma acc parallel loop deviceptr(a)
#pragma omp target teams distribute parallel for is_device_ptr(a) num_teams(2)
        for (int i = 0; i < n; ++i)
            a[i] = 1;  // bad-pointer
    }
}
