// Numbers, and the elements of constants.
#include "text/decimal.h"
#include "text/words.h"
#include "text/writer.h"

#include <math.h>

// As in MLIR, a constant with more elements than this prints as hex.
enum { MOST_LISTED_ELEMENTS = 100 };

// Destroys the words.
static void print_words(Printer *printer, uint64_t *words, uint32_t count) {
    if (words_bit_length(words, count) <= 64) {
        print_unsigned(printer, words[0]);
        return;
    }
    const uint64_t chunk = 10000000000000000000U; // 10 to the power of WORD_DIGITS.
    size_t room = (size_t)count * INTEGER_SIZE;
    char *end = (char *)arena_alloc(&printer->ctx->scratch, room) + room;
    char *start = end;
    for (; words_bit_length(words, count) > 64; count -= !words[count - 1]) {
        uint64_t rest = words_divide(words, count, chunk);
        for (int i = 0; i < WORD_DIGITS; i++, rest /= 10)
            *--start = (char)('0' + rest % 10);
    }
    print_unsigned(printer, words[0]);
    print_str(printer, (Str){start, (size_t)(end - start)});
}

static bool print_float(Printer *printer, const Type *type, const uint64_t *words) {
    double value = 0;
    if (type->width <= 64)
        value = float_to_double(type->format, words[0]);
    else if (!float_narrow(type->format, words, &value))
        value = NAN;
    char *text = make_room(printer, DECIMAL_SIZE);
    size_t length = isfinite(value) ? decimal_of_float(type->format, value, text) : 0;
    printer->at += length;
    if (length)
        return true;
    print_text(printer, "0x");
    uint32_t bits = words_bit_length(words, (type->width + 63) / 64);
    for (uint32_t digit = bits ? (bits + 3) / 4 : 1; digit--;)
        print_str(printer,
                  (Str){&"0123456789ABCDEF"[(words[digit / 16] >> digit % 16 * 4) & 0xF], 1});
    return false;
}

bool print_scalar(Printer *printer, const Type *type, const void *bytes) {
    uint32_t width = type->width;
    if (width <= 1) {
        print_text(printer, !width ? "0" : *(const uint8_t *)bytes & 1 ? "true" : "false");
        return true;
    }
    Arena *scratch = &printer->ctx->scratch;
    ArenaMark mark = arena_mark(scratch);
    uint32_t count = (width + 63) / 64;
    uint64_t *words = count == 1 ? &(uint64_t){0} : ARENA_NEW(scratch, uint64_t, count);
    memcpy(words, bytes, (width + 7) / 8);
    words[count - 1] &= UINT64_MAX >> (count * 64 - width);
    bool is_decimal = true;
    if (type->kind == TYPE_FLOAT) {
        is_decimal = print_float(printer, type, words);
    } else {
        if (type->signedness != UNSIGNED && words_bit_length(words, count) == width) {
            print_text(printer, "-");
            words_negate(words, width);
        }
        print_words(printer, words, count);
    }
    if (count > 1)
        arena_release(scratch, mark);
    return is_decimal;
}

void print_array_items(Printer *printer, const Attr *array) {
    bool is_i64 = array->type == type_i64(printer->ctx);
    for (uint32_t i = 0; i < array->count; i++) {
        print_comma(printer, i);
        if (is_i64)
            print_integer(printer, array->integers[i]);
        else
            print_scalar(printer, array->type, &array->integers[i]);
    }
}

void print_i64s(Printer *printer, const Attr *array) {
    print_text(printer, "[");
    print_array_items(printer, array);
    print_text(printer, "]");
}

