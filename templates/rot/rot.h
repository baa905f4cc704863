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

#if HONE_COMPLEX
/* sum + i factor z */
HONE_FUNCTION scalar plus_turned(scalar sum, real factor, scalar z) {
    return hone_complex(hone_multiply_add(-factor, z.im, sum.re), hone_multiply_add(factor, z.re, sum.im));
}
#endif

HONE_FUNCTION void rotate(rotation r, scalar *x, scalar *y) {
    const scalar old_x = *x, old_y = *y;
    *x = hone_combine(r.c, old_x, hone_real_part(r.s), old_y);
    *y = hone_combine(r.c, old_y, -hone_real_part(r.s), old_x);
#if HONE_COMPLEX
    if (!r.has_real_sine) {
        *x = plus_turned(*x, r.s.im, old_y);
        *y = plus_turned(*y, r.s.im, old_x);
    }
#endif
}
