// Memory for host code from one stretch of a workspace. A block takes the lowest gap that holds it.
// The pool never touches the stretch, so a dry run finds how much of it a call needs.

enum { POOL_ALIGNMENT = 64 };

// Bytes from the start of the stretch.
typedef struct {
    int64_t start, end;
} PoolRange;

// Host.user points to one. A block or a gap that its table has no room for is not used again.
typedef struct {
    int64_t base, size; // Of the stretch.
    int64_t peak;       // The end of the highest block so far.
    PoolRange *blocks;  // A hash table by their starts. A free slot ends at 0.
    PoolRange *gaps;    // In their order. The last has no end in reach.
    size_t block_count, gap_count;
    size_t most; // Of either; a power of two.
} Pool;

// The tables take this many ranges for each of `most`.
enum { POOL_TABLE_FACTOR = 3 };

static Pool pool_start(PoolRange *tables, size_t most, int64_t base, int64_t size) {
    Pool pool = {base, size, 0, tables, tables + 2 * most, 0, 1, most};
    memset(pool.blocks, 0, 2 * most * sizeof *tables);
    pool.gaps[0] = (PoolRange){0, INT64_MAX};
    return pool;
}

// The slot of the block that starts there, or else the free one where it belongs.
static size_t pool_slot(const Pool *pool, int64_t start) {
    size_t mask = 2 * pool->most - 1;
    size_t at = (size_t)((uint64_t)start / POOL_ALIGNMENT * 0x9E3779B97F4A7C15U >> 32) & mask;
    while (pool->blocks[at].end && pool->blocks[at].start != start)
        at = (at + 1) & mask;
    return at;
}

static void pool_drop_gap(Pool *pool, PoolRange *gap) {
    pool->gap_count--;
    memmove(gap, gap + 1, (size_t)(pool->gaps + pool->gap_count - gap) * sizeof *gap);
}

static void pool_add_gap(Pool *pool, PoolRange range) {
    size_t at = 0;
    for (size_t end = pool->gap_count; at < end;) {
        size_t middle = (at + end) / 2;
        if (pool->gaps[middle].start < range.start)
            at = middle + 1;
        else
            end = middle;
    }
    PoolRange *next = &pool->gaps[at];
    int joins_last = at && next[-1].end == range.start;
    if (joins_last && next->start == range.end) {
        next[-1].end = next->end;
        pool_drop_gap(pool, next);
    } else if (joins_last) {
        next[-1].end = range.end;
    } else if (next->start == range.end) {
        next->start = range.start;
    } else if (pool->gap_count < pool->most) {
        memmove(next + 1, next, (pool->gap_count++ - at) * sizeof *next);
        *next = range;
    }
}

static int64_t host_allocate(Host *host, int64_t size) {
    Pool *pool = host->user;
    if (size < 0 || size > pool->size)
        return 0;
    size =
        size ? host_divide(HOST_DIVIDE_UP, size, POOL_ALIGNMENT) * POOL_ALIGNMENT : POOL_ALIGNMENT;
    PoolRange *gap = pool->gaps;
    while (gap->end - gap->start < size)
        gap++;
    PoolRange block = {gap->start, gap->start + size};
    if (block.end > pool->size)
        return 0;
    gap->start = block.end;
    if (gap->start == gap->end)
        pool_drop_gap(pool, gap);
    if (pool->block_count < pool->most) {
        pool->blocks[pool_slot(pool, block.start)] = block;
        pool->block_count++;
    }
    pool->peak = block.end > pool->peak ? block.end : pool->peak;
    return pool->base + block.start;
}

// The blocks after the one that leaves the table may have passed its slot, so they enter anew.
static void host_free(Host *host, int64_t address) {
    Pool *pool = host->user;
    size_t mask = 2 * pool->most - 1;
    size_t at = pool_slot(pool, address - pool->base);
    if (!pool->blocks[at].end)
        return;
    pool_add_gap(pool, pool->blocks[at]);
    pool->blocks[at].end = 0;
    pool->block_count--;
    for (at = (at + 1) & mask; pool->blocks[at].end; at = (at + 1) & mask) {
        PoolRange block = pool->blocks[at];
        pool->blocks[at].end = 0;
        pool->blocks[pool_slot(pool, block.start)] = block;
    }
}

// No stretch is longer, so that the last gap holds any block that is asked for.
#define LARGEST_POOL (INT64_MAX / 4)
