#include "array/npy.h"

#include "array/number.h"
#include "ir/dense.h"
#include "ir/describe.h"

#include <ctype.h>
#include <inttypes.h>

#define MAGIC "\x93NUMPY"

enum { VERSION_AT = sizeof MAGIC - 1, LENGTH_AT = VERSION_AT + 2, HEADER_ALIGNMENT = 64 };

// The header is a Python dictionary: {'descr': '<f4', 'fortran_order': False, 'shape': (2, 3), }
typedef struct {
    Context *ctx;
    const char *next, *end;
    Str descr;
    bool is_column_major, has_shape;
    uint32_t rank;
    int64_t sizes[MAX_RANK];
} Header;

static bool take(Header *header, const char *word) {
    while (header->next < header->end && isspace((unsigned char)*header->next))
        header->next++;
    size_t length = strlen(word);
    if ((size_t)(header->end - header->next) < length || memcmp(header->next, word, length) != 0)
        return false;
    header->next += length;
    return true;
}

static void expect(Header *header, const char *word) {
    if (!take(header, word))
        fail_at(header->ctx, NULL, "the .npy header is malformed: it lacks a '%s'", word);
}

static Str read_string(Header *header) {
    const char *quote = take(header, "\"") ? "\"" : "'";
    if (*quote == '\'')
        expect(header, quote);
    const char *start = header->next;
    while (header->next < header->end && *header->next != *quote)
        header->next++;
    Str string = {start, header->next - start};
    expect(header, quote);
    return string;
}

static int64_t read_size(Header *header) {
    const char *start = header->next;
    int64_t size = 0;
    for (; header->next < header->end && isdigit((unsigned char)*header->next); header->next++) {
        size = size * 10 + (*header->next - '0');
        if (size > MAX_ELEMENTS)
            fail_at(header->ctx, NULL, "the array has a size past the limit of %" PRId64,
                    MAX_ELEMENTS);
    }
    if (header->next == start)
        fail_at(header->ctx, NULL, "the .npy header is malformed: its shape lacks a size");
    take(header, "L"); // Python 2 marked long integers.
    return size;
}

static void read_shape(Header *header) {
    header->has_shape = true;
    expect(header, "(");
    for (header->rank = 0; !take(header, ")"); take(header, ",")) {
        if (header->rank == MAX_RANK)
            fail_at(header->ctx, NULL, "the array has more dims than the limit of %d", MAX_RANK);
        header->sizes[header->rank++] = read_size(header);
    }
}

static void read_header(Header *header) {
    for (expect(header, "{"); !take(header, "}"); take(header, ",")) {
        Str key = read_string(header);
        expect(header, ":");
        if (str_is(key, "shape")) {
            read_shape(header);
        } else if (str_is(key, "fortran_order")) {
            header->is_column_major = take(header, "True");
            if (!header->is_column_major)
                expect(header, "False");
        } else if (!str_is(key, "descr")) {
            fail_at(header->ctx, NULL, "the .npy header is malformed: it has an unknown key");
        } else if (take(header, "[")) {
            fail_at(header->ctx, NULL, "the array has records; save one field of plain numbers");
        } else {
            header->descr = read_string(header);
        }
    }
    if (!header->descr.bytes || !header->has_shape)
        fail_at(header->ctx, NULL, "the .npy header is malformed: it lacks 'descr' or 'shape'");
}

typedef struct {
    const char *code, *name; // NumPy's.
    const char *type;
} Dtype;

static const Dtype dtypes[] = {
    {"b1", "bool", "i1"},
    {"i1", "int8", "i8"},
    {"i2", "int16", "i16"},
    {"i4", "int32", "i32"},
    {"i8", "int64", "i64"},
    {"u1", "uint8", "ui8"},
    {"u2", "uint16", "ui16"},
    {"u4", "uint32", "ui32"},
    {"u8", "uint64", "ui64"},
    {"f2", "float16", "f16"},
    {"f4", "float32", "f32"},
    {"f8", "float64", "f64"},
    {"c8", "complex64", "complex<f32>"},
    {"c16", "complex128", "complex<f64>"},
};

static const Type *dtype_element(Context *ctx, const Dtype *dtype) {
    return read_type(ctx, str_of(dtype->type));
}

static const Dtype *dtype_of(Context *ctx, const Type *element) {
    for (size_t i = 0; i < LENGTH_OF(dtypes); i++)
        if (dtype_element(ctx, &dtypes[i]) == element)
            return &dtypes[i];
    return NULL;
}

const Type *npy_element(Context *ctx, const Type *element) {
    if (dtype_of(ctx, element))
        return element;
    if (element->kind == TYPE_FLOAT)
        return type_float(ctx, FLOAT_F32);
    if (element->kind == TYPE_COMPLEX || type_is_wide(element))
        fail_at(ctx, NULL, "NumPy has no type for %s", type_text(ctx, element));
    uint32_t width = 8;
    while (width < element->width)
        width *= 2;
    bool is_unsigned = element->kind == TYPE_INTEGER && element->signedness == UNSIGNED;
    return type_integer(ctx, width, is_unsigned ? UNSIGNED : SIGNLESS);
}

