/* The packs that a program's own families bring with them, through hone_add_pack. */
#ifndef HONE_ADDED_PACKS_H
#define HONE_ADDED_PACKS_H

#include "handle.h"

/* Puts those that the handle lacks behind its other packs. */
hone_status added_packs_attach(hone_handle handle);

/* Looks in those too. *family is NULL if none has code for the device; it lasts until the next pack comes. */
hone_status added_packs_find(hone_handle handle, const char *routine, const char *type, uint64_t signature,
                             const struct family_selector **family);

#endif
