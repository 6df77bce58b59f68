#include <fmt/core.h>
#include <libxml/HTMLparser.h>

#include <memory>
#include <mutex>

#include "classroom/text/documents.hpp"
#include "classroom/text/words.hpp"
#include "support/text.hpp"

namespace warpschool::classroom {
namespace {

std::string_view xml_view(const xmlChar* text) {
    return text == nullptr ? "" : reinterpret_cast<const char*>(text);
}

/// The parser bounds how deep elements lie, and so this recursion.
void gather_text(const xmlNode* node, std::string& text, std::vector<Excerpt>& blocks) {
    for (; node != nullptr; node = node->next) {
        if (node->type == XML_TEXT_NODE) text += xml_view(node->content);
        const std::string_view tag = xml_view(node->name);
        // Canvas heads the text with the student's name.
        if (node->type != XML_ELEMENT_NODE || is_listed(tag, " head h1 script style ")) continue;
        const bool is_block = is_listed(tag, " p div li tr pre h2 h3 h4 h5 h6 ");
        if (tag == "br" || (is_block && !text.empty() && !text.ends_with('\n'))) text += '\n';
        const std::size_t start = text.size();
        gather_text(node->children, text, blocks);
        if (is_block && !text.ends_with('\n')) text += '\n';
        if (tag == "pre")
            blocks.push_back({fmt::format("block {}.cu", blocks.size() + 1), text.substr(start)});
    }
}

}  // namespace

std::vector<Excerpt> excerpts_of_page(const std::string& html) {
    static std::once_flag initialised;
    std::call_once(initialised, xmlInitParser);
    const std::unique_ptr<xmlDoc, void (*)(xmlDoc*)> page(
        htmlReadMemory(
            html.data(), static_cast<int>(html.size()), nullptr, "UTF-8",
            HTML_PARSE_NONET | HTML_PARSE_NOERROR | HTML_PARSE_NOWARNING | HTML_PARSE_IGNORE_ENC),
        xmlFreeDoc);
    std::string text;
    std::vector<Excerpt> blocks;
    if (page) gather_text(page->children, text, blocks);
    if (blocks.empty()) blocks.push_back({"text.cu", text});
    return blocks;
}

}  // namespace warpschool::classroom
