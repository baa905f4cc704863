/* rot, for rotate.kc. */
typedef struct {
    real c;
    scalar s;
    int has_real_sine;
} rotation;

/* csrot and zdrot pass a real sine. Treating it as complex would turn an infinite element into NaN. */
HONE_FUNCTION rotation rotation_of(i64 by_value, const real *c, const real *s, i64 real_sine, i64 c_bits,
                                   i64 re_bits, i64 im_bits) {
    rotation r;
    r.c = by_value ? hone_real_from_bits(c_bits) : c[0];
    r.s = hone_from_real(by_value ? hone_real_from_bits(re_bits) : s[0]);
    r.has_real_sine = !HONE_COMPLEX || real_sine;
#if HONE_COMPLEX
    if (!real_sine)
        r.s.im = by_value ? hone_real_from_bits(im_bits) : s[1];
#endif
    return r;
}

#define ROTATION(item) rotation_of(by_value, c, (const real *)s, real_sine, c_bits, s_re_bits, s_im_bits)
#define IS_IDENTITY(r) 0

HONE_FUNCTION void rotate(rotation r, scalar *x, scalar *y) {
    const scalar old_x = *x, scaled_x = hone_scale(*x, r.c), scaled_y = hone_scale(*y, r.c);
    if (r.has_real_sine) {
        *x = hone_plus_scaled(scaled_x, hone_real_part(r.s), *y);
        *y = hone_plus_scaled(scaled_y, -hone_real_part(r.s), old_x);
    } else {
        *x = hone_plus_product(scaled_x, r.s, *y);
        *y = hone_minus_outer(scaled_y, old_x, r.s);
    }
}
