/// @file
/// The three workloads, as every contestant of the benchmark reads, fills and checks them.
#pragma once

#include <unistd.h>

#include <chrono>
#include <cstdio>
#include <cstdlib>
#include <filesystem>
#include <fstream>
#include <string>
#include <vector>

inline constexpr int kVectorBlock = 256;
inline constexpr int kTransposeTile = 32;
inline constexpr int kTransposeRows = 8;
inline constexpr int kProductTile = 16;

/// The peak memory of this process, and of its simulated device if it has one.
inline double peak_kilobytes() {
    double sum = 0;
    for (const auto& entry : std::filesystem::directory_iterator("/proc")) {
        const auto process =
            static_cast<pid_t>(std::strtol(entry.path().filename().c_str(), nullptr, 10));
        if (process == 0 || getpgid(process) != getpgrp()) continue;
        std::ifstream status(entry.path() / "status");
        std::string word;
        status >> word >> word;
        if (process != getpid() && word != "warpschool-devi") continue;  // Linux cuts the name.
        while (status >> word && word != "VmHWM:") {
        }
        double kilobytes = 0;
        status >> kilobytes;
        sum += kilobytes;
    }
    return sum;
}

/// From the command line `sum|transpose|product N`: a vector's length, or a matrix's side.
struct Workload {
    std::string name;
    int n = 0;
    std::vector<float> a, b, c;

    Workload(int argc, char** argv) {
        if (argc < 3) {
            std::fprintf(stderr, "usage: %s sum|transpose|product N\n", argv[0]);
            std::exit(2);
        }
        name = argv[1];
        n = std::atoi(argv[2]);
        const std::size_t count = name == "sum" ? n : static_cast<std::size_t>(n) * n;
        // Small whole numbers make every result exact.
        for (std::vector<float>* values : {&a, &b}) {
            values->resize(count);
            for (float& value : *values) value = static_cast<float>(std::rand() % 17);
        }
        c.resize(count);
    }

    std::size_t bytes() const { return c.size() * sizeof(float); }

    void compute_on_host(std::vector<float>& out) const {
        if (name == "sum") {
            for (int i = 0; i < n; ++i) out[i] = a[i] + b[i];
            return;
        }
        const bool transposes = name == "transpose";
        for (int row = 0; row < n; ++row) {
            for (int col = 0; col < n; ++col) {
                float value = transposes ? a[col * n + row] : 0;
                for (int k = 0; !transposes && k < n; ++k) value += a[row * n + k] * b[k * n + col];
                out[row * n + col] = value;
            }
        }
    }

    /// Prints the time and the peak memory. @return the exit status: 0 if `c` is right.
    int report(double milliseconds) const {
        std::printf("%.3f %.1f\n", milliseconds, peak_kilobytes() / 1024);
        std::vector<float> expected(c.size());
        compute_on_host(expected);
        return c == expected ? 0 : 1;
    }
};

/// How long a call takes by the wall clock.
template <class Work>
double milliseconds_of(Work work) {
    const auto start = std::chrono::steady_clock::now();
    work();
    return std::chrono::duration<double, std::milli>(std::chrono::steady_clock::now() - start)
        .count();
}
