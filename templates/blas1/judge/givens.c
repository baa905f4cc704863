/* Judges rotg and rotmg against their definitions in long double, in which nothing leaves the range. OpenBLAS
 * overflows in the first, and hangs in the second. */
#include "judge.h"

#include <math.h>
#include <string.h>

enum { A, B, COSINE, SINE, D1, D2, X1, Y1, PARAM };

#define COUNT(array) (sizeof(array) / sizeof *(array))
#define POINTER(position) arguments[position].pointer

static bool is_input(const struct item *item, const char *name) {
    return strcmp(item->input, name) == 0;
}

/* Scaled by up to 2^range either way. */
static double random_value(const struct item *item, uint64_t index, double range) {
    const uint64_t seed = item->seed * 64 + item->kind;
    return ldexp(element_random(seed, 2 * index), (int)(range * element_random(seed, 2 * index + 1)));
}

static void expect_near(struct finding *finding, const char *name, struct element_type type,
                        const void *array, int64_t index, long double complex expected, double roundings) {
    const double complex actual = element_get(type, array, index);
    const double error = fmax(element_error(type, creal(actual), creall(expected), cabsl(expected)),
                              element_error(type, cimag(actual), cimagl(expected), cabsl(expected)));
    finding_bound(finding, name, error, roundings * type.epsilon);
}

static bool fill_rotg(const struct item *item, const union argument *arguments) {
    const struct element_type type = element_type(item->type);
    const double huge = type.is_single ? 1e20 : 1e200, tiny = type.is_single ? 1e-30 : 1e-200;
    const double top = type.largest / 8, bottom = type.smallest * 1024;
    const double special[][2] = {{3 * huge, 4 * huge},
                                 {3 * tiny, 4 * tiny},
                                 {0, 0},
                                 {0, -2},
                                 {-2, 0},
                                 {-1, 1},
                                 {1, -1},
                                 {-4, 3},
                                 {3 * top, -4 * top},
                                 {3 * bottom, 4 * bottom},
                                 {top, bottom},
                                 {bottom, top}};
    const double range = is_input(item, "wide") ? (type.is_single ? 125 : 1020) : 0;
    for (uint64_t i = 0; i < 2; i++)
        element_set(type, POINTER(i ? B : A), 0,
                    is_input(item, "special")
                        ? special[item->kind % COUNT(special)][i]
                        : element_from_parts(random_value(item, i, range), random_value(item, i + 2, range)));
    return is_input(item, "special") || is_input(item, "wide") || is_input(item, "uniform");
}

static void judge_rotg(const struct item *item, const union argument *before, const union argument *arguments,
                       struct finding *finding) {
    const struct element_type type = element_type(item->type), real = element_real_type(type);
    const long double complex a = element_get(type, before[A].pointer, 0),
                              b = element_get(type, before[B].pointer, 0);
    const long double length = hypotl(cabsl(a), cabsl(b));
    const bool a_leads = cabsl(a) > cabsl(b);
    long double complex r, c, s;
    if (type.is_complex && a == 0) {
        r = b, c = 0, s = 1;
    } else if (length == 0) {
        r = 0, c = 1, s = 0;
    } else {
        const long double complex leader = type.is_complex || a_leads ? a : b;
        r = leader / cabsl(leader) * length, c = creall(a / r), s = conjl(b / r);
    }
    expect_near(finding, "error of r", type, POINTER(A), 0, r, 4);
    expect_near(finding, "error of c", real, POINTER(COSINE), 0, c, 4);
    expect_near(finding, "error of s", type, POINTER(SINE), 0, s, 4);
    if (type.is_complex && memcmp(before[B].pointer, POINTER(B), (size_t)type.bytes) != 0)
        REJECT(finding, "input_changed", "`b` was written");
    /* The inverse of a cosine that has underflowed means nothing. */
    if (!type.is_complex && (a == 0 || cabsl(c) >= type.smallest / type.epsilon))
        expect_near(finding, "error of z", type, POINTER(B), 0,
                    a_leads || b == 0 ? s
                    : a == 0          ? 1
                                      : 1 / c,
                    4);
}

