#include "sample_pack.h"

#include "testing.h"

#define XXH_INLINE_ALL
#include <xxhash.h>

static const struct sample_pack outline =
    {
        .header = {.magic = {'H', 'O', 'N', 'E', 'P', 'A', 'C', 'K'},
                   .version = PACK_FIRST_WITH_PLANS - 1,
                   .families = COUNT(outline.families),
                   .arguments = COUNT(outline.arguments),
                   .variants = VARIANTS,
                   .conditions = COUNT(outline.conditions),
                   .rules = COUNT(outline.rules),
                   .tables = TABLES},
        .families = {{"spin", "s", {0, 2}}, {"spin", "d", {0, 2}}},
        .arguments = {{.name = "n"}, {.name = "batch"}},
        .variants =
            {
                [SMALL] = {"id0", "small", "gfx90a", .serves = {0, 1}},
                [MEDIUM] = {"id1", "medium", "gfx90a", .serves = {2, 1}},
                [BASELINE] = {"id2", "plain", "gfx90a", .is_baseline = 1},
                [DOUBLE_BASELINE] = {"id3", "plain_double", "gfx90a", .family = 1, .is_baseline = 1},
                [RDNA_BASELINE] = {"id4", "plain", "gfx1152", .is_baseline = 1},
            },
        .conditions = {{0, 1, 8}, {1, 1, 100}, {0, 1, 16}},
        .rules =
            {
                {SMALL, PACK_MEASURED, .conditions = {0, 2}},
                {MEDIUM, PACK_MEASURED, .conditions = {2, 1}},
                {BASELINE, PACK_BASELINE, .conditions = {0, 0}},
                {MEDIUM, PACK_CARRIED, .conditions = {2, 1}},
                {BASELINE, PACK_BASELINE, .conditions = {0, 0}},
                {DOUBLE_BASELINE, PACK_BASELINE, .conditions = {0, 0}},
                {RDNA_BASELINE, PACK_BASELINE, .conditions = {0, 0}},
            },
        .tables =
            {
                [EXACT_TABLE] = {"gfx90a", .units = 104, .rules = {0, 3}},
                [GENERAL_TABLE] = {"gfx90a", .rules = {3, 2}},
                [DOUBLE_TABLE] = {"gfx90a", .family = 1, .rules = {5, 1}},
                [RDNA_TABLE] = {"gfx1152", .rules = {6, 1}},
            },
};

void sample_pack_seal(struct sample_pack *sample) {
    const size_t from = offsetof(struct pack_header, version), to = offsetof(struct sample_pack, images);
    sample->header.checksum = XXH3_64bits((const char *)sample + from, to - from);
}

struct sample_pack sample_pack(void) {
    struct sample_pack sample = outline;
    for (size_t i = 0; i < VARIANTS; i++) {
        struct pack_variant *variant = &sample.variants[i];
        memset(sample.images[i], (int)i, IMAGE_BYTES);
        variant->threads = variant->wave = 64;
        variant->items_per_block = variant->extent = 1;
        variant->image_offset = offsetof(struct sample_pack, images) + i * IMAGE_BYTES;
        variant->image_bytes = IMAGE_BYTES;
        variant->image_checksum = XXH3_64bits(sample.images[i], IMAGE_BYTES);
    }
    sample_pack_seal(&sample);
    return sample;
}
