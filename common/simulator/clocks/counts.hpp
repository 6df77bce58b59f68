/// @file
/// Vector clocks that stay cheap with very many components.
#pragma once

#include <cstdint>
#include <functional>
#include <memory>

namespace warpschool::clocks {

/// A count for each key, 0 at first. It is a tree whose nodes never change, so a copy shares them
/// all. To join or compare two that have a common past costs only as much as they differ.
class Counts {
public:
    /// @return false to see no more.
    using Visitor = std::function<bool(std::uint32_t key, std::uint32_t count)>;

    /// True if every count is 0.
    bool empty() const { return !root_; }

    std::uint32_t at(std::uint32_t key) const;
    void set(std::uint32_t key, std::uint32_t count);

    /// Raises each count to the other's.
    void join(const Counts& other) {
        if (!other.empty() && other.root_ != root_) merge(other);
    }

    /// True if no count of the other is greater.
    bool includes(const Counts& other) const;

    /// Shows the counts that are greater than those of `known`, by ascending key.
    /// @return false if the visitor did.
    bool visit_beyond(Counts known, const Visitor& visit) const;

private:
    void merge(Counts other);
    bool spans(std::uint32_t key) const;
    /// Puts a new root above the old one.
    void grow();
    /// Makes two that are not empty span the same keys.
    static void align(Counts& one, Counts& other);

    std::shared_ptr<const void> root_;  ///< A leaf if the height is 0. Null stands for all zeros.
    std::uint32_t first_key_ = 0;
    std::uint32_t height_ = 0;
};

}  // namespace warpschool::clocks
