// Sound uses of OpenACC. It prints the name of each case whose result is wrong.
#include <math.h>
#include <openacc.h>
#include <stdio.h>
#include <stdlib.h>

enum { kSide = 40, kCount = kSide * kSide };

static float a[kCount], b[kCount];
static int table[4] = {1, 2, 3, 4};
#pragma acc declare copyin(table)

static void expect(const char* name, int holds) {
    if (!holds) printf("wrong: %s\n", name);
}

static int is_line(float slope, float offset) {
    for (int i = 0; i < kCount; ++i) {
        if (fabsf(b[i] - (slope * i + offset)) > 0.01f) return 0;
    }
    return 1;
}

#pragma acc routine seq
__attribute__((noinline)) static float length(float x) { return sqrtf(x * x) + table[1] * cosf(x - x); }

#pragma acc routine vector
__attribute__((noinline)) static void triple_row(float* to, const float* from) {
#pragma acc loop vector
    for (int j = 0; j < kSide; ++j) to[j] = 3 * from[j];
}

#pragma acc routine worker
__attribute__((noinline)) static float row_sum(const float* row) {
    float sum = 0;
#pragma acc loop worker reduction(+ : sum)
    for (int j = 0; j < kSide; ++j) sum += row[j];
    return sum;
}

static void loops(float* restrict to, const float* restrict from) {
#pragma acc parallel loop copyin(from[0 : kCount]) copyout(to[0 : kCount])
    for (int i = 0; i < kCount; ++i) to[i] = from[i] + 1;
    expect("parallel", is_line(1, 1));

#pragma acc kernels copyin(from[0 : kCount]) copyout(to[0 : kCount])
    for (int i = 0; i < kCount; ++i) to[i] = 2 * from[i];
    expect("kernels", is_line(2, 0));

#pragma acc parallel loop collapse(2) copyin(a) copyout(b)
    for (int i = 0; i < kSide; ++i)
        for (int j = 0; j < kSide; ++j) b[i * kSide + j] = a[i * kSide + j] + 5;
    expect("collapse", is_line(1, 5));

#pragma acc parallel loop tile(8, 8) copyin(a) copyout(b)
    for (int i = 0; i < kSide; ++i)
        for (int j = 0; j < kSide; ++j) b[i * kSide + j] = a[i * kSide + j] + 6;
    expect("tile", is_line(1, 6));

#pragma acc parallel loop gang num_gangs(3) num_workers(4) vector_length(64) copyin(a) copyout(b)
    for (int i = 0; i < 4; ++i) {
        const int block = i * 400;
#pragma acc loop worker
        for (int j = 0; j < 10; ++j) {
            const int row = block + j * kSide;
#pragma acc loop vector
            for (int k = 0; k < kSide; ++k) b[row + k] = a[row + k] + 7;
        }
    }
    expect("three levels", is_line(1, 7));

#pragma acc parallel loop gang copyin(a) copyout(b)
    for (int i = 0; i < kSide; ++i) {
        float row[kSide];
#pragma acc loop seq
        for (int j = 0; j < kSide; ++j) row[j] = a[i * kSide + j];
#pragma acc loop vector
        for (int j = 0; j < kSide; ++j) b[i * kSide + j] = row[j] + 8;
    }
    expect("local array", is_line(1, 8));

    float stage[kSide];
#pragma acc parallel loop gang private(stage) copyin(a) copyout(b)
    for (int i = 0; i < kSide; ++i) {
#pragma acc loop vector
        for (int j = 0; j < kSide; ++j) stage[kSide - 1 - j] = a[i * kSide + j];
#pragma acc loop vector
        for (int j = 0; j < kSide; ++j) b[i * kSide + j] = stage[kSide - 1 - j] + 9;
    }
    expect("private array", is_line(1, 9));

#pragma acc serial copy(b[0 : 2])
    b[0] = b[1];
    expect("serial", b[0] == 10);
}

