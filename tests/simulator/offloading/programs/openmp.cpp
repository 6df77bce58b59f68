// Sound uses of OpenMP's `target`. It prints the name of each case whose result is wrong.
#include <omp.h>

#include <cmath>
#include <cstdio>

constexpr int kSide = 20, kCount = kSide * kSide;

static float a[kCount], b[kCount];

static void expect(const char* name, bool holds) {
    if (!holds) std::printf("wrong: %s\n", name);
}

static bool is_line(float slope, float offset) {
    for (int i = 0; i < kCount; ++i) {
        if (b[i] != slope * i + offset) return false;
    }
    return true;
}

#pragma omp declare target
[[gnu::noinline]] static void add_root(float* to, float square) { *to += std::sqrt(square); }
#pragma omp end declare target

int main() {
    for (int i = 0; i < kCount; ++i) a[i] = i;
    int is_host = 1;
#pragma omp target map(from : is_host)
    is_host = omp_is_initial_device();
    expect("device", is_host == 0);

#pragma omp target teams distribute parallel for map(to : a) map(from : b)
    for (int i = 0; i < kCount; ++i) b[i] = 2 * a[i];
    expect("parallel for", is_line(2, 0));

#pragma omp target data map(to : a) map(tofrom : b)
    {
#pragma omp target teams distribute parallel for simd collapse(2) num_teams(3)
        for (int i = 0; i < kSide; ++i)
            for (int j = 0; j < kSide; ++j) b[i * kSide + j] += a[i * kSide + j];
#pragma omp target teams distribute num_teams(3)
        for (int i = 0; i < kSide; ++i) {
            float offset = 0;
            add_root(&offset, 4);
#pragma omp parallel for
            for (int j = 0; j < kSide; ++j) b[i * kSide + j] += offset;
        }
    }
    expect("data", is_line(3, 2));

    double sum = 0;
    float most = 0;
#pragma omp target teams distribute parallel for reduction(+ : sum) num_teams(4)
    for (int i = 0; i < kCount; ++i) sum += a[i];
#pragma omp target teams distribute parallel for simd reduction(+ : sum) reduction(max : most) num_teams(4)
    for (int i = 0; i < kCount; ++i) {
        sum += a[i];
        most = a[i] > most ? a[i] : most;
    }
    expect("reduction", sum == 159600 && most == 399);

    int count = 0, guarded = 0;
#pragma omp target parallel num_threads(4) map(count, guarded, b)
    {
#pragma omp for schedule(dynamic, 16)
        for (int i = 0; i < kCount; ++i) b[i] = i;
#pragma omp atomic
        count += static_cast<int>(b[kCount - 1]);
#pragma omp critical
        ++guarded;
#pragma omp barrier
#pragma omp single
        guarded *= 10;
    }
    expect("threads together", count == 4 * 399 && guarded == 40);
    std::puts("done");
}
