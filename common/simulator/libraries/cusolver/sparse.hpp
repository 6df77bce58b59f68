/// @file
/// What cusolverSp and cusolverRf share. Most of their routines have a form for each side.
#pragma once

#include <cusolverSp.h>

#include <algorithm>
#include <cstring>
#include <functional>
#include <memory>

#include "simulator/libraries/core/objects.hpp"
#include "simulator/libraries/core/operands.hpp"
#include "simulator/libraries/cusolver/factors.hpp"

/// Exports the single and the double form of a routine, whose body takes either.
#define WARPSCHOOL_SPARSE_SOLVER(name, ...)             \
    WARPSCHOOL_ROUTINE(cusolverSpS##name, __VA_ARGS__); \
    WARPSCHOOL_ROUTINE(cusolverSpD##name, __VA_ARGS__)

namespace warpschool::libraries::cusolver {

struct SparseContext {
    static constexpr const char* kWhat = "cusolverSpHandle_t";
    static constexpr const char* kDestroyer = "cusolverSpDestroy";
    static constexpr int kBadStatus = CUSOLVER_STATUS_NOT_INITIALIZED;

    cudaStream_t stream = nullptr;
};

/// Where a routine's arrays are.
enum class Side : std::uint8_t { Host, Device };

/// What we ask for where NVIDIA's routine needs a workspace.
inline constexpr std::size_t kSparseWorkspaceBytes = 8;

/// A routine's way to its arrays, on either side.
class Arrays {
public:
    /// Those of the host.
    Arrays() = default;
    explicit Arrays(RoutineMemory& memory) : device_(&memory) {}

    /// @tparam As What the elements become.
    template <class As, class T>
    std::vector<As> load(const char* name, const T* array, std::int64_t count) const {
        if (count == 0) return {};
        if (device_ != nullptr) {
            const T* from = read(*device_, name, array, vector(count));
            return {from, from + count};
        }
        require_on_host(name, array);
        const std::string bytes = port().take_array(array, count * sizeof(T));
        std::vector<T> copy(count);
        std::memcpy(copy.data(), bytes.data(), bytes.size());
        return {copy.begin(), copy.end()};
    }

    template <class T, class From>
    void store(const char* name, T* array, const std::vector<From>& values) const {
        if (values.empty()) return;
        const std::vector<T> copy(values.begin(), values.end());
        if (device_ != nullptr) {
            std::ranges::copy(copy, write(*device_, name, array, vector(std::ssize(copy))));
            return;
        }
        require_on_host(name, array);
        port().give_array(array, copy.data(), copy.size() * sizeof(T));
    }

    /// Indices from 0. One that is not below `limit` is a fault.
    std::vector<int> load_indices(const char* name, const int* array, std::int64_t count, int base,
                                  std::int64_t limit) const;
    Permutation load_permutation(const char* name, const int* array, int count) const;

    void use_workspace(const void* buffer) const;

    /// Ends the routine over something that is wrong with its data.
    [[noreturn]] void fault(FindingKind kind, const trace::Phrase& message,
                            const trace::Phrase& advice = {}) const;

    std::string_view routine() const { return device_ ? device_->call_name() : call_name(); }

private:
    RoutineMemory* device_ = nullptr;
};

/// Runs a routine: at once on the host, or else in its stream.
void run_on(Side side, cudaStream_t stream, bool host_waits,
            const std::function<void(const Arrays&)>& routine);

/// The arrays that say where a CSR matrix has entries.
struct Pattern {
    int rows = 0;
    int columns = 0;
    int count = 0;
    const int* offsets = nullptr;
    const int* indices = nullptr;
    int base = 0;

    /// The rows, in which each entry's value is its place in the arrays.
    Lines load(const Arrays& arrays) const;

    template <class T>
    Lines load(const Arrays& arrays, const T* values) const {
        Lines lines = load(arrays);
        const Values numbers = arrays.load<double>("csrVal", values, count);
        auto next = numbers.begin();
        for (std::vector<Cell>& line : lines) {
            for (Cell& cell : line) cell.value = *next++;
        }
        return lines;
    }
};

/// Checks the sizes and the descriptor of a matrix.
Pattern checked_pattern(int rows, int columns, int count, const void* descriptor,
                        const int* offsets, const int* indices,
                        int status_if_not_general = CUSOLVER_STATUS_MATRIX_TYPE_NOT_SUPPORTED);

/// Writes where a CSR matrix has entries. @return Their values.
Values store_pattern(const Arrays& arrays, const Lines& rows, int base, int* offsets, int* indices);

enum class Method : std::uint8_t { Cholesky, Qr, Lu };

/// The factors of a matrix, by any method.
class Factors {
public:
    /// @param threshold That of LU's Pivoting.
    Factors(Method method, const Lines& rows, int columns, double threshold = 1);

    Values solve(const Values& b) const { return qr_ ? qr_->solve(b) : lu_->solve(b); }

    /// Where the factor's diagonal is first no larger than that, or -1.
    int singularity(double tolerance, Side side) const;

    /// Unless the method is QR.
    const Lu& lu() const { return *lu_; }

private:
    Method method_;
    std::shared_ptr<const Lu> lu_;
    std::shared_ptr<const Qr> qr_;
};

/// Makes a symmetric matrix of another's lower triangle.
Lines mirrored(const Lines& rows);

}  // namespace warpschool::libraries::cusolver
