// Attributes, other than constants, affine maps and locations.
#include "ir/verify.h"
#include "support/scan.h"
#include "text/writer.h"

void print_static_integer(Printer *printer, int64_t value) {
    if (value == DYNAMIC)
        print_text(printer, "?");
    else
        print_integer(printer, value);
}

void print_enum(Printer *printer, const EnumDef *def, int64_t value) {
    int64_t left = value;
    // Cases that stand for several flags come first.
    for (int round = 0; round < 2; round++) {
        for (const EnumCase *item = def->cases; item->name; item++) {
            bool is_part = def->separator && item->value && (left & item->value) == item->value &&
                           (round || (item->value & (item->value - 1)));
            if (!is_part && item->value != value)
                continue;
            if (left != value && def->separator)
                print_text(printer, def->separator);
            print_text(printer, item->name);
            left &= ~item->value;
            if (!left)
                return;
        }
    }
}

void print_entry(Printer *printer, NamedAttr entry, uint32_t position) {
    print_comma(printer, position);
    print_key(printer, attr_text(entry.name));
    if (entry.value->kind != ATTR_UNIT) {
        print_text(printer, " = ");
        print_attr(printer, entry.value);
    }
}

void print_entries(Printer *printer, const NamedAttr *entries, uint32_t count) {
    print_text(printer, "{");
    for (uint32_t i = 0; i < count; i++)
        print_entry(printer, entries[i], i);
    print_text(printer, "}");
}

// The length of the string or the alias at the start of `text`, or 1.
static size_t token_length(Str text) {
    size_t length = 1;
    if (text.bytes[0] == '"') {
        while (text.bytes[length] != '"')
            length += 1 + (text.bytes[length] == '\\');
        return length + 1;
    }
    if (text.bytes[0] == '#' || text.bytes[0] == '!')
        while (is_keyword_byte(text.bytes[length]) ||
               (text.bytes[length] == '-' && text.bytes[length + 1] != '>'))
            length++;
    return length;
}

// An alias that the output does not define is written out.
void print_opaque(Printer *printer, char sigil, Str text, const Attr *mentions) {
    Writer *writer = writer_of(printer);
    print_str(printer, (Str){&sigil, 1});
    bool is_whole = true;
    for (uint32_t i = 0; mentions && i < mentions->count; i++) {
        NamedAttr mention = mentions->entries[i];
        if (mention.value->kind == ATTR_RESOURCE && !mention.value->type)
            use_resource(writer, mention.value->resource);
        else
            is_whole &= is_kept_name(writer, mention.name);
    }
    while (!is_whole && text.length && !is_truncated(writer)) {
        Str token = {text.bytes, token_length(text)};
        const Attr *value = token.length > 1 ? dictionary_get(mentions, token) : NULL;
        if (value)
            print_attr(printer, value);
        else
            print_str(printer, token);
        text = (Str){text.bytes + token.length, text.length - token.length};
    }
    print_str(printer, text);
}

static void spell_strided(Printer *printer, const Attr *attr) {
    print_text(printer, "strided<[");
    for (uint32_t i = 0; i < attr->count; i++) {
        print_comma(printer, i);
        print_static_integer(printer, attr->integers[i]);
    }
    print_text(printer, "]");
    if (attr->integer) {
        print_text(printer, ", offset: ");
        print_static_integer(printer, attr->integer);
    }
    print_text(printer, ">");
}

static void spell_distinct(Writer *writer, const Attr *attr) {
    Printer *printer = &writer->printer;
    uint32_t *number = writer->is_alone
                           ? &(uint32_t){0}
                           : TABLE_AT(&writer->arena, writer->distinct_numbers, attr->id);
    if (!*number)
        *number = ++writer->distinct_count;
    print_text(printer, "distinct[");
    print_unsigned(printer, *number - 1);
    print_text(printer, "]<");
    if (attr->items[0]->kind != ATTR_UNIT)
        print_attr(printer, attr->items[0]);
    print_text(printer, ">");
}

