#include "check/turn.h"

enum { NO_VALUE = -1 };

static int64_t common_divisor(int64_t a, int64_t b) {
    return b ? common_divisor(b, a % b) : a;
}

static bool divides(int64_t factor, int64_t number) {
    return factor > 0 && number % factor == 0;
}

// Where the knob is a factor of the number, the least value that works keeps the tensors small.
static int64_t toward_multiple(Turn turn, uint32_t variant, int64_t value, int64_t number,
                               int64_t factor) {
    if (turn == TURN_SCALE && variant == 0 && divides(value, number)) {
        int64_t least = factor / common_divisor(number / value, factor);
        return value == number && least < MAX_RANK ? 2 * least : least;
    }
    if (turn == TURN_SCALE && variant == 1 && divides(value, factor))
        return common_divisor(value, number);
    return turn == TURN_SHIFT && variant == 0 ? value + factor - number % factor : NO_VALUE;
}

// The knob is a part of `from`, which is to become `to`.
static int64_t toward(Turn turn, int64_t value, int64_t from, int64_t to) {
    switch (turn) {
    case TURN_SUBSTITUTE:
        return value == from ? to : NO_VALUE;
    case TURN_SCALE:
        return value != from && divides(from, value * to) ? value * to / from : NO_VALUE;
    case TURN_SHIFT:
        return value != from ? value + to - from : NO_VALUE;
    default:
        return value != from && divides(value, from) && to > 0 ? common_divisor(value, to)
                                                               : NO_VALUE;
    }
}

static bool is_modest(int64_t number) {
    return number >= -MAX_ELEMENTS && number <= MAX_ELEMENTS;
}

int64_t turn_number(Turn turn, uint32_t variant, int64_t value, Demand demand) {
    static const int64_t small[TURN_VARIANTS] = {2, 3, 1, 8};
    static const int64_t leaps[TURN_VARIANTS] = {0, 0, 4, 32};
    int64_t have = demand.have;
    int64_t want = demand.want;
    if (turn == TURN_SMALL)
        return small[variant];
    if (demand.relation == RELATION_NONE || !is_modest(have) || !is_modest(want) ||
        !is_modest(value))
        return NO_VALUE;
    if (demand.relation == RELATION_MULTIPLE)
        return toward_multiple(turn, variant, value, have, want);
    if (demand.relation == RELATION_DIFFERS)
        return turn == TURN_SHIFT && variant == 0 ? value + 1 : NO_VALUE;
    bool is_past_end = demand.relation == RELATION_WITHIN && have >= 0;
    // A loop meets the end of a dim at the first index past it, which does not tell how far it
    // goes.
    if (leaps[variant])
        return turn == TURN_SUBSTITUTE && is_past_end && value == want ? have * leaps[variant]
                                                                       : NO_VALUE;
    if (demand.relation == RELATION_WITHIN && !is_past_end)
        want = 0;
    if (turn == TURN_SHED && variant == 0 && divides(value, want) && divides(value, have))
        return value == want ? NO_VALUE : 1; // Another factor may then take all.
    return variant == 0 ? toward(turn, value, want, have + is_past_end)
                        : toward(turn, value, have, want - is_past_end);
}

IntegerRange turn_range(uint32_t variant, IntegerRange range, Demand demand) {
    int64_t bound = demand.relation == RELATION_WITHIN    ? demand.want - 1
                    : demand.relation == RELATION_AT_MOST ? demand.want
                                                          : NO_VALUE;
    IntegerRange within = {demand.relation == RELATION_DIFFERS || range.low > 0,
                           bound >= 0 && bound < range.high ? bound : range.high};
    return (IntegerRange[TURN_VARIANTS]){within, {0, 1}, {1, 1}, {0, 0}}[variant];
}
