#include "judge.h"

#include <string.h>

void finding_bound(struct finding *finding, const char *measure, double error, double bound) {
    if (finding->rejection)
        return;
    if (finding->bound == 0 || !(error / bound <= finding->error / finding->bound)) {
        finding->error = error;
        finding->bound = bound;
    }
    if (!(error <= bound))
        REJECT(finding, "inaccurate", "the %s is %.3g; the bound is %.3g", measure, error, bound);
}

bool bytes_are_all(unsigned char value, const unsigned char *bytes, size_t count) {
    return count == 0 || (*bytes == value && memcmp(bytes, bytes + 1, count - 1) == 0);
}
