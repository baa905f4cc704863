/* The one routine behind the public functions of every family. What it does follows the declaration. */
#ifndef HONE_CALL_H
#define HONE_CALL_H

#include "host_mode.h"

/* For each family of built_in_pack, what computes an item in host pointer mode, or NULL. */
extern item_function *const built_in_item_functions[];

/* `arguments` are PACK_MAX_ARGUMENTS, of which the declared ones are set. Choices are as the caller gives
 * them. `family` is a position in built_in_pack. */
hone_status call_built_in(hone_handle handle, const char *function, size_t family, union argument *arguments);

/* The workspace of such a call, of which only the choices and sizes are set. */
hone_status query_built_in(hone_handle handle, const char *function, size_t family, union argument *arguments,
                           size_t *bytes);

#endif
