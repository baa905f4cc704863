/* Damage to a real pack's declarations and plans, under a right checksum, is refused or does no harm. */
#include "plan.h"
#include "testing.h"

#include <stdlib.h>
#define XXH_INLINE_ALL
#include <xxhash.h>

enum { ROUNDS = 3000, FLIPS = 3, MOST_BYTES = 16 << 20, SIZE = 40 };

static _Alignas(8) unsigned char sound[MOST_BYTES], damaged[MOST_BYTES];
static struct hone_context handle = {.device.facts.units = 4};

/* Works every plan out, as far as that takes no device. Returns how many need a workspace. */
static int measure_all(const struct pack *pack) {
    int with_workspace = 0;
    for (const struct pack_variant *variant = pack->variants;
         variant < pack->variants + pack->count->variants; variant++) {
        const struct choice choice = {
            .pack = pack, .family = &pack->families[variant->family], .variant = variant};
        const struct declaration declared = declaration_of(pack, choice.family);
        union argument arguments[PACK_MAX_ARGUMENTS] = {0};
        FOR_EACH_BIT (i, declared.sizes)
            arguments[i].scalar = SIZE;
        const struct job job = {&handle, "fuzzed", &declared, .arguments = arguments};
        struct scratch_size needed;
        with_workspace += plan_measure(&job, choice, &needed) == HONE_SUCCESS && needed.workspace > 0;
    }
    return with_workspace;
}

static void any_damage_to_a_plan_is_refused_or_harmless(void **state) {
    (void)state;
    struct failure failure;
    struct pack pack;
    FILE *file = fopen(getenv("HONE_FUZZED_PACK"), "rb");
    assert_non_null(file);
    const size_t size = fread(sound, 1, sizeof sound, file);
    fclose(file);
    assert_int_equal(pack_open(&pack, sound, size, &failure), HONE_SUCCESS);
    assert_true(measure_all(&pack) > 0);
    const size_t first = (size_t)((const unsigned char *)pack.family_recipes - sound);
    const size_t end = (size_t)((const unsigned char *)(pack.callees + pack.plan_count->callees) - sound);
    memcpy(damaged, sound, size);
    int refused = 0;
    for (uint64_t round = 0; round < ROUNDS; round++) {
        memcpy(damaged, sound, end);
        for (uint64_t flip = 0; flip < FLIPS; flip++) {
            const uint64_t random = XXH3_64bits_withSeed(&round, sizeof round, flip);
            damaged[first + (random >> 8) % (end - first)] ^= (unsigned char)(1U << random % 8);
        }
        ((struct pack_header *)damaged)->checksum =
            XXH3_64bits(damaged + PACK_SUMMED_FROM, end - PACK_SUMMED_FROM);
        if (pack_open(&pack, damaged, size, &failure) == HONE_SUCCESS)
            measure_all(&pack);
        else
            refused++;
    }
    assert_in_range(refused, ROUNDS / 10, ROUNDS - ROUNDS / 10);
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(any_damage_to_a_plan_is_refused_or_harmless)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