const char *npy_type_name(Context *ctx, const Type *element) {
    return dtype_of(ctx, element)->name;
}

static const Type *read_descr(Context *ctx, Str descr) {
    for (size_t i = 0; i < LENGTH_OF(dtypes) && descr.length; i++)
        if (strchr("<>|=", descr.bytes[0]) &&
            str_is((Str){descr.bytes + 1, descr.length - 1}, dtypes[i].code))
            return dtype_element(ctx, &dtypes[i]);
    fail_at(ctx, NULL,
            "the array has the dtype %s; only booleans, integers, and floats and complex numbers "
            "of up to 64 bits a part can be read",
            attr_to_text(ctx, attr_string(ctx, descr)));
}

static void swap_bytes(Buffer *buffer) {
    size_t size = buffer->element_size / (buffer->element->kind == TYPE_COMPLEX ? 2 : 1);
    uint8_t *end = buffer->bytes + buffer->count * buffer->element_size;
    for (uint8_t *word = buffer->bytes; word < end; word += size) {
        for (size_t i = 0; i < size / 2; i++) {
            uint8_t byte = word[i];
            word[i] = word[size - 1 - i];
            word[size - 1 - i] = byte;
        }
    }
}

// Splits off the header's text, and leaves the data in `file`.
static Header open_header(Context *ctx, Str *file) {
    const uint8_t *bytes = (const uint8_t *)file->bytes;
    if (file->length >= 2 && memcmp(bytes, "PK", 2) == 0)
        fail_at(ctx, NULL, "this is an .npz archive; save each array with numpy.save()");
    if (file->length < LENGTH_AT || memcmp(bytes, MAGIC, VERSION_AT) != 0)
        fail_at(ctx, NULL, "this is not an .npy file; write one with numpy.save()");
    uint8_t version = bytes[VERSION_AT];
    if (version < 1 || version > 3)
        fail_at(ctx, NULL, "the .npy version is %u, and only 1 to 3 are known", version);
    size_t start = LENGTH_AT + (version == 1 ? sizeof(uint16_t) : sizeof(uint32_t));
    size_t length = 0;
    for (size_t i = start; i-- > LENGTH_AT && start <= file->length;)
        length = length << 8 | bytes[i];
    if (start + length > file->length)
        fail_at(ctx, NULL, "the .npy file ends inside its header");
    Header header = {ctx, file->bytes + start, .end = file->bytes + start + length};
    *file = (Str){header.end, file->length - start - length};
    return header;
}

View npy_read(Context *ctx, Heap *heap, Str file) {
    Header header = open_header(ctx, &file);
    read_header(&header);
    const Type *element = read_descr(ctx, header.descr);
    int64_t count = count_elements(header.sizes, header.rank);
    if (count > MAX_ELEMENTS || count * dense_element_size(element) != file.length) {
        fail_at(ctx, NULL, "the .npy file has %zu bytes of data, which is not (%s) of %s",
                file.length, numbers_text(&ctx->scratch, header.sizes, header.rank, ", "),
                npy_type_name(ctx, element));
    }
    View view = view_defined(heap, element, header.sizes, header.rank, file.bytes);
    if (header.descr.bytes[0] == '>' || element == type_bool(ctx))
        view = view_clone(heap, &view);
    if (header.descr.bytes[0] == '>')
        swap_bytes(view.buffer);
    for (int64_t i = 0; i < count && element == type_bool(ctx); i++)
        view.buffer->bytes[i] = view.buffer->bytes[i] != 0;
    for (uint32_t d = 0; d < view.rank && header.is_column_major; d++)
        view.strides[d] = count_elements(view.sizes, d);
    return view;
}

void npy_write(Context *ctx, Heap *heap, const View *view, Sink sink) {
    const Type *own = view->buffer->element;
    const Type *element = npy_element(ctx, own);
    const char *text = arena_printf(
        &ctx->scratch, "{'descr': '%c%s', 'fortran_order': False, 'shape': (%s%s), }",
        dense_element_size(element) == 1 ? '|' : '<', dtype_of(ctx, element)->code,
        numbers_text(&ctx->scratch, view->sizes, view->rank, ", "), view->rank == 1 ? "," : "");
    size_t start = LENGTH_AT + sizeof(uint16_t);
    size_t length = ((start + strlen(text)) / HEADER_ALIGNMENT + 1) * HEADER_ALIGNMENT - start;
    sink.write(sink.data, MAGIC "\1\0", LENGTH_AT);
    sink.write(sink.data, (char[]){(char)length, (char)(length >> 8)}, sizeof(uint16_t));
    sink.write(sink.data, arena_printf(&ctx->scratch, "%-*s\n", (int)length - 1, text), length);

    Buffer *data = view->buffer;
    if (element != own) {
        data = buffer_new_defined(heap, element, data->count, NULL);
        for (int64_t i = 0; i < data->count; i++) {
            Scalar scalar = convert_scalar(own, buffer_read(view->buffer, i).scalar, element);
            buffer_write(data, i, (Element){scalar, 0});
        }
    }
    sink.write(sink.data, (const char *)data->bytes, data->count * data->element_size);
}
