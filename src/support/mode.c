#include "support/mode.h"

#ifdef __FAST_MATH__
#error "pleat computes with NaNs, infinities and exact rounding: build it with -fno-fast-math"
#endif

#ifdef __x86_64__
#include <xmmintrin.h>
#endif

// Saving and loading the whole environment would double the time that a builder takes for an op.
static bool has_default_floats(void) {
#ifdef __x86_64__
    enum { X87_DEFAULT = 0x037F }; // No traps, full precision, rounding to nearest.
    unsigned short x87;
    __asm__ volatile("fnstcw %0" : "=m"(x87));
    return x87 == X87_DEFAULT && (_mm_getcsr() & ~_MM_EXCEPT_MASK) == _MM_MASK_MASK;
#else
    return false;
#endif
}

// The environment includes the exception flags, so none that pleat raised can fire a host's trap.
ThreadMode mode_switch(const ThreadMode *mode) {
    ThreadMode old = {uselocale(mode->locale), .has_own_floats = !has_default_floats()};
    if (old.has_own_floats)
        fegetenv(&old.floats);
    if (mode->has_own_floats)
        fesetenv(&mode->floats);
    else if (old.has_own_floats)
        fesetenv(FE_DFL_ENV);
    return old;
}
