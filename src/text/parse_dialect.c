// Aliases, and the types and attributes of dialects.
//
// Those that pleat does not know stay text. The aliases and resources that such text mentions are
// kept beside it, so that they can be printed with it.
#include "ir/signature.h"
#include "text/reader.h"

typedef struct {
    Str text;             // Without the sigil.
    const Attr *mentions; // A dictionary, or NULL.
} Opaque;

typedef ARRAY(NamedAttr) Mentions;

static const Attr *use_alias(Reader *reader, Str name) {
    const KnownText *alias = find_record(&reader->aliases, name);
    if (!alias || !alias->attr)
        fail_at(reader->parser.ctx, name.bytes, "the alias '%.*s' is not defined before its use",
                SHORT_ARGS(name));
    count_reuse(reader, alias->extent, name.bytes);
    return alias->attr;
}

void parse_alias_definition(Parser *parser) {
    Reader *reader = reader_of(parser);
    Context *ctx = parser->ctx;
    char sigil = parser->next;
    Str name = parse_sigil_name(parser, sigil, "an alias");
    if (memchr(name.bytes, '.', name.length))
        fail_at(ctx, name.bytes, "the name of an alias cannot have a '.', which marks a dialect");
    KnownText *alias = record_named(&reader->arena, &reader->aliases, name, sizeof *alias);
    if (alias->attr)
        fail_at(ctx, name.bytes, "the alias '%.*s' is defined twice", SHORT_ARGS(name));
    expect(parser, "=");
    const char *start = parser->at;
    Extent started = start_measuring(reader);
    alias->attr = sigil == '!' ? attr_type(ctx, parse_type(parser)) : parse_attr(parser);
    alias->extent = finish_measuring(reader, started);
    alias->extent.expansion += (size_t)(parser->token_end - start);
    reader->expansion = started.expansion;
}

static void mention(Parser *parser, Mentions *mentions, Str name, const Attr *value) {
    const Attr *key = attr_string(parser->ctx, name);
    if (is_new_in_list(reader_of(parser), key))
        LIST_PUSH(parser, *mentions, (NamedAttr){key, value});
}

// Returns the end of the alias, the resource or the single byte at `at`.
static const char *scan_mention(Parser *parser, const char *at, Mentions *mentions) {
    Reader *reader = reader_of(parser);
    Str opening = STR("dense_resource<");
    if (*at == '#' || *at == '!') {
        Str name = str_between(at, sigil_name_end(parser, at));
        // The `-` of an arrow is no part of a name.
        name.length -= at[name.length - 1] == '-' && byte_at(parser, at + name.length) == '>';
        const KnownText *alias = find_record(&reader->aliases, name);
        if (alias && alias->attr) {
            enter_nesting(reader);
            mention(parser, mentions, name, use_alias(reader, name));
            leave_nesting(reader);
        }
        return at + name.length;
    }
    if ((size_t)(parser->end - at) > opening.length &&
        memcmp(at, opening.bytes, opening.length) == 0) {
        const char *bracket = at + opening.length - 1;
        Str name = str_between(bracket + 1, sigil_name_end(parser, bracket));
        Attr attr = {.kind = ATTR_RESOURCE};
        attr.resource = resource_named(reader, attr_string(parser->ctx, name));
        mention(parser, mentions, name, attr_intern(parser->ctx, &attr, 0));
    }
    return at + 1;
}

// Returns the end of the <...> at `at`, in which all brackets match.
static const char *scan_body(Parser *parser, const char *at, Mentions *mentions) {
    static const char openers[] = "<[({";
    static const char closers[] = ">])}";
    ARRAY(const char *) open = {0};
    start_list(reader_of(parser));
    do {
        if (at == parser->end)
            fail_at(parser->ctx, ARRAY_LAST(open), "this '%c' is never closed", *ARRAY_LAST(open));
        const char *closer = memchr(closers, *at, sizeof closers - 1);
        if (*at == '"') {
            at = string_end(parser, at);
        } else if (*at == '-' && byte_at(parser, at + 1) == '>') {
            at += 2;
        } else if (memchr(openers, *at, sizeof openers - 1)) {
            LIST_PUSH(parser, open, at++);
        } else if (closer) {
            const char *opener = ARRAY_POP(open);
            if (*opener != openers[closer - closers])
                fail_at(parser->ctx, at, "this '%c' does not match the '%c' before it", *at,
                        *opener);
            at++;
        } else {
            at = scan_mention(parser, at, mentions);
        }
    } while (open.count);
    return at;
}

// Whether MLIR writes dialect<body> as dialect.body.
static bool reads_without_brackets(Str body) {
    if (!body.length || !is_letter(body.bytes[0]))
        return false;
    size_t i = 0;
    while (i < body.length && is_keyword_byte(body.bytes[i]) && body.bytes[i] != '$')
        i++;
    return i == body.length || (body.bytes[i] == '<' && body.bytes[body.length - 1] == '>');
}

