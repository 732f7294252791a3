#include "array/heap.h"

#include "array/wide.h"
#include "ir/dense.h"
#include "support/system.h"

enum { HEAP_LIMIT_GIB = 16, SMALLEST_BLOCK = 64, CLASS_BITS = 2 };

// Rounds a size up to its class. Each power of two has four, so at most a fifth of a block is idle.
static uint32_t size_class(size_t *size) {
    size_t last = (*size < SMALLEST_BLOCK ? SMALLEST_BLOCK : *size) - 1;
    uint32_t shift = 63 - __builtin_clzll(last) - CLASS_BITS;
    *size = ((last >> shift) + 1) << shift;
    return (shift << CLASS_BITS) + (uint32_t)(last >> shift);
}

static _Noreturn void PRINTF_LIKE(2, 3) heap_fail(Heap *heap, const char *format, ...) {
    va_list args;
    va_start(args, format);
    failure_raise(heap->arena.failure, NULL, format, args);
}

// An error is better than being killed for want of memory. Only a large heap need ask.
static size_t size_limit(size_t wanted) {
    size_t limit = (size_t)HEAP_LIMIT_GIB << 30;
    size_t share = wanted > (size_t)1 << 30 ? physical_memory() / 4 * 3 : 0;
    return share && share < limit ? share : limit;
}

void *heap_alloc(Heap *heap, size_t size) {
    void **list = &heap->free_blocks[size_class(&size)];
    void *block = *list;
    if (block) {
        memcpy(list, block, sizeof *list);
        return block;
    }
    size_t wanted = heap->size + size + (heap->partner ? heap->partner->size : 0);
    size_t limit = size_limit(wanted);
    if (wanted > limit)
        heap_fail(heap, "the values need more than the limit of %zu MiB", limit >> 20);
    heap->size += size;
    return arena_alloc(&heap->arena, size);
}

void heap_free(Heap *heap, void *block, size_t size) {
    void **list = &heap->free_blocks[size_class(&size)];
    memcpy(block, list, sizeof *list);
    *list = block;
}

// Without the trim, runs of growing sizes would each leave their memory behind.
void heap_clear(Heap *heap) {
    arena_trim(&heap->arena);
    arena_release(&heap->arena, (ArenaMark){0});
    *heap = (Heap){.arena = heap->arena, .partner = heap->partner};
}

// A young buffer with `room` bytes after it, at which `bytes` points.
static Buffer *new_block(Heap *heap, const Type *element, int64_t count, size_t room) {
    size_t size = sizeof(Buffer) + (room ? CACHE_LINE + room : 0);
    Buffer *buffer = heap_alloc(heap, size);
    *buffer = (Buffer){.element = element,
                       .bytes = room ? cache_aligned(buffer + 1) : NULL,
                       .count = count,
                       .element_size = (uint32_t)dense_element_size(element),
                       .taint_stride = 1,
                       .references = 1,
                       .block_size = size,
                       .owner = buffer,
                       .older = heap->young};
    return heap->young = buffer;
}

// The spare byte gives even an empty buffer an address.
Buffer *buffer_new_unset(Heap *heap, const Type *element, int64_t count) {
    size_t size = dense_element_size(element) * (size_t)count;
    Buffer *buffer = new_block(heap, element, count, size + count + 1);
    buffer->taints = memset(buffer->bytes + size, TAINT_UNINITIALISED, count);
    return buffer;
}

Buffer *buffer_new(Heap *heap, const Type *element, int64_t count) {
    Buffer *buffer = buffer_new_unset(heap, element, count);
    memset(buffer->bytes, 0, buffer->element_size * (size_t)count);
    return buffer;
}

Buffer *buffer_new_defined(Heap *heap, const Type *element, int64_t count, const void *bytes) {
    size_t size = bytes ? 0 : dense_element_size(element) * (size_t)count;
    Buffer *buffer = new_block(heap, element, count, size + sizeof(Taint));
    buffer->taints = memset(buffer->bytes + size, 0, sizeof(Taint));
    buffer->taint_stride = 0;
    if (bytes)
        buffer->bytes = (uint8_t *)bytes;
    return buffer;
}

// An element keeps its taint at its first byte.
Buffer *buffer_reinterpret(Heap *heap, Buffer *bytes, int64_t first, const Type *element) {
    uint32_t size = (uint32_t)dense_element_size(element);
    Buffer *buffer = new_block(heap, element, (bytes->count - first) / size, 0);
    buffer->bytes = bytes->bytes + first;
    buffer->taints = bytes->taints + first;
    buffer->taint_stride = size;
    buffer->owner = bytes->owner;
    buffer->owner->references++;
    return buffer;
}

void buffer_release(Heap *heap, Buffer *buffer) {
    if (--buffer->references)
        return;
    if (buffer->owner != buffer)
        buffer_release(heap, buffer->owner);
    heap_free(heap, buffer, buffer->block_size);
}

static uint64_t read_bits(const uint8_t *bytes, size_t size, uint32_t width) {
    uint64_t bits = 0;
    for (size_t i = 0; i < size; i++)
        bits |= (uint64_t)bytes[i] << 8 * i;
    return wrap_to_width(bits, width);
}

static void write_bits(uint8_t *bytes, size_t size, uint64_t bits) {
    for (size_t i = 0; i < size; i++)
        bytes[i] = (uint8_t)(bits >> 8 * i);
}

Scalar buffer_read_any(const Buffer *buffer, int64_t at) {
    const Type *type = buffer->element;
    size_t size = buffer->element_size;
    const uint8_t *bytes = buffer->bytes + at * size;
    if (type_is_wide(type)) {
        return (Scalar){read_bits(bytes, WORD_SIZE, WORD_BITS),
                        read_bits(bytes + WORD_SIZE, size - WORD_SIZE, type->width - WORD_BITS)};
    }
    if (type->kind != TYPE_COMPLEX)
        return (Scalar){read_bits(bytes, size, type->width), 0};
    return (Scalar){read_bits(bytes, size / 2, type->element->width),
                    read_bits(bytes + size / 2, size / 2, type->element->width)};
}

void buffer_write_any(Buffer *buffer, int64_t at, Scalar scalar) {
    size_t size = buffer->element_size;
    uint8_t *bytes = buffer->bytes + at * size;
    if (buffer->element->kind == TYPE_COMPLEX) {
        size /= 2;
        write_bits(bytes + size, size, scalar.imaginary);
    } else if (size > WORD_SIZE) {
        write_bits(bytes + WORD_SIZE, size - WORD_SIZE, scalar.imaginary);
        size = WORD_SIZE;
    }
    write_bits(bytes, size, scalar.bits);
}
