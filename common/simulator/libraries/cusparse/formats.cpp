// Between a matrix's arrays on the device and its list of entries.
#include <algorithm>

#include "simulator/libraries/cusparse/cusparse.hpp"

namespace warpschool::libraries::cusparse {
namespace {

using Numbers = std::vector<std::int64_t>;

struct ArrayNames {
    const char* outer;
    const char* inner;
    const char* values;
};

ArrayNames names_of(const SparseMatrix& matrix) {
    if (matrix.format == CUSPARSE_FORMAT_CSR) return {"csrRowOffsets", "csrColInd", "csrValues"};
    if (matrix.format == CUSPARSE_FORMAT_CSC) return {"cscColOffsets", "cscRowInd", "cscValues"};
    return {"cooRowInd", "cooColInd", "cooValues"};
}

template <class Visit>
void with_index_type(Indices indices, Visit visit) {
    if (indices.type == CUSPARSE_INDEX_16U) port().refuse(phrase("feature.cusparse-short-indices"));
    if (indices.type == CUSPARSE_INDEX_64I) {
        return visit(static_cast<std::int64_t*>(const_cast<void*>(indices.data)));
    }
    visit(static_cast<int*>(const_cast<void*>(indices.data)));
}

void write_indices(RoutineMemory& memory, const char* name, Indices indices, const Numbers& numbers,
                   int base) {
    with_index_type(indices, [&]<class Index>(Index* array) {
        Index* to = write(memory, name, array, vector(std::ssize(numbers)));
        for (const std::int64_t number : numbers) *to++ = static_cast<Index>(number + base);
    });
}

/// The row of each entry; for CSC, the column.
Numbers read_lines(RoutineMemory& memory, const SparseMatrix& matrix) {
    const char* const name = names_of(matrix).outer;
    const std::int64_t lines = matrix.is_by_rows() ? matrix.rows : matrix.columns;
    if (matrix.format == CUSPARSE_FORMAT_COO) {
        Numbers rows = read_indices(memory, name, matrix.outer, matrix.count, matrix.base, lines);
        if (!std::is_sorted(rows.begin(), rows.end())) {
            memory.fault(FindingKind::Api, phrase("cusparse.unsorted", memory.call_name()),
                         phrase("cusparse.unsorted.advice"));
        }
        return rows;
    }
    if (matrix.count == 0) return {};
    const Numbers offsets =
        read_indices(memory, name, matrix.outer, lines + 1, matrix.base, matrix.count + 1);
    if (offsets.front() != 0 || offsets.back() != matrix.count ||
        !std::is_sorted(offsets.begin(), offsets.end())) {
        memory.fault(FindingKind::Api,
                     phrase("cusparse.offsets", memory.call_name(), name, int{matrix.base},
                            matrix.base + matrix.count),
                     phrase("cusparse.index.advice"));
    }
    Numbers expanded;
    expanded.reserve(matrix.count);
    for (std::int64_t line = 0; line < lines; ++line) expanded.resize(offsets[line + 1], line);
    return expanded;
}

}  // namespace

Numbers read_indices(RoutineMemory& memory, const char* name, Indices indices, std::int64_t count,
                     int base, std::int64_t limit) {
    Numbers numbers;
    with_index_type(indices, [&](const auto* array) {
        const auto* given = read(memory, name, array, vector(count));
        numbers.assign(given, given + count);
    });
    for (std::int64_t i = 0; i < count; ++i) {
        if (numbers[i] < base || numbers[i] - base >= limit) {
            memory.fault(FindingKind::OutOfBounds,
                         phrase("cusparse.index", memory.call_name(), numbers[i], i, name, base,
                                limit - 1 + base),
                         phrase("cusparse.index.advice"));
        }
        numbers[i] -= base;
    }
    return numbers;
}

void apply(cusparseOperation_t operation, Entries& entries) {
    if (operation == CUSPARSE_OPERATION_NON_TRANSPOSE) return;
    for (Entry& entry : entries) {
        std::swap(entry.i, entry.j);
        if (operation != CUSPARSE_OPERATION_TRANSPOSE) entry.number = std::conj(entry.number);
    }
}

Entries read_entries(RoutineMemory& memory, const SparseMatrix& matrix, bool with_values) {
    const bool by_rows = matrix.is_by_rows();
    const Numbers outer = read_lines(memory, matrix);
    const Numbers inner = read_indices(memory, names_of(matrix).inner, matrix.inner, matrix.count,
                                       matrix.base, by_rows ? matrix.columns : matrix.rows);
    narrow(std::max({matrix.rows, matrix.columns, matrix.count}));
    Entries entries(matrix.count);
    for (std::int64_t k = 0; k < matrix.count; ++k) {
        entries[k] = {static_cast<int>((by_rows ? outer : inner)[k]),
                      static_cast<int>((by_rows ? inner : outer)[k])};
    }
    if (!with_values) return entries;
    const TypedArray values = reach_typed(memory, Use::Reads, names_of(matrix).values, matrix.type,
                                          matrix.values, vector(matrix.count));
    for (std::int64_t k = 0; k < matrix.count; ++k) entries[k].number = values.get(k);
    return entries;
}

Entries read_rows(RoutineMemory& memory, const SparseMatrix& matrix) {
    Entries entries;
    for (const std::int64_t row : read_lines(memory, matrix)) entries.push_back({narrow(row)});
    return entries;
}

void write_outer(RoutineMemory& memory, const SparseMatrix& matrix, const Entries& entries) {
    Numbers numbers;
    if (matrix.format == CUSPARSE_FORMAT_COO) {
        for (const Entry& entry : entries) numbers.push_back(entry.i);
    } else {
        numbers.resize((matrix.is_by_rows() ? matrix.rows : matrix.columns) + 1);
        for (const Entry& entry : entries) ++numbers[(matrix.is_by_rows() ? entry.i : entry.j) + 1];
        for (std::size_t i = 1; i < numbers.size(); ++i) numbers[i] += numbers[i - 1];
    }
    write_indices(memory, names_of(matrix).outer, matrix.outer, numbers, matrix.base);
}

void write_inner(RoutineMemory& memory, const SparseMatrix& matrix, const Entries& entries) {
    Numbers numbers;
    for (const Entry& entry : entries) numbers.push_back(matrix.is_by_rows() ? entry.j : entry.i);
    write_indices(memory, names_of(matrix).inner, matrix.inner, numbers, matrix.base);
}

void write_values(RoutineMemory& memory, const SparseMatrix& matrix, const Entries& entries) {
    const TypedArray to = reach_typed(memory, Use::Writes, names_of(matrix).values, matrix.type,
                                      matrix.values, vector(std::ssize(entries)));
    for (std::int64_t k = 0; k < std::ssize(entries); ++k) to.set(k, entries[k].number);
}

}  // namespace warpschool::libraries::cusparse
