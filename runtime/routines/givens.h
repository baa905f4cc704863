/* One item of rotg or rotmg on the CPU. `scalars` points to the routine's arrays, in its order. */
#ifndef HONE_GIVENS_H
#define HONE_GIVENS_H

typedef void givens_function(void *const *scalars);

givens_function givens_rotg_s, givens_rotg_d, givens_rotg_c, givens_rotg_z, givens_rotmg_s, givens_rotmg_d;

#endif
