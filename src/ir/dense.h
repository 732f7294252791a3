// The elements of constants: ATTR_DENSE and ATTR_RESOURCE.
//
// Elements lie in row-major order, little-endian, each in whole bytes; a complex number is its two
// parts. Large data stays a slice of the source text, and is decoded as it is read.
#ifndef PLEAT_IR_DENSE_H
#define PLEAT_IR_DENSE_H

#include "ir/attr.h"

// Interned by content, so that a constant changes shape without touching its data.
struct Blob {
    const char *data;
    uint32_t id;
    uint32_t is_hex;    // `data` is two hex digits for each byte.
    size_t size;        // In bytes, once decoded.
    const void *handle; // Of borrowed data, which is interned by this and not by its content.
};

// An entry of the `builtin` dialect's resources.
struct Resource {
    const Attr *name; // A string.
    const Blob *blob; // NULL if the text does not hold the data.
    uint32_t alignment;
    const void *handle; // Of a borrowed one.
};

// Printers give all the constants that they leave out this one name, so it does not make two equal.
static inline bool resource_is_elided(const Resource *resource) {
    return !resource->blob && str_is(attr_text(resource->name), "__elided__");
}

// The blob of these bytes, which are copied.
const Blob *blob_of_bytes(Context *ctx, const void *bytes, size_t size);

// The blob that an even number of hex digits spell; NULL if there is anything else among them.
// `digits` outlives the context.
const Blob *blob_of_hex(Context *ctx, Str digits);

// The blob of bytes that outlive the context, and that `handle` stands for.
const Blob *blob_borrowed(Context *ctx, const void *handle, const void *bytes, size_t size);

// Smaller blobs are always copied, so that they are equal to those that were given as numbers.
enum { LEAST_BORROWED_BLOB = 4096 };

// Copies `size` bytes of a blob, from `offset` on, to `out`.
void blob_read(const Blob *blob, size_t offset, size_t size, void *out);

// The integer or float whose bytes these are.
const Attr *attr_of_bytes(Context *ctx, const Type *element, const void *bytes);

// The bytes that one element of this type takes.
size_t dense_element_size(const Type *element);

// A constant of a static shaped type. `bytes` holds every element or one for all, and is copied.
const Attr *attr_dense(Context *ctx, const Type *type, const void *bytes, size_t size);

// The same, of a blob.
const Attr *attr_dense_blob(Context *ctx, const Type *type, const Blob *blob);

// Whether an ATTR_DENSE stores one element for all. It does whenever they are equal.
bool dense_is_splat(const Attr *attr);

// A constant of a static shaped type whose every element is the integer or float `element`.
const Attr *attr_splat(Context *ctx, const Type *type, const Attr *element);

// The integer or float that every element of `attr` equals; NULL if it is no such ATTR_DENSE.
const Attr *dense_splat_value(Context *ctx, const Attr *attr);

// The same elements under a static type with as many; NULL if `attr` is not of the two kinds.
const Attr *dense_reshaped(Context *ctx, const Attr *attr, const Type *type);

// Whether `attr` is of the two kinds and all of its elements can be read.
bool dense_is_readable(const Attr *attr);

// Copies `count` elements of a readable constant, from element `first` on, to `out`.
void dense_read(const Attr *attr, size_t first, size_t count, void *out);

// A readable constant tensor with its dims permuted: dim `d` of the result is dim from[d] of
// `attr`.
const Attr *dense_permuted(Context *ctx, const Attr *attr, const int64_t *from);

// One element of a readable constant of integers or floats.
const Attr *dense_element(Context *ctx, const Attr *attr, size_t index);

#endif
