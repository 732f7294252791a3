#include "eval/bits.h"

#include "eval/access.h"

#include <limits.h>

bool moves_packed_bits(Machine *m, const Type *memory, const Type *vector) {
    if (!type_is_memref(memory) || vector->kind != TYPE_VECTOR || !vector->rank ||
        memory->element != vector->element || vector->element->width >= CHAR_BIT)
        return false;
    m->call->notes.lowers_otherwise = true;
    return m->call->as_lowered;
}

// The byte that holds a bit of the row in which the element at `indices` lies.
static int64_t byte_position(const View *window, int64_t *indices, int64_t bit) {
    int64_t lane = indices[window->rank - 1];
    indices[window->rank - 1] = 0;
    int64_t position = view_position(window, indices) + bit / CHAR_BIT;
    indices[window->rank - 1] = lane;
    return position;
}

View load_packed_bits(Machine *m, const View *window) {
    const Buffer *memory = window->buffer;
    uint32_t width = memory->element->width;
    View vector = new_view(m, memory->element, window->sizes, window->rank);
    FOR_INDICES (at, window->sizes, window->rank) {
        Element element = {0};
        for (uint32_t i = 0; i < width; i++) {
            int64_t bit = at.indices[window->rank - 1] * width + i;
            int64_t byte = require_position(m, window, byte_position(window, at.indices, bit));
            element.scalar.bits |= (uint64_t)(memory->bytes[byte] >> bit % CHAR_BIT & 1) << i;
            element.taint |= memory->taints[byte * memory->taint_stride];
        }
        buffer_write(vector.buffer, at.ordinal, element);
    }
    return vector;
}

void store_packed_bits(Machine *m, const View *window, const View *vector) {
    Buffer *memory = window->buffer;
    uint32_t width = memory->element->width;
    require_writable(m, window);
    FOR_INDICES (at, window->sizes, window->rank) {
        Element element = view_read(vector, at.indices);
        for (uint32_t i = 0; i < width; i++) {
            int64_t bit = at.indices[window->rank - 1] * width + i;
            int64_t byte = require_position(m, window, byte_position(window, at.indices, bit));
            if (bit % CHAR_BIT == 0)
                buffer_write(memory, byte, (Element){0});
            memory->bytes[byte] |= (element.scalar.bits >> i & 1) << bit % CHAR_BIT;
            memory->taints[byte * memory->taint_stride] |= element.taint;
        }
    }
}
