#ifndef HONE_READ_IMAGE_H
#define HONE_READ_IMAGE_H

#include <stdio.h>
#include <stdlib.h>

/* A small code object, from NAME.hsaco in the current directory. It lasts until the next call. */
static inline unsigned char *read_image(const char *name) {
    _Alignas(16) static unsigned char image[64 << 10];
    char path[64];
    snprintf(path, sizeof path, "%s.hsaco", name);
    FILE *file = fopen(path, "rb");
    if (!file || fread(image, 1, sizeof image, file) == sizeof image) {
        fprintf(stderr, "%s is missing or too large\n", path);
        exit(1);
    }
    fclose(file);
    return image;
}

#endif
