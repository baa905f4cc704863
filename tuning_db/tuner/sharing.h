/* Lets several workers use one GPU without disturbing each other's times. A worker has a share of the GPU
 * only while it has work there, so it makes inputs and judges results while another has the GPU to itself.
 * The locks end with their process. */
#ifndef HONE_SHARING_H
#define HONE_SHARING_H

#include "backends/backend.h"

/* Joins the workers that lock the files of this directory, and takes a share, under which the caller opens
 * the GPU. A worker that waits says so on `channel` several times a second, or it would count as hung. On
 * false, errno has the cause. */
bool sharing_join(const char *directory, int channel);

/* Gives that share back. From now on each operation on the device takes one until the device is idle. */
void sharing_watch(struct device *device);

/* Keeps the others off the GPU until sharing_leave, which also ends a share. The device must be idle. In a
 * process that has not joined, neither does anything. */
void sharing_claim(void);
void sharing_leave(void);

#endif
