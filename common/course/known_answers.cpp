#include "course/known_answers.hpp"

#include <algorithm>
#include <functional>
#include <unordered_set>

#include "support/files.hpp"
#include "support/text.hpp"

namespace warpschool::course {
namespace {

namespace fs = std::filesystem;
using Tokens = std::vector<std::string_view>;

constexpr std::size_t kRunLength = 6;
/// About five lines. Less than that, such as an index and its guard, is in any kernel.
constexpr std::size_t kFewestTellingRuns = 60;

bool is_nearly_all(std::size_t found, std::size_t of) { return 5 * found >= 4 * of; }

bool is_word_byte(char byte) {
    return byte == '_' || (byte >= '0' && byte <= '9') || (byte >= 'a' && byte <= 'z') ||
           (byte >= 'A' && byte <= 'Z');
}

/// Its ASCII, with LF for every line end. That is also the code of a file in UTF-16 or GBK.
std::string ascii_of(std::string_view bytes) {
    std::string text;
    text.reserve(bytes.size());
    for (const char byte : bytes) {
        if (byte != '\0' && (byte & 0x80) == 0) text.push_back(byte == '\r' ? '\n' : byte);
    }
    return text;
}

/// With what wraps quoted code taken off: a comment's marks, a diff's, a string's escapes, HTML's.
std::string unwrapped(std::string text) {
    for (const auto& [from, to] : {std::pair("\\n", "\n"),
                                   {"\\t", " "},
                                   {"\",\n", "\n"},
                                   {"/*", " "},
                                   {"&lt;", "<"},
                                   {"&gt;", ">"},
                                   {"&amp;", "&"}}) {
        text = support::replace_all(std::move(text), from, to);
    }
    std::string code;
    for (const std::string& line : support::split_lines(text)) {
        code.append(line, std::min(line.find_first_not_of(" \t/>+"), line.size())).push_back('\n');
    }
    return code;
}

/// Words and signs, without comments and includes. A formatter may cut a string or continue a
/// line, so quotes and backslashes are left out too.
Tokens tokens_of(const std::string& text) {
    Tokens tokens;
    const char* const start = text.c_str();
    const std::size_t last_comment_end = text.rfind("*/");
    for (std::size_t at = 0, size = text.size(); at < size;) {
        const char first = start[at];
        std::size_t end = at + 1;
        if ((first == '/' && start[end] == '/') ||
            (first == '#' && text.compare(at, 8, "#include") == 0)) {
            end = std::min(text.find('\n', at), size);
        } else if (first == '/' && start[end] == '*' && last_comment_end != std::string::npos &&
                   last_comment_end > end) {
            end = text.find("*/", at + 2) + 2;
        } else if (first > ' ' && first != '"' && first != '\\') {
            while (is_word_byte(first) && is_word_byte(start[end])) ++end;
            tokens.emplace_back(start + at, end - at);
        }
        at = end;
    }
    return tokens;
}

/// The hash of each run of neighbouring tokens.
std::vector<std::uint64_t> runs_of(const Tokens& tokens) {
    // Each token is shifted out of the hash after kRunLength more.
    constexpr unsigned kShift = (64 + kRunLength - 1) / kRunLength;
    std::vector<std::uint64_t> runs;
    std::uint64_t hash = 0;
    for (std::size_t i = 0; i < tokens.size(); ++i) {
        hash = (hash << kShift) + std::hash<std::string_view>()(tokens[i]);
        if (i + 1 >= kRunLength) runs.push_back(hash);
    }
    return runs;
}

std::string spelt_out(Tokens::const_iterator from, Tokens::const_iterator to) {
    std::string text = " ";
    for (; from != to; ++from) text.append(*from).push_back(' ');
    return text;
}

/// The code before and after `main`, which the checks ignore and a copy may lack.
std::vector<std::string> code_outside_main(const fs::path& file) {
    if (!fs::is_regular_file(file)) return {};
    const std::string text = ascii_of(support::read_file(file));
    const Tokens tokens = tokens_of(text);
    const Tokens opening{"int", "main", "("};
    const auto from = std::search(tokens.begin(), tokens.end(), opening.begin(), opening.end());
    auto to = std::find(from, tokens.end(), "{");
    for (int depth = 0; to != tokens.end();) {
        depth += *to == "{" ? 1 : *to == "}" ? -1 : 0;
        ++to;
        if (depth == 0) break;
    }
    return {spelt_out(tokens.begin(), from), spelt_out(to, tokens.end())};
}

std::unordered_set<std::uint64_t> different_runs_of(const std::vector<std::string>& code) {
    std::unordered_set<std::uint64_t> runs;
    for (const std::string& part : code) {
        for (const std::uint64_t run : runs_of(tokens_of(part))) runs.insert(run);
    }
    return runs;
}

bool has_all_of(const std::string& text, const std::vector<std::string>& code) {
    const Tokens tokens = tokens_of(text);
    const std::string whole = spelt_out(tokens.begin(), tokens.end());
    return std::all_of(code.begin(), code.end(), [&](const std::string& part) {
        return whole.find(part) != std::string::npos;
    });
}

}  // namespace

KnownAnswers::KnownAnswers(const Course& course) {
    for (const Exercise& exercise : course.exercises()) {
        learn(exercise, exercise.solution);
        for (const fs::path& folder :
             {exercise.solution.parent_path() / "rungs", exercise.checks / "right"}) {
            std::error_code missing;
            for (const fs::path& file : fs::directory_iterator(folder, missing)) {
                if (file.extension() == ".cu") learn(exercise, file);
            }
        }
    }
}

void KnownAnswers::learn(const Exercise& exercise, const fs::path& file) {
    const std::unordered_set<std::uint64_t> supplied =
        different_runs_of(code_outside_main(exercise.starter));
    Answer answer{&exercise, file, code_outside_main(file)};
    for (const std::uint64_t run : different_runs_of(answer.code)) {
        const bool is_new = !supplied.contains(run);
        uses_[run].push_back({answers_.size(), is_new});
        ++answer.runs.all;
        answer.runs.new_to_starter += is_new ? 1 : 0;
    }
    // A rung that adds nothing to the starter gives nothing away.
    if (answer.runs.new_to_starter == 0 && file != exercise.solution) answer.runs.all = 0;
    answers_.push_back(std::move(answer));
}

std::vector<GivenAnswer> KnownAnswers::given_away_by(std::string_view text) const {
    const std::string plain = ascii_of(text);
    const std::string quoted = unwrapped(plain);
    std::unordered_set<std::uint64_t> seen;
    std::vector<Runs> found(answers_.size());
    for (const std::string& reading : {plain, quoted}) {
        for (const std::uint64_t run : runs_of(tokens_of(reading))) {
            const auto uses = uses_.find(run);
            if (uses == uses_.end() || !seen.insert(run).second) continue;
            for (const Use& use : uses->second) {
                ++found[use.answer].all;
                found[use.answer].new_to_starter += use.is_new_to_starter ? 1 : 0;
            }
        }
    }
    std::vector<GivenAnswer> given;
    for (std::size_t i = 0; i < answers_.size(); ++i) {
        const auto& [exercise, file, code, runs] = answers_[i];
        if (runs.all == 0 || !is_nearly_all(found[i].new_to_starter, runs.new_to_starter)) continue;
        if (found[i].all == runs.all && (has_all_of(plain, code) || has_all_of(quoted, code))) {
            given.push_back({exercise, file, GivenAnswer::Extent::Whole});
        } else if (is_nearly_all(found[i].all, runs.all)) {
            // Where the starter has every run somewhere, this may be no more than the starter.
            given.push_back({exercise, file,
                             runs.new_to_starter > 0 ? GivenAnswer::Extent::Nearly
                                                     : GivenAnswer::Extent::Part});
        } else if (found[i].new_to_starter >= kFewestTellingRuns) {
            given.push_back({exercise, file, GivenAnswer::Extent::Part});
        }
    }
    // The fullest copy comes first, and a solution before its rungs.
    std::stable_sort(given.begin(), given.end(), [](const auto& left, const auto& right) {
        return left.extent > right.extent;
    });
    return given;
}

}  // namespace warpschool::course
