// The memory of a run: blocks that are reused once freed, and counted buffers of elements.
#ifndef PLEAT_ARRAY_HEAP_H
#define PLEAT_ARRAY_HEAP_H

#include "dialect/scalar/scalar.h"

// What is known of an element besides its bits. A result has the taints of its operands.
typedef uint8_t Taint;

enum {
    TAINT_UNINITIALISED = 1 << 0,
    TAINT_POISON = 1 << 1,
    TAINT_UNDEFINED = TAINT_UNINITIALISED | TAINT_POISON,
    // Float arithmetic of this precision went into it, so that another order may change it.
    TAINT_F64 = 1 << 2,
    TAINT_F32 = 1 << 3,
    TAINT_F16 = 1 << 4,
    TAINT_BF16 = 1 << 5,
    TAINT_F8 = 1 << 6,
    TAINT_NARROW = TAINT_F16 | TAINT_BF16 | TAINT_F8,
    TAINT_ROUNDED = TAINT_F64 | TAINT_F32 | TAINT_NARROW,
};

typedef struct {
    Scalar scalar;
    Taint taint;
} Element;

// What a tensor is that views a buffer; see aliases.h.
typedef enum { TENSORS_ARE_VALUES, TENSORS_ARE_READ_ONLY, TENSORS_ARE_WRITABLE } TensorRole;

// Elements of one type, packed as in ir/dense.h.
typedef struct Buffer {
    const Type *element;
    uint8_t *bytes;
    Taint *taints;
    int64_t count;
    int64_t base; // The position that the offset in a memref's type counts from.
    uint32_t element_size;
    uint32_t taint_stride; // 0 if all elements share one taint; past 1 if the bytes are `owner`'s.
    uint32_t references;
    size_t block_size; // In the heap.
    uint64_t writes;   // By ops that can reach it as memory.
    bool deallocated, constant;
    bool is_blank; // It is the memory of a tensor without contents, which no update has written.
    TensorRole role;
    uint32_t live_tensors; // Unless they are values: those in it that may still be read.
    struct Buffer *owner;  // This buffer, or the one whose bytes it reads as another type.
    struct Buffer *older;  // In Heap.young.
} Buffer;

enum { HEAP_CLASSES = 256 };

// Start with {.arena.failure = ...}, and end with arena_free().
typedef struct Heap {
    Arena arena;
    const struct Heap *partner; // Whose size counts towards the same limit; may be NULL.
    void *free_blocks[HEAP_CLASSES];
    size_t size;   // Taken from the arena.
    Buffer *young; // Holds a reference to each new buffer, newest first.
} Heap;

// Uninitialised memory. Raises a failure if the heap would grow past its limit.
void *heap_alloc(Heap *heap, size_t size);
void heap_free(Heap *heap, void *block, size_t size);

// Frees everything, and keeps the memory for the next run.
void heap_clear(Heap *heap);

// A young buffer of uninitialised elements, whose bits are zero.
Buffer *buffer_new(Heap *heap, const Type *element, int64_t count);

// The same with arbitrary bits, which spares touching them.
Buffer *buffer_new_unset(Heap *heap, const Type *element, int64_t count);

// A young buffer of defined elements that no op may change. They are `bytes`, which must outlive
// it; for NULL, the caller is to set each.
Buffer *buffer_new_defined(Heap *heap, const Type *element, int64_t count, const void *bytes);

// A young buffer that reads the bytes of `bytes`, a buffer of i8, from `first` on as elements.
Buffer *buffer_reinterpret(Heap *heap, Buffer *bytes, int64_t first, const Type *element);

// Drops a reference, and with the last one frees the buffer.
void buffer_release(Heap *heap, Buffer *buffer);

// Drops the heap's own reference to the buffers made since `heap->young` was `mark`.
static inline void heap_sweep(Heap *heap, const Buffer *mark) {
    while (heap->young != mark) {
        Buffer *buffer = heap->young;
        heap->young = buffer->older;
        buffer_release(heap, buffer);
    }
}

Scalar buffer_read_any(const Buffer *buffer, int64_t at);
void buffer_write_any(Buffer *buffer, int64_t at, Scalar scalar);

// Whether the elements are single 32-bit words, the case that is worth a fast path.
static inline bool buffer_holds_words(const Buffer *buffer) {
    return buffer->element_size == sizeof(uint32_t) && buffer->element->kind != TYPE_COMPLEX;
}

static inline Scalar buffer_read_word(const Buffer *buffer, int64_t at) {
    uint32_t word;
    memcpy(&word, buffer->bytes + at * sizeof word, sizeof word);
    return (Scalar){word, 0};
}

static inline Element buffer_read(const Buffer *buffer, int64_t at) {
    return (Element){buffer_holds_words(buffer) ? buffer_read_word(buffer, at)
                                                : buffer_read_any(buffer, at),
                     buffer->taints[at * buffer->taint_stride]};
}

static inline void buffer_write(Buffer *buffer, int64_t at, Element element) {
    uint32_t word = (uint32_t)element.scalar.bits;
    if (buffer_holds_words(buffer))
        memcpy(buffer->bytes + at * sizeof word, &word, sizeof word);
    else
        buffer_write_any(buffer, at, element.scalar);
    buffer->taints[at * buffer->taint_stride] = element.taint;
}

#endif
