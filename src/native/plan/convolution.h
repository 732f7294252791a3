// Convolutions that are faster in another form, which holds only for ordinary numbers.
//
// The other forms leave out products with zero, or add elements before they multiply them. An
// infinity would give another result there. So a call first finds the largest magnitude in the
// operands, and then runs either the faster kernels or the convolution as it was written.
#ifndef PLEAT_NATIVE_PLAN_CONVOLUTION_H
#define PLEAT_NATIVE_PLAN_CONVOLUTION_H

#include "native/plan/plan.h"

// A sum in f32 of products of two loads. A *position* loop moves a window over the image, and the
// *tap* loop of that position takes the same steps within the window.
typedef struct {
    Kernel *kernel; // In the scratch arena, with each tap loop split off from its neighbours.
    NodeId image, filter;
    DimSet positions;
    uint32_t taps[MAX_KERNEL_LOOPS]; // By position loop.
} Convolution;

// Returns false if the kernel is none.
bool read_convolution(const Plan *plan, const Kernel *kernel, Convolution *convolution);

// The faster kernels with what chooses between them and the original, or none if there are none.
// They hold if the filter has only ordinary numbers, and with `needs_image` the image too.
Pieces guard_pieces(const Plan *plan, const Convolution *convolution, const Kernel *original,
                    Pieces faster, bool needs_image);

// A transposed convolution as one for each phase of its stride, without the zeros between pixels.
// All the plan's kernels are noted.
Pieces skip_zeros(const Plan *plan, const Kernel *original);

// A convolution with three taps in Winograd's form.
Pieces share_products(const Plan *plan, const Kernel *original);

#endif
