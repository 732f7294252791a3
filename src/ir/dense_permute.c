// Transposing the data of a constant.
#include "ir/dense.h"

// Elements along each side of a block that is read and written while it is in the cache.
enum { BLOCK = 32 };

typedef struct {
    size_t extent;
    size_t read, written; // Strides, in bytes.
} Axis;

typedef struct {
    Axis outer[MAX_RANK];
    uint32_t outer_count;
    Axis rows, columns; // The innermost axes of the source and of the result.
    size_t size;        // Of what moves as one.
} Move;

ALWAYS_INLINE void move_plane(Axis rows, Axis columns, size_t size, const char *in, char *out) {
    for (size_t top = 0; top < rows.extent; top += BLOCK) {
        size_t bottom = top + BLOCK < rows.extent ? top + BLOCK : rows.extent;
        for (size_t left = 0; left < columns.extent; left += BLOCK) {
            size_t right = left + BLOCK < columns.extent ? left + BLOCK : columns.extent;
            for (size_t i = top; i < bottom; i++)
                for (size_t j = left; j < right; j++)
                    memcpy(out + i * rows.written + j * columns.written,
                           in + i * rows.read + j * columns.read, size);
        }
    }
}

static void move_all(const Move *move, uint32_t depth, const char *in, char *out) {
    if (depth < move->outer_count) {
        Axis axis = move->outer[depth];
        for (size_t i = 0; i < axis.extent; i++)
            move_all(move, depth + 1, in + i * axis.read, out + i * axis.written);
    } else if (move->size == sizeof(float)) {
        move_plane(move->rows, move->columns, sizeof(float), in, out);
    } else if (move->size == sizeof(uint16_t)) {
        move_plane(move->rows, move->columns, sizeof(uint16_t), in, out);
    } else {
        move_plane(move->rows, move->columns, move->size, in, out);
    }
}

static Move plan_move(const Type *source, const int64_t *from) {
    size_t size = dense_element_size(source->element);
    size_t strides[MAX_RANK];
    size_t stride = size;
    for (uint32_t d = source->rank; d-- > 0; stride *= (size_t)source->shape[d])
        strides[d] = stride;
    Move move = {.rows.extent = 1, .columns.extent = 1, .size = size};
    stride = size;
    for (uint32_t d = source->rank; d-- > 0;) {
        Axis axis = {(size_t)source->shape[from[d]], strides[from[d]], stride};
        stride *= axis.extent;
        if (axis.extent == 1)
            continue;
        if (axis.written == size)
            move.columns = axis;
        else if (axis.read == size)
            move.rows = axis;
        else
            move.outer[move.outer_count++] = axis;
    }
    return move;
}

const Attr *dense_permuted(Context *ctx, const Attr *attr, const int64_t *from) {
    const Type *source = attr->type;
    int64_t shape[MAX_RANK] = {0};
    size_t count = 1;
    for (uint32_t d = 0; d < source->rank; d++) {
        shape[d] = source->shape[from[d]];
        count *= (size_t)shape[d];
    }
    const Type *type = type_tensor(ctx, shape, source->rank, source->element, NULL);
    if (!count || (attr->kind == ATTR_DENSE && dense_is_splat(attr)))
        return dense_reshaped(ctx, attr, type);

    ArenaMark mark = arena_mark(&ctx->scratch);
    size_t size = count * dense_element_size(source->element);
    char *in = arena_alloc(&ctx->scratch, size);
    char *out = arena_alloc(&ctx->scratch, size);
    dense_read(attr, 0, count, in);
    Move move = plan_move(source, from);
    move_all(&move, 0, in, out);
    const Attr *permuted = attr_dense(ctx, type, out, size);
    arena_release(&ctx->scratch, mark);
    return permuted;
}
