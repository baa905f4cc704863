/* dlopen and dlclose, which a fork waits for: a child that was made in the middle of one would hang in its
 * own. */
#ifndef HONE_LOADER_H
#define HONE_LOADER_H

void *loader_open(const char *path, int flags);
void loader_close(void *library);

/* For any other short step that holds a lock which a child would need. */
void hold_off_forks(void);
void allow_forks(void);

#endif
