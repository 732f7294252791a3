// The ops on memrefs.
#include "kernel/lift/lifter.h"

const OpLifter memory_lifters[] = {
    {0},
};
