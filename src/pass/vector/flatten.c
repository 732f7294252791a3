// A vector that covers all the dims of its base inside some dim, its *first*, is one run of the
// view that collapses those dims into it:
//
//   shape_cast (read %m[%i, %j, 0] : memref<?x?x2>, vector<4x2>) : vector<8>
//     = read (collapse_shape %m [[0], [1, 2]])[%i, %j * 2] : vector<8>
//
// The run passes the end of the collapsed dim just where the vector passed the end of the first, so
// padding stays as it was. No other dim may be passed.
//
// This is no fold of the sweep, since it makes views, which --expand-strided-metadata must not
// leave.
#include "analysis/effects/storage.h"
#include "dialect/arith/arith.h"
#include "dialect/memref/metadata.h"
#include "dialect/ops.h"
#include "dialect/tensor/tensor.h"
#include "dialect/vector/parts.h"
#include "ir/affine.h"
#include "pass/passes.h"
#include "pass/rewrite.h"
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
    Op *site; // The vector.mask around it, or else the op.
    bool is_transfer, writes;
    Value *base, *mask;
    const Type *vector;
    Reach reaches[MAX_RANK];
    uint32_t first;
    int64_t row; // The elements in one step of the first dim.
} Access;

// The indices follow the base, as operands and as a group.
static uint32_t first_index(const Access *access) {
    return access->writes + 1U;
}

