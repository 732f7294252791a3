// A vector that covers all the dims of a memref inside some dim, its *first*, is one run of the
// view that collapses those dims into it:
//
//   shape_cast (read %m[%i, %j, 0] : memref<?x?x2>, vector<4x2>) : vector<8>
//     = read (collapse_shape %m [[0], [1, 2]])[%i, %j * 2] : vector<8>
//
// The run passes the end of the collapsed dim just where the vector passed the end of the first, so
// padding stays as it was. No other dim may be passed.
//
// The fold needs a reshape, and uses it up. --fold-memref-alias-ops makes none, and leaves the view
// under a vector that crosses its rows. So neither undoes the other.
#include "pass/simplify/vector_transfers.h"

#include "dialect/arith.h"
#include "dialect/memref_metadata.h"
#include "dialect/ops.h"
#include "dialect/vector_parts.h"
#include "ir/affine.h"
#include "pass/simplify/vector_links.h"
#include "pass/simplify/vector_masks.h"

// What a vector does along one dim of the base.
typedef struct {
    int64_t extent; // 1 if it does not run along it, and DYNAMIC if that is scalable.
    bool is_open;   // It may pass the end, and is padded there.
} Reach;

typedef struct {
    Sizes *sizes;
    Op *op;
    bool is_transfer;
    uint32_t base_operand; // The indices follow it, as operands and as a group.
    Value *base, *mask;
    const Type *vector;
    Reach reaches[MAX_RANK];
    uint32_t first;
    int64_t row; // The elements in one step of the first dim.
} Access;

static Value *index_of(const Access *access, uint32_t dim) {
    return op_operand(access->op, access->base_operand + 1 + dim);
}

static Size start_of(const Access *access, uint32_t dim) {
    return sizes_of_index(access->sizes, mixed_value(index_of(access, dim)));
}

static bool ends_in_bounds(const Access *access, uint32_t dim, int64_t extent) {
    SizeAlgebra *algebra = sizes_algebra(access->sizes);
    Size end;
    return extent != DYNAMIC &&
           size_add(algebra, start_of(access, dim), size_constant(extent), 1, &end) &&
           !(size_order(algebra, end, sizes_of_dim(access->sizes, access->base, dim)) &
             ORDER_GREATER);
}

// Returns false unless the vector's dims, but for its unit dims, are dims of the base in order.
static bool read_reaches(Access *access) {
    uint32_t rank = access->base->type->rank;
    VectorShape shape = vector_shape_of(access->vector);
    for (uint32_t dim = 0; dim < rank; dim++)
        access->reaches[dim] = (Reach){1, false};
    for (uint32_t d = 0, next = 0; d < shape.rank; d++) {
        uint32_t dim = rank - shape.rank + d;
        bool may_pass = false;
        if (access->is_transfer) {
            const AffineExpr *index = op_props(access->op)[TRANSFER_MAP]->results[d];
            if (index->kind != AFFINE_DIM && is_unit_dim(&shape, d))
                continue;
            if (index->kind != AFFINE_DIM)
                return false;
            dim = (uint32_t)index->value;
            may_pass = !op_props(access->op)[TRANSFER_IN_BOUNDS]->items[d]->integer;
        }
        if (!is_unit_dim(&shape, d)) {
            if (dim < next)
                return false;
            next = dim + 1;
        }
        int64_t extent = has_dim(shape.scalable, d) ? DYNAMIC : shape.shape[d];
        access->reaches[dim] = (Reach){extent, may_pass && !ends_in_bounds(access, dim, extent)};
    }
    return true;
}

// A transfer that is in bounds and as long as a dim can only start at 0, unless a mask cuts it
// short. What a load or a store does out of bounds is up to the target.
static bool covers_dim(const Access *access, uint32_t dim) {
    Reach reach = access->reaches[dim];
    return !reach.is_open && reach.extent != DYNAMIC &&
           size_is(sizes_of_dim(access->sizes, access->base, dim), reach.extent) &&
           ((access->is_transfer && !access->mask) || size_is(start_of(access, dim), 0));
}

