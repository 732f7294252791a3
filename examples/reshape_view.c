// The reshape algebra on its own, as an array runtime would use it. It is valid C and C++:
//
//   cc -Iinclude examples/reshape_view.c src/shape/standalone/*.c -o reshape_view
#include <pleat/shape.h>

#include <inttypes.h>
#include <stdbool.h>
#include <stdio.h>

static void print_list(const char *label, const int64_t *items, size_t count) {
    printf("%s [", label);
    for (size_t i = 0; i < count; i++)
        printf("%s%" PRId64, i ? ", " : "", items[i]);
    printf("]\n");
}

// The first 16 columns of a 16x4x18 array of floats. Strides are in bytes.
static const int64_t sizes[] = {16, 4, 16};
static const int64_t strides[] = {288, 72, 4};

static PleatShapeStatus reshape_to_matrix(int64_t columns) {
    int64_t new_sizes[] = {PLEAT_INFERRED, columns}, new_strides[2];
    PleatWitness witness;
    PleatShapeStatus status =
        pleat_reshape_view(sizes, strides, 3, new_sizes, new_strides, 2, PLEAT_ROW_MAJOR, &witness);
    if (status < 0)
        return status;
    printf("%" PRId64 "x%" PRId64 " ", new_sizes[0], new_sizes[1]);
    if (status == PLEAT_SHAPE_OK)
        print_list("is a view with strides", new_strides, 2);
    else
        printf("needs a copy: element %" PRId64 " lies at byte %" PRId64 ", not %" PRId64 "\n",
               witness.element, witness.offset, witness.expected);
    return PLEAT_SHAPE_OK;
}

// The loops that copy the view into a packed array.
static PleatShapeStatus plan_copy(void) {
    size_t rank = 3;
    int64_t loops[] = {sizes[0], sizes[1], sizes[2]};
    int64_t from[] = {strides[0], strides[1], strides[2]}, to[] = {256, 64, 4};
    int64_t *views[] = {from, to};
    PleatShapeStatus status = pleat_coalesce(loops, &rank, views, 2, PLEAT_ROW_MAJOR);
    if (status == PLEAT_SHAPE_OK)
        print_list("the copy takes the loops", loops, rank);
    return status;
}

static PleatShapeStatus find_element(void) {
    const int64_t index[] = {3, 1, 5}, matrix[] = {16, 64};
    int64_t new_index[2];
    PleatShapeStatus status =
        pleat_map_index(sizes, index, 3, matrix, new_index, 2, PLEAT_ROW_MAJOR);
    if (status == PLEAT_SHAPE_OK)
        print_list("element [3, 1, 5] goes to", new_index, 2);
    return status;
}

static PleatShapeStatus group_dims(void) {
    const int64_t expanded[] = {2, PLEAT_DYNAMIC, 3, 5}, collapsed[] = {PLEAT_DYNAMIC, 15};
    PleatGroups groups;
    PleatShapeStatus status = pleat_reassociate(expanded, 4, collapsed, 2, &groups, NULL);
    for (int group = 0; status == PLEAT_SHAPE_OK && group < groups.count; group++)
        printf("dim %d of ?x15 is dims %d to %d of 2x?x3x5\n", group, groups.starts[group],
               groups.starts[group + 1] - 1);
    return status;
}

static bool failed(PleatShapeStatus status) {
    if (status != PLEAT_SHAPE_OK)
        fprintf(stderr, "error: %s\n", pleat_shape_status_text(status));
    return status != PLEAT_SHAPE_OK;
}

int main(void) {
    return failed(reshape_to_matrix(16)) || failed(reshape_to_matrix(64)) || failed(plan_copy()) ||
           failed(find_element()) || failed(group_dims());
}
