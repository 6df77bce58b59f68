#include "classroom/handins/sources.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cctype>
#include <filesystem>

#include "classroom/text/source.hpp"
#include "support/files.hpp"
#include "support/text.hpp"
#include "support/tokens.hpp"

namespace warpschool::classroom {
namespace {

constexpr std::size_t kMostSources = 32;

/// The file at that path or else, since platforms flatten folders and Windows ignores case, the
/// only one of that name.
const Entry* included_file(const Entry& from, const std::string& written,
                           const std::vector<Entry>& files) {
    const std::string wanted = support::replace_all(written, "\\", "/");
    if (wanted.starts_with("warpschool/") || wanted.starts_with('/') || !is_source_name(wanted))
        return nullptr;
    const std::string path =
        std::filesystem::path(joined_path(parent_part(from.path), wanted)).lexically_normal();
    const std::string name = without_copy_marks(last_part(wanted));
    std::vector<const Entry*> namesakes;
    for (const Entry& file : files) {
        if (file.path == path) return &file;
        if (&file != &from && without_copy_marks(last_part(file.path)) == name)
            namesakes.push_back(&file);
    }
    return namesakes.size() == 1 ? namesakes.front() : nullptr;
}

class SourceGatherer {
public:
    SourceGatherer(const std::vector<Entry>& files, const std::string& encoding)
        : files_(files), encoding_(encoding) {}

    Candidate gather(const Entry& answer, const std::string& name) {
        if (answer.is_excerpt)
            doubt_ = fmt::format("it was cut out of {}", parent_part(answer.path));
        add(answer, name);
        // Following a file's includes adds to the list.
        for (std::size_t next = 0; next < origins_.size(); ++next) {
            std::string text = with_includes_followed(*origins_[next]);
            sources_[next].text = std::move(text);
        }
        const Entry* newest = *std::max_element(origins_.begin(), origins_.end(),
                                                [](const Entry* left, const Entry* right) {
                                                    return left->changed.time < right->changed.time;
                                                });
        return {answer.path,         newest->changed, std::move(sources_),
                std::move(repairs_), false,           doubt_};
    }

private:
    std::string add(const Entry& file, std::string name) {
        const auto known = std::find(origins_.begin(), origins_.end(), &file);
        if (known != origins_.end()) return sources_[known - origins_.begin()].name;
        while (std::any_of(sources_.begin(), sources_.end(),
                           [&](const SourceFile& other) { return other.name == name; })) {
            name.insert(0, "_");
        }
        origins_.push_back(&file);
        sources_.push_back({name, ""});
        return name;
    }

    std::string with_includes_followed(const Entry& file) {
        const MendedSource mended = mend_source(support::read_file(file.stored), encoding_);
        if (!mended.doubt.empty()) doubt_ = mended.doubt;
        for (const std::string& repair : mended.repairs) repairs_.push_back({file.path, repair});
        std::string text;
        std::string_view previous;
        std::size_t includes = 0;
        for (std::string_view rest = mended.text; !rest.empty();) {
            const support::Token token = support::take_token(rest);
            const bool include = previous == "include" &&
                                 token.kind == support::Token::Kind::Quoted &&
                                 token.text.starts_with('"') && ++includes <= 2 * kMostSources;
            text += include ? follow(file, std::string(token.text)) : token.text;
            if (token.kind != support::Token::Kind::Space) previous = token.text;
        }
        return text;
    }

    /// @return The quoted name that takes the place of `quoted`.
    std::string follow(const Entry& from, const std::string& quoted) {
        const std::string written = quoted.substr(1, quoted.size() - 2);
        const Entry* header = included_file(from, written, files_);
        // A path into the student's copy of the tool, whose own headers serve as well.
        const std::size_t helper = written.rfind("helpers/warpschool/");
        if (header == nullptr && helper != std::string::npos) {
            repairs_.push_back({from.path, "took the course's header for #include " + quoted});
            return '"' + written.substr(written.find('/', helper) + 1) + '"';
        }
        if (header == nullptr || sources_.size() == kMostSources) return quoted;
        const std::string name =
            add(*header, plain_file_name(last_part(support::replace_all(written, "\\", "/"))));
        if (name != written || last_part(header->path) != written)
            repairs_.push_back({header->path, fmt::format("taken for #include {}", quoted)});
        return '"' + name + '"';
    }

    const std::vector<Entry>& files_;
    const std::string& encoding_;
    std::vector<Note> repairs_;
    std::string doubt_;
    std::vector<const Entry*> origins_;
    Sources sources_;
};

}  // namespace

Candidate read_candidate(const Entry& answer, const std::string& name,
                         const std::vector<Entry>& files, const std::string& encoding) {
    return SourceGatherer(files, encoding).gather(answer, name);
}

std::string plain_file_name(std::string_view name) {
    constexpr std::size_t kLongestName = 100;
    std::string plain(name.substr(0, kLongestName));
    for (char& letter : plain) {
        const bool kept = std::isalnum(static_cast<unsigned char>(letter)) != 0 ||
                          (&letter != plain.data() && (letter == '.' || letter == '-'));
        if (!kept) letter = '_';
    }
    return plain;
}

}  // namespace warpschool::classroom
