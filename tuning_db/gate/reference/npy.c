#include "npy.h"

#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>
#define XXH_INLINE_ALL
#include <xxhash.h>

/* A number of the file. A whole one is kept as it is too, since a double would round it. */
struct number {
    double value;
    uint64_t bits;
};

static struct number number_at(const struct npy_array *file, const unsigned char *bytes, size_t width) {
    uint64_t bits = 0;
    for (size_t i = 0; i < width; i++)
        bits = bits << 8 | bytes[file->is_big_endian ? i : width - 1 - i];
    if (file->kind == 'f' || file->kind == 'c') {
        const union {
            uint64_t bits;
            hone_half half;
            float single;
            double wide;
        } word = {bits};
        return (struct number){width == 2   ? hone_half_to_float(word.half)
                               : width == 4 ? word.single
                                            : word.wide,
                               bits};
    }
    const bool is_negative = file->kind == 'i' && bytes[file->is_big_endian ? 0 : width - 1] >= 0x80;
    bits |= is_negative && width < sizeof bits ? UINT64_MAX << 8 * width : 0;
    return (struct number){is_negative ? (double)(int64_t)bits : (double)bits, bits};
}

/* False if the operand's type cannot hold it. */
static bool store(const struct reference_operand *operand, void *words, int64_t index, struct number number) {
    if (operand->is_floating) {
        reference_operand_set(operand, words, index, number.value);
        return !isfinite(number.value) || isfinite(reference_operand_get(operand, words, index));
    }
    memcpy((char *)words + index * operand->word_bytes, &number.bits, (size_t)operand->word_bytes);
    return reference_operand_get(operand, words, index) == number.value;
}

static hone_status convert(const struct npy_array *file, const unsigned char *numbers,
                           const struct reference_operand *operand, void *words, struct failure *failure) {
    const size_t width = file->element_bytes / (size_t)operand->element_words;
    int64_t indices[MOST_DIMENSIONS] = {0}, element = 0, part = 0;
    FOR_EACH_WORD (operand, word) {
        const struct number number =
            number_at(file, numbers + (size_t)(element * operand->element_words + part) * width, width);
        if (!store(operand, words, word, number))
            return FAIL(failure, HONE_INVALID_VALUE, "%s has the number %.9g, which `%s` cannot hold",
                        file->path, number.value, operand->name);
        part = part + 1 < operand->element_words ? part + 1 : 0;
        for (size_t axis = 0; part == 0 && axis < file->rank; axis++) {
            element += file->steps[axis];
            if (++indices[axis] < file->extents[axis])
                break;
            element -= file->steps[axis] * file->extents[axis];
            indices[axis] = 0;
        }
    }
    return HONE_SUCCESS;
}

hone_status npy_load(const struct npy_array *file, const struct reference_operand *operand, void *words,
                     struct failure *failure) {
    struct stat facts;
    const int descriptor = open(file->path, O_RDONLY | O_CLOEXEC);
    unsigned char *bytes = descriptor >= 0 && fstat(descriptor, &facts) == 0
                               ? mmap(NULL, (size_t)facts.st_size, PROT_READ, MAP_PRIVATE, descriptor, 0)
                               : MAP_FAILED;
    const int cause = errno;
    if (descriptor >= 0)
        close(descriptor);
    if (bytes == MAP_FAILED)
        return FAIL(failure, HONE_INVALID_VALUE, "%s cannot be read: %s", file->path, strerror(cause));
    const hone_status status =
        XXH3_64bits(bytes, (size_t)facts.st_size) == file->hash
            ? convert(file, bytes + file->offset, operand, words, failure)
            : FAIL(failure, HONE_INVALID_VALUE, "%s has changed since the family was read", file->path);
    munmap(bytes, (size_t)facts.st_size);
    return status;
}
