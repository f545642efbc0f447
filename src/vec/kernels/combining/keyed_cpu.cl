/* Combines a chunk's values into a table of its own. Keys and values are computed in batches, which can use vectors.
 * An element whose key is out of range leaves its index, plus 1, in *mistake. */

#define BATCH 256
#define BLOCK 16
#define UNROLLED _Pragma("unroll")

/* Each update of a key waits for the store of the last, so runs of one key are combined in registers. */
static inline void add_block(global TOTAL *table, const uint *keys, const TOTAL *values)
{
    uint16 own = vload16(0, keys);
    if (all(own == own.s0)) {
        TOTAL tree[BLOCK];
        UNROLLED for (int place = 0; place < BLOCK; place++)
            tree[place] = values[place];
        UNROLLED for (int active = BLOCK / 2; active > 0; active /= 2) {
            UNROLLED for (int place = 0; place < active; place++) {
#ifdef IN_ORDER
                tree[place] = COMBINE(tree[2 * place], tree[2 * place + 1]);
#else
                tree[place] = COMBINE(tree[place], tree[place + active]);
#endif
            }
        }
        table[own.s0] = COMBINE(table[own.s0], tree[0]);
    } else if (all((own == own.s0) | (own == own.sf))) {
        for (int place = 0; place < BLOCK;) {
            uint key = keys[place];
            TOTAL total = values[place++];
            for (; place < BLOCK && keys[place] == key; place++)
                total = COMBINE(total, values[place]);
            table[key] = COMBINE(table[key], total);
        }
    } else {
        UNROLLED for (int place = 0; place < BLOCK; place++)
            table[keys[place]] = COMBINE(table[keys[place]], values[place]);
    }
}

CHUNK_KERNEL void anycl_fill_tables(TARGET, global long *mistake, long chunk, KEY_PARAMETERS PARAMETERS)
{
    const long count = extents.count;
    global TOTAL *table = partials + OWN_CHUNK * outputs;
    for (long key = 0; key < outputs; key++)
        table[key] = IDENTITY;
    long end = min((long)(OWN_CHUNK + 1) * chunk, count);
    for (long first = OWN_CHUNK * chunk; first < end; first += BATCH) {
        uint keys[BATCH], greatest = 0;
        TOTAL values[BATCH];
        long length = min(end - first, (long)BATCH), place = 0;
        for (long step = 0; step < length; step++) {
            ulong key = KEY_AT(first + step);
            keys[step] = (uint)min(key, (ulong)UINT_MAX);
            values[step] = VALUE_AT(first + step);
            greatest = max(greatest, keys[step]);
        }
        if (greatest >= outputs) {
            while (keys[place] < outputs)
                place++;
            *mistake = first + place + 1;
            return;
        }
        for (; place + BLOCK <= length; place += BLOCK)
            add_block(table, keys + place, values + place);
        for (; place < length; place++)
            table[keys[place]] = COMBINE(table[keys[place]], values[place]);
    }
}
