/* v_rcp_f32 is within an ulp, but flushes subnormal numbers and results. So it gets only the mantissa. */
HONE_FUNCTION float hone_scaled_reciprocal(float x) {
    const float estimate = __builtin_amdgcn_rcpf(__builtin_amdgcn_frexp_mantf(x));
    return __builtin_amdgcn_ldexpf(estimate, -__builtin_amdgcn_frexp_expf(x));
}

/* v_rcp_f64 gives 23 bits, which one step of third order triples. Unscaled, the estimate might overflow.
 * At 0 and infinity the error is NaN. The minimum makes that 1, with which the estimate stays what it is. */
HONE_FUNCTION double hone_scaled_reciprocal(double x) {
    const double mantissa = __builtin_amdgcn_frexp_mant(x), estimate = __builtin_amdgcn_rcp(mantissa);
    const double error = __builtin_fmin(__builtin_fma(-mantissa, estimate, 1), 1);
    const double refined = __builtin_fma(estimate, __builtin_fma(error, error, error), estimate);
    return __builtin_amdgcn_ldexp(refined, -__builtin_amdgcn_frexp_exp(x));
}
