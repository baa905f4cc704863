/* Arithmetic on the variant's element type, for every backend. `real`, HONE_REAL_MAX, HONE_COMPLEX and
 * HONE_WAVE come from the generator. */
typedef long long i64;

/* A bit for each lane of a wave. */
#if HONE_WAVE == 64
typedef unsigned long long hone_mask;
#else
typedef unsigned hone_mask;
#endif

/* a x + b y. Left to itself, a compiler fuses either product, and not the same one in each unrolled copy. */
HONE_FUNCTION real hone_combine_reals(real a, real x, real b, real y) {
    return hone_multiply_add(a, x, hone_unfused_product(b, y));
}

#if HONE_COMPLEX

/* Aligned like its parts, as C's complex types are. */
typedef struct {
    real re, im;
} scalar;

HONE_FUNCTION scalar hone_complex(real re, real im) {
    const scalar z = {re, im};
    return z;
}

HONE_FUNCTION scalar hone_from_real(real x) {
    return hone_complex(x, 0);
}

HONE_FUNCTION real hone_real_part(scalar z) {
    return z.re;
}

HONE_FUNCTION scalar hone_scale(scalar z, real factor) {
    return hone_complex(z.re * factor, z.im * factor);
}

HONE_FUNCTION scalar hone_conjugate(scalar z) {
    return hone_complex(z.re, -z.im);
}

/* |re| + |im|, as BLAS measures an element. */
HONE_FUNCTION real hone_magnitude(scalar z) {
    return hone_abs(z.re) + hone_abs(z.im);
}

/* sum + |z|^2 */
HONE_FUNCTION real hone_plus_square(real sum, scalar z) {
    return sum + z.re * z.re + z.im * z.im;
}

/* a x + b y */
HONE_FUNCTION scalar hone_combine(real a, scalar x, real b, scalar y) {
    return hone_complex(hone_combine_reals(a, x.re, b, y.re), hone_combine_reals(a, x.im, b, y.im));
}

/* sum + a b */
HONE_FUNCTION scalar hone_plus_product(scalar sum, scalar a, scalar b) {
    return hone_complex(sum.re + a.re * b.re - a.im * b.im, sum.im + a.im * b.re + a.re * b.im);
}

/* sum - a conj(b) */
HONE_FUNCTION scalar hone_minus_outer(scalar sum, scalar a, scalar b) {
    return hone_complex(sum.re - a.re * b.re - a.im * b.im, sum.im - a.im * b.re + a.re * b.im);
}

#define hone_wave_read(z, lane)                                                                              \
    hone_complex(hone_wave_read_real((z).re, lane), hone_wave_read_real((z).im, lane))

#else

typedef real scalar;

HONE_FUNCTION scalar hone_from_real(real x) {
    return x;
}

HONE_FUNCTION real hone_real_part(scalar x) {
    return x;
}

HONE_FUNCTION scalar hone_scale(scalar x, real factor) {
    return x * factor;
}

HONE_FUNCTION scalar hone_conjugate(scalar x) {
    return x;
}

HONE_FUNCTION real hone_magnitude(scalar x) {
    return hone_abs(x);
}

HONE_FUNCTION real hone_plus_square(real sum, scalar x) {
    return sum + x * x;
}

HONE_FUNCTION scalar hone_combine(real a, scalar x, real b, scalar y) {
    return hone_combine_reals(a, x, b, y);
}

HONE_FUNCTION scalar hone_plus_product(scalar sum, scalar a, scalar b) {
    return sum + a * b;
}

HONE_FUNCTION scalar hone_minus_outer(scalar sum, scalar a, scalar b) {
    return sum - a * b;
}

#define hone_wave_read(x, lane) hone_wave_read_real(x, lane)

#endif

/* False for NaN. */
HONE_FUNCTION int hone_is_positive_finite(real x) {
    return (x > 0) & (x <= HONE_REAL_MAX);
}

HONE_FUNCTION int hone_is_finite(real x) {
    return hone_abs(x) <= HONE_REAL_MAX;
}

/* A real that was passed by value, in the low bytes of an argument. */
HONE_FUNCTION real hone_real_from_bits(i64 bits) {
    real x;
    __builtin_memcpy(&x, &bits, sizeof x);
    return x;
}

/* sqrt(x) from hone_rsqrt(x), with one Newton step. */
HONE_FUNCTION real hone_sqrt_from_rsqrt(real x, real inverse_root) {
    const real root = x * inverse_root, half_root = (real)0.5 * root;
    return root + ((real)0.5 * x - half_root * root) * inverse_root;
}

/* One item of a batch, in either form: an array of pointers, or items a stride apart. */
/* Behind an array of pointers, `stride` is how far into each item a plan's call starts. */
HONE_FUNCTION scalar *hone_item(void *batch, i64 indirect, i64 stride, i64 item) {
    return (scalar *)hone_global(indirect ? ((scalar **)batch)[item] + stride
                                          : (scalar *)batch + item * stride);
}

HONE_FUNCTION real *hone_real_item(void *batch, i64 indirect, i64 stride, i64 item) {
    return (real *)hone_global(indirect ? ((real **)batch)[item] + stride : (real *)batch + item * stride);
}
