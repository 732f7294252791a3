// Spaces, keywords, names and strings. There is no token stream: each is read where it is expected.
#include "text/reader.h"

void parser_skip_space(Parser *parser, const char *at) {
    const char *end = parser->end;
    while ((at = skip_blanks(at, end)) < end) {
        if (*at == '/' && byte_at(parser, at + 1) == '/')
            at = skip_line(at, end);
        else if (*at == '\t' || *at == '\r' || *at == '\0')
            at++;
        else
            break;
    }
    parser->at = at;
    parser->next = byte_at(parser, at);
}

void fail_expected(Parser *parser, const char *what) {
    Context *ctx = parser->ctx;
    if (parser->at == parser->end)
        fail_at(ctx, parser->token_end, "expected %s, found the end of the input", what);
    refuse_newer_syntax(reader_of(parser), parser->at);
    uint8_t byte = (uint8_t)parser->next;
    if (byte < ' ' || byte > '~')
        fail_at(ctx, parser->at, "expected %s, found the byte 0x%02X, %s", what, byte,
                byte == '\033'
                    ? "which starts a terminal's colour code; save the text without colours"
                    : "which only a string or a comment may hold");
    const char *end = parser->at + 1;
    if (is_keyword_byte(parser->next) || strchr("%#!^@", parser->next))
        while (is_keyword_byte(byte_at(parser, end)))
            end++;
    Str found = str_between(parser->at, end);
    fail_at(ctx, parser->at, "expected %s, found '%.*s'", what, SHORT_ARGS(found));
}

void fail_expected_token(Parser *parser, Str token) {
    fail_expected(parser, arena_printf(&parser->ctx->scratch, "'%.*s'", STR_ARGS(token)));
}

Str parse_keyword(Parser *parser) {
    Str keyword = peek_keyword(parser);
    if (!keyword.length)
        fail_expected(parser, "a keyword");
    parser_seek(parser, keyword.bytes + keyword.length);
    return keyword;
}

Str parse_sigil_name(Parser *parser, char sigil, const char *what) {
    if (parser->next != sigil)
        fail_expected(parser, what);
    Str name = str_between(parser->at, sigil_name_end(parser, parser->at));
    if (name.length == 1)
        fail_at(parser->ctx, parser->at, "expected a name after '%c'", sigil);
    parser_seek(parser, name.bytes + name.length);
    return name;
}

static bool is_escaped(const char *quote) {
    const char *first = quote;
    while (first[-1] == '\\')
        first--;
    return (quote - first) % 2;
}

const char *string_end(Parser *parser, const char *at) {
    const char *quote = at;
    do
        quote = memchr(quote + 1, '"', (size_t)(parser->end - quote - 1));
    while (quote && is_escaped(quote));
    if (!quote)
        fail_at(parser->ctx, at, "this string has no closing '\"'");
    return quote + 1;
}

static Str unescape(Parser *parser, Str text) {
    char *bytes = arena_alloc(&parser->ctx->scratch, text.length);
    size_t length = 0;
    for (const char *at = text.bytes; at < text.bytes + text.length; at++) {
        char byte = *at;
        if (byte == '\\') {
            byte = *++at;
            if (is_hex_digit(byte) && is_hex_digit(at[1]))
                byte = (char)(hex_digit_value(byte) << 4 | hex_digit_value(*++at));
            else if (byte == 'n' || byte == 't')
                byte = byte == 'n' ? '\n' : '\t';
            else if (byte != '"' && byte != '\\')
                fail_at(parser->ctx, at - 1,
                        "unknown escape; use \\\", \\\\, \\n, \\t or two hex digits");
        }
        bytes[length++] = byte;
    }
    return (Str){bytes, length};
}

Str parse_string_bytes(Parser *parser) {
    if (parser->next != '"')
        fail_expected(parser, "a string");
    const char *end = skip_plain_string(parser->at + 1, parser->end);
    bool is_plain = byte_at(parser, end) == '"';
    end = is_plain ? end + 1 : string_end(parser, parser->at);
    Str text = str_between(parser->at + 1, end - 1);
    if (!is_plain && memchr(text.bytes, '\n', text.length))
        fail_at(parser->ctx, parser->at, "this string has no closing '\"' on its line");
    parser_seek(parser, end);
    return is_plain ? text : unescape(parser, text);
}

const Attr *parse_string(Parser *parser) {
    return attr_string(parser->ctx, parse_string_bytes(parser));
}

const Attr *parse_key(Parser *parser, const char *what) {
    if (parser->next == '"')
        return parse_string(parser);
    if (!is_letter(parser->next) && parser->next != '_')
        fail_expected(parser, what);
    return attr_string(parser->ctx, parse_keyword(parser));
}

const Attr *parse_symbol_name(Parser *parser) {
    expect(parser, "@");
    return parse_key(parser, "a name after '@'");
}
