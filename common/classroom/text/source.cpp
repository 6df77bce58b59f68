#include "classroom/text/source.hpp"

#include <algorithm>
#include <optional>

#include "classroom/text/reading.hpp"
#include "support/stand_ins.hpp"
#include "support/text.hpp"
#include "support/tokens.hpp"

namespace warpschool::classroom {
namespace {

using support::Token;

class SourceMender {
public:
    MendedSource mend(std::string_view bytes, const std::string& encoding) {
        const std::optional<support::Decoded> reading = read_text(bytes, encoding);
        is_legacy_ = !reading || !reading->encoding.starts_with("UTF-");
        if (reading && reading->encoding != support::kUtf8)
            note("converted from " + reading->encoding);
        if (reading && reading->marked) note("removed the byte-order mark");
        // The compiler takes any bytes in a comment, so a file that cannot be read is tried too.
        const std::string_view saved = reading ? reading->text : bytes;
        const std::string lines = support::with_plain_line_ends(saved);
        if (lines != saved) note("converted CRLF or CR line ends");
        // In strings too, which may be inline PTX.
        const std::string plain = support::replace_all(lines, "\u00A0", " ");
        if (plain != lines) note("replaced non-breaking spaces");

        for (rest_ = plain; !rest_.empty();) mend_token();
        if (is_legacy_ && has_foreign_code_) {
            source_.doubt = reading ? "it was read as " + reading->encoding +
                                          ". If that is wrong, name its encoding with --encoding"
                                    : why_unreadable(encoding);
        }
        // As RTF, a notebook, a PDF or a notebook's cell begin, and no C++ does.
        if (plain.find_first_of("{%") == 0 || plain.find('\0') != std::string::npos)
            source_.doubt = "it was not saved as plain text";
        return std::move(source_);
    }

private:
    void note(const std::string& repair) {
        std::vector<std::string>& repairs = source_.repairs;
        if (std::find(repairs.begin(), repairs.end(), repair) == repairs.end())
            repairs.push_back(repair);
    }

    void replace(const support::StandIn& stand_in) {
        source_.text += stand_in.meant;
        note(std::string(stand_in.meant.empty() ? "removed " : "replaced ") + stand_in.kind);
    }

    void mend_token() {
        const std::string_view start = rest_;
        const Token token = support::take_token(rest_);
        const auto stand_in = support::stand_in_at(token.text);
        if (token.kind == Token::Kind::Foreign && stand_in) {
            replace(*stand_in);
            if (stand_in->meant == "\"") finish_string();
        } else if (token.kind == Token::Kind::Unclosed && token.text[0] == '"') {
            source_.text += '"';
            rest_ = start.substr(1);
            finish_string();
        } else if (const std::size_t end = false_line_joint(token); end != std::string::npos) {
            source_.text += token.text.substr(0, end);
            rest_ = start.substr(end + 1);
        } else {
            source_.text += token.text;
            has_foreign_code_ = has_foreign_code_ || token.kind == Token::Kind::Foreign;
        }
    }

    /// Copies the rest of a string that a curly quote opens or closes, with its text as it is.
    void finish_string() {
        while (!rest_.empty() && rest_[0] != '\n') {
            if (const auto quote = support::stand_in_at(rest_); quote && quote->meant == "\"") {
                rest_.remove_prefix(quote->character.size());
                return replace(*quote);
            }
            const std::string_view piece = rest_.substr(0, rest_[0] == '\\' ? 2 : 1);
            source_.text += piece;
            rest_.remove_prefix(piece.size());
            if (piece == "\"") return;
        }
    }

    /// In GBK, Big5 and Shift JIS a character may end in the byte of a backslash. Read as any other
    /// encoding, a comment that ends in one would swallow the next line.
    std::size_t false_line_joint(const Token& token) const {
        if (!is_legacy_ || !token.text.starts_with("//")) return std::string::npos;
        const std::size_t joint = token.text.find("\\\n");
        return joint != std::string::npos && (token.text[joint - 1] & 0x80) != 0
                   ? joint
                   : std::string::npos;
    }

    MendedSource source_;
    std::string_view rest_;
    bool is_legacy_ = false;
    bool has_foreign_code_ = false;
};

}  // namespace

MendedSource mend_source(std::string_view bytes, const std::string& encoding) {
    return SourceMender().mend(bytes, encoding);
}

}  // namespace warpschool::classroom
