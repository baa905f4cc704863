#ifndef HONE_ADDRESS_H
#define HONE_ADDRESS_H

#include <stdbool.h>

/* Whether the CPU would fault on reading this address. False if the kernel does not let a process ask. */
bool address_faults(const void *address);

#endif
