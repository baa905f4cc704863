/* One item of rotmg on the CPU. */
#include "routines/on_host.h"

#if !HONE_COMPLEX
#include "rotmg.h"

void ON_HOST(void *const *operands) {
    rotmg(operands[0], operands[1], operands[2], operands[3], operands[4]);
}
#endif