static void reductions(void) {
    double sum = 1;
    float most = 0;
    int odd = 0, bins[4] = {0};
#pragma acc parallel loop reduction(+ : sum, odd) reduction(max : most) copyin(a)
    for (int i = 0; i < kCount; ++i) {
        sum += a[i];
        odd += i % 2;
        most = fmaxf(most, a[i]);
    }
    expect("reduction", sum == 1279201 && odd == 800 && most == 1599);

#pragma acc parallel loop gang worker vector num_workers(4) reduction(+ : sum) copyin(a)
    for (int i = 0; i < kCount; ++i) sum -= a[i];
    expect("reduction on three levels", sum == 1);

#pragma acc kernels loop reduction(+ : sum) copyin(a)
    for (int i = 0; i < kCount; ++i) sum += a[i];
    expect("reduction in kernels", sum == 1279201);

#pragma acc parallel loop gang vector_length(128) copyin(a) copyout(b[0 : kSide])
    for (int i = 0; i < kSide; ++i) {
        float row = 0;
#pragma acc loop vector reduction(+ : row)
        for (int j = 0; j < kSide; ++j) row += a[i * kSide + j];
        b[i] = row;
    }
    expect("inner reduction", b[0] == 780 && b[39] == 780 + 39 * kCount);

#pragma acc parallel loop copy(bins)
    for (int i = 0; i < kCount; ++i) {
#pragma acc atomic update
        bins[i % 4] += 1;
    }
    expect("atomic", bins[0] == 400 && bins[3] == 400);
}

static void routines(void) {
#pragma acc parallel loop copyin(a) copyout(b)
    for (int i = 0; i < kCount; ++i) b[i] = length(a[i]);
    expect("seq routine", is_line(1, 2));

#pragma acc parallel loop gang copyin(a) copyout(b)
    for (int i = 0; i < kSide; ++i) triple_row(b + i * kSide, a + i * kSide);
    expect("vector routine", is_line(3, 0));

#pragma acc parallel loop gang num_gangs(5) num_workers(4) copyin(a) copyout(b[0 : kSide])
    for (int i = 0; i < kSide; ++i) b[i] = row_sum(a + i * kSide);
    expect("worker routine", b[1] == 780 + kCount);

#pragma acc parallel num_gangs(1)
    printf("on the device: %d\n", acc_on_device(acc_device_nvidia));
}

static void data_and_queues(void) {
#pragma acc data copyin(a) create(b)
    {
#pragma acc parallel loop
        for (int i = 0; i < kCount; ++i) b[i] = a[i];
#pragma acc parallel loop
        for (int i = 0; i < kCount; ++i) b[i] += a[i] + 3;
#pragma acc update self(b)
    }
    expect("data", is_line(2, 3));

#pragma acc enter data create(a, b)
    for (int half = 0; half < 2; ++half) {
        const int first = half * kCount / 2;
#pragma acc update device(a[first : kCount / 2]) async(half)
#pragma acc parallel loop present(a, b) async(half)
        for (int i = first; i < first + kCount / 2; ++i) b[i] = 4 * a[i];
    }
#pragma acc wait(0) async(1)
#pragma acc update self(b) async(1)
#pragma acc wait
#pragma acc exit data delete (a, b)
    expect("async", is_line(4, 0));

#pragma acc parallel loop copyin(a) copyout(b) async
    for (int i = 0; i < kCount; ++i) b[i] = 5 * a[i];
#pragma acc wait
    expect("async copies", is_line(5, 0));

    float* own = acc_malloc(sizeof b);
#pragma acc parallel loop deviceptr(own)
    for (int i = 0; i < kCount; ++i) own[i] = 6 * i;
    acc_memcpy_from_device(b, own, sizeof b);
    acc_free(own);
    expect("deviceptr", is_line(6, 0));
}

int main(void) {
    for (int i = 0; i < kCount; ++i) a[i] = i;
    loops(b, a);
    reductions();
    routines();
    data_and_queues();
    puts("done");
}
