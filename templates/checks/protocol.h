/* What the kernels of the numerics checks and the library agree on. */

/* What the `scan` kernel does to each number of an operand. A copy is packed: it has no padding. */
enum operation { OPERATION_SCAN, OPERATION_SAVE, OPERATION_RESTORE, OPERATION_COMPARE, OPERATION_SHAKE };
enum used_part { TRIANGLE_NONE, TRIANGLE_LOWER, TRIANGLE_UPPER, BELOW_DIAGONAL, ABOVE_DIAGONAL };

/* Worst first. A wrong result is noted as the first. */
enum oddity { ODDITY_NAN, ODDITY_INFINITE, ODDITY_DENORMAL, ODDITIES };

/* It starts as zeros. */
struct verdict {
    long long first[ODDITIES]; /* LAST_POSITION less the lowest position; 0 if there is none */
    long long is_fragile;      /* it passes narrowly, or so near overflow that a right variant might not */
};

#define LAST_POSITION 0x7fffffffffffffffLL

/* A family's check kernel takes the routine's arguments, and is launched with each `check_stage` from 0 to 2.
 * `check_saved` is the copy, from before the call, of the first operand that is both read and written. It
 * also gets a `check_workspace`, and the `check_verdict`. */

/* The threads that share the check of one reduction; each leaves three doubles in the workspace. */
#define CHECK_PARTS(n) ((n) < 1 << 22 ? (n) / 256 + 1 : 1 << 14)
