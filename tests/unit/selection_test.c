/* Which variant of the sample pack a device and a shape get. */
#include "bans.h"
#include "sample_pack.h"
#include "selection.h"
#include "testing.h"

#include <stdio.h>

static struct sample_pack sample;
static struct pack pack;
static struct device_facts facts;
static struct selector selector;
static struct failure failure;

static int reset_sample(void **state) {
    (void)state;
    sample = sample_pack();
    return 0;
}

static int close_selector(void **state) {
    (void)state;
    selector_close(&selector);
    return 0;
}

static void select_for(const char *architecture, int units) {
    selector_close(&selector);
    facts = (struct device_facts){.name = "hip:0", .model = "Radeon", .units = units};
    snprintf(facts.architecture, sizeof facts.architecture, "%s", architecture);
    sample_pack_seal(&sample);
    assert_int_equal(pack_open(&pack, &sample, sizeof sample, &failure), HONE_SUCCESS);
    assert_true(selector_open(&selector, &pack, 1, &facts));
}

static hone_status choose(const char *type, int64_t n, int64_t batch, struct choice *choice) {
    const union argument arguments[] = {{.scalar = n}, {.scalar = batch}};
    return selector_choose(&selector, "spin", type, arguments, choice, &failure);
}

static void expect_choice(const char *type, int64_t n, int64_t batch, int variant,
                          enum pack_provenance provenance) {
    struct choice choice;
    assert_int_equal(choose(type, n, batch, &choice), HONE_SUCCESS);
    assert_int_equal(choice.variant - sample.variants, variant);
    assert_int_equal(choice.provenance, provenance);
}

static void the_first_rule_whose_conditions_all_hold_wins(void **state) {
    (void)state;
    select_for("gfx90a", 104);
    expect_choice("s", 1, 1, SMALL, PACK_MEASURED);
    expect_choice("s", 8, 100, SMALL, PACK_MEASURED);
    expect_choice("s", 9, 100, MEDIUM, PACK_MEASURED);
    expect_choice("s", 8, 101, MEDIUM, PACK_MEASURED);
    expect_choice("s", 8, (INT64_C(1) << 32) + 1, MEDIUM, PACK_MEASURED);
    expect_choice("s", 17, 1, BASELINE, PACK_BASELINE);
}

static void the_table_of_the_exact_unit_count_wins_wherever_it_stands(void **state) {
    (void)state;
    const struct pack_table exact = sample.tables[EXACT_TABLE];
    sample.tables[EXACT_TABLE] = sample.tables[GENERAL_TABLE];
    sample.tables[GENERAL_TABLE] = exact;
    select_for("gfx90a", 104);
    expect_choice("s", 8, 1, SMALL, PACK_MEASURED);
}

static void another_unit_count_gets_the_architectures_table(void **state) {
    (void)state;
    select_for("gfx90a", 110);
    expect_choice("s", 8, 1, MEDIUM, PACK_CARRIED);
    expect_choice("s", 17, 1, BASELINE, PACK_BASELINE);
}

static void each_type_and_architecture_has_its_own_table(void **state) {
    (void)state;
    select_for("gfx90a", 104);
    expect_choice("d", 8, 1, DOUBLE_BASELINE, PACK_BASELINE);
    select_for("gfx1152", 104);
    expect_choice("s", 8, 1, RDNA_BASELINE, PACK_BASELINE);
}

static void an_architecture_without_code_is_told_the_commands_that_fix_it(void **state) {
    (void)state;
    select_for("gfx1153", 104);
    assert_int_equal(selector_require_code(&selector, &failure), HONE_NO_CODE);
    assert_contains(failure.text, "hone tune --device hip:0 && hone ship --targets gfx1153");
}

static void a_missing_family_fails_only_its_own_calls(void **state) {
    (void)state;
    struct choice choice;
    select_for("gfx1152", 4);
    assert_int_equal(selector_require_code(&selector, &failure), HONE_SUCCESS);
    assert_int_equal(choose("d", 8, 1, &choice), HONE_NO_CODE);
    assert_contains(failure.text, "no dspin for gfx1152: run `hone ship spin --targets gfx1152");
    assert_int_equal(choose("z", 8, 1, &choice), HONE_NO_CODE);
    assert_contains(failure.text, "no zspin for gfx1152");
}

