/* What conformance.cu should give, function by function. */
#include "operands.h"

#include <string.h>

#define PI 3.14159265358979323846

typedef unsigned long long wide_word;

static _Thread_local unsigned *next_exact;
static _Thread_local float *next_close;
static _Thread_local int step;

static void put(unsigned value) {
    *next_exact = value;
    next_exact += step;
}

static void put_close(double value) {
    *next_close = (float)value;
    next_close += step;
}

static int ones(wide_word x) {
    return x ? (int)(x & 1) + ones(x >> 1) : 0;
}

static int length(wide_word x) {
    return x ? 1 + length(x >> 1) : 0;
}

static wide_word reversed(wide_word x, int count) {
    return count ? (x & 1) << (count - 1) | reversed(x >> 1, count - 1) : 0;
}

/* The field of that size and position, with or without a sign. */
static int field(wide_word x, int size, int position, int is_signed) {
    const int value = (int)(x >> size * position & ((1u << size) - 1));
    return is_signed && value >> (size - 1) ? value - (1 << size) : value;
}

static double clamped(double x, double least, double most) {
    return x != x ? 0 : fmin(fmax(x, least), most);
}

static void by_bytes(operands o) {
    unsigned chosen = 0, signed_dot = o.c, dot = o.c, upper_dot = o.c, differences = 0, sums = 0, less = 0,
             apart = 0;
    for (int i = 0; i < 4; i++) {
        const int a = field(o.a, 8, i, 1), b = field(o.b, 8, i, 1), c = field(o.a, 8, i, 0),
                  d = field(o.b, 8, i, 0);
        chosen |= (unsigned)field((wide_word)o.b << 32 | o.a, 8, field(o.c, 4, i, 0) % 8, 0) << 8 * i;
        signed_dot += a * b;
        dot += c * d;
        differences |= ((int)clamped(a - b, -128, 127) & 255u) << 8 * i;
        less |= (a < b ? 255u : 0) << 8 * i;
        apart |= (unsigned)(c > d ? c - d : d - c) << 8 * i;
    }
    for (int i = 0; i < 2; i++) {
        upper_dot += field(o.a, 16, i, 1) * field(o.b, 8, 2 + i, 1);
        sums |= (unsigned)clamped(field(o.a, 16, i, 0) + field(o.b, 16, i, 0), 0, 65535) << 16 * i;
    }
    put(chosen), put(signed_dot), put(dot), put(upper_dot), put(differences), put(sums), put(less),
        put(apart);
}

static void integers(operands o) {
    const unsigned a = o.a, b = o.b, by = o.c % 40, shifted = (unsigned)((wide_word)a << by);
    const long long signed_a = (int)a, signed_b = (int)b;
    const wide_word wide = (wide_word)a << 32 | b, sparse = wide >> by << o.c % 61,
                    funnel = (wide_word)b << 32 | a;
    put(ones(a));
    put(ones(wide));
    put(32 - length((wide_word)a >> by));
    put(64 - length(sparse));
    put(length(shifted & -shifted));
    put(length(sparse & -sparse));
    put(reversed(a, 32));
    put(reversed(wide, 64) >> 16);
    put((long long)field(a, 24, 0, 1) * field(b, 24, 0, 1));
    put((long long)field(a, 24, 0, 0) * field(b, 24, 0, 0));
    put(signed_a * signed_b >> 32);
    put((wide_word)a * b >> 32);
    put((__int128)(long long)wide * (long long)sparse >> 84);
    put((unsigned __int128)wide * sparse >> 84);
    put((int)floor((double)(signed_a + signed_b) / 2));
    put((unsigned)ceil(((double)a + b) / 2));
    put((signed_a > signed_b ? signed_a - signed_b : signed_b - signed_a) + o.c);
    put((a > b ? a - b : b - a) + o.c);
    put(funnel << by % 32 >> 32);
    put(funnel >> by % 32);
    put(by < 32 ? funnel << by >> 32 : a);
    put(by < 32 ? funnel >> by : b);
    by_bytes(o);
    put(signed_a < signed_b ? a : b);
    put(a < b ? a : b);
    put(((long long)wide > (long long)sparse ? wide : sparse) >> 20);
    put((signed_a < 0 ? -signed_a : signed_a) / 2);
}

