// How two numbers compare. A predicate is the set of these for which it holds.
#ifndef PLEAT_SUPPORT_ORDER_H
#define PLEAT_SUPPORT_ORDER_H

typedef enum {
    ORDER_EQUAL = 1,
    ORDER_GREATER = 2,
    ORDER_LESS = 4,
    ORDER_NONE = 8, // One is NaN.
    ORDER_ANY = ORDER_EQUAL | ORDER_GREATER | ORDER_LESS,
} Order;

#endif
