/* Zigzag chains on a lattice. The reference visits all pairs, with no tiles. */
#include "kernels/as_c.h"

#include "molecular-forces.cl"

enum { ROWS = 8, CHAINS_IN_ROW = 3, N = ROWS * ROWS * CHAINS_IN_ROW * CHAIN, TYPES = 4 };

static float4 *new_positions(struct workload *w, float box)
{
    float4 *positions = (float4 *)random_floats(w, 4 * N, -0.015f, 0.015f);
    for (int i = 0; i < N; i++) {
        int place = i % CHAIN, chain = i / CHAIN % CHAINS_IN_ROW, row = i / CHAIN / CHAINS_IN_ROW;
        int level = row / ROWS;
        positions[i].x += chain * box / CHAINS_IN_ROW + place * 0.125f;
        positions[i].y += row % ROWS * box / ROWS + place % 2 * 0.085f;
        positions[i].z += level * box / ROWS;
        positions[i].w = place % 2 ? 0.2f : -0.2f;
    }
    return positions;
}

void describe_molecular_forces(struct workload *w)
{
    const settings s = {.box = 3.8f, .cutoff = 1.2f, .switch_start = 1, .screening = 2.6f};
    float4 *positions = new_positions(w, s.box);
    int *types = random_ints(w, N, 0, TYPES);
    float *table = random_floats(w, 2 * TYPES, 0.14f, 0.18f);
    totals *results = new_array(w, N, sizeof *results);
    LAUNCH(w, "compute_forces", range_1d(N, TILE), ARRAY(positions), ARRAY(types), ARRAY(table), ARRAY(results),
           LOCAL(TILE * sizeof(atom)), INT(N), FLOAT(s.box), FLOAT(s.cutoff), FLOAT(s.switch_start),
           FLOAT(s.screening));
    for (int i = 0; i < N; i++) {
        const atom own = load_atom(positions, types, table, i);
        results[i] = bonded_terms(positions, i, s.box);
        for (int j = 0; j < N; j++)
            add_pair(&results[i], &own, load_atom(positions, types, table, j), pair_strength(i, j), &s);
    }
    check(w, results, CHECK_FLOATS, 2e-3);
}