static bool fill_rotmg(const struct item *item, const union argument *arguments) {
    static const double special[][4] = {
        {1.6e9, 8e8, 8, 7},   {0, 1, 2, 3},        {INFINITY, 1, 2, 3}, {-1, 1, 2, 3},
        {1, 2, 3, 0},         {1, 0, 2, 3},        {4, -1, 3, 2},       {1, -4, 2, 3},
        {1e-20, 3e-19, 1, 2}, {1, INFINITY, 2, 3}, {NAN, 1, 2, 3},      {2, 1, 0, 3},
    };
    if (is_input(item, "at_limits")) {
        /* With x = 0 the weights only change places, so they meet the limits of rescaling exactly. */
        const double inputs[] = {item->kind % 2 ? 0x1p24 : 0x1p-24, item->kind % 4 < 2 ? 0x1p24 : 0x1p-24, 0,
                                 3};
        for (size_t i = 0; i < COUNT(inputs); i++)
            element_set(element_type(item->type), POINTER(D1 + i), 0, inputs[i]);
        return true;
    }
    for (uint64_t i = 0; i < 4; i++) {
        const bool is_weight = i < 2;
        const double value = random_value(item, i, is_input(item, "wide") ? (is_weight ? 60 : 8) : 0);
        element_set(element_type(item->type), POINTER(D1 + i), 0,
                    is_input(item, "special") ? special[item->kind % COUNT(special)][i]
                    : is_weight               ? fabs(value)
                                              : value);
    }
    return is_input(item, "special") || is_input(item, "wide") || is_input(item, "uniform");
}

/* A row of H, with the weight of the element that it makes. */
struct row {
    long double weight, of_x, of_y;
};

static bool rescale(struct row *row) {
    const long double before = row->weight;
    while (row->weight != 0 && (fabsl(row->weight) <= 0x1p-24 || fabsl(row->weight) >= 0x1p24)) {
        const long double factor = fabsl(row->weight) > 1 ? 4096 : 1 / 4096.0;
        *row = (struct row){row->weight / factor / factor, row->of_x * factor, row->of_y * factor};
    }
    return row->weight != before;
}

/* Returns the flag. */
static int reference_rotmg(long double d1, long double d2, long double x, long double y, struct row *rows) {
    const long double of_x = d1 * x * x, of_y = d2 * y * y, total = of_x + of_y;
    const bool keeps_order = fabsl(of_x) > fabsl(of_y);
    if (d1 >= 0 && d2 * y == 0) {
        rows[0] = (struct row){d1, 1, 0}, rows[1] = (struct row){d2, 0, 1};
        return -2;
    }
    if (d1 < 0 || total <= 0) {
        rows[0] = rows[1] = (struct row){0};
        return -1;
    }
    rows[0] = keeps_order ? (struct row){d1 * of_x / total, 1, d2 * y / (d1 * x)}
                          : (struct row){d2 * of_y / total, d1 * x / (d2 * y), 1};
    rows[1] =
        keeps_order ? (struct row){d2 * of_x / total, -y / x, 1} : (struct row){d1 * of_y / total, -1, x / y};
    const bool first_moved = rescale(&rows[0]), second_moved = rescale(&rows[1]);
    return first_moved || second_moved ? -1 : keeps_order ? 0 : 1;
}

static void judge_rotmg(const struct item *item, const union argument *before,
                        const union argument *arguments, struct finding *finding) {
    const struct element_type type = element_type(item->type);
    long double in[4];
    for (int i = 0; i < 4; i++)
        in[i] = creal(element_get(type, before[D1 + i].pointer, 0));
    /* Then it only has to return. */
    if (!isfinite(in[0]) || !isfinite(in[1]))
        return;
    struct row rows[2];
    const int flag = reference_rotmg(in[0], in[1], in[2], in[3], rows);
    const long double param[] = {flag, rows[0].of_x, rows[1].of_x, rows[0].of_y, rows[1].of_y};
    for (int64_t i = 0; i < (int64_t)COUNT(param); i++) {
        const size_t at = (size_t)(i * type.bytes);
        if (i == 0 || flag == -1 || flag == (i == 1 || i == 4))
            expect_near(finding, i ? "error of H" : "error of the flag", type, POINTER(PARAM), i, param[i],
                        4);
        else if (memcmp((char *)before[PARAM].pointer + at, (char *)POINTER(PARAM) + at,
                        (size_t)type.bytes) != 0)
            REJECT(finding, "out_of_bounds", "param[%d], which flag %d implies, was written", (int)i, flag);
    }
    expect_near(finding, "error of d1", type, POINTER(D1), 0, rows[0].weight, 4);
    expect_near(finding, "error of d2", type, POINTER(D2), 0, rows[1].weight, 4);
    expect_near(finding, "error of x1", type, POINTER(X1), 0, rows[0].of_x * in[2] + rows[0].of_y * in[3], 4);
}

static bool is_modified(const struct item *item) {
    return strcmp(item->routine, "rotmg") == 0;
}

static bool fill(const struct item *item, const union argument *arguments) {
    return (is_modified(item) ? fill_rotmg : fill_rotg)(item, arguments);
}

static void judge(const struct item *item, const union argument *before, const union argument *after,
                  struct finding *finding) {
    (is_modified(item) ? judge_rotmg : judge_rotg)(item, before, after, finding);
}

const struct judge JUDGE = {"a? b? c? s? d1? d2? x1? y1? param?", .fill = fill, .judge = judge};
