/* Every call as one case, L X = alpha B with L lower triangular. On the right side the equation is
 * transposed; and with rows and columns counted from the last, an upper triangle is a lower one. */
typedef struct {
    const scalar *l;
    scalar *x;
    i64 down, across, x_down, x_across;
    int is_transposed, conjugates, is_unit;
} triangular;

HONE_FUNCTION triangular triangular_of(const scalar *a, i64 lda, scalar *b, i64 ldb, i64 order, int is_right,
                                       int is_upper, i64 trans, int is_unit) {
    const int is_transposed = (trans != 0) != is_right, is_backwards = is_upper != is_transposed;
    const i64 first = is_backwards ? order - 1 : 0, unit = is_backwards ? -1 : 1;
    const i64 leading = is_backwards ? -lda : lda, x_leading = is_backwards ? -ldb : ldb;
    const triangular t = {a + first * (lda + 1),
                          b + (is_right ? first * ldb : first),
                          is_transposed ? leading : unit,
                          is_transposed ? unit : leading,
                          is_right ? x_leading : unit,
                          is_right ? 1 : ldb,
                          is_transposed,
                          trans == 2,
                          is_unit};
    return t;
}

/* Opaque leading dimensions keep a kernel's addresses from being worked out once and held in registers. */
#define TRIANGULAR_OF(item, is_right)                                                                        \
    triangular_of(hone_item(a, indirect, stride_a, item), hone_opaque(lda),                                  \
                  hone_item(b, indirect, stride_b, item), hone_opaque(ldb), (is_right) ? n : m, is_right,    \
                  upper != 0, trans, diag != 0)

HONE_FUNCTION scalar entry_of_l(triangular t, i64 i, i64 k) {
    return conjugated_if(t.conjugates, hone_scale(t.l[i * t.down + k * t.across], 1));
}

HONE_FUNCTION scalar *entry_of_x(triangular t, i64 i, i64 j) {
    return t.x + i * t.x_down + j * t.x_across;
}

/* Dividing by a diagonal entry. Where its reciprocal would leave the range, the entry is scaled first. */
typedef struct {
    scalar reciprocal;
    real scale;
} divisor;

HONE_FUNCTION divisor divisor_of(scalar entry) {
    const real size = hone_magnitude(entry), large = HONE_REAL_MAX / 256;
    const real scale = size < 1 / large ? (real)0x1p64 : size > large ? (real)0x1p-64 : 1;
    const divisor d = {over(hone_from_real(1), hone_scale(entry, scale)), scale};
    return d;
}

HONE_FUNCTION scalar divided(scalar x, divisor d) {
    return hone_scale(times(x, d.reciprocal), d.scale);
}
