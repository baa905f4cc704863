/* Roots. The compiler's square root is v_sqrt or v_rsq with the steps that round it correctly. */

HONE_FUNCTION real hone_sqrt(real x) {
    return sizeof x == sizeof(float) ? __builtin_sqrtf((float)x) : __builtin_sqrt(x);
}

/* v_rsq_f32 is within an ulp, but takes a subnormal number for 0. */
HONE_FUNCTION float hone_inverse_root(float x) {
    const bool is_tiny = x < 0x1p-126f;
    return __builtin_amdgcn_rsqf(x * (is_tiny ? 0x1p24f : 1)) * (is_tiny ? 0x1p12f : 1);
}

/* v_rsq_f64 takes any number, but gives 23 bits. One step of third order triples them.
 * At 0 and infinity the error is NaN. The minimum makes that 1, with which the estimate stays what it is. */
HONE_FUNCTION double hone_inverse_root(double x) {
    const double estimate = __builtin_amdgcn_rsq(x);
    const double error = __builtin_fmin(__builtin_fma(-x * estimate, estimate, 1), 1);
    return __builtin_fma(estimate * error, __builtin_fma(error, 0.375, 0.5), estimate);
}

HONE_FUNCTION real hone_rsqrt(real x) {
    return hone_inverse_root(x);
}
