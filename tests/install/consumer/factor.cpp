#include <hone.h>

#include <cstdio>

// The library has functions of these names too, which must not clash with a program's.
extern "C" int pack_open() {
    return 4;
}

extern "C" int ZSTD_decompress() {
    return 5;
}

int main() {
    struct operands {
        double a;
        int info;
    } host = {static_cast<double>(pack_open() + ZSTD_decompress()), -1};
    hone_handle handle;
    void *memory;
    if (hone_create(&handle) || hone_malloc(handle, &memory, sizeof host))
        return 1;
    HONE_POINTER_MODE_GUARD(guard, handle, HONE_POINTER_DEVICE);
    auto *device = static_cast<operands *>(memory);
    if (hone_upload(handle, device, &host, sizeof host) ||
        hone_dpotrf(handle, HONE_LOWER, 1, &device->a, 1, &device->info) ||
        hone_download(handle, &host, device, sizeof host))
        return 1;
    std::printf("the factor is %g, by libhone %s\n", host.a, hone_version());
}
