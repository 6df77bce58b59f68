/// @file
/// Finds the answers to one exercise that are nearly the same.
#pragma once

#include <array>
#include <cstdint>
#include <set>
#include <string>
#include <vector>

#include "classroom/likeness/features.hpp"

namespace warpschool::classroom {

/// The percentage from which two answers are called alike.
inline constexpr int kAlikePercent = 80;

/// An answer, as it is compared.
struct Specimen {
    std::string source;   ///< With its headers after it.
    Features compiled{};  ///< Empty if it did not compile.
};

/// How much of their own code two answers share. A measure with too little to go on is 0.
struct Likeness {
    int tokens = 0;
    int compiled = 0;

    int percent() const { return tokens > compiled ? tokens : compiled; }
};

/// What a line of an answer is, beside another answer.
enum class LineKind { Supplied, Own, Shared };

/// Answers are numbered from 0 as they are added. What the starter supplied is left out.
class Comparison {
public:
    /// An answer that is like another.
    struct Match {
        std::size_t other = 0;
        Likeness likeness{};
    };

    explicit Comparison(const Specimen& starter);

    /// Keeps two kilobytes of it at most.
    void add(const Specimen& answer);

    /// In a large class, leaves out what most answers have too: it is how everyone writes it.
    void discount_common_code();

    /// For each answer, the few that are most like it, the closest first.
    std::vector<std::vector<Match>> closest() const;

    /// How much an added answer is like one from elsewhere. Call it before any discount.
    std::vector<Likeness> likeness_to(const Specimen& reference) const;

    /// For each line of `answer`, from line 1.
    std::vector<LineKind> lines_beside(const Specimen& answer, const Specimen& other) const;

private:
    /// The smallest hashes of an answer's own features, which are a fair sample of them.
    struct Sample {
        std::vector<std::uint32_t> hashes;
        std::uint32_t bound = UINT32_MAX;  ///< It has all up to this.
    };
    using Sketch = std::array<Sample, 2>;  ///< Of tokens, and of compiled code.

    std::array<Features, 2> own_features(const Specimen& answer) const;
    Sketch sketch_of(const Specimen& answer) const;
    static int percent_shared(const Sample& left, const Sample& right);
    static Likeness likeness_of(const Sketch& left, const Sketch& right);

    std::array<Features, 2> supplied_;
    std::set<std::uint32_t> supplied_lines_;
    std::vector<Sketch> sketches_;
};

}  // namespace warpschool::classroom