// Of a kind that has no type.
static void spell_untyped(Printer *printer, const Attr *attr) {
    switch (attr->kind) {
    case ATTR_TYPE:
        print_type(printer, attr->type);
        break;
    case ATTR_ARRAY:
        print_text(printer, "[");
        for (uint32_t i = 0; i < attr->count; i++) {
            print_comma(printer, i);
            print_attr_briefly(printer, attr->items[i]);
        }
        print_text(printer, "]");
        break;
    case ATTR_DICTIONARY:
        print_entries(printer, attr->entries, attr->count);
        break;
    case ATTR_SYMBOL:
        for (uint32_t i = 0; i < attr->count; i++) {
            print_text(printer, i ? "::" : "");
            print_symbol_name(printer, attr->items[i]);
        }
        break;
    case ATTR_STRIDED:
        spell_strided(printer, attr);
        break;
    case ATTR_DISTINCT:
        spell_distinct(writer_of(printer), attr);
        break;
    default:
        print_text(printer, "unit");
    }
}

static void open_enum(Printer *printer, const EnumDef *def) {
    Str dialect = dialect_prefix(str_of(def->mnemonic));
    print_text(printer, "#");
    print_str(printer, dialect);
    print_text(printer, def->is_bare ? "<" : ".");
    print_text(printer, def->mnemonic + dialect.length + 1);
    print_text(printer, def->is_bare ? " " : "<");
}

// Of a kind that is a word and then brackets. Returns false for any other.
static bool spell_bracketed(Printer *printer, const Attr *attr) {
    switch (attr->kind) {
    case ATTR_DENSE_ARRAY:
        print_text(printer, "array<");
        print_type(printer, attr->type);
        print_text(printer, attr->count ? ": " : "");
        print_array_items(printer, attr);
        break;
    case ATTR_AFFINE_MAP:
        print_text(printer, "affine_map<");
        print_bare_map(printer, attr);
        break;
    case ATTR_INTEGER_SET:
        print_text(printer, "affine_set<");
        spell_integer_set(printer, attr);
        break;
    case ATTR_ENUM:
        open_enum(printer, attr->enum_def);
        print_enum(printer, attr->enum_def, attr->integer);
        break;
    case ATTR_LOCATION:
        print_text(printer, "loc(");
        spell_location(printer, attr);
        break;
    default:
        return false;
    }
    print_text(printer, attr->kind == ATTR_LOCATION ? ")" : ">");
    return true;
}

// Returns whether its type goes without saying.
static bool spell_number(Printer *printer, const Attr *attr, TypeDisplay display) {
    const Type *type = attr->type;
    if (type->width == 1 && type->signedness != SIGNLESS) {
        print_integer(printer, attr->integer);
        return false;
    }
    bool is_decimal = print_scalar(printer, type, attr->count ? attr->words : &attr->bits);
    bool is_default = type->kind == TYPE_FLOAT ? type->format == FLOAT_F64 && is_decimal
                                               : type == type_i64(printer->ctx);
    return type->width == 1 || (is_default && display == TYPE_UNLESS_DEFAULT);
}

void spell_attr(Printer *printer, const Attr *attr, TypeDisplay display) {
    if (attr->kind == ATTR_INTEGER || attr->kind == ATTR_FLOAT) {
        if (spell_number(printer, attr, display))
            return;
    } else if (attr->kind == ATTR_STRING) {
        print_string(printer, attr_text(attr));
    } else if (attr->kind >= ATTR_DENSE && attr->kind <= ATTR_SPARSE) {
        spell_constant(printer, attr);
    } else if (attr->kind == ATTR_OPAQUE) {
        print_opaque(printer, '#', attr_text(attr), attr->mentions);
    } else {
        if (!spell_bracketed(printer, attr))
            spell_untyped(printer, attr);
        return;
    }
    if (attr->type && display != TYPE_HIDDEN) {
        print_text(printer, " : ");
        print_type(printer, attr->type);
    }
}

void print_attr_briefly(Printer *printer, const Attr *attr) {
    if (attr->kind == ATTR_INTEGER || attr->kind == ATTR_FLOAT)
        spell_attr(printer, attr, TYPE_UNLESS_DEFAULT);
    else
        print_attr(printer, attr);
}

void print_attr_without_type(Printer *printer, const Attr *attr) {
    if (attr_value_type(attr) && !writer_of(printer)->is_scanning)
        spell_attr(printer, attr, TYPE_HIDDEN);
    else
        print_attr(printer, attr);
}
