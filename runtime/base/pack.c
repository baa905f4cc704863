#include "pack.h"

#include "pack_soundness.h"

#include <stdlib.h>
#include <string.h>
#define XXH_INLINE_ALL
#include <xxhash.h>
#include <zstd.h>

enum { MOST_IMAGE_BYTES = 1 << 28 };

/* How far into a pack its index has been found. */
struct cursor {
    const unsigned char *bytes;
    size_t size, at;
    bool is_past_end;
};

/* The next array, or NULL if the pack is too short for it. */
static const void *take(struct cursor *cursor, uint64_t count, size_t record_bytes) {
    cursor->is_past_end = cursor->is_past_end || count > (cursor->size - cursor->at) / record_bytes;
    if (cursor->is_past_end)
        return NULL;
    const void *array = cursor->bytes + cursor->at;
    cursor->at += count * record_bytes;
    return array;
}

#define TAKE(array, count) (pack->array = take(cursor, count, sizeof *pack->array))

static void find_recipes(struct pack *pack, struct cursor *cursor) {
    const struct recipes_header *header = take(cursor, 1, sizeof *header);
    pack->step_count = header ? header->steps : 0;
    TAKE(family_recipes, pack->count->families);
    TAKE(argument_recipes, pack->count->arguments);
    if (pack->count->version < PACK_FIRST_WITH_PLANS)
        TAKE(variant_recipes, pack->count->variants);
    TAKE(steps, pack->step_count);
}

static void find_plans(struct pack *pack, struct cursor *cursor) {
    if (!TAKE(plan_count, 1))
        return;
    TAKE(family_interfaces, pack->count->families);
    TAKE(argument_interfaces, pack->count->arguments);
    TAKE(plans, pack->count->variants);
    TAKE(options, pack->plan_count->options);
    TAKE(kernels, pack->plan_count->kernels);
    TAKE(actions, pack->plan_count->actions);
    TAKE(formulas, pack->plan_count->formulas);
    TAKE(fields, pack->plan_count->fields);
    TAKE(variables, pack->plan_count->variables);
    TAKE(callees, pack->plan_count->callees);
    TAKE(dictionaries, pack->plan_count->dictionaries);
}

static void find_arrays(struct pack *pack, struct cursor *cursor) {
    const struct pack_header *count = pack->count;
    TAKE(families, count->families);
    TAKE(arguments, count->arguments);
    TAKE(variants, count->variants);
    TAKE(conditions, count->conditions);
    TAKE(rules, count->rules);
    TAKE(tables, count->tables);
    if (count->has_recipes || count->version >= PACK_FIRST_WITH_PLANS)
        find_recipes(pack, cursor);
    if (count->version >= PACK_FIRST_WITH_PLANS)
        find_plans(pack, cursor);
}

static bool lies_within(size_t size, uint64_t offset, uint64_t bytes) {
    return offset <= size && bytes <= size - offset;
}

static uint32_t count_dictionaries(const struct pack *pack) {
    return pack->plan_count ? pack->plan_count->dictionaries : 0;
}

static bool holds_its_code(const struct pack *pack, size_t size) {
    for (uint32_t i = 0; i < pack->count->variants; i++)
        if (!lies_within(size, pack->variants[i].image_offset, pack->variants[i].image_bytes))
            return false;
    for (uint32_t i = 0; i < count_dictionaries(pack); i++)
        if (!lies_within(size, pack->dictionaries[i].offset, pack->dictionaries[i].bytes))
            return false;
    return true;
}

hone_status pack_open(struct pack *pack, const void *bytes, size_t size, struct failure *failure) {
    const struct pack_header *header = bytes;
    if (size < sizeof *header || memcmp(header->magic, PACK_MAGIC, sizeof header->magic) != 0)
        return FAIL(failure, HONE_INVALID_PACK, "not a hone pack");
    if (header->version < PACK_OLDEST_VERSION || header->version > PACK_VERSION)
        return FAIL(failure, HONE_INVALID_PACK, "the pack has format %u; this library reads formats %d to %d",
                    header->version, PACK_OLDEST_VERSION, PACK_VERSION);
    struct pack opened = {.bytes = bytes, .count = header};
    struct cursor index = {bytes, size, sizeof *header, false};
    find_arrays(&opened, &index);
    if (index.is_past_end)
        return FAIL(failure, HONE_INVALID_PACK, "the pack is cut short at %zu bytes", size);
    if (XXH3_64bits(opened.bytes + PACK_SUMMED_FROM, index.at - PACK_SUMMED_FROM) != header->checksum)
        return FAIL(failure, HONE_INVALID_PACK, "the pack is damaged: its index fails the checksum");
    if (!holds_its_code(&opened, size))
        return FAIL(failure, HONE_INVALID_PACK,
                    "the pack is damaged: it is cut short at %zu bytes, or its index points outside it",
                    size);
    if (!pack_index_is_sound(&opened))
        return FAIL(failure, HONE_INVALID_PACK, "the pack is damaged: its index points outside it");
    *pack = opened;
    return HONE_SUCCESS;
}

static hone_status unpack(const struct pack *pack, const struct pack_variant *variant, void *image,
                          size_t bytes, struct failure *failure) {
    const void *stored = pack->bytes + variant->image_offset;
    const unsigned id = ZSTD_getDictID_fromFrame(stored, variant->image_bytes);
    struct pack_dictionary used = {0};
    for (uint32_t i = 0; id != 0 && i < count_dictionaries(pack); i++)
        used = pack->dictionaries[i].id == id ? pack->dictionaries[i] : used;
    if (used.bytes > 0 && XXH3_64bits(pack->bytes + used.offset, used.bytes) != used.checksum)
        return FAIL(failure, HONE_INVALID_PACK,
                    "the pack is damaged: the dictionary of %s fails the checksum", variant->name);
    ZSTD_DCtx *context = ZSTD_createDCtx();
    if (!context)
        return FAIL(failure, HONE_MEMORY_ERROR, "no host memory for the code of %s", variant->name);
    const size_t unpacked = ZSTD_decompress_usingDict(context, image, bytes, stored, variant->image_bytes,
                                                      pack->bytes + used.offset, used.bytes);
    ZSTD_freeDCtx(context);
    if (unpacked != bytes)
        return FAIL(failure, HONE_INVALID_PACK, "the code of %s cannot be unpacked: %s", variant->name,
                    ZSTD_getErrorName(unpacked));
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
    const hone_status status = is_compressed ? unpack(pack, variant, *image, *bytes, failure) : HONE_SUCCESS;
    if (status != HONE_SUCCESS)
        free(*image);
    return status;
}

int pack_family_order(const struct pack_family *family, const char *routine, const char *type) {
    const int order = strcmp(family->routine, routine);
    return order != 0 ? order : strcmp(family->type, type);
}