// One spelling for each, whatever the brackets and the line endings.
static Str normalized(Parser *parser, Str text, size_t name_length) {
    char *bytes = arena_alloc(&parser->ctx->scratch, text.length);
    size_t length = 0;
    for (size_t i = 0; i < text.length; i++)
        if (text.bytes[i] != '\r')
            bytes[length++] = text.bytes[i];
    if (!memchr(bytes, '.', name_length) &&
        reads_without_brackets(str_between(bytes + name_length + 1, bytes + length - 1))) {
        bytes[name_length] = '.';
        length--;
    }
    return (Str){bytes, length};
}

// `text` is normalized, and `at` is its sigil.
static void check_is_known(Parser *parser, const char *at, Str text) {
    Str name = str_between(text.bytes, skip_name(text.bytes, text.bytes + text.length, '-'));
    Str prefix = dialect_prefix(name);
    if (!prefix.length || is_digit(*prefix.bytes) || memchr(prefix.bytes, '-', prefix.length))
        fail_at(parser->ctx, at, "'%.*s' cannot name a dialect", SHORT_ARGS(prefix));
    const Dialect *dialect = dialect_named(parser->ctx, prefix);
    if (!dialect)
        return;
    size_t skipped = prefix.length < name.length ? prefix.length + 1 : name.length;
    Str rest = {name.bytes + skipped, name.length - skipped};
    const char *listed = arena_printf(&parser->ctx->scratch, "%c%.*s", *at, SHORT_ARGS(rest));
    if (!list_includes(dialect->opaque, str_of(listed)))
        fail_at(parser->ctx, at, "the %s dialect has no %s '%c%.*s'", dialect->name,
                *at == '!' ? "type" : "attribute", *at, SHORT_ARGS(name));
}

// `name`, with its sigil, has been read.
static Opaque parse_opaque(Parser *parser, Str name) {
    const char *end = name.bytes + name.length;
    Mentions mentions = {0};
    if (byte_at(parser, end) == '<')
        end = scan_body(parser, end, &mentions);
    parser_seek(parser, end);
    if (end - name.bytes > UINT32_MAX)
        fail_at(parser->ctx, name.bytes, "this text is over the limit of 4 GiB");
    Opaque opaque = {.text = normalized(parser, str_between(name.bytes + 1, end), name.length - 1)};
    check_is_known(parser, name.bytes, opaque.text);
    if (mentions.count)
        opaque.mentions = attr_dictionary(parser->ctx, mentions.items, mentions.count);
    return opaque;
}

static bool is_alias(const Parser *parser, Str name) {
    return byte_at(parser, name.bytes + name.length) != '<' &&
           !memchr(name.bytes, '.', name.length);
}

static const void *parse_opaque_type(Parser *parser) {
    Opaque opaque = parse_opaque(parser, parse_sigil_name(parser, '!', "a type"));
    return type_opaque(parser->ctx, opaque.text, opaque.mentions);
}

const Type *parse_dialect_type(Parser *parser) {
    Str name = str_between(parser->at, sigil_name_end(parser, parser->at));
    if (is_alias(parser, name))
        return use_alias(reader_of(parser), parse_sigil_name(parser, '!', "a type"))->type;
    if (byte_at(parser, name.bytes + name.length) != '<')
        return parse_opaque_type(parser);
    return parse_remembered(parser, &reader_of(parser)->known_types, '>', parse_opaque_type);
}

// The rest of #dialect.mnemonic<case> or #dialect<mnemonic case>; NULL if `name` starts neither.
static const Attr *parse_optional_enum(Parser *parser, Str name) {
    bool is_inside = dialect_named(parser->ctx, name) && accept(parser, "<");
    if (is_inside)
        name = str_of(arena_printf(&parser->ctx->scratch, "%.*s.%.*s", STR_ARGS(name),
                                   SHORT_ARGS(peek_keyword(parser))));
    const EnumDef *def =
        memchr(name.bytes, '.', name.length) ? enum_named(parser->ctx, name) : NULL;
    if (!def)
        return NULL;
    if (is_inside)
        parse_keyword(parser);
    const Attr *attr = parse_enum_body(parser, def);
    if (is_inside)
        expect(parser, ">");
    return attr;
}

const Attr *parse_dialect_attr(Parser *parser, const Type *type) {
    Context *ctx = parser->ctx;
    Str name = parse_sigil_name(parser, '#', "an attribute");
    if (is_alias(parser, name))
        return use_alias(reader_of(parser), name);
    const Attr *known = parse_optional_enum(parser, (Str){name.bytes + 1, name.length - 1});
    if (known)
        return known;
    Opaque opaque = parse_opaque(parser, name);
    if (!type && accept(parser, ":"))
        type = parse_type(parser);
    Attr attr = {.text = opaque.text.bytes,
                 .count = (uint32_t)opaque.text.length,
                 .kind = ATTR_OPAQUE,
                 .type = type && type->kind != TYPE_NONE ? type : NULL,
                 .mentions = opaque.mentions};
    return attr_intern(ctx, &attr, 1);
}