static unsigned bits(double number) {
    const float x = (float)number;
    unsigned word;
    memcpy(&word, &x, sizeof word);
    return x != x ? NOT_A_NUMBER : word;
}

static unsigned as_int(double whole) {
    return (int)clamped(whole, -0x1p31, 0x1p31 - 1);
}

static void floats(operands o) {
    const double x = o.x;
    wide_word x_bits;
    memcpy(&x_bits, &x, sizeof x);
    put(as_int(rint((double)o.odd)));
    put(as_int(floor((double)o.odd)));
    put((unsigned)clamped(ceil((double)o.odd), 0, 0x1p32 - 1));
    put(as_int(trunc((double)o.odd)));
    put(as_int(floor(trunc((double)o.odd) / 0x1p32)));
    put(bits((float)o.a));
    put(bits((float)(x * o.y) + o.x));
    put(bits(fmaf(o.x, o.y, o.x)));
    put(bits(o.x / o.y));
    put(bits(clamped(o.odd, 0, 1)));
    put(bits(fminf(o.odd, o.x)));
    put(bits(fmaxf(o.odd, o.x)));
    put(x_bits >> 32);
    put(bits(o.y) & ~7u);
    put(12 << 24 | 16 << 16 | 4 << 8 | 16);
    put(bits(o.x + 4));
}

struct format {
    int digits, largest_exponent;
};

static const struct format HALF = {11, 15}, BFLOAT16 = {8, 127};

static double rounded_by(double (*whole)(double), struct format format, double x) {
    if (!isfinite(x))
        return x;
    const double unit = exp2(fmax(logb(x), 1 - format.largest_exponent) + 1 - format.digits);
    const double most = (2 - exp2(1 - format.digits)) * exp2(format.largest_exponent),
                 near = whole(x / unit) * unit;
    const int goes_outwards = whole(copysign(0.75, x)) != 0;
    return fabs(near) <= most ? near : copysign(goes_outwards ? INFINITY : most, x);
}

static double rounded(struct format format, double x) {
    return rounded_by(rint, format, x);
}

static void narrow(struct format f, operands o) {
    const double a = rounded(f, o.x), b = rounded(f, o.y), odd = rounded(f, o.odd);
    const int is_nan = odd != odd;
    put(bits(odd));
    put(bits(rounded(f, (double)o.x * o.y)));
    put(bits(rounded(f, a + odd)));
    put(bits(rounded(f, a * b)));
    put(bits(rounded(f, a * b + a)));
    put(bits(fmax(odd, a)));
    put(bits(is_nan ? odd : fmin(odd, a)));
    put(bits(fabs(a)));
    put((a < odd) | (is_nan || a < odd) << 1 | (!is_nan && a != odd) << 2 | is_nan << 3 |
        (isinf(odd) ? 2 * (odd > 0) : 1) << 4);
    put(bits(rounded(f, b - a)));
    put(bits(a > b));
    put((a <= b ? 0xffff : 0) | (b <= a ? 0xffff0000 : 0));
}

static void directed(operands o) {
    put(bits(rounded_by(floor, HALF, o.odd)));
    put(bits(rounded_by(trunc, HALF, o.odd)));
    put(bits(rounded_by(ceil, BFLOAT16, o.odd)));
    put(as_int(rint(rounded(HALF, o.odd))));
}

