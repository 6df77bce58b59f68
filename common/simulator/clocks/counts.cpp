#include "simulator/clocks/counts.hpp"

#include <algorithm>
#include <array>

namespace warpschool::clocks {
namespace {

constexpr unsigned kLeafBits = 4;
constexpr unsigned kBranchBits = 3;
constexpr unsigned kLeafKeys = 1U << kLeafBits;
constexpr unsigned kChildren = 1U << kBranchBits;

using Node = std::shared_ptr<const void>;
using Leaf = std::array<std::uint32_t, kLeafKeys>;
using Branch = std::array<Node, kChildren>;

/// A node of this height spans 2 to the power of so many keys.
unsigned key_bits(unsigned height) { return kLeafBits + kBranchBits * height; }

unsigned child_for(std::uint32_t key, unsigned height) {
    return (key >> key_bits(height - 1)) % kChildren;
}

template <class Contents>
const Contents& contents_of(const Node& node) {
    static const Contents zeros{};
    return node ? *static_cast<const Contents*>(node.get()) : zeros;
}

template <class Contents>
Node node_of(Contents contents) {
    return contents == Contents{} ? nullptr : std::make_shared<Contents>(std::move(contents));
}

Node with_count(const Node& node, unsigned height, std::uint32_t key, std::uint32_t count) {
    if (height == 0) {
        Leaf leaf = contents_of<Leaf>(node);
        leaf[key % kLeafKeys] = count;
        return node_of(leaf);
    }
    Branch branch = contents_of<Branch>(node);
    Node& child = branch[child_for(key, height)];
    child = with_count(child, height - 1, key, count);
    return node_of(std::move(branch));
}

/// Makes a node only if neither has the contents. If both have, the other's wins, so that the next
/// join with that clock finds the node shared.
template <class Contents>
Node reuse_or_make(Contents contents, const Node& own, const Node& other) {
    if (contents == contents_of<Contents>(other)) return other;
    if (contents == contents_of<Contents>(own)) return own;
    return std::make_shared<Contents>(std::move(contents));
}

Node joined(const Node& one, const Node& other, unsigned height) {
    if (!one || one == other) return other;
    if (!other) return one;
    if (height == 0) {
        Leaf leaf = contents_of<Leaf>(one);
        const Leaf& theirs = contents_of<Leaf>(other);
        for (unsigned key = 0; key < kLeafKeys; ++key) leaf[key] = std::max(leaf[key], theirs[key]);
        return reuse_or_make(leaf, one, other);
    }
    Branch branch;
    for (unsigned child = 0; child < kChildren; ++child) {
        branch[child] =
            joined(contents_of<Branch>(one)[child], contents_of<Branch>(other)[child], height - 1);
    }
    return reuse_or_make(std::move(branch), one, other);
}

bool visit_greater(const Node& node, const Node& known, unsigned height, std::uint32_t first_key,
                   const Counts::Visitor& visit) {
    if (!node || node == known) return true;
    if (height == 0) {
        for (unsigned key = 0; key < kLeafKeys; ++key) {
            const std::uint32_t count = contents_of<Leaf>(node)[key];
            if (count > contents_of<Leaf>(known)[key] && !visit(first_key + key, count))
                return false;
        }
        return true;
    }
    for (unsigned child = 0; child < kChildren; ++child) {
        if (!visit_greater(contents_of<Branch>(node)[child], contents_of<Branch>(known)[child],
                           height - 1, first_key + (child << key_bits(height - 1)), visit)) {
            return false;
        }
    }
    return true;
}

}  // namespace

std::uint32_t Counts::at(std::uint32_t key) const {
    if (!spans(key)) return 0;
    const void* node = root_.get();
    for (unsigned height = height_; height > 0 && node != nullptr; --height)
        node = (*static_cast<const Branch*>(node))[child_for(key, height)].get();
    return node == nullptr ? 0 : (*static_cast<const Leaf*>(node))[key % kLeafKeys];
}

void Counts::set(std::uint32_t key, std::uint32_t count) {
    if (empty()) {
        first_key_ = key / kLeafKeys * kLeafKeys;
        height_ = 0;
    }
    while (!spans(key)) grow();
    root_ = with_count(root_, height_, key, count);
}

bool Counts::includes(const Counts& other) const {
    return other.visit_beyond(*this, [](std::uint32_t, std::uint32_t) { return false; });
}

bool Counts::visit_beyond(Counts known, const Visitor& visit) const {
    if (empty()) return true;
    Counts own = *this;
    if (!known.empty()) align(own, known);
    return visit_greater(own.root_, known.root_, own.height_, own.first_key_, visit);
}

void Counts::merge(Counts other) {
    if (empty()) {
        *this = std::move(other);
        return;
    }
    align(*this, other);
    root_ = joined(root_, other.root_, height_);
}

bool Counts::spans(std::uint32_t key) const {
    return std::uint64_t{key ^ first_key_} >> key_bits(height_) == 0;
}

void Counts::grow() {
    Branch branch;
    branch[child_for(first_key_, ++height_)] = std::move(root_);
    root_ = node_of(std::move(branch));
    first_key_ &= static_cast<std::uint32_t>(~std::uint64_t{0} << key_bits(height_));
}

void Counts::align(Counts& one, Counts& other) {
    while (one.height_ != other.height_ || one.first_key_ != other.first_key_)
        (one.height_ < other.height_ ? one : other).grow();
}

}  // namespace warpschool::clocks
