#include "pleat/shape.h"

const char *pleat_shape_status_text(PleatShapeStatus status) {
    switch (status) {
    case PLEAT_SHAPE_OK:
        return "success";
    case PLEAT_SHAPE_AMBIGUOUS:
        return "several groupings fit the shapes";
    case PLEAT_SHAPE_NO_GROUPING:
        return "no grouping fits the shapes";
    case PLEAT_SHAPE_NEEDS_COPY:
        return "the reshape needs a copy";
    case PLEAT_SHAPE_INVALID:
        return "a rank, size, index or order is out of range, or an array is missing";
    case PLEAT_SHAPE_COUNTS_DIFFER:
        return "the shapes do not hold the same number of elements";
    case PLEAT_SHAPE_OVERFLOW:
        return "an element count or a span of offsets does not fit in 64 bits";
    }
    return "unknown status";
}
