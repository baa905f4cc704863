#include "pack.h"

#include "formula.h"

#include <stdlib.h>
#include <string.h>
#define XXH_INLINE_ALL
#include <xxhash.h>
#include <zstd.h>

enum { MOST_IMAGE_BYTES = 1 << 28 };

#define IS_TEXT(field) (memchr(field, 0, sizeof(field)) != NULL)

static bool within(struct pack_span span, uint32_t count) {
    return (uint64_t)span.first + span.count <= count;
}

static bool conditions_are_sound(const struct pack *pack, struct pack_span span, uint32_t family) {
    if (!within(span, pack->count->conditions))
        return false;
    for (uint32_t i = 0; i < span.count; i++)
        if ((uint64_t)pack->conditions[span.first + i].argument >= pack->families[family].arguments.count)
            return false;
    return true;
}

static bool family_is_sound(const struct pack *pack, const struct pack_family *family) {
    if (!IS_TEXT(family->routine) || !IS_TEXT(family->type) || family->arguments.count > PACK_MAX_ARGUMENTS ||
        !within(family->arguments, pack->count->arguments))
        return false;
    for (uint32_t i = 0; i < family->arguments.count; i++) {
        const struct pack_argument *argument = &pack->arguments[family->arguments.first + i];
        const int32_t extents[] = {argument->rows,   argument->columns, argument->leading,
                                   argument->stride, argument->count,   argument->indirect};
        for (size_t e = 0; e < sizeof extents / sizeof *extents; e++)
            if (extents[e] < PACK_NONE || extents[e] >= (int32_t)family->arguments.count)
                return false;
        if (!IS_TEXT(argument->name) || argument->direction > (pack->steps ? PACK_DERIVED : PACK_COUNTERS) ||
            argument->content > PACK_STATUS || argument->triangle > family->arguments.count ||
            (argument->direction == PACK_PARTS && argument->columns == PACK_NONE))
            return false;
    }
    return true;
}

static bool variant_is_sound(const struct pack *pack, const struct pack_variant *variant) {
    return IS_TEXT(variant->id) && IS_TEXT(variant->name) && IS_TEXT(variant->architecture) &&
           variant->family < pack->count->families && variant->threads > 0 && variant->items_per_block > 0 &&
           variant->wave > 0 && variant->extent < pack->families[variant->family].arguments.count &&
           conditions_are_sound(pack, variant->serves, variant->family);
}

static bool table_is_sound(const struct pack *pack, const struct pack_table *table) {
    if (!IS_TEXT(table->architecture) || table->family >= pack->count->families ||
        !within(table->rules, pack->count->rules))
        return false;
    for (uint32_t i = 0; i < table->rules.count; i++) {
        const struct pack_rule *rule = &pack->rules[table->rules.first + i];
        if (rule->variant >= pack->count->variants || rule->provenance > PACK_BASELINE ||
            rule->origin > PACK_RELATED_ARCHITECTURE ||
            pack->variants[rule->variant].family != table->family ||
            !conditions_are_sound(pack, rule->conditions, table->family))
            return false;
    }
    return true;
}

static bool recipes_are_sound(const struct pack *pack) {
    bool sound = true;
    for (uint32_t i = 0; sound && i < pack->count->arguments; i++)
        sound = formula_is_sound(pack, pack->argument_recipes[i].formula) &&
                pack->argument_recipes[i].multiple >= 0;
    for (uint32_t i = 0; sound && i < pack->count->variants; i++) {
        const struct variant_recipe *recipe = &pack->variant_recipes[i];
        sound = IS_TEXT(recipe->symbol) && formula_is_sound(pack, recipe->shared_bytes);
        for (int axis = 0; axis < 3; axis++)
            sound = sound && formula_is_sound(pack, recipe->grid[axis]) && recipe->block[axis] > 0;
    }
    return sound;
}

static bool index_is_sound(const struct pack *pack) {
    bool sound = true;
    for (uint32_t i = 0; sound && i < pack->count->families; i++)
        sound = family_is_sound(pack, &pack->families[i]);
    for (uint32_t i = 0; sound && i < pack->count->variants; i++)
        sound = variant_is_sound(pack, &pack->variants[i]);
    for (uint32_t i = 0; sound && i < pack->count->tables; i++)
        sound = table_is_sound(pack, &pack->tables[i]);
    return sound && (!pack->steps || recipes_are_sound(pack));
}