static Value *index_of(const Access *access, uint32_t dim) {
    return op_operand(access->op, first_index(access) + dim);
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

// A transfer that is in bounds and as long as a dim can only start at 0, unless a mask stops it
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

// Bufferization copies a tensor with gaps to collapse it, and a slice is likely to have some. Nor
// may a copy come between the updates of a buffer or of what a loop carries, or with every
// iteration of a loop that updates a tensor from outside.
static bool tensor_may_collapse(const Access *access) {
    Value *tensor = access->base;
    const Block *block = tensor->is_argument ? tensor->block : tensor->op->block;
    return type_is_plain_tensor(tensor->type) && !tensor->storage && !result_marks(access->site) &&
           !(type_dynamic_dims(tensor->type) & ~all_dims(access->first + 1)) &&
           !value_op_of_kind(tensor_before_cast(tensor), OP_TENSOR_EXTRACT_SLICE) &&
           (!access->writes || block == access->site->block);
}

// Whether the dims from the first on have no gaps.
static bool is_contiguous(const Access *access) {
    if (access->base->type->kind == TYPE_TENSOR)
        return tensor_may_collapse(access);
    Layout layout;
    if (!memref_layout(access->base->type, &layout))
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

// The read or write of an n-D vector that `site` is or masks, or NULL. An unknown attribute may
// speak of its shape, and so keeps it as it is.
static Op *access_at(Op *site) {
    Op *op = site->kind == OP_VECTOR_MASK ? op_body(site)->first : site;
    bool reads = op->kind == OP_VECTOR_TRANSFER_READ || op->kind == OP_VECTOR_LOAD;
    if ((!reads && op->kind != OP_VECTOR_TRANSFER_WRITE && op->kind != OP_VECTOR_STORE) ||
        op_is_annotated(op) || op_is_annotated(site) || op_parent(site)->kind == OP_VECTOR_MASK ||
        (op != site && (site->operand_count > 1 || transfer_parts(op).mask)))
        return NULL;
    return (reads ? op_result_type(op, 0) : op_operand_type(op, 0))->rank > 1 ? op : NULL;
}

static bool start_access(Sizes *sizes, Op *site, Access *access) {
    Op *op = access_at(site);
    if (!op || op_touches_buffer(op))
        return false;
    access->sizes = sizes;
    access->op = op;
    access->site = site;
    access->is_transfer = op->kind != OP_VECTOR_LOAD && op->kind != OP_VECTOR_STORE;
    access->writes = op->kind == OP_VECTOR_TRANSFER_WRITE || op->kind == OP_VECTOR_STORE;
    access->base = op_operand(op, access->writes);
    access->mask = access->is_transfer ? transfer_parts(op).mask : NULL;
    if (op != site)
        access->mask = op_operand(site, 0);
    access->vector = access->writes ? op_operand_type(op, 0) : op_result_type(op, 0);
    return true;
}

// Returns false unless the access moves one run of its base. Its elements can be counted.
static bool find_run(Access *access) {
    const Type *base = access->base->type;
    return base->rank && base->element == access->vector->element &&
           has_whole_bytes(base->element) && read_reaches(access) && find_first_dim(access) &&
           (!needs_view(access) || is_contiguous(access));
}

// The vector of rank 1 that a link makes into `value`, if it only reshapes it. Else NULL.
static Value *flat_source(Sizes *sizes, const Value *value) {
    const Op *link = vector_link_of(value);
    return link && link_only_reshapes(sizes, link) && op_operand_type(link, 0)->rank == 1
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

static Reassociation flat_groups(const Access *access) {
    Reassociation groups = {.count = access->first + 1};
    for (uint32_t group = 0; group < groups.count; group++)
        groups.starts[group] = (uint8_t)group;
    groups.starts[groups.count] = (uint8_t)access->base->type->rank;
    return groups;
}

// A tensor is collapsed where it is defined, so that no loop repeats the copy that this may take.
static Value *build_flat_tensor(const Builder *builder, const Access *access) {
    Value *tensor = access->base;
    Builder at = *builder;
    at.block = tensor->is_argument ? tensor->block : tensor->op->block;
    if (at.block != builder->block)
        at.before = tensor->is_argument ? at.block->first : tensor->op->next;
    Reassociation groups = flat_groups(access);
    return build_collapse_shape(&at, tensor, &groups);
}

// The result of a flat write, in the shape of the base.
static Value *build_restored_tensor(Builder *builder, const Access *access, Value *flat) {
    Mixed shape[MAX_RANK];
    const Type *type = access->base->type;
    for (uint32_t dim = 0; dim < type->rank; dim++) {
        shape[dim] = type->shape[dim] == DYNAMIC
                         ? mixed_value(build_dim(builder, access->base, dim))
                         : mixed_constant(type->shape[dim]);
    }
    Reassociation groups = flat_groups(access);
    return build_expand_shape(builder, flat, &groups, shape, type->rank);
}

// Returns NULL where MLIR would refuse the view, or a load or a store on it.
static Value *build_flat_view(Builder *builder, const Access *access) {
    if (access->base->type->kind == TYPE_TENSOR)
        return build_flat_tensor(builder, access);
    Reassociation groups = flat_groups(access);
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
    Op *op = build_spliced(builder, access->op, first_index(access), indices, access->first + 1);
    op_set_operand(op, access->writes, base);
    if (mask) {
        Op *unmasked = op;
        op = build_spliced(builder, unmasked, TRANSFER_MASK_GROUP, &mask, 1);
        op_erase(unmasked);
    }
    if (access->is_transfer) {
        const Attr *in_bounds = attr_bool(ctx, !access->reaches[access->first].is_open);
        op_props(op)[TRANSFER_MAP] = transfer_default_map(ctx, base->type, flat);
        op_props(op)[TRANSFER_IN_BOUNDS] = attr_array(ctx, &in_bounds, 1);
    }
    return op;
}

// Whether a cast of a read is about to cancel against a later one that no write would use up.
static bool goes_anyway(Context *ctx, const Op *cast) {
    const Op *back = cancelling_cast(ctx, op_result(cast, 0), op_operand_type(cast, 0));
    return back &&
           !(value_has_one_use(op_result(back, 0)) && access_at(back->results[0].uses->user));
}

// The type of rank 1 to which all users of `vector` reshape it for good, or NULL.
static const Type *flat_type_of_users(Context *ctx, Sizes *sizes, const Value *vector) {
    const Type *flat = NULL;
    FOR_USES (use, vector) {
        if (!link_only_reshapes(sizes, use->user) || op_result_type(use->user, 0)->rank != 1 ||
            goes_anyway(ctx, use->user))
            return NULL;
        flat = op_result_type(use->user, 0);
    }
    return flat;
}

// It leaves a cast back to the old type, which the users then cancel.
static bool flatten_read(Context *ctx, Op *site, void *sizes) {
    Access access;
    if (!start_access(sizes, site, &access) || access.writes)
        return false;
    Builder builder = builder_before(ctx, site);
    const Type *flat = flat_type_of_users(ctx, sizes, op_result(site, 0));
    Op *read = flat && find_run(&access) ? build_flat_access(&builder, &access, flat) : NULL;
    if (!read)
        return false;
    read->results[0].type = flat;
    op_replace(site, build_shape_cast(&builder, op_result(read, 0), access.vector));
    return true;
}

static bool flatten_write(Context *ctx, Op *site, Sizes *sizes) {
    Access access;
    if (!start_access(sizes, site, &access) || !access.writes)
        return false;
    Builder builder = builder_before(ctx, site);
    Value *flat = flat_source(sizes, op_operand(access.op, 0));
    Op *write = flat && find_run(&access) ? build_flat_access(&builder, &access, flat->type) : NULL;
    if (!write)
        return false;
    op_set_operand(write, 0, flat);
    if (write->result_count) {
        Value *result = op_result(write, 0);
        result->type = op_operand_type(write, 1);
        value_replace(op_result(site, 0), needs_view(&access)
                                              ? build_restored_tensor(&builder, &access, result)
                                              : result);
    }
    op_erase(site);
    return true;
}

static bool flatten_access(Context *ctx, Op *site, void *sizes) {
    return flatten_read(ctx, site, sizes) || flatten_write(ctx, site, sizes);
}

static bool is_candidate(Context *ctx, Op *op, void *data) {
    (void)ctx;
    (void)data;
    return access_at(op) != NULL;
}

static void flatten_each(Context *ctx, Op *function, Rewrite *flatten) {
    // Most functions have no vectors, and are spared the analyses.
    if (!rewrite_each_op(ctx, function, is_candidate, NULL))
        return;
    ir_number(ctx, function);
    spread_storage_marks(ctx, function);
    rewrite_and_simplify(ctx, function, flatten);
    ir_number(ctx, function);
}

void flatten_reads(Context *ctx, Op *function) {
    flatten_each(ctx, function, flatten_read);
}

void flatten_transfers(Context *ctx, Op *function) {
    flatten_each(ctx, function, flatten_access);
}
