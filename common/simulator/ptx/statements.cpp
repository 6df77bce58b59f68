#include "simulator/ptx/statements.hpp"

#include <iterator>

#include "simulator/ptx/constants.hpp"

namespace warpschool::ptx {
namespace {

constexpr std::size_t kMostModifiers = 32;

Operand constant_operand(const Token& constant) {
    Operand operand{.kind = Operand::Kind::Integer, .value = constant.value};
    if (constant.kind == Token::Kind::Float32) operand.kind = Operand::Kind::Float32;
    if (constant.kind == Token::Kind::Float64) operand.kind = Operand::Kind::Float64;
    return operand;
}

}  // namespace

Operand StatementParser::guard() {
    const bool negated = lexer_.accept('!');
    Operand guard = scopes_.use(lexer_.expect(Token::Kind::Name, "a predicate").text);
    if (guard.kind != Operand::Kind::Register) lexer_.fail("a guard must be a declared register");
    guard.negated = negated;
    return guard;
}

Statement StatementParser::statement(std::string_view opcode) {
    const Opcode kind = opcode_named(opcode);
    in_call_ = kind == Opcode::Call;
    modifiers_.clear();
    while (lexer_.at(Token::Kind::Directive)) modifiers_.push_back(lexer_.next().text);
    if (modifiers_.size() > kMostModifiers) lexer_.fail("an instruction has too many modifiers");

    operands_.clear();
    if (!lexer_.at(';')) {
        do {
            operands_.push_back(operand(0));
        } while (lexer_.accept(','));
    }
    lexer_.expect(';');
    return {kind,
            std::string(opcode),
            {modifiers_.begin(), modifiers_.end()},
            {std::make_move_iterator(operands_.begin()), std::make_move_iterator(operands_.end())},
            std::nullopt,
            std::nullopt};
}

Operand StatementParser::operand(unsigned depth) {
    lexer_.limit_nesting(depth);
    if (lexer_.accept('[')) return address(depth);
    if (in_call_ && depth == 0 && lexer_.accept('(')) return group(Operand::Kind::List, ')', depth);

    Operand first = lexer_.accept('{') ? group(Operand::Kind::Vector, '}', depth) : single();
    if (!lexer_.accept('|')) return first;
    Operand pair{.kind = Operand::Kind::Pair};
    pair.parts.push_back(std::move(first));
    pair.parts.push_back(named());
    return pair;
}

Operand StatementParser::group(Operand::Kind kind, char closing, unsigned depth) {
    Operand group{.kind = kind};
    while (!lexer_.accept(closing)) {
        if (!group.parts.empty()) lexer_.expect(',');
        group.parts.push_back(operand(depth + 1));
    }
    return group;
}

Operand StatementParser::address(unsigned depth) {
    Operand address{.kind = Operand::Kind::Address};
    if (at_name()) {
        address.parts.push_back(named());
        address.value = parse_offset(lexer_);
    } else {
        address.parts.push_back({.kind = Operand::Kind::Integer, .value = parse_integer(lexer_)});
    }
    while (lexer_.accept(',')) address.parts.push_back(operand(depth + 1));
    lexer_.expect(']');
    return address;
}

Operand StatementParser::single() {
    bool negated = false;
    if (lexer_.at('!') || lexer_.at('-')) {
        Lexer ahead = lexer_;
        ahead.next();
        negated = ahead.at(Token::Kind::Name) && ahead.peek().text != "WARP_SZ";
        if (negated) lexer_.next();
    }
    if (!at_name()) return constant_operand(parse_constant(lexer_));

    Operand operand = named();
    operand.negated = negated;
    if (operand.kind == Operand::Kind::Variable || operand.kind == Operand::Kind::Symbol) {
        operand.value = parse_offset(lexer_);
    }
    return operand;
}

Operand StatementParser::named() {
    const std::string_view name = lexer_.expect(Token::Kind::Name, "a name").text;
    if (name == "_") return {};
    Operand operand = scopes_.use(name);
    if (lexer_.at(Token::Kind::Directive)) select(operand, lexer_.next().text);
    return operand;
}

/// Applies the suffix of `%tid.x`, of a vector register, or of a video instruction's `%r1.b0`.
void StatementParser::select(Operand& operand, std::string_view suffix) const {
    const std::size_t letter = std::string_view("xyzwrgba").find(suffix);
    if (operand.kind == Operand::Kind::Special) {
        operand.name.append(".").append(suffix);
    } else if (operand.kind == Operand::Kind::Register) {
        operand.name = suffix;
    } else if (suffix.size() == 1 && letter != std::string_view::npos &&
               letter % 4 < operand.parts.size()) {
        operand = {.kind = Operand::Kind::Register, .index = operand.parts[letter % 4].index};
    } else {
        lexer_.fail("`." + std::string(suffix) + "` selects nothing here");
    }
}

bool StatementParser::at_name() const {
    return lexer_.at(Token::Kind::Name) && lexer_.peek().text != "WARP_SZ";
}

}  // namespace warpschool::ptx
