// Small sparse matrices, written out in full.
#pragma once

#include <cusparse.h>

#include "probe.hpp"

constexpr double kStoredZero = 99;

struct Example {
    std::string name;
    int rows;
    std::vector<double> numbers;
};

const Example kPositive{"positive", 4, {4, 1, 0, 1, 1, 5, 2, 0, 0, 2, 6, -1, 1, 0, -1, 3}};
const Example kGeneral{"general", 4, {4, 2, 0, 1, 1, 5, 0, -1, 0, 2, 6, 0, -2, 0, 1, 3}};
const Example kLower{"lower", 4, {4, 0, 0, 0, 1, 5, 0, 0, 0, 2, 6, 0, 1, 0, -1, 3}};
const Example kSwapped{"swapped", 4, {1, 4, 0, 1, 5, 1, 0, 0, 0, 1, 0, 6, 1, 0, 4, 1}};
const Example kSingular{"singular", 4, {4, 0, 0, 0, 0, 1, 1, 0, 0, 1, 1, 0, 0, 0, 0, 3}};
const Example kNoDiagonal{"no diagonal", 4, {4, 1, 0, 0, 1, 5, 0, 0, 0, 0, 0, 0, 0, 0, 0, 3}};
const Example kZeroDiagonal{"zero diagonal", 3, {4, 0, 0, 0, kStoredZero, 0, 0, 0, 3}};
const Example kNegative{"negative", 3, {4, 0, 0, 0, -1, 0, 0, 0, 3}};
const Example kSmall{"small", 3, {4, 0, 0, 0, 0.25, 0, 0, 0, 0.0625}};

template <class T>
struct Csr {
    explicit Csr(const Example& example, int base = 0, bool on_device = true)
        : m(example.rows), n(static_cast<int>(example.numbers.size()) / m), on_device(on_device) {
        std::vector<int> starts{base}, indices, lines;
        std::vector<T> numbers;
        for (int at = 0; at < m * n; ++at) {
            if (const double number = example.numbers[at]) {
                numbers.push_back(static_cast<T>(number == kStoredZero ? 0 : number));
                lines.push_back(at / n + base);
                indices.push_back(at % n + base);
            }
            if (at % n == n - 1) starts.push_back(static_cast<int>(numbers.size()) + base);
        }
        nnz = static_cast<int>(numbers.size());
        offsets = place(starts), rows = place(lines), columns = place(indices);
        values = place(numbers);
        cusparseCreateMatDescr(&descriptor);
        cusparseSetMatIndexBase(descriptor, static_cast<cusparseIndexBase_t>(base));
    }

    // A copy on the matrix's side, which is never freed.
    template <class U>
    U* place(const std::vector<U>& all) const {
        return on_device ? to_device(all.data(), all.size()) : (new std::vector<U>(all))->data();
    }

    template <class U>
    void note_all(const U* array, int count) const {
        std::vector<U> copy(count);
        cudaMemcpy(copy.data(), array, count * sizeof(U), cudaMemcpyDefault);
        for (const U one : copy) std::is_integral_v<U> ? note(one) : note_rounded(one);
    }

    int m, n, nnz;
    bool on_device;
    int *offsets, *rows, *columns;
    T* values;
    cusparseMatDescr_t descriptor = nullptr;
};
