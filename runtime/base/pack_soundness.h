/* Whether every position and span in a pack's index stays inside it, and every text ends. */
#ifndef HONE_PACK_SOUNDNESS_H
#define HONE_PACK_SOUNDNESS_H

#include "pack.h"

bool pack_index_is_sound(const struct pack *pack);

#endif