static void waves(const operands *block, int t) {
    const operands *warp = block + (t - t % 32);
    unsigned votes = 0, has_multiple = 0, alike = 0, sum = 0, least = 0x7fffffff, parity = 0, odd = 0,
             multiples = 0;
    for (int lane = 0; lane < 32; lane++) {
        const unsigned a = warp[lane].a;
        votes |= (a >> 2 & 1) << lane;
        has_multiple |= a % 32 == 0;
        alike |= (unsigned)(a % 5 == block[t].a % 5) << lane;
        sum += a, parity ^= a;
        least = (int)a < (int)least ? a : least;
    }
    for (int other = 0; other < THREADS; other++)
        odd += block[other].a & 1, multiples += block[other].a % 64 == 0;
    put(warp[block[t].c % 32].a);
    put(block[t | 7].a);
    put(block[t % 16 >= 3 ? t - 3 : t].a);
    put(block[t % 8 < 3 ? t + 5 : t].a);
    put(block[t & 8 ? t ^ 9 : t].a); /* a segment may read an earlier one, but no later */
    put(bits((double)block[t ^ 17].x / 3));
    put(bits(rounded(HALF, block[t ^ 1].x)));
    put(votes), put(has_multiple), put(!has_multiple), put(alike), put(sum), put(least), put(parity);
    put(t % 2 ? block[t ^ 2].a : 0);
    put(odd), put(multiples == 0), put(multiples != 0);
}

static void groups(const operands *block, int t) {
    const operands *tile = block + (t - t % 8);
    unsigned votes = 0, most = 0, before = 0;
    for (int rank = 0; rank < 8; rank++) {
        votes |= (tile[rank].a >> 1 & 1) << rank;
        most = tile[rank].a > most ? tile[rank].a : most;
        before += rank < t % 8 ? tile[rank].a : 0;
    }
    put(t | THREADS << 8 | t % 8 << 16 | t / 8 << 24);
    put(tile[3].a);
    put(block[t % 8 < 6 ? t + 2 : t].a);
    put(votes), put(most), put(before), put(block[t ^ 7].a), put(block[t ^ 63].a);
}

static void atomics(const operands *block, int t, unsigned seed) {
    unsigned least = 0, most = 0, marks = 0, parity = 0, small_sum = 0;
    wide_word sum = 0;
    for (int other = 0; other < THREADS; other++) {
        const unsigned a = block[other].a;
        least = (int)a < (int)least ? a : least;
        most = a > most ? a : most;
        marks |= 1u << a % 97 % 29;
        sum += a, parity ^= a, small_sum += a % 16;
    }
    const unsigned words[] = {
        sum, -sum, least, ~marks, marks, parity, THREADS % 10, 10 - THREADS % 10, 7, 1, 5, 5 * (THREADS - 1)};
    put(words[t % 12]), put(most), put(small_sum), put(sum >> 8), put(THREADS * 1024 + small_sum), put(seed);
}

static void approximate(operands o) {
    const double x = o.x / 8, positive = (float)(1 + fabs(x));
    const double results[] = {
        sin(x) + 2 * cos(x),
        sin(x) + 2 * cos(x),
        exp(x),
        exp(x),
        log(positive),
        pow(positive, x),
        positive * positive,
        x / positive,
        1 / sqrt(positive),
        1 / sqrt(positive),
        1 / cbrt(positive),
        sin(PI * o.x),
        cos(PI * o.x),
        tanh(x),
        erf(x),
        (1 + erf(x / sqrt(2))) / 2,
        sqrt(x * x + 1 + positive * positive),
        PI * x,
        (x * positive + x) / (positive * positive + x * x),
        1 + x * x,
    };
    for (size_t i = 0; i < sizeof results / sizeof *results; i++)
        put_close(results[i]);
}

void conformance_reference(int n, const unsigned *seeds, unsigned *exact, float *close) {
    for (int first = 0; first < n; first += THREADS) {
        operands block[THREADS];
        for (int t = 0; t < THREADS; t++)
            block[t] = operands_of(seeds[first + t], first + t);
        for (int t = 0; t < THREADS; t++) {
            next_exact = exact + first + t, next_close = close + first + t, step = n;
            put(n / THREADS);
            integers(block[t]);
            floats(block[t]);
            narrow(HALF, block[t]);
            narrow(BFLOAT16, block[t]);
            directed(block[t]);
            waves(block, t);
            groups(block, t);
            atomics(block, t, seeds[first + t]);
            approximate(block[t]);
        }
    }
}
