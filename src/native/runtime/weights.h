// How a standalone file knows its own weights from others. It guards against mistakes, not attacks.

// `size` is a multiple of 8. Each step is one to one, so a change within one word always shows.
static uint64_t weights_hash(const void *weights, size_t size) {
    uint64_t hash = size;
    for (size_t at = 0; at < size; at += sizeof hash) {
        uint64_t word;
        __builtin_memcpy(&word, (const char *)weights + at, sizeof word);
        hash = (hash ^ word) * 0x9E3779B97F4A7C15U;
        hash ^= hash >> 32;
    }
    return hash;
}
