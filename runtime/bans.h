/* The variants that gave a wrong result in this process. Any thread may use these at any time. */
#ifndef HONE_BANS_H
#define HONE_BANS_H

#include "base/pack.h"

/* Returns false when memory runs out. */
bool bans_add(const struct pack_variant *variant);
bool bans_include(const struct pack_variant *variant);

#endif
