#include "report/pictures/accesses.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <map>

#include "support/text.hpp"

namespace warpschool::report {
namespace {

constexpr unsigned kWordBytes = 4;

std::string caption_of(const trace::AccessSample& sample) {
    const std::string cost = sample.is_shared
                                 ? "takes " + support::count_of(sample.cost, "pass", "passes")
                                 : "touches " + support::count_of(sample.cost, "sector");
    return fmt::format("One warp's {} {} {}{}.", sample.is_shared ? "shared" : "global",
                       sample.is_store ? "store" : "load", cost,
                       sample.waste() == 0 ? ", the fewest that it can"
                                           : fmt::format(" where {} would do", sample.least));
}

std::string stride_of(const trace::AccessSample& sample) {
    const std::vector<trace::LaneAddress>& lanes = sample.lanes;
    if (lanes.size() < 3 || lanes[1].offset <= lanes[0].offset) return {};
    const std::uint64_t stride = lanes[1].offset - lanes[0].offset;
    for (std::size_t i = 2; i < lanes.size(); ++i) {
        if (lanes[i].offset - lanes[i - 1].offset != stride) return {};
    }
    if (stride == sample.bytes && !sample.is_shared && sample.waste() > 0) {
        return fmt::format("The lanes adjoin, but begin {} into a sector.",
                           support::count_of(lanes[0].offset % 32, "byte"));
    }
    return fmt::format("The lanes are {} apart{}.", support::count_of(stride, "byte"),
                       sample.is_shared ? ", and the banks repeat every 128 bytes" : "");
}

SectorsFigure sectors_of(const trace::AccessSample& sample) {
    constexpr unsigned kWordsInSector = 8;
    constexpr std::uint32_t kWidestAccess = 128;  // A trace comes from the user's process.
    std::map<std::uint64_t, std::uint32_t> used;
    for (const trace::LaneAddress& lane : sample.lanes) {
        for (std::uint32_t byte = 0; byte < std::min(sample.bytes, kWidestAccess); ++byte) {
            const std::uint64_t word = (lane.offset + byte) / kWordBytes;
            used[word / kWordsInSector] |= 1U << (word % kWordsInSector);
        }
    }
    SectorsFigure figure{caption_of(sample), stride_of(sample)};
    for (const auto& [number, words] : used) {
        const bool follows_gap = !figure.sectors.empty() && !used.contains(number - 1);
        figure.sectors.push_back({number, {words, kWordsInSector}, follows_gap});
    }
    return figure;
}

BanksFigure banks_of(const trace::AccessSample& sample) {
    BanksFigure figure{caption_of(sample), stride_of(sample)};
    const auto bank_of = [&](std::uint64_t word) {
        return static_cast<unsigned>(word % figure.banks.size());
    };
    std::map<std::uint64_t, BanksFigure::Word> words;
    for (const trace::LaneAddress& lane : sample.lanes) {
        figure.lanes.push_back({lane.lane, bank_of(lane.offset / kWordBytes)});
        words[lane.offset / kWordBytes].push_back(lane.lane);
    }
    for (const auto& [word, lanes] : words) figure.banks[bank_of(word)].push_back(lanes);
    return figure;
}

}  // namespace

Figure figure_of_access(const trace::AccessSample& sample) {
    if (sample.is_shared) return banks_of(sample);
    return sectors_of(sample);
}

}  // namespace warpschool::report
