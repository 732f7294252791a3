// The instructions of host code, which works out sizes and starts kernels. Generated files hold
// this text too.
#ifndef PLEAT_KERNEL_INSTRUCTIONS_H
#define PLEAT_KERNEL_INSTRUCTIONS_H

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

// The number of a variable of 64 bits.
typedef int32_t Register;

// The first is always 0. A kernel that fails a check leaves the value at fault in the second.
// The third is for whoever makes the call: see Canceller in native/runtime/launches.h.
enum { ZERO_REGISTER, CULPRIT_REGISTER, CANCELLER_REGISTER };

typedef enum {
    // to = a OP b. The first two stop the call if they overflow.
    HOST_ADD,
    HOST_MULTIPLY,
    HOST_WRAPPING_ADD,
    HOST_WRAPPING_MULTIPLY,
    HOST_DIVIDE, // Toward 0. A division by 0 gives 0.
    HOST_DIVIDE_DOWN,
    HOST_DIVIDE_UP,
    HOST_DIVIDE_UNSIGNED,
    HOST_LEAST,
    HOST_MOST,
    HOST_LESS,
    HOST_EQUAL,
    HOST_AND,
    HOST_XOR,
    HOST_EXTEND, // The low `b` bits of `a`, as a signed number.
    HOST_LOAD,   // The signed integer of `b` bytes at address `a`.

    HOST_REQUIRE,     // Stops the call if `a` is 0. `to` is the number of the requirement.
    HOST_JUMP_UNLESS, // Goes on at instruction `to` if `a` is 0.
    HOST_ALLOCATE,    // Frees `to`, and makes it the address of `a` bytes.
    HOST_FREE,        // Frees `to` if it is such an address, and makes it 0.
    HOST_RUN,         // Runs the launches from number `to` up to number `a`, of about `b` cycles.
    HOST_CALL,        // Hands callout number `to` to whoever made the call.
    HOST_END,
} HostOp;

typedef struct {
    HostOp op;
    int32_t to, a, b;
} Instruction;

static inline int64_t host_divide(HostOp op, int64_t a, int64_t b) {
    if (b == 0 || b == -1)
        return (int64_t)((uint64_t)a * (uint64_t)b);
    int is_inexact = a % b != 0;
    int is_negative = (a < 0) != (b < 0);
    return a / b + (op == HOST_DIVIDE_UP && is_inexact && !is_negative) -
           (op == HOST_DIVIDE_DOWN && is_inexact && is_negative);
}

// Of an op before HOST_LOAD, which wraps here.
static inline int64_t host_compute(HostOp op, int64_t a, int64_t b) {
    switch (op) {
    case HOST_ADD:
    case HOST_WRAPPING_ADD:
        return (int64_t)((uint64_t)a + (uint64_t)b);
    case HOST_MULTIPLY:
    case HOST_WRAPPING_MULTIPLY:
        return (int64_t)((uint64_t)a * (uint64_t)b);
    case HOST_DIVIDE_UNSIGNED:
        return b ? (int64_t)((uint64_t)a / (uint64_t)b) : 0;
    case HOST_LEAST:
        return a < b ? a : b;
    case HOST_MOST:
        return a > b ? a : b;
    case HOST_LESS:
        return a < b;
    case HOST_EQUAL:
        return a == b;
    case HOST_AND:
        return a & b;
    case HOST_XOR:
        return a ^ b;
    case HOST_EXTEND:
        return (int64_t)((uint64_t)a << (64 - b)) >> (64 - b);
    default:
        return host_divide(op, a, b);
    }
}

// In a requirement's text, this and a register's number and this again stand for its value.
#define REGISTER_MARK "\1"

// Writes the text with the values of the registers, or for NULL with question marks, as
// snprintf() would.
static inline void requirement_text(const char *text, const int64_t *registers, char *message,
                                    size_t size) {
    size_t length = 0;
    for (message[0] = '\0'; *text && length < size;) {
        int plain = (int)strcspn(text, REGISTER_MARK);
        char *end = NULL;
        long place = plain ? 0 : strtol(text + 1, &end, 10);
        if (plain || !registers)
            length += (size_t)snprintf(message + length, size - length, "%.*s", plain ? plain : 1,
                                       plain ? text : "?");
        else
            length +=
                (size_t)snprintf(message + length, size - length, "%" PRId64, registers[place]);
        text = plain ? text + plain : end + (*end != '\0');
    }
}

#endif
