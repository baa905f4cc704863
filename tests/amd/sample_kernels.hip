// Kernels of known shapes, for the double's own tests and the backend's.
#define KERNEL(threads) extern "C" __attribute__((global, amdgpu_flat_work_group_size(1, threads))) void

__attribute__((constant)) long weights[4];

KERNEL(128) store(long value, long *to) {
    *to = value;
}

// The block size is a hidden argument, which HIP adds after the caller's.
KERNEL(1024) store_block_size(long value, long *to) {
    *to = value + __builtin_amdgcn_workgroup_size_x();
}

// Its arguments take as many bytes as those of `store`.
KERNEL(128) store_narrow(int value, long *to) {
    *to = value;
}

#ifdef ATOMIC
KERNEL(128) update(long value, long *to) {
    ATOMIC(to, value, __ATOMIC_RELAXED);
}
#endif

KERNEL(128) store_through_32_kib(long value, long *to) {
    __attribute__((shared)) long tile[4096];
    tile[value] = value;
    *to = tile[*to];
}
