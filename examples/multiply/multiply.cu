// C = alpha A B for row-major matrices: an ordinary CUDA or HIP kernel, tuned by macros.
#ifndef TILE
#define TILE 16
#endif
#ifndef ROWS
#define ROWS 1
#endif

// A block of TILE x TILE / ROWS threads computes a tile of C; each thread has ROWS of its entries.
__global__ void multiply(int m, int n, int k, float alpha, const float *a, const float *b, float *c) {
    __shared__ float a_tile[TILE][TILE], b_tile[TILE][TILE];
    const int column = blockIdx.x * TILE + threadIdx.x, top = blockIdx.y * TILE;
    float sums[ROWS] = {};
    for (int start = 0; start < k; start += TILE) {
        for (int r = 0; r < ROWS; r++) {
            const int y = threadIdx.y * ROWS + r, x = threadIdx.x;
            a_tile[y][x] = top + y < m && start + x < k ? a[size_t(top + y) * k + start + x] : 0;
            b_tile[y][x] = start + y < k && column < n ? b[size_t(start + y) * n + column] : 0;
        }
        __syncthreads();
        for (int i = 0; i < TILE; i++)
            for (int r = 0; r < ROWS; r++)
                sums[r] += a_tile[threadIdx.y * ROWS + r][i] * b_tile[i][threadIdx.x];
        __syncthreads();
    }
    for (int r = 0; r < ROWS; r++)
        if (top + threadIdx.y * ROWS + r < m && column < n)
            c[size_t(top + threadIdx.y * ROWS + r) * n + column] = alpha * sums[r];
}