static void forcing_the_baseline_takes_that_of_this_architecture(void **state) {
    (void)state;
    select_for("gfx90a", 104);
    assert_int_equal(selector_force(&selector, "baseline", &failure), HONE_SUCCESS);
    expect_choice("s", 8, 1, BASELINE, PACK_BASELINE);
}

static void forcing_by_id_or_name_leaves_other_families_alone(void **state) {
    (void)state;
    const char *const names[] = {"id1", "medium"};
    for (size_t i = 0; i < COUNT(names); i++) {
        select_for("gfx90a", 104);
        assert_int_equal(selector_force(&selector, names[i], &failure), HONE_SUCCESS);
        expect_choice("s", 8, 1, MEDIUM, PACK_FORCED);
        expect_choice("d", 8, 1, DOUBLE_BASELINE, PACK_BASELINE);
    }
}

static void a_variant_of_another_architecture_cannot_be_forced(void **state) {
    (void)state;
    select_for("gfx1152", 4);
    assert_int_equal(selector_force(&selector, "medium", &failure), HONE_INVALID_VALUE);
    assert_contains(failure.text, "no such variant for gfx1152");
}

static void a_family_comes_from_the_first_pack_that_has_it_for_the_device(void **state) {
    (void)state;
    struct sample_pack first = sample_pack();
    struct pack packs[2];
    struct choice choice;
    select_for("gfx90a", 104);
    selector_close(&selector);
    strcpy(first.tables[DOUBLE_TABLE].architecture, "gfx942");
    sample_pack_seal(&first);
    assert_int_equal(pack_open(&packs[0], &first, sizeof first, &failure), HONE_SUCCESS);
    packs[1] = pack;
    assert_true(selector_open(&selector, packs, 2, &facts));
    assert_int_equal(choose("s", 8, 1, &choice), HONE_SUCCESS);
    assert_ptr_equal(choice.variant, &first.variants[SMALL]);
    expect_choice("d", 8, 1, DOUBLE_BASELINE, PACK_BASELINE);
}

/* A ban lasts as long as the process, so these have ids of their own. */
static void a_banned_variant_gives_way_to_the_next_rule_even_if_it_is_forced(void **state) {
    (void)state;
    strcpy(sample.variants[SMALL].id, "banned first");
    strcpy(sample.variants[MEDIUM].id, "banned second");
    select_for("gfx90a", 104);
    assert_true(bans_add(&sample.variants[SMALL]));
    expect_choice("s", 8, 1, MEDIUM, PACK_MEASURED);
    assert_true(bans_add(&sample.variants[MEDIUM]));
    expect_choice("s", 8, 1, BASELINE, PACK_BASELINE);
    assert_int_equal(selector_force(&selector, "small", &failure), HONE_SUCCESS);
    expect_choice("s", 8, 1, BASELINE, PACK_BASELINE);
}

#define test_with_sample(test) cmocka_unit_test_setup_teardown(test, reset_sample, close_selector)

int main(void) {
    const struct CMUnitTest tests[] = {
        test_with_sample(the_first_rule_whose_conditions_all_hold_wins),
        test_with_sample(the_table_of_the_exact_unit_count_wins_wherever_it_stands),
        test_with_sample(another_unit_count_gets_the_architectures_table),
        test_with_sample(each_type_and_architecture_has_its_own_table),
        test_with_sample(an_architecture_without_code_is_told_the_commands_that_fix_it),
        test_with_sample(a_missing_family_fails_only_its_own_calls),
        test_with_sample(a_family_comes_from_the_first_pack_that_has_it_for_the_device),
        test_with_sample(a_banned_variant_gives_way_to_the_next_rule_even_if_it_is_forced),
        test_with_sample(forcing_the_baseline_takes_that_of_this_architecture),
        test_with_sample(forcing_by_id_or_name_leaves_other_families_alone),
        test_with_sample(a_variant_of_another_architecture_cannot_be_forced),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