static bool find_first_dim(Access *access) {
    uint32_t last = access->base->type->rank - 1;
    uint32_t first = 0;
    while (first < last && access->reaches[first].extent == 1 && !access->reaches[first].is_open)
        first++;
    access->first = first;
    access->row = 1;
    for (uint32_t dim = first + 1; dim <= last; dim++) {
        if (!covers_dim(access, dim))
            return false;
        access->row *= access->reaches[dim].extent;
    }
    return true;
}

static bool needs_view(const Access *access) {
    return access->first + 1 < access->base->type->rank;
}

// Whether the dims from the first on have no gaps. A tensor's may get some when it is bufferized,
// and collapsing it would then copy it.
static bool is_contiguous(const Access *access) {
    Layout layout;
    if (access->base->type->kind != TYPE_MEMREF || !memref_layout(access->base->type, &layout))
        return false;
    int64_t stride = 1;
    for (uint32_t dim = layout.rank; !layout.is_identity && dim-- > access->first;) {
        if (layout.sizes[dim] != 1 && layout.strides[dim] != stride)
            return false;
        stride *= dim > access->first ? access->reaches[dim].extent : 1;
    }
    return true;
}

// A vector packs elements such as i1, i4 or i24 in each of its rows, while a memref pads each.
static bool has_whole_bytes(const Type *element) {
    int64_t bits = vector_row_bits(element);
    return bits >= 8 && !(bits & (bits - 1));
}

// Returns false unless the op moves one run of an n-D vector. Its elements can be counted.
static bool read_access(Sizes *sizes, Op *op, Access *access) {
    bool writes = op->kind == OP_VECTOR_TRANSFER_WRITE || op->kind == OP_VECTOR_STORE;
    access->sizes = sizes;
    access->op = op;
    access->is_transfer = op->kind != OP_VECTOR_LOAD && op->kind != OP_VECTOR_STORE;
    access->base_operand = writes;
    access->base = op_operand(op, writes);
    access->mask = access->is_transfer ? transfer_parts(op).mask : NULL;
    access->vector = writes ? op_operand_type(op, 0) : op_result_type(op, 0);
    const Type *base = access->base->type;
    return access->vector->rank > 1 && base->rank && base->element == access->vector->element &&
           has_whole_bytes(base->element) && read_reaches(access) && find_first_dim(access) &&
           (!needs_view(access) || is_contiguous(access));
}

// The vector of rank 1 that a link makes into `value`, if it only reshapes it. Else NULL.
static Value *flat_source(Sizes *sizes, const Value *value) {
    const Op *link = vector_link_of(value);
    const Type *type = link ? op_operand_type(link, 0) : NULL;
    Moves moves;
    return link && type->kind == TYPE_VECTOR && type->rank == 1 &&
                   start_moves(sizes, type, &moves) && follow_vector_link(&moves, link) &&
                   moves_only_reshape(&moves)
               ? op_operand(link, 0)
               : NULL;
}

// A mask has the base's order of dims, and so flattens as the vector does. Returns NULL if that
// would take a cast, since then nothing is gained.
static Value *build_flat_mask(Builder *builder, const Access *access, const Type *flat) {
    const Type *type = type_with_element(builder->ctx, flat, type_bool(builder->ctx));
    Value *mask = access->mask;
    Value *source = flat_source(access->sizes, mask);
    if (source || mask->type == type)
        return source ? source : mask;
    if (value_constant(mask) || vector_splat_source(mask))
        return simplify_vector_reshape(builder, mask, type);
    Moves moves;
    return start_moves(access->sizes, mask->type, &moves)
               ? build_mapped_mask(builder, mask, &moves.map, type, COMPUTED_BOUNDS)
               : NULL;
}

// Returns NULL where MLIR would refuse the view, or a load or a store on it.
static Value *build_flat_view(Builder *builder, const Access *access) {
    Reassociation groups = {.count = access->first + 1};
    for (uint32_t group = 0; group < groups.count; group++)
        groups.starts[group] = (uint8_t)group;
    groups.starts[groups.count] = (uint8_t)access->base->type->rank;
    Value *view = build_memref_reshape(builder, access->base, &groups, NULL, groups.count);
    if (!view || memref_has_unit_last_stride(view->type))
        return view;
    op_erase(view->op);
    return NULL;
}

