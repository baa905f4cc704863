/* rotm, for rotate.kc. */
typedef struct {
    real flag, h11, h21, h12, h22;
} rotation;

/* The entries that the flag implies may hold anything. */
HONE_FUNCTION rotation rotation_of(real flag, real h11, real h21, real h12, real h22) {
    const int unit_diagonal = flag == 0, unit_corners = !(flag <= 0);
    const rotation r = {flag, unit_diagonal ? 1 : h11, unit_corners ? -1 : h21, unit_corners ? 1 : h12,
                        unit_diagonal ? 1 : h22};
    return r;
}

HONE_FUNCTION rotation rotation_at(const real *param) {
    return rotation_of(param[0], param[1], param[2], param[3], param[4]);
}

#define ROTATION(item)                                                                                       \
    (by_value ? rotation_of(hone_real_from_bits(flag_bits), hone_real_from_bits(h11_bits),                   \
                            hone_real_from_bits(h21_bits), hone_real_from_bits(h12_bits),                    \
                            hone_real_from_bits(h22_bits))                                                   \
              : rotation_at(hone_real_item(param, indirect_param, stride_param, item)))
#define IS_IDENTITY(r) ((r).flag == -2)

HONE_FUNCTION void rotate(rotation r, real *x, real *y) {
    const real old_x = *x;
    *x = hone_combine(r.h11, old_x, r.h12, *y);
    *y = hone_combine(r.h21, old_x, r.h22, *y);
}
