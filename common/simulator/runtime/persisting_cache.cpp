#include "simulator/runtime/persisting_cache.hpp"

#include "simulator/runtime/call.hpp"
#include "simulator/runtime/failure.hpp"

namespace warpschool::runtime {
namespace {

/// The cache is set aside in sixteenths.
int cache_share_bytes(const profiles::Profile& card) {
    return card.major >= 8 ? static_cast<int>(card.l2_bytes / 16) : 0;
}

}  // namespace

int most_persisting_bytes(const profiles::Profile& card) {
    return cache_share_bytes(card) * (card.major >= 9 ? 10 : 12);
}

int first_persisting_bytes(const profiles::Profile& card) { return cache_share_bytes(card) * 3; }

int largest_window_bytes(const profiles::Profile& card) { return card.major >= 8 ? 1 << 27 : 0; }

std::size_t granted_persisting_bytes(const profiles::Profile& card, std::size_t asked) {
    if (asked == 0) return 0;
    const std::size_t most = most_persisting_bytes(card);
    require(most != 0, cudaErrorUnsupportedLimit);
    if (asked > most) {
        fail(cudaErrorInvalidValue, trace::FindingKind::Api,
             phrase("cache.set-aside", this_call().name(), asked, most),
             phrase("cache.set-aside.advice"));
    }
    return machine::round_up(asked, cache_share_bytes(card));
}

void check_window(const profiles::Profile& card, const cudaAccessPolicyWindow& window) {
    const std::string_view call = this_call().name();
    const std::size_t most = largest_window_bytes(card);
    if (window.num_bytes > most) {
        fail(cudaErrorInvalidValue, trace::FindingKind::Api,
             phrase("cache.window", call, window.num_bytes, most), phrase("cache.window.advice"));
    }
    if (window.hitRatio < 0 || window.hitRatio > 1) {
        fail(cudaErrorInvalidValue, trace::FindingKind::Api, phrase("cache.ratio", call),
             phrase("cache.ratio.advice"));
    }
    if (window.missProp == cudaAccessPropertyPersisting) {
        fail(cudaErrorInvalidValue, trace::FindingKind::Api, phrase("cache.misses", call),
             phrase("cache.misses.advice"));
    }
}

}  // namespace warpschool::runtime
