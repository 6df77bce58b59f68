#include "classroom/likeness/comparison.hpp"

#include <algorithm>
#include <iterator>
#include <map>

namespace warpschool::classroom {
namespace {

constexpr std::size_t kSampleSize = 256;
constexpr std::size_t kFewestFeatures = 12;
constexpr std::size_t kMostMatches = 5;
constexpr std::size_t kSmallestLargeClass = 20;

bool by_hash(Feature left, Feature right) { return left.hash < right.hash; }

void keep_if_close(std::vector<Comparison::Match>& matches, const Comparison::Match& match) {
    const auto place = std::find_if(matches.begin(), matches.end(), [&](const auto& kept) {
        return kept.likeness.percent() < match.likeness.percent();
    });
    matches.insert(place, match);
    if (matches.size() > kMostMatches) matches.pop_back();
}

}  // namespace

Comparison::Comparison(const Specimen& starter)
    : supplied_{token_features(starter.source), starter.compiled} {
    for (const std::uint32_t shape : line_shapes(starter.source)) supplied_lines_.insert(shape);
}

std::array<Features, 2> Comparison::own_features(const Specimen& answer) const {
    // A starter's line may compile to nothing until its gap is filled, so lines are left out too.
    const std::vector<std::uint32_t> shapes = line_shapes(answer.source);
    const auto is_supplied = [&](Feature feature) {
        return feature.line > 0 && feature.line <= shapes.size() &&
               supplied_lines_.contains(shapes[feature.line - 1]);
    };
    const std::array<Features, 2> all{token_features(answer.source), answer.compiled};
    std::array<Features, 2> own;
    for (std::size_t measure = 0; measure < own.size(); ++measure) {
        std::set_difference(all[measure].begin(), all[measure].end(), supplied_[measure].begin(),
                            supplied_[measure].end(), std::back_inserter(own[measure]), by_hash);
        std::erase_if(own[measure], is_supplied);
    }
    return own;
}

Comparison::Sketch Comparison::sketch_of(const Specimen& answer) const {
    const std::array<Features, 2> own = own_features(answer);
    Sketch sketch;
    for (std::size_t measure = 0; measure < own.size(); ++measure) {
        auto& [hashes, bound] = sketch[measure];
        hashes.resize(std::min(own[measure].size(), kSampleSize));
        for (std::size_t at = 0; at < hashes.size(); ++at) hashes[at] = own[measure][at].hash;
        if (hashes.size() < own[measure].size()) bound = hashes.back();
    }
    return sketch;
}

void Comparison::add(const Specimen& answer) { sketches_.push_back(sketch_of(answer)); }

void Comparison::discount_common_code() {
    if (sketches_.size() < kSmallestLargeClass) return;
    for (std::size_t measure = 0; measure < supplied_.size(); ++measure) {
        std::map<std::uint32_t, std::size_t> holders;
        for (const Sketch& sketch : sketches_) {
            for (const std::uint32_t hash : sketch[measure].hashes) ++holders[hash];
        }
        for (Sketch& sketch : sketches_) {
            std::erase_if(sketch[measure].hashes,
                          [&](std::uint32_t hash) { return 2 * holders[hash] > sketches_.size(); });
        }
    }
}

int Comparison::percent_shared(const Sample& left, const Sample& right) {
    const std::uint32_t bound = std::min(left.bound, right.bound);
    const auto up_to_bound = [bound](const Sample& sample) -> std::size_t {
        return std::upper_bound(sample.hashes.begin(), sample.hashes.end(), bound) -
               sample.hashes.begin();
    };
    const std::size_t lefts = up_to_bound(left);
    const std::size_t rights = up_to_bound(right);
    if (std::min(lefts, rights) < kFewestFeatures) return 0;
    std::size_t shared = 0;
    for (std::size_t one = 0, other = 0; one < lefts && other < rights;) {
        const std::uint32_t mine = left.hashes[one];
        const std::uint32_t theirs = right.hashes[other];
        shared += mine == theirs ? 1 : 0;
        one += mine <= theirs ? 1 : 0;
        other += theirs <= mine ? 1 : 0;
    }
    return static_cast<int>(200 * shared / (lefts + rights));
}

Likeness Comparison::likeness_of(const Sketch& left, const Sketch& right) {
    return {percent_shared(left[0], right[0]), percent_shared(left[1], right[1])};
}

std::vector<std::vector<Comparison::Match>> Comparison::closest() const {
    std::vector<std::vector<Match>> matches(sketches_.size());
    for (std::size_t one = 0; one < sketches_.size(); ++one) {
        for (std::size_t other = 0; other < one; ++other) {
            const Likeness likeness = likeness_of(sketches_[one], sketches_[other]);
            if (likeness.percent() < kAlikePercent) continue;
            keep_if_close(matches[one], {other, likeness});
            keep_if_close(matches[other], {one, likeness});
        }
    }
    return matches;
}

std::vector<Likeness> Comparison::likeness_to(const Specimen& reference) const {
    const Sketch theirs = sketch_of(reference);
    std::vector<Likeness> all;
    all.reserve(sketches_.size());
    for (const Sketch& sketch : sketches_) all.push_back(likeness_of(sketch, theirs));
    return all;
}

std::vector<LineKind> Comparison::lines_beside(const Specimen& answer,
                                               const Specimen& other) const {
    const std::vector<std::uint32_t> shapes = line_shapes(answer.source);
    std::vector<LineKind> kinds;
    kinds.reserve(shapes.size());
    for (const std::uint32_t shape : shapes)
        kinds.push_back(supplied_lines_.contains(shape) ? LineKind::Supplied : LineKind::Own);
    const std::array<Features, 2> mine = own_features(answer);
    const std::array<Features, 2> theirs = own_features(other);
    for (std::size_t measure = 0; measure < mine.size(); ++measure) {
        std::map<std::uint32_t, int> lead_of_shared;  // By line.
        for (const Feature feature : mine[measure]) {
            const bool shared = std::binary_search(theirs[measure].begin(), theirs[measure].end(),
                                                   feature, by_hash);
            lead_of_shared[feature.line] += shared ? 1 : -1;
        }
        for (const auto& [line, lead] : lead_of_shared) {
            if (lead > 0 && line > 0 && line <= kinds.size()) kinds[line - 1] = LineKind::Shared;
        }
    }
    return kinds;
}

}  // namespace warpschool::classroom
