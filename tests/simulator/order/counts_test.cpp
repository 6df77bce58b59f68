#include "simulator/clocks/counts.hpp"

#include <gtest/gtest.h>

#include <map>
#include <random>
#include <vector>

namespace warpschool::clocks {
namespace {

using PlainCounts = std::map<std::uint32_t, std::uint32_t>;

PlainCounts counts_beyond(const Counts& counts, const Counts& known) {
    PlainCounts greater;
    counts.visit_beyond(known, [&](std::uint32_t key, std::uint32_t count) {
        return greater.emplace(key, count).second;
    });
    return greater;
}

TEST(Counts, AgreeWithPlainMapsOverKeysOfEverySize) {
    std::mt19937 random(1);
    std::vector<std::uint32_t> keys{0, ~0U};
    while (keys.size() < 60) keys.push_back(random() >> random() % 32);
    std::vector<Counts> trees(6);
    std::vector<PlainCounts> maps(trees.size());
    for (int step = 0; step < 5000; ++step) {
        const std::size_t own = random() % trees.size();
        const std::size_t other = random() % trees.size();
        PlainCounts news;
        for (const auto& [key, count] : maps[other]) {
            if (!maps[own].contains(key) || maps[own][key] < count) news[key] = count;
        }
        ASSERT_EQ(counts_beyond(trees[other], trees[own]), news);
        ASSERT_EQ(trees[own].includes(trees[other]), news.empty());

        const unsigned action = random() % 8;
        const std::uint32_t key = keys[random() % keys.size()];
        if (action == 0) {
            trees[own] = {};
            maps[own].clear();
        } else if (action <= 2) {
            trees[own].join(trees[other]);
            for (const auto& [raised, count] : news) maps[own][raised] = count;
        } else {
            trees[own].set(key, maps[own][key] = random() % 4);
            if (maps[own][key] == 0) maps[own].erase(key);
        }
        ASSERT_EQ(counts_beyond(trees[own], {}), maps[own]);
        ASSERT_EQ(trees[own].empty(), maps[own].empty());
        ASSERT_EQ(trees[own].at(key), maps[own].contains(key) ? maps[own][key] : 0);
    }
}

}  // namespace
}  // namespace warpschool::clocks
