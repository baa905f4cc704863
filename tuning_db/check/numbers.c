#include "numbers.h"

#include "gate/judges/element.h"
#include "numerics/words.h"

#include <string.h>

/* Usual whole numbers may serve as small indices or counts, so none is negative. */
enum { USUAL_WHOLE_NUMBERS = 100 };

union word {
    double wide;
    float single;
    hone_half half;
    hone_bfloat16 bfloat16;
    uint64_t whole;
};

static void store(unsigned char *to, const struct number_field *field, long double value) {
    union word word;
    if (field->exponent_bits == 0)
        word.whole = field->is_boolean ? value != 0 : value < 0 ? (uint64_t)(int64_t)value : (uint64_t)value;
    else if (field->bytes == sizeof word.wide)
        word.wide = (double)value;
    else if (field->bytes == sizeof word.single)
        word.single = (float)value;
    else if (field->exponent_bits == HALF_EXPONENT_BITS)
        word.half = hone_float_to_half((float)value);
    else
        word.bfloat16 = hone_float_to_bfloat16((float)value);
    memcpy(to, &word, field->bytes);
}

static long double load(const unsigned char *from, const struct number_field *field) {
    union word word = {.whole = 0};
    memcpy(&word, from, field->bytes);
    if (field->exponent_bits > 0)
        return floating_at(&word, 0, (int64_t)field->bytes, field->exponent_bits);
    const int bits = 8 * (int)field->bytes;
    const bool is_negative = field->is_signed && word.whole >> (bits - 1);
    return (long double)word.whole - (is_negative ? ldexpl(1, bits) : 0);
}

static long double draw(const struct number_source *source, const struct number_field *field,
                        size_t position) {
    if (source->kind == NUMBERS_COUNTING)
        return (long double)position;
    if (source->kind == NUMBERS_STORED)
        return load(source->stored + position * source->format.bytes, &source->format);
    if (source->kind == NUMBERS_LISTED)
        return source->values[position % source->value_count];
    const double random = element_random(source->seed, position), unit = (random + 1) / 2;
    if (source->kind == NUMBERS_USUAL)
        return field->exponent_bits > 0 ? random
                                        : floor(unit * (field->is_boolean ? 2 : USUAL_WHOLE_NUMBERS));
    const long double least = source->values[0], width = source->values[1] - least;
    return least + (field->exponent_bits > 0 ? unit * width : floorl(unit * (width + 1)));
}

bool numbers_fill(unsigned char *elements, size_t count, const struct element_layout *layout,
                  const struct number_source *source) {
    memset(elements, 0, count * layout->bytes);
    for (size_t element = 0, position = 0; element < count; element++)
        for (const struct number_field *field = layout->fields; field < layout->fields + layout->field_count;
             field++) {
            unsigned char *number = elements + element * layout->bytes + field->offset;
            const long double value = draw(source, field, position++);
            store(number, field, value);
            if (source->kind == NUMBERS_STORED && field->exponent_bits == 0 && load(number, field) != value)
                return false;
        }
    return true;
}

/* The square root of the format's epsilon, of the largest finite magnitude: half of the digits must agree. */
static long double tolerance_of(const unsigned char *elements, size_t count, size_t stride,
                                const struct number_field *field) {
    long double largest = 0;
    for (size_t element = 0; field->exponent_bits > 0 && element < count; element++) {
        const long double magnitude = fabsl(load(elements + element * stride + field->offset, field));
        largest = isfinite(magnitude) && magnitude > largest ? magnitude : largest;
    }
    return largest * sqrtl(ldexpl(1, field->exponent_bits + 1 - 8 * (int)field->bytes));
}

bool numbers_differ(const unsigned char *one, const unsigned char *other, size_t count,
                    const struct element_layout *layout, struct difference *difference) {
    if (memcmp(one, other, count * layout->bytes) == 0)
        return false;
    for (const struct number_field *field = layout->fields; field < layout->fields + layout->field_count;
         field++) {
        const long double tolerance = tolerance_of(one, count, layout->bytes, field);
        for (size_t element = 0; element < count; element++) {
            const size_t offset = element * layout->bytes + field->offset;
            const long double a = load(one + offset, field), b = load(other + offset, field);
            *difference = (struct difference){element, offset, a, b};
            if (!(a == b || (isnan(a) && isnan(b)) || fabsl(a - b) <= tolerance))
                return true;
        }
    }
    return false;
}