static void print_element(Printer *printer, const Attr *attr, size_t index) {
    const Type *type = attr->type->element;
    if (attr->kind == ATTR_DENSE_TEXT) {
        print_string(printer, attr_text(attr->items[index]));
        return;
    }
    ArenaMark mark = arena_mark(&printer->ctx->scratch);
    size_t size = dense_element_size(type);
    uint8_t *bytes = arena_alloc(&printer->ctx->scratch, size);
    dense_read(attr, index, 1, bytes);
    if (type->kind == TYPE_COMPLEX) {
        print_text(printer, "(");
        print_scalar(printer, type->element, bytes);
        print_text(printer, ",");
        print_scalar(printer, type->element, bytes + size / 2);
        print_text(printer, ")");
    } else {
        print_scalar(printer, type, bytes);
    }
    arena_release(&printer->ctx->scratch, mark);
}

static void print_dim(Printer *printer, const Attr *attr, uint32_t dim, size_t *index) {
    print_text(printer, "[");
    for (int64_t i = 0; i < attr->type->shape[dim]; i++) {
        print_comma(printer, (size_t)i);
        if (dim + 1 < attr->type->rank)
            print_dim(printer, attr, dim + 1, index);
        else
            print_element(printer, attr, (*index)++);
    }
    print_text(printer, "]");
}

// In hex, each element of type i1 is one bit.
static void print_packed_bits(Printer *printer, const Blob *blob) {
    for (size_t first = 0; first < blob->size; first += 8) {
        uint8_t bits[8] = {0};
        blob_read(blob, first, blob->size - first < 8 ? blob->size - first : 8, bits);
        uint8_t byte = 0;
        for (int i = 0; i < 8; i++)
            byte |= (uint8_t)((bits[i] & 1) << i);
        print_hex_bytes(printer, &byte, 1);
    }
}

// How many elements an ATTR_DENSE or ATTR_DENSE_TEXT stores: one if it is a splat.
static size_t stored_count(const Attr *attr) {
    if (attr->kind == ATTR_DENSE_TEXT)
        return attr->count;
    return attr->blob->size / dense_element_size(attr->type->element);
}

static void print_elements(Printer *printer, const Attr *attr, bool allows_hex) {
    size_t count = stored_count(attr);
    if (count == 1) {
        print_element(printer, attr, 0);
    } else if (count > MOST_LISTED_ELEMENTS && allows_hex && attr->kind == ATTR_DENSE) {
        print_text(printer, "\"0x");
        if (attr->type->element->width == 1)
            print_packed_bits(printer, attr->blob);
        else
            print_blob(printer, attr->blob);
        print_text(printer, "\"");
    } else if (count) {
        print_dim(printer, attr, 0, &(size_t){0});
    }
}

static bool is_elided(const PrintOptions *options, const Attr *attr) {
    int64_t count;
    return options->elide_elements && (attr->kind == ATTR_SPARSE || stored_count(attr) != 1) &&
           (!type_element_count(attr->type, &count) || count > options->element_limit);
}

void use_resource(Writer *writer, const Resource *resource) {
    if (writer->is_alone || !resource->blob)
        return;
    bool *is_used = TABLE_AT(&writer->arena, writer->is_resource_used, resource->name->id);
    if (!*is_used)
        ARRAY_PUSH(&writer->arena, writer->resources, resource);
    *is_used = true;
}

void spell_constant(Printer *printer, const Attr *attr) {
    Writer *writer = writer_of(printer);
    if (attr->kind == ATTR_RESOURCE) {
        print_text(printer, "dense_resource<");
        print_key(printer, attr_text(attr->resource->name));
        use_resource(writer, attr->resource);
    } else if (is_elided(&writer->options, attr)) {
        print_text(printer, "dense_resource<__elided__");
    } else if (attr->kind == ATTR_SPARSE) {
        print_text(printer, "sparse<");
        if (attr->type->rank && stored_count(attr->items[0])) {
            print_elements(printer, attr->items[0], false);
            print_text(printer, ", ");
            print_elements(printer, attr->items[1], true);
        }
    } else {
        print_text(printer, "dense<");
        print_elements(printer, attr, true);
    }
    print_text(printer, ">");
}
