/* A small pack without plans, which tests may edit. Its two families, sspin and dspin, have the arguments n
 * and batch.
 *
 *   gfx90a, 104 units, sspin:   n <= 8 and batch <= 100: small;   n <= 16: medium;   otherwise the baseline
 *   gfx90a, any other, sspin:   n <= 16: medium, carried;   otherwise the baseline
 *   gfx90a, dspin, and gfx1152, sspin:   their baselines */
#ifndef HONE_SAMPLE_PACK_H
#define HONE_SAMPLE_PACK_H

#include "base/pack.h"

enum { SMALL, MEDIUM, BASELINE, DOUBLE_BASELINE, RDNA_BASELINE, VARIANTS };
enum { EXACT_TABLE, GENERAL_TABLE, DOUBLE_TABLE, RDNA_TABLE, TABLES };
enum { IMAGE_BYTES = 16 };

struct sample_pack {
    struct pack_header header;
    struct pack_family families[2];
    struct pack_argument arguments[2];
    struct pack_variant variants[VARIANTS];
    struct pack_condition conditions[3];
    struct pack_rule rules[7];
    struct pack_table tables[TABLES];
    unsigned char images[VARIANTS][IMAGE_BYTES];
};

struct sample_pack sample_pack(void);

/* Renews the index's checksum after an edit. */
void sample_pack_seal(struct sample_pack *sample);

#endif
