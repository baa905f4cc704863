/* What a thread works on, for the kernel and the reference alike. */
#include <math.h>

#ifdef __cplusplus
#define ON_DEVICE __device__
#else
#define ON_DEVICE
#endif

enum { THREADS = 64, NOT_A_NUMBER = 0x7fc00000 };

typedef struct {
    unsigned a, b, c;
    float x, y; /* between -8 and 8, and never 0 */
    float odd;  /* a tie, or of any magnitude, or not finite */
} operands;

ON_DEVICE static unsigned scrambled(unsigned x) {
    x = (x ^ x >> 15) * 2654435761u + 1;
    return x ^ x >> 13;
}

ON_DEVICE static operands operands_of(unsigned seed, unsigned i) {
    operands o;
    o.a = scrambled(scrambled(seed) + i), o.b = scrambled(o.a), o.c = scrambled(o.b);
    o.x = (float)((int)o.a >> 8 | 1) * 0x1p-20f;
    o.y = (float)((int)o.b >> 8 | 1) * 0x1p-20f;
    const float sign = o.x < 0 ? -1.0f : 1.0f;
    o.odd = i % 16 == 0   ? NAN
            : i % 16 == 1 ? sign * INFINITY
            : i % 16 == 2 ? sign * (float)(2 * (o.c % 64) + 1) / 2
            : i % 16 == 3 ? sign * (float)(2049 + 2 * (o.c % 64))
            : i % 16 == 4 ? sign * (float)(257 + 2 * (o.c % 64))
            : i % 16 == 5 ? sign * (float)(65512 + o.c % 16)
                          : ldexpf(o.y, (int)(o.c % 100) - 32);
    return o;
}