/* Returns where the recipes end, which is beyond `size` if they do not fit. */
static uint64_t find_recipes(struct pack *pack, uint64_t start, size_t size) {
    const struct pack_header *count = pack->count;
    const struct recipes_header *header;
    const uint64_t steps_start = start + sizeof *header + count->families * sizeof *pack->family_recipes +
                                 count->arguments * sizeof *pack->argument_recipes +
                                 count->variants * sizeof *pack->variant_recipes;
    if (steps_start > size)
        return steps_start;
    header = (const void *)(pack->bytes + start);
    pack->step_count = header->steps;
    pack->family_recipes = (const void *)(header + 1);
    pack->argument_recipes = (const void *)(pack->family_recipes + count->families);
    pack->variant_recipes = (const void *)(pack->argument_recipes + count->arguments);
    pack->steps = (const void *)(pack->bytes + steps_start);
    return pack->step_count > size ? UINT64_MAX : steps_start + pack->step_count * sizeof *pack->steps;
}

hone_status pack_open(struct pack *pack, const void *bytes, size_t size, struct failure *failure) {
    const struct pack_header *header = bytes;
    if (size < sizeof *header || memcmp(header->magic, PACK_MAGIC, sizeof header->magic) != 0)
        return FAIL(failure, HONE_INVALID_PACK, "not a hone pack");
    if (header->version < PACK_OLDEST_VERSION || header->version > PACK_VERSION)
        return FAIL(failure, HONE_INVALID_PACK, "the pack has format %u; this library reads formats %d to %d",
                    header->version, PACK_OLDEST_VERSION, PACK_VERSION);
    const uint64_t arrays_end = sizeof *header + header->families * sizeof *pack->families +
                                header->arguments * sizeof *pack->arguments +
                                header->variants * sizeof *pack->variants +
                                header->conditions * sizeof *pack->conditions +
                                header->rules * sizeof *pack->rules + header->tables * sizeof *pack->tables;
    struct pack opened = {.bytes = bytes, .count = header};
    const uint64_t index_end = header->has_recipes ? find_recipes(&opened, arrays_end, size) : arrays_end;
    if (index_end > size)
        return FAIL(failure, HONE_INVALID_PACK, "the pack is cut short at %zu bytes", size);

    if (XXH3_64bits(opened.bytes + PACK_SUMMED_FROM, index_end - PACK_SUMMED_FROM) != header->checksum)
        return FAIL(failure, HONE_INVALID_PACK, "the pack is damaged: its index fails the checksum");
    opened.families = (const void *)(header + 1);
    opened.arguments = (const void *)(opened.families + header->families);
    opened.variants = (const void *)(opened.arguments + header->arguments);
    opened.conditions = (const void *)(opened.variants + header->variants);
    opened.rules = (const void *)(opened.conditions + header->conditions);
    opened.tables = (const void *)(opened.rules + header->rules);
    for (uint32_t i = 0; i < header->variants; i++)
        if (opened.variants[i].image_offset > size ||
            opened.variants[i].image_bytes > size - opened.variants[i].image_offset)
            return FAIL(failure, HONE_INVALID_PACK,
                        "the pack is damaged: it is cut short at %zu bytes, or its index points outside it",
                        size);
    if (!index_is_sound(&opened))
        return FAIL(failure, HONE_INVALID_PACK, "the pack is damaged: its index points outside it");
    *pack = opened;
    return HONE_SUCCESS;
}

hone_status pack_image(const struct pack *pack, const struct pack_variant *variant, void **image,
                       size_t *bytes, struct failure *failure) {
    const void *stored = pack->bytes + variant->image_offset;
    if (XXH3_64bits(stored, variant->image_bytes) != variant->image_checksum)
        return FAIL(failure, HONE_INVALID_PACK, "the pack is damaged: the code of %s fails the checksum",
                    variant->name);
    const bool is_compressed = pack->count->is_compressed;
    *bytes = is_compressed ? ZSTD_getFrameContentSize(stored, variant->image_bytes) : variant->image_bytes;
    if (*bytes == 0 || *bytes > MOST_IMAGE_BYTES)
        return FAIL(failure, HONE_INVALID_PACK, "the pack is damaged: the code of %s has no plausible size",
                    variant->name);
    *image = malloc(*bytes);
    if (!*image)
        return FAIL(failure, HONE_MEMORY_ERROR, "no host memory for the code of %s", variant->name);
    if (!is_compressed)
        memcpy(*image, stored, *bytes);
    const size_t unpacked =
        is_compressed ? ZSTD_decompress(*image, *bytes, stored, variant->image_bytes) : *bytes;
    if (unpacked == *bytes)
        return HONE_SUCCESS;
    free(*image);
    return FAIL(failure, HONE_INVALID_PACK, "the code of %s cannot be unpacked: %s", variant->name,
                ZSTD_getErrorName(unpacked));
}
