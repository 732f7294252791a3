#include "shape/element_list.h"

// Returns 0 if the shape has no list.
static uint32_t listed_count(const VectorShape *shape) {
    int64_t count = 1;
    for (uint32_t d = 0; d < shape->rank; d++) {
        if (shape->shape[d] > MAX_LIST_LENGTH / count)
            return 0;
        count *= shape->shape[d];
    }
    return shape->scalable ? 0 : (uint32_t)count;
}

// That of a unit dim is 0, so that stretching it repeats.
static void find_strides(const VectorShape *shape, int64_t *strides) {
    int64_t stride = 1;
    for (uint32_t d = shape->rank; d-- > 0; stride *= shape->shape[d])
        strides[d] = is_unit_dim(shape, d) ? 0 : stride;
}

// A strided view of a list, as a list.
static ElementList gather(const ElementList *list, const int64_t *sizes, const int64_t *strides,
                          uint32_t rank) {
    ElementList view = {.count = 1};
    for (uint32_t d = rank; d-- > 0;) {
        uint32_t inner = view.count;
        for (int64_t step = 1; step < sizes[d]; step++)
            for (uint32_t i = 0; i < inner; i++)
                view.positions[view.count++] = (uint8_t)(view.positions[i] + step * strides[d]);
    }
    for (uint32_t i = 0; i < view.count; i++)
        view.positions[i] = list->positions[view.positions[i]];
    return view;
}

static bool lists_equal(const ElementList *a, const ElementList *b) {
    return a->count == b->count && memcmp(a->positions, b->positions, a->count) == 0;
}

bool element_list_identity(ElementList *list, const VectorShape *shape) {
    list->count = listed_count(shape);
    for (uint32_t i = 0; i < MAX_LIST_LENGTH; i++)
        list->positions[i] = (uint8_t)i;
    return list->count > 0;
}

bool element_list_broadcast(ElementList *list, const VectorShape *from, const VectorShape *to) {
    if (!listed_count(to))
        return false;
    int64_t strides[MAX_RANK] = {0};
    find_strides(from, strides + to->rank - from->rank);
    *list = gather(list, to->shape, strides, to->rank);
    return true;
}

void element_list_transpose(ElementList *list, const VectorShape *from,
                            const int64_t *permutation) {
    int64_t old_strides[MAX_RANK];
    int64_t sizes[MAX_RANK];
    int64_t strides[MAX_RANK];
    find_strides(from, old_strides);
    for (uint32_t d = 0; d < from->rank; d++) {
        sizes[d] = from->shape[permutation[d]];
        strides[d] = old_strides[permutation[d]];
    }
    *list = gather(list, sizes, strides, from->rank);
}

bool element_list_drop(ElementList *list, const VectorShape *from, DimSet dims) {
    int64_t sizes[MAX_RANK];
    int64_t strides[MAX_RANK];
    find_strides(from, strides);
    for (uint32_t d = 0; d < from->rank; d++) {
        sizes[d] = has_dim(dims, d) ? 1 : from->shape[d];
        strides[d] = has_dim(dims, d) ? 0 : strides[d];
    }
    ElementList repeated = gather(list, from->shape, strides, from->rank);
    if (!lists_equal(list, &repeated))
        return false;
    *list = gather(list, sizes, strides, from->rank);
    return true;
}

// Lists the loops that take a step, by falling stride. Returns false unless they tile the source.
static bool order_source(IndexMap *map, const int64_t *strides) {
    uint32_t count = 0;
    for (uint32_t loop = 0; loop < map->result.count; loop++)
        count += strides[loop] != 0;
    map->source.count = (uint8_t)count;
    for (int64_t stride = 1; count-- > 0;) {
        uint32_t loop = 0;
        while (loop < map->result.count && strides[loop] != stride)
            loop++;
        if (loop == map->result.count)
            return false;
        map->source.loops[count] = (uint8_t)loop;
        stride *= map->loops[loop].extent.factor;
    }
    return true;
}

// From the inside outwards, each loop goes on for as long as its steps are even.
bool element_list_to_map(const ElementList *list, SizeAlgebra *algebra, IndexMap *map) {
    *map = (IndexMap){.algebra = algebra, .vscale = size_constant(1)};
    int64_t strides[MAX_LOOPS] = {0};
    uint32_t count = 0;
    for (uint32_t below = 1; below < list->count; count++) {
        uint32_t stride = list->positions[below];
        uint32_t end = below;
        while (end < list->count && list->positions[end] == list->positions[end - below] + stride)
            end++;
        if (end % below || end == below || list->count % end)
            return false;
        map->loops[count].extent = size_constant(end / below);
        strides[count] = stride;
        below = end;
    }
    map->live = all_dims(count);
    while (count-- > 0)
        axes_append(&map->result, count);
    return order_source(map, strides);
}
