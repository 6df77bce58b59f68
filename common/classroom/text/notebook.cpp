#include <fmt/core.h>

#include <algorithm>
#include <nlohmann/json.hpp>

#include "classroom/text/documents.hpp"
#include "classroom/text/words.hpp"
#include "support/text.hpp"

namespace warpschool::classroom {
namespace {

/// A notebook holds it as one string, or as a list of lines.
std::string source_of_cell(const nlohmann::json& cell) {
    std::string text;
    for (const nlohmann::json& piece : cell.at("source")) text += piece.get<std::string>();
    return text;
}

/// A first line such as `%%writefile -a "lab 1/a.cu"`.
struct CellMagic {
    std::string file;
    bool appends = false;
};

CellMagic read_magic(std::string_view line) {
    const std::size_t space = std::min(line.find(' '), line.size());
    if (!is_listed(line.substr(0, space), " %%writefile %%file ")) return {};
    std::string_view file = support::trim(line.substr(space));
    const bool appends = file.starts_with("-a ") || file.starts_with("--append ");
    if (appends) file = support::trim(file.substr(file.find(' ')));
    std::string name(file);
    std::erase_if(name, [](char letter) { return letter == '"' || letter == '\''; });
    return {name.substr(name.rfind('/') + 1), appends};
}

/// Python that writes a source, or compiles one, has it between triple quotes.
std::string without_python(const std::string& text) {
    for (const char* quotes : {R"(""")", "'''"}) {
        const std::size_t open = text.find(quotes);
        if (open != std::string::npos)
            return text.substr(open + 3, text.find(quotes, open + 3) - open - 3);
    }
    return text;
}

void add_cell(std::string text, std::size_t number, std::vector<Excerpt>& excerpts) {
    CellMagic magic;
    if (support::trim(text).starts_with("%%")) {
        const std::size_t start = text.find('%');
        const std::size_t end = std::min(text.find('\n', start), text.size());
        magic = read_magic(support::trim(std::string_view(text).substr(start, end - start)));
        text.erase(0, end + 1);
    } else {
        text = without_python(text);
    }
    if (!text.ends_with('\n')) text += '\n';
    const auto earlier = std::find_if(excerpts.rbegin(), excerpts.rend(),
                                      [&](const Excerpt& each) { return each.name == magic.file; });
    if (magic.appends && earlier != excerpts.rend()) {
        earlier->text += text;
    } else {
        excerpts.push_back(
            {magic.file.empty() ? fmt::format("cell {}.cu", number) : magic.file, std::move(text)});
    }
}

}  // namespace

std::optional<std::vector<Excerpt>> excerpts_of_notebook(const std::string& json) {
    constexpr std::size_t kMostCells = 1000;
    std::vector<Excerpt> excerpts;
    try {
        const nlohmann::json notebook = nlohmann::json::parse(json);
        const nlohmann::json& cells = notebook.at("cells");
        for (std::size_t at = 0; at < std::min(cells.size(), kMostCells); ++at) {
            if (cells.at(at).at("cell_type") != "markdown")
                add_cell(source_of_cell(cells[at]), at + 1, excerpts);
        }
    } catch (const nlohmann::json::exception&) {
        return std::nullopt;
    }
    return excerpts;
}

}  // namespace warpschool::classroom
