#include "ir/dense.h"

#include "ir/location.h"
#include "support/scan.h"

_Static_assert(offsetof(Blob, is_hex) == INTERN_KEY_START, "a Blob starts like an InternHeader");

const Blob *blob_of_bytes(Context *ctx, const void *bytes, size_t size) {
    Blob blob = {.data = bytes, .size = size};
    return intern(&ctx->arena, &ctx->blobs, &blob, sizeof blob, size, TAIL_COPIED);
}

enum { SEEN_LOWER_CASE = 1, SEEN_OTHER = 2 };

ALWAYS_INLINE Bytes classify(Bytes digits) {
    Bytes is_upper = (Bytes)((digits - '0' <= 9) | (digits - 'A' <= 'F' - 'A'));
    Bytes is_lower = (Bytes)(digits - 'a' <= 'f' - 'a');
    return (is_lower & (uint8_t)SEEN_LOWER_CASE) | (~(is_upper | is_lower) & (uint8_t)SEEN_OTHER);
}

static uint8_t classify_digits(Str digits) {
    Bytes seen = {0};
    Bytes run;
    size_t done = 0;
    for (; done + sizeof run <= digits.length; done += sizeof run) {
        memcpy(&run, digits.bytes + done, sizeof run);
        seen |= classify(run);
    }
    run = (Bytes){0} + '0';
    memcpy(&run, digits.bytes + done, digits.length - done);
    seen |= classify(run);
    uint8_t all = 0;
    for (size_t i = 0; i < sizeof seen; i++)
        all |= seen[i];
    return all;
}

// Compilers turn a loop of this fixed length into vector code.
enum { RUN = 256 };

ALWAYS_INLINE void decode(const char *restrict digits, size_t size, uint8_t *restrict out) {
    for (size_t i = 0; i < size; i++)
        out[i] =
            (uint8_t)(hex_digit_value(digits[2 * i]) << 4 | hex_digit_value(digits[2 * i + 1]));
}

void blob_read(const Blob *blob, size_t offset, size_t size, void *out) {
    if (!blob->is_hex) {
        memcpy(out, blob->data + offset, size);
        return;
    }
    const char *digits = blob->data + 2 * offset;
    size_t done = 0;
    for (; done + RUN <= size; done += RUN)
        decode(digits + 2 * done, RUN, (uint8_t *)out + done);
    decode(digits + 2 * done, size - done, (uint8_t *)out + done);
}

// The blob of `size` bytes of another, decoded.
static const Blob *decoded(Context *ctx, const Blob *blob, size_t size) {
    ArenaMark mark = arena_mark(&ctx->scratch);
    void *bytes = arena_alloc(&ctx->scratch, size);
    blob_read(blob, 0, size, bytes);
    const Blob *result = blob_of_bytes(ctx, bytes, size);
    arena_release(&ctx->scratch, mark);
    return result;
}

const Blob *blob_of_hex(Context *ctx, Str digits) {
    uint8_t seen = classify_digits(digits);
    if (digits.length % 2 || (seen & SEEN_OTHER))
        return NULL;
    Blob blob = {.data = digits.bytes, .is_hex = true, .size = digits.length / 2};
    // Only upper case stays text, so that equal elements are equal text, and print as they are.
    if (blob.size < LEAST_BORROWED_BLOB || seen)
        return decoded(ctx, &blob, blob.size);
    const Blob *known =
        intern(&ctx->arena, &ctx->blobs, &blob, sizeof blob, digits.length, TAIL_BORROWED);
    Source *source = source_of(ctx, known->data);
    if (source)
        source->holds_constants = true;
    return known;
}

const Blob *blob_borrowed(Context *ctx, const void *handle, const void *bytes, size_t size) {
    Blob blob = {.data = bytes, .size = size, .handle = handle};
    return intern(&ctx->arena, &ctx->blobs, &blob, sizeof blob, 0, TAIL_BORROWED);
}

size_t dense_element_size(const Type *element) {
    if (element->kind == TYPE_COMPLEX)
        return 2 * dense_element_size(element->element);
    return element->width ? (element->width + 7) / 8 : 1;
}

// Whether `size` bytes are one run of `period` bytes, repeated.
static bool repeats(const char *bytes, size_t size, size_t period) {
    return size > period && memcmp(bytes, bytes + period, size - period) == 0;
}

static const Attr *dense_of(Context *ctx, const Type *type, const Blob *blob) {
    return attr_intern(ctx, &(Attr){.kind = ATTR_DENSE, .type = type, .blob = blob}, 0);
}

