#include "check/adjust.h"

enum { NO_VALUE = -1 };

static int64_t common_divisor(int64_t a, int64_t b) {
    return b ? common_divisor(b, a % b) : a;
}

static bool divides(int64_t factor, int64_t number) {
    return factor > 0 && number % factor == 0;
}

// Where the choice is a factor of the number, the least value that works keeps the tensors small.
static int64_t toward_multiple(Adjustment adjustment, uint32_t variant, int64_t value,
                               int64_t number, int64_t factor) {
    if (adjustment == ADJUST_SCALE && variant == 0 && divides(value, number)) {
        int64_t least = factor / common_divisor(number / value, factor);
        return value == number && least < MAX_RANK ? 2 * least : least;
    }
    if (adjustment == ADJUST_SCALE && variant == 1 && divides(value, factor))
        return common_divisor(value, number);
    return adjustment == ADJUST_SHIFT && variant == 0 ? value + factor - number % factor : NO_VALUE;
}

// The choice is a part of `from`, which is to become `to`.
static int64_t toward(Adjustment adjustment, int64_t value, int64_t from, int64_t to) {
    switch (adjustment) {
    case ADJUST_SUBSTITUTE:
        return value == from ? to : NO_VALUE;
    case ADJUST_SCALE:
        return value != from && divides(from, value * to) ? value * to / from : NO_VALUE;
    case ADJUST_SHIFT:
        return value != from ? value + to - from : NO_VALUE;
    default:
        return value != from && divides(value, from) && to > 0 ? common_divisor(value, to)
                                                               : NO_VALUE;
    }
}

static bool is_modest(int64_t number) {
    return number >= -MAX_ELEMENTS && number <= MAX_ELEMENTS;
}

int64_t adjust_number(Adjustment adjustment, uint32_t variant, int64_t value, Demand demand) {
    static const int64_t small[ADJUST_VARIANTS] = {2, 3, 1, 8};
    static const int64_t leaps[ADJUST_VARIANTS] = {0, 0, 4, 32};
    int64_t have = demand.have;
    int64_t want = demand.want;
    if (adjustment == ADJUST_SMALL)
        return small[variant];
    if (demand.relation == RELATION_NONE || !is_modest(have) || !is_modest(want) ||
        !is_modest(value))
        return NO_VALUE;
    if (demand.relation == RELATION_MULTIPLE)
        return toward_multiple(adjustment, variant, value, have, want);
    if (demand.relation == RELATION_DIFFERS)
        return adjustment == ADJUST_SHIFT && variant == 0 ? value + 1 : NO_VALUE;
    bool is_past_end = demand.relation == RELATION_WITHIN && have >= 0;
    // A loop meets the end of a dim at the first index past it, which does not tell how far it
    // goes.
    if (leaps[variant])
        return adjustment == ADJUST_SUBSTITUTE && is_past_end && value == want
                   ? have * leaps[variant]
                   : NO_VALUE;
    if (demand.relation == RELATION_WITHIN && !is_past_end)
        want = 0;
    if (adjustment == ADJUST_SHED && variant == 0 && divides(value, want) && divides(value, have))
        return value == want ? NO_VALUE : 1; // Another factor may then take all.
    return variant == 0 ? toward(adjustment, value, want, have + is_past_end)
                        : toward(adjustment, value, have, want - is_past_end);
}

IntegerRange adjust_range(uint32_t variant, IntegerRange range, Demand demand) {
    int64_t bound = demand.relation == RELATION_WITHIN    ? demand.want - 1
                    : demand.relation == RELATION_AT_MOST ? demand.want
                                                          : NO_VALUE;
    IntegerRange within = {demand.relation == RELATION_DIFFERS || range.low > 0,
                           bound >= 0 && bound < range.high ? bound : range.high};
    return (IntegerRange[ADJUST_VARIANTS]){within, {0, 1}, {1, 1}, {0, 0}}[variant];
}
