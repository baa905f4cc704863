/* Where hone is known to be faster than the vendor. tuning_db/ship/leads.lua puts that into the pack. */
#ifndef HONE_LEADS_H
#define HONE_LEADS_H

#include "selection.h"

/* For a built-in family that has code for the device. A pack from before it was taken over has no leads. */
bool has_lead(const struct family_selector *family, const union argument *arguments);

#endif
