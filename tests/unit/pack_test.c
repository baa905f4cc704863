/* A damaged pack is an error with a cause, never a crash. */
#include "sample_pack.h"
#include "testing.h"

#include <stdlib.h>

static struct failure failure;

/* Compares the code with `expected`, if that is given. */
static hone_status read_image(const struct pack *pack, uint32_t variant, const void *expected) {
    void *image;
    size_t bytes;
    TRY(pack_image(pack, &pack->variants[variant], &image, &bytes, &failure));
    if (expected) {
        assert_int_equal(bytes, IMAGE_BYTES);
        assert_memory_equal(image, expected, IMAGE_BYTES);
    }
    free(image);
    return HONE_SUCCESS;
}

/* Opens a pack and all its code, from a copy of exactly that size so that a sanitizer sees any overrun. */
static hone_status read_whole(const struct sample_pack *sample, size_t size) {
    void *copy = malloc(size > 0 ? size : 1);
    if (!copy)
        return HONE_MEMORY_ERROR;
    memcpy(copy, sample, size);
    struct pack pack;
    failure.text[0] = 0;
    hone_status status = pack_open(&pack, copy, size, &failure);
    for (uint32_t i = 0; status == HONE_SUCCESS && i < pack.count->variants; i++)
        status = read_image(&pack, i, NULL);
    free(copy);
    return status;
}

static void expect_invalid(const struct sample_pack *sample, size_t size, const char *cause) {
    assert_int_equal(read_whole(sample, size), HONE_INVALID_PACK);
    assert_contains(failure.text, cause);
}

static void a_sound_pack_gives_its_families_and_code(void **state) {
    (void)state;
    const struct sample_pack sample = sample_pack();
    struct pack pack;
    assert_int_equal(read_whole(&sample, sizeof sample), HONE_SUCCESS);
    assert_int_equal(pack_open(&pack, &sample, sizeof sample, &failure), HONE_SUCCESS);
    assert_int_equal(pack.count->families, 2);
    assert_string_equal(pack.families[1].type, "d");
    assert_int_equal(read_image(&pack, MEDIUM, sample.images[MEDIUM]), HONE_SUCCESS);
}

static void a_pack_cut_at_any_length_is_refused(void **state) {
    (void)state;
    const struct sample_pack sample = sample_pack();
    size_t size = 0;
    for (; size < sizeof sample.header; size++)
        expect_invalid(&sample, size, "not a hone pack");
    for (; size < offsetof(struct sample_pack, images); size++)
        expect_invalid(&sample, size, "cut short");
    for (; size < sizeof sample; size++)
        expect_invalid(&sample, size, "damaged");
}

static void any_flipped_bit_is_noticed(void **state) {
    (void)state;
    for (size_t bit = 0; bit < 8 * sizeof(struct sample_pack); bit++) {
        struct sample_pack sample = sample_pack();
        ((unsigned char *)&sample)[bit / 8] ^= (unsigned char)(1U << bit % 8);
        expect_invalid(&sample, sizeof sample, "pack");
    }
}

static void damaged_code_is_named_and_spares_the_other_variants(void **state) {
    (void)state;
    struct sample_pack sample = sample_pack();
    struct pack pack;
    sample.images[MEDIUM][3] ^= 1;
    assert_int_equal(pack_open(&pack, &sample, sizeof sample, &failure), HONE_SUCCESS);
    assert_int_equal(read_image(&pack, MEDIUM, NULL), HONE_INVALID_PACK);
    assert_contains(failure.text, "the code of medium fails the checksum");
    assert_int_equal(read_image(&pack, SMALL, sample.images[SMALL]), HONE_SUCCESS);
}

static void a_newer_format_is_told_apart_from_damage(void **state) {
    (void)state;
    struct sample_pack sample = sample_pack();
    sample.header.version = 99;
    expect_invalid(&sample, sizeof sample, "the pack has format 99; this library reads format");
}

static void a_pack_of_each_earlier_format_opens_whole(void **state) {
    (void)state;
    struct sample_pack sample = sample_pack();
    for (sample.header.version = 1; sample.header.version < PACK_FIRST_WITH_PLANS; sample.header.version++) {
        sample_pack_seal(&sample);
        assert_int_equal(read_whole(&sample, sizeof sample), HONE_SUCCESS);
    }
    /* Later formats took over unused fields; nothing may have moved. */
    assert_int_equal(sizeof(struct pack_argument), 64);
    assert_int_equal(offsetof(struct pack_argument, indirect), 56);
    assert_int_equal(offsetof(struct pack_argument, element_bytes), 28);
    assert_int_equal(offsetof(struct pack_rule, conditions), 8);
    assert_int_equal(sizeof(struct pack_variant), 208);
    assert_int_equal(offsetof(struct pack_variant, serves), 176);
}

#define expect_unsound(edit)                                                                                 \
    do {                                                                                                     \
        struct sample_pack sample = sample_pack();                                                           \
        (edit);                                                                                              \
        sample_pack_seal(&sample);                                                                           \
        expect_invalid(&sample, sizeof sample, "its index points outside it");                               \
    } while (0)

static void an_unsound_index_is_refused_despite_a_right_checksum(void **state) {
    (void)state;
    expect_unsound(sample.families[1].arguments.first = 1);
    expect_unsound(sample.arguments[0].rows = 2);
    expect_unsound(sample.arguments[0].direction = PACK_DERIVED);
    expect_unsound(sample.arguments[0].triangle = 3);
    expect_unsound(sample.rules[3].origin = PACK_IMPORTED + 1);
    expect_unsound(sample.variants[SMALL].family = 2);
    expect_unsound(sample.variants[SMALL].threads = 0);
    expect_unsound(sample.variants[SMALL].items_per_block = 0);
    expect_unsound(sample.variants[SMALL].serves.first = UINT32_MAX);
    expect_unsound(sample.variants[SMALL].image_offset = UINT64_MAX);
    expect_unsound(sample.variants[SMALL].image_bytes = UINT64_MAX);
    expect_unsound(memset(sample.variants[SMALL].name, 'x', sizeof sample.variants[SMALL].name));
    expect_unsound(sample.conditions[1].argument = -1);
    expect_unsound(sample.rules[0].variant = VARIANTS);
    expect_unsound(sample.rules[0].variant = DOUBLE_BASELINE);
    expect_unsound(sample.rules[0].provenance = PACK_FORCED);
    expect_unsound(sample.tables[RDNA_TABLE].family = 2);
    expect_unsound(sample.tables[RDNA_TABLE].rules.count = 2);
}

static void code_that_is_no_frame_is_refused_in_a_compressed_pack(void **state) {
    (void)state;
    struct sample_pack sample = sample_pack();
    sample.header.is_compressed = 1;
    sample_pack_seal(&sample);
    expect_invalid(&sample, sizeof sample, "the code of small has no plausible size");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_sound_pack_gives_its_families_and_code),
        cmocka_unit_test(a_pack_cut_at_any_length_is_refused),
        cmocka_unit_test(any_flipped_bit_is_noticed),
        cmocka_unit_test(damaged_code_is_named_and_spares_the_other_variants),
        cmocka_unit_test(code_that_is_no_frame_is_refused_in_a_compressed_pack),
        cmocka_unit_test(a_newer_format_is_told_apart_from_damage),
        cmocka_unit_test(a_pack_of_each_earlier_format_opens_whole),
        cmocka_unit_test(an_unsound_index_is_refused_despite_a_right_checksum),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
