#include "address.h"

#include <errno.h>
#include <sys/uio.h>
#include <unistd.h>

bool address_faults(const void *address) {
    char byte;
    const struct iovec to = {&byte, 1}, from = {(void *)address, 1};
    return process_vm_readv(getpid(), &to, 1, &from, 1, 0) < 0 && errno == EFAULT;
}
