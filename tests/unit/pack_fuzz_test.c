/* Seeded damage to a pack whose checksums are then made right again, so that it reaches the reader's own
 * checks, the decompressor and the selection. Under the sanitizers any stray access shows. */
#include "sample_pack.h"
#include "selection.h"
#include "testing.h"

#include <stdlib.h>
#include <zstd.h>
#define XXH_INLINE_ALL
#include <xxhash.h>

enum { ROUNDS = 100000, CODE_BYTES = 600 };

struct fuzzed {
    struct sample_pack sample;
    unsigned char frame[CODE_BYTES];
};

static unsigned short seed[3] = {1, 2, 3};

static size_t below(size_t bound) {
    return (size_t)nrand48(seed) % bound;
}

/* Every variant has the same frame. */
static size_t compress(struct fuzzed *fuzzed) {
    unsigned char code[CODE_BYTES];
    for (size_t i = 0; i < sizeof code; i++)
        code[i] = (unsigned char)(i % 40 < 30 ? i % 7 : below(16));
    const size_t bytes = ZSTD_compress(fuzzed->frame, sizeof fuzzed->frame, code, sizeof code, 3);
    assert_false(ZSTD_isError(bytes));
    fuzzed->sample = sample_pack();
    fuzzed->sample.header.is_compressed = 1;
    for (size_t i = 0; i < VARIANTS; i++) {
        fuzzed->sample.variants[i].image_offset = offsetof(struct fuzzed, frame);
        fuzzed->sample.variants[i].image_bytes = bytes;
    }
    return offsetof(struct fuzzed, frame) + bytes;
}

static void damage(unsigned char *bytes, size_t size) {
    static const uint32_t edges[] = {0, 1, 2, 3, 7, 32, 33, 255, 1 << 16, INT32_MAX, 1U << 31, UINT32_MAX};
    if (below(2))
        bytes[below(size)] ^= (unsigned char)(1U << below(8));
    else
        memcpy(bytes + below(size / 4) * 4, &edges[below(COUNT(edges))], 4);
}

static void reseal(struct fuzzed *fuzzed, size_t size) {
    const size_t frame_bytes = size - offsetof(struct fuzzed, frame);
    for (size_t i = 0; i < VARIANTS; i++)
        fuzzed->sample.variants[i].image_checksum = XXH3_64bits(fuzzed->frame, frame_bytes);
    sample_pack_seal(&fuzzed->sample);
}

static hone_status use(const void *bytes, size_t size, struct failure *failure) {
    const struct device_facts facts = {.architecture = "gfx90a", .units = 104};
    const union argument arguments[PACK_MAX_ARGUMENTS] = {{.scalar = (int64_t)below(20)}, {.scalar = 1}};
    struct pack pack;
    struct selector selector;
    struct choice choice;
    void *image;
    TRY(pack_open(&pack, bytes, size, failure));
    assert_true(selector_open(&selector, &pack, 1, &facts));
    if (below(4) == 0)
        selector_force(&selector, below(2) ? "baseline" : "medium", failure);
    const hone_status chosen = selector_choose(&selector, "spin", "s", arguments, &choice, failure);
    selector_close(&selector);
    TRY(chosen);
    if (below(4) == 0)
        TRY(selector_fall_back(&choice, failure));
    assert_true(choice.variant >= pack.variants && choice.variant < pack.variants + pack.count->variants);
    TRY(pack_image(&pack, choice.variant, &image, &size, failure));
    free(image);
    return HONE_SUCCESS;
}

static void any_damage_gives_a_working_pack_or_an_error_with_a_cause(void **state) {
    (void)state;
    struct fuzzed sound;
    const size_t size = compress(&sound);
    int worked = 0, not_unpacked = 0, unsound = 0;
    for (int round = 0; round < ROUNDS; round++) {
        struct fuzzed fuzzed = sound;
        struct failure failure = {""};
        for (size_t edits = 1 + below(4); edits > 0; edits--)
            damage((unsigned char *)&fuzzed, size);
        reseal(&fuzzed, size);
        const size_t kept = below(16) ? size : 1 + below(size);
        void *exact = malloc(kept);
        if (!exact)
            abort();
        memcpy(exact, &fuzzed, kept);
        const hone_status status = use(exact, kept, &failure);
        free(exact);
        assert_true(status == HONE_SUCCESS ||
                    ((status == HONE_INVALID_PACK || status == HONE_NO_CODE) && *failure.text));
        worked += status == HONE_SUCCESS;
        not_unpacked += strstr(failure.text, "cannot be unpacked") != NULL;
        unsound += strstr(failure.text, "points outside") != NULL;
    }
    assert_true(worked > ROUNDS / 100 && not_unpacked > ROUNDS / 100 && unsound > ROUNDS / 100);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(any_damage_gives_a_working_pack_or_an_error_with_a_cause)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