const Attr *attr_dense(Context *ctx, const Type *type, const void *bytes, size_t size) {
    size_t one = dense_element_size(type->element);
    return dense_of(ctx, type, blob_of_bytes(ctx, bytes, repeats(bytes, size, one) ? one : size));
}

const Attr *attr_dense_blob(Context *ctx, const Type *type, const Blob *blob) {
    size_t one = dense_element_size(type->element);
    if (repeats(blob->data, blob->size << blob->is_hex, one << blob->is_hex))
        blob = decoded(ctx, blob, one);
    return dense_of(ctx, type, blob);
}

bool dense_is_splat(const Attr *attr) {
    return attr->blob->size == dense_element_size(attr->type->element);
}

const Attr *attr_splat(Context *ctx, const Type *type, const Attr *element) {
    uint32_t width = type->element->width;
    uint64_t bits = width < 64 ? element->bits & (((uint64_t)1 << width) - 1) : element->bits;
    const uint64_t *words = width > 64 ? element->words : &bits;
    return attr_dense(ctx, type, words, dense_element_size(type->element));
}

const Attr *attr_of_bytes(Context *ctx, const Type *element, const void *bytes) {
    size_t size = dense_element_size(element);
    if (element->width <= 64) {
        uint64_t bits = 0;
        memcpy(&bits, bytes, size);
        if (element->kind != TYPE_FLOAT)
            return attr_integer(ctx, element, (int64_t)bits);
        return attr_float_bits(ctx, element, bits & UINT64_MAX >> (64 - element->width));
    }
    ArenaMark mark = arena_mark(&ctx->scratch);
    uint32_t count = (element->width + 63) / 64;
    uint64_t *words = memcpy(ARENA_NEW(&ctx->scratch, uint64_t, count), bytes, size);
    words[count - 1] &= UINT64_MAX >> (count * 64 - element->width);
    Attr attr = {.words = words,
                 .count = count,
                 .kind = element->kind == TYPE_FLOAT ? ATTR_FLOAT : ATTR_INTEGER,
                 .type = element,
                 .bits = words[0]};
    const Attr *wide = attr_intern(ctx, &attr, sizeof *words);
    arena_release(&ctx->scratch, mark);
    return wide;
}

const Attr *dense_splat_value(Context *ctx, const Attr *attr) {
    if (attr->kind != ATTR_DENSE || attr->type->element->kind == TYPE_COMPLEX ||
        !dense_is_splat(attr))
        return NULL;
    return dense_element(ctx, attr, 0);
}

const Attr *dense_reshaped(Context *ctx, const Attr *attr, const Type *type) {
    if (attr->kind != ATTR_DENSE && attr->kind != ATTR_RESOURCE)
        return NULL;
    Attr reshaped = *attr;
    reshaped.type = type;
    return attr_intern(ctx, &reshaped, 0);
}

bool dense_is_readable(const Attr *attr) {
    if (attr->kind != ATTR_RESOURCE)
        return attr->kind == ATTR_DENSE;
    const Blob *blob = attr->resource->blob;
    const Type *element = attr->type->element;
    int64_t count;
    size_t size;
    return blob && type_is_ranked(attr->type) && type_element_count(attr->type, &count) &&
           element->kind >= TYPE_INDEX && element->kind <= TYPE_COMPLEX &&
           !__builtin_mul_overflow(dense_element_size(element), count, &size) && size == blob->size;
}

void dense_read(const Attr *attr, size_t first, size_t count, void *out) {
    const Blob *blob = attr->kind == ATTR_DENSE ? attr->blob : attr->resource->blob;
    size_t one = dense_element_size(attr->type->element);
    if (count == 0)
        return;
    if (blob->size != one) {
        blob_read(blob, first * one, count * one, out);
        return;
    }
    blob_read(blob, 0, one, out);
    for (size_t done = 1; done < count; done *= 2)
        memcpy((char *)out + done * one, out, (done < count - done ? done : count - done) * one);
}

const Attr *dense_element(Context *ctx, const Attr *attr, size_t index) {
    ArenaMark mark = arena_mark(&ctx->scratch);
    void *bytes = arena_alloc(&ctx->scratch, dense_element_size(attr->type->element));
    dense_read(attr, index, 1, bytes);
    const Attr *element = attr_of_bytes(ctx, attr->type->element, bytes);
    arena_release(&ctx->scratch, mark);
    return element;
}
