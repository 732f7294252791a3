// The ops on vectors.
#include "kernel/lift/lifter.h"

const OpLifter vector_lifters[] = {
    {0},
};