// An open dim may be entered anywhere past its end, and the product must not wrap back into it.
static Value *build_flat_index(Builder *builder, const Access *access) {
    Value *index = index_of(access, access->first);
    if (access->reaches[access->first].is_open && access->row > 1 &&
        sizes_range(access->sizes, index).most > INT64_MAX / access->row) {
        Mixed size = build_size_of_dim(access->sizes, builder, access->base, access->first);
        index = build_binary(builder, OP_ARITH_MINSI, index, build_mixed(builder, size));
    }
    return build_mixed(builder, build_index_op(builder, OP_ARITH_MULI, mixed_value(index),
                                               mixed_constant(access->row)));
}

// The op for a vector of type `flat`, though that vector is left to the caller. Returns NULL, and
// builds nothing, if there is none.
static Op *build_flat_access(Builder *builder, const Access *access, const Type *flat) {
    Context *ctx = builder->ctx;
    Value *base = needs_view(access) ? build_flat_view(builder, access) : access->base;
    Value *mask = base && access->mask ? build_flat_mask(builder, access, flat) : NULL;
    if (!base || (access->mask && !mask)) {
        if (base && base != access->base)
            op_erase(base->op);
        return NULL;
    }
    Value *indices[MAX_RANK];
    for (uint32_t dim = 0; dim < access->first; dim++)
        indices[dim] = index_of(access, dim);
    indices[access->first] = build_flat_index(builder, access);
    Op *op =
        build_spliced(builder, access->op, access->base_operand + 1, indices, access->first + 1);
    op_set_operand(op, access->base_operand, base);
    if (mask)
        op_set_operand(op, op->operand_count - 1, mask);
    if (access->is_transfer) {
        const Attr *in_bounds = attr_bool(ctx, !access->reaches[access->first].is_open);
        op_props(op)[TRANSFER_MAP] = transfer_default_map(ctx, base->type, flat);
        op_props(op)[TRANSFER_IN_BOUNDS] = attr_array(ctx, &in_bounds, 1);
    }
    return op;
}

// The last value with the elements of `vector` in order, along links that are each the only user.
static const Value *last_reshape(Sizes *sizes, const Value *vector) {
    const Value *last = vector;
    Moves moves;
    if (!start_moves(sizes, vector->type, &moves))
        return last;
    for (uint32_t links = 0; links < MAX_VECTOR_LINKS && value_has_one_use(vector); links++) {
        const Op *user = vector->uses->user;
        if (!op_is_vector_link(user) || !follow_vector_link(&moves, user))
            break;
        vector = op_result(user, 0);
        if (vector->type->kind != TYPE_VECTOR)
            break;
        last = moves_only_reshape(&moves) ? vector : last;
    }
    return last;
}

// The read has to stay where it is, so it is the read that folds, and looks ahead. It leaves a cast
// back to its old type, which the links then cancel.
bool fold_flattened_read(Sizes *sizes, Builder *builder, Op *op) {
    const Type *type = op_result_type(op, 0);
    const Value *flat = last_reshape(sizes, op_result(op, 0));
    Access access;
    if (flat->type->rank != 1 || !read_access(sizes, op, &access) ||
        cast_cancels_further_on(builder->ctx, flat, type))
        return false;
    Op *read = build_flat_access(builder, &access, flat->type);
    if (!read)
        return false;
    read->results[0].type = flat->type;
    op_replace(op, build_shape_cast(builder, op_result(read, 0), type));
    return true;
}

bool fold_flattened_write(Sizes *sizes, Builder *builder, Op *op) {
    Value *vector = op_operand(op, 0);
    Value *flat = flat_source(sizes, vector);
    Access access;
    if (!flat || !read_access(sizes, op, &access) ||
        (needs_view(&access) && !value_has_one_use(vector)))
        return false;
    Op *write = build_flat_access(builder, &access, flat->type);
    if (!write)
        return false;
    op_set_operand(write, 0, flat);
    if (op->result_count)
        value_replace(op_result(op, 0), op_result(write, 0));
    op_erase(op);
    return true;
}
