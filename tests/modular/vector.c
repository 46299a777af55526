#include "recurrence/modular/residues.h"

#include "tests/linear/systems.h"
#include "tests/modular/samples.h"

#include <flint/fmpz_vec.h>

/* Modulo powers of small primes, one projection often misses part of the vector. */
START_TEST(vectors_agree_with_dense_powers)
{
    mpz_t modulus, written, term;
    mpz_inits(modulus, written, term, NULL);
    for (int round = 0; round < test_rounds(150); round++) {
        bwi_system system = round % 3 ? random_system(6) : random_symmetric_system(10);
        awkward_modulus(modulus);
        bwi_term_index k;
        random_power(&k, written);
        if (round % 8 != 0) {
            k.is_power = false;
            random_mpz(k.value, round % 2 ? 4 : 30);
            mpz_set(written, k.value);
        }
        fmpz *got = _fmpz_vec_init(system.states + 1);
        fmpz *wanted = _fmpz_vec_init(system.states + 1);
        assert_ok(bwi_residues_vector(got, &system, &k, modulus, test_context));
        dense_power(wanted, term, &system, written, modulus);
        ck_assert_msg(_fmpz_vec_equal(got, wanted, system.states), "round %d", round);
        _fmpz_vec_clear(got, system.states + 1);
        _fmpz_vec_clear(wanted, system.states + 1);
        bwi_term_index_clear(&k);
        bwi_system_clear(&system);
    }
    mpz_clears(modulus, written, term, NULL);
}
END_TEST

TEST_SUITE(vector)
{
    tcase_add_test(tests, vectors_agree_with_dense_powers);
}
