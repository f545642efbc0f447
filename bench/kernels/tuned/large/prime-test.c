/* Random candidates, about a third of which outlast trial division. */
#include "kernels/as_c.h"

#include "prime-test.cl"

void describe_prime_test(struct workload *w)
{
    enum { N = 2000 };
    uint *candidates = random_words(w, N * LIMBS);
    uint *verdicts = new_array(w, N, sizeof *verdicts), *residues = new_array(w, N, sizeof *residues);
    const struct range range = range_1d(N, 64);
    LAUNCH(w, "test_primes", range, ARRAY(candidates), ARRAY(verdicts), ARRAY(residues), INT(N));
    FOR_EACH_ITEM (range)
        test_primes(candidates, verdicts, residues, N);
    check(w, verdicts, CHECK_INTS, 0);
    check(w, residues, CHECK_INTS, 0);
}
