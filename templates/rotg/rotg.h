/* One rotg, for givens.kc and for the library's host pointer mode. Everything is divided by the largest input
 * first, so no square leaves the range. No product is fused, so every device gives the same bits. */

HONE_FUNCTION real sum_of_products(real a, real b, real c, real d) {
    return hone_unfused_product(a, b) + hone_unfused_product(c, d);
}

HONE_FUNCTION real larger_magnitude(real a, real b) {
    return hone_abs(a) > hone_abs(b) ? hone_abs(a) : hone_abs(b);
}

#if HONE_COMPLEX

HONE_FUNCTION scalar divided(scalar z, real divisor) {
    return hone_complex(z.re / divisor, z.im / divisor);
}

HONE_FUNCTION real squared_modulus(scalar z) {
    return sum_of_products(z.re, z.re, z.im, z.im);
}

HONE_FUNCTION void rotg(scalar *a_then_r, const scalar *kept_b, real *c, scalar *s) {
    const scalar a = *a_then_r, b = *kept_b;
    if (a.re == 0 && a.im == 0) {
        *c = 0;
        *s = hone_from_real(1);
        *a_then_r = b;
        return;
    }
    /* a has a scale of its own, so that its phase survives however much larger b is. */
    const real a_scale = larger_magnitude(a.re, a.im),
               scale = larger_magnitude(a_scale, larger_magnitude(b.re, b.im));
    const scalar own_a = divided(a, a_scale), scaled_b = divided(b, scale);
    const real own_modulus = hone_sqrt(squared_modulus(own_a)), modulus = a_scale / scale * own_modulus;
    const real length = hone_sqrt(hone_unfused_product(modulus, modulus) + squared_modulus(scaled_b));
    const scalar phase = divided(own_a, own_modulus);
    const real cosine = modulus / length;
    *c = cosine;
    *s = divided(hone_complex(sum_of_products(phase.re, scaled_b.re, phase.im, scaled_b.im),
                              sum_of_products(phase.im, scaled_b.re, -phase.re, scaled_b.im)),
                 length);
    /* The quotient keeps a part of a that is far smaller than the other, unless the cosine has underflowed.
     */
    *a_then_r = cosine > (real)0x1p-100 ? divided(a, cosine) : hone_scale(hone_scale(phase, length), scale);
}

#else

HONE_FUNCTION void rotg(real *a_then_r, real *b_then_z, real *c, real *s) {
    const real a = *a_then_r, b = *b_then_z;
    if (b == 0) {
        *c = 1;
        *s = *b_then_z = 0;
        return;
    }
    const int a_leads = hone_abs(a) > hone_abs(b);
    const real leader = a_leads ? a : b, scaled_a = a / leader, scaled_b = b / leader;
    const real length = hone_sqrt(sum_of_products(scaled_a, scaled_a, scaled_b, scaled_b));
    const real cosine = scaled_a / length, sine = scaled_b / length;
    *c = cosine;
    *s = sine;
    *a_then_r = leader * length;
    *b_then_z = a_leads ? sine : cosine != 0 ? 1 / cosine : 1;
}

#endif
