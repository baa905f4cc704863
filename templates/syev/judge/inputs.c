#include "inputs.h"

#include <math.h>

struct source {
    const struct item *item;
    struct element_type type;
    int64_t n;
};

static double complex uniform(const struct source *source, int64_t i, int64_t j) {
    return random_entry(source->item, 0, i, j);
}

static double complex graded(const struct source *source, int64_t i, int64_t j) {
    return uniform(source, i, j) * grade(i, 10) * grade(j, 10);
}

/* It falls off so fast that its later columns' squares underflow. */
static double complex steep(const struct source *source, int64_t i, int64_t j) {
    return uniform(source, i, j) * pow(source->type.smallest, (double)(i + j) / (double)(2 * source->n));
}

static double complex huge(const struct source *source, int64_t i, int64_t j) {
    return uniform(source, i, j) * (source->type.largest / 2 / (double)source->n);
}

static double complex tiny(const struct source *source, int64_t i, int64_t j) {
    return uniform(source, i, j) * (source->type.smallest / source->type.epsilon * 4);
}

static double complex subnormal(const struct source *source, int64_t i, int64_t j) {
    return uniform(source, i, j) * 0x1p12 * source->type.smallest;
}

/* Blocks on the diagonal, of which a later one is longer than the first. */
static double complex blocks(const struct source *source, int64_t i, int64_t j) {
    const int64_t first = source->n / 3, last = source->n - 2;
    return (i < first) == (j < first) && (i < last) == (j < last) ? uniform(source, i, j) : 0;
}

/* Its values come in pairs that agree to many digits. */
static double complex wilkinson(const struct source *source, int64_t i, int64_t j) {
    return i == j ? fabs((double)i - (double)(source->n - 1) / 2) : i == j + 1;
}

/* Its values come in pairs of one size and both signs. */
static double complex path(const struct source *source, int64_t i, int64_t j) {
    (void)source;
    return i == j + 1;
}

static double complex rank_one(const struct source *source, int64_t i, int64_t j) {
    return uniform(source, i, 0) * conj(uniform(source, j, 0));
}

static double complex zeros(const struct source *source, int64_t i, int64_t j) {
    (void)source, (void)i, (void)j;
    return 0;
}

/* In every other item, one entry is NaN or infinite. */
static double complex nonfinite(const struct source *source, int64_t i, int64_t j) {
    const size_t kind = source->item->kind;
    if (kind % 2 == 1 || i != source->n - 1 || j != (kind % 3 == 1 ? i : 0))
        return uniform(source, i, j);
    const double bad = kind % 4 == 0 ? NAN : -INFINITY;
    return source->type.is_complex && i != j && kind % 3 == 2 ? element_from_parts(1, bad) : bad;
}

/* The rest are diagonal, and are then mixed by reflections. */
static double complex clustered(const struct source *source, int64_t i, int64_t j) {
    return i == j ? (i % 3 ? 1 : -1) + 8 * source->type.epsilon * creal(uniform(source, i, j)) : 0;
}

static double complex repeated(const struct source *source, int64_t i, int64_t j) {
    (void)source;
    return i == j ? (double)(i % 3) : 0;
}

struct input {
    const char *name;
    double complex (*entry)(const struct source *source, int64_t i, int64_t j);
    int reflections;
};

/* The items of "mixed" are the first MAX_KINDS. */
static const struct input inputs[] = {
    {"uniform", uniform, 0},     {"clustered", clustered, 3}, {"nonfinite", nonfinite, 0},
    {"blocks", blocks, 0},       {"huge", huge, 0},           {"zeros", zeros, 0},
    {"repeated", repeated, 3},   {"tiny", tiny, 0},           {"rank_one", rank_one, 0},
    {"wilkinson", wilkinson, 0}, {"steep", steep, 0},         {"path", path, 0},
    {"graded", graded, 0},       {"subnormal", subnormal, 0}, {"diagonal", repeated, 0},
};

static const struct input *input_of(const struct item *item) {
    if (input_is(item, "mixed"))
        return &inputs[item->kind % MAX_KINDS];
    for (size_t i = 0; i < sizeof inputs / sizeof *inputs; i++)
        if (input_is(item, inputs[i].name))
            return &inputs[i];
    return NULL;
}

/* The lower triangle becomes that of H A H, with H = I - 2 v v^H for a random unit vector. */
static void reflect(const struct source *source, int which, double complex *a) {
    const int64_t n = source->n;
    double complex *v = a + n * n, *product = v + n;
    double norm = 0, along = 0;
    for (int64_t i = 0; i < n; i++)
        norm = hypot(norm, cabs(v[i] = random_entry(source->item, 1, i, which)));
    for (int64_t i = 0; i < n; i++)
        v[i] /= norm;
    for (int64_t i = 0; i < n; i++) {
        product[i] = 0;
        for (int64_t j = 0; j < n; j++)
            product[i] += (i >= j ? a[i + j * n] : conj(a[j + i * n])) * v[j];
        along += creal(conj(v[i]) * product[i]);
    }
    for (int64_t j = 0; j < n; j++)
        for (int64_t i = j; i < n; i++)
            a[i + j * n] +=
                4 * along * v[i] * conj(v[j]) - 2 * (v[i] * conj(product[j]) + product[i] * conj(v[j]));
}

bool syev_make_input(const struct item *item, int64_t n, double complex *dense) {
    const struct source source = {item, element_type(item->type), n};
    const struct input *input = input_of(item);
    if (!input)
        return false;
    for (int64_t j = 0; j < n; j++)
        for (int64_t i = j; i < n; i++)
            dense[i + j * n] = input->entry(&source, i, j);
    for (int which = 0; which < input->reflections; which++)
        reflect(&source, which, dense);
    return true;
}
