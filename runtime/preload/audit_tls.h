/* Keeps the auditor from stopping a program whose libraries need much thread-local memory. */
#ifndef HONE_AUDIT_TLS_H
#define HONE_AUDIT_TLS_H

#include <link.h>

/* For each object that the program starts with. It may not return. */
__attribute__((visibility("hidden"))) void make_room_for_tls(const struct link_map *map);

#endif
