/* One item of rotg on the CPU. */
#include "routines/on_host.h"

#include "rotg.h"

void ON_HOST(void *const *operands) {
    rotg(operands[0], operands[1], operands[2], operands[3]);
}
