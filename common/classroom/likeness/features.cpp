#include "classroom/likeness/features.hpp"

#include <algorithm>
#include <cstdlib>

#include "classroom/text/words.hpp"
#include "support/tokens.hpp"

namespace warpschool::classroom {
namespace {

constexpr std::size_t kRunLength = 6;

/// Words that a student cannot rename.
bool is_fixed_word(std::string_view word) {
    constexpr std::string_view kWords =
        " bool break case char continue do double else float for if int long "
        "return short sizeof struct switch template unsigned void while size_t dim3 "
        "threadIdx blockIdx blockDim gridDim warpSize ";
    return word.starts_with("__") || word.starts_with("cuda") || word.starts_with("atomic") ||
           is_listed(word, kWords);
}

/// The tokens that no cosmetic edit changes, each as a hash and a line.
std::vector<Feature> plain_tokens(std::string_view source) {
    using support::Token;
    std::vector<Feature> tokens;
    std::uint32_t line = 1;
    for (bool after_dot = false; !source.empty();) {
        const Token token = support::take_token(source);
        line += std::count(token.text.begin(), token.text.end(), '\n');
        if (token.kind == Token::Kind::Space || token.kind == Token::Kind::Comment ||
            is_listed(token.text, " { } const constexpr inline __restrict__ __forceinline__ ")) {
            continue;
        }
        std::string text(token.text);
        const bool is_axis = after_dot && text.size() == 1;
        if (token.kind == Token::Kind::Word && !is_axis && !is_fixed_word(text)) text = "name";
        if (token.kind == Token::Kind::Quoted) text = "text";
        if (token.kind == Token::Kind::Number) text = std::to_string(std::atof(text.c_str()));
        after_dot = text == ".";
        tokens.push_back({short_hash(text), line});
    }
    return tokens;
}

std::uint32_t followed_by(std::uint32_t hash, std::uint32_t next) {
    return short_hash(std::to_string(hash) + " " + std::to_string(next));
}

}  // namespace

std::uint32_t short_hash(std::string_view text) {
    std::uint32_t hash = 2166136261U;  // FNV-1a.
    for (const unsigned char byte : text) hash = (hash ^ byte) * 16777619U;
    return hash;
}

Features as_features(std::vector<Feature> pieces) {
    constexpr std::uint32_t kMostRepeats = 4;  // Or an unrolled loop would outweigh all else.
    const auto by_hash = [](Feature left, Feature right) { return left.hash < right.hash; };
    std::stable_sort(pieces.begin(), pieces.end(), by_hash);
    Features features;
    std::uint32_t repeat = 0;
    for (std::size_t at = 0; at < pieces.size(); ++at) {
        repeat = at > 0 && pieces[at].hash == pieces[at - 1].hash ? repeat + 1 : 0;
        if (repeat < kMostRepeats)
            features.push_back({followed_by(pieces[at].hash, repeat), pieces[at].line});
    }
    std::sort(features.begin(), features.end(), by_hash);
    return features;
}

Features token_features(std::string_view source) {
    const std::vector<Feature> tokens = plain_tokens(source);
    std::vector<Feature> runs;
    for (std::size_t start = 0; start + kRunLength <= tokens.size(); ++start) {
        Feature run{0, tokens[start + kRunLength / 2].line};
        for (std::size_t at = start; at < start + kRunLength; ++at)
            run.hash = run.hash * 1'000'003U + tokens[at].hash;
        runs.push_back(run);
    }
    return as_features(std::move(runs));
}

std::vector<std::uint32_t> line_shapes(std::string_view source) {
    std::vector<std::uint32_t> shapes(std::count(source.begin(), source.end(), '\n') + 1);
    for (const Feature token : plain_tokens(source))
        shapes[token.line - 1] = followed_by(shapes[token.line - 1], token.hash);
    return shapes;
}

}  // namespace warpschool::classroom
