// Adds a weighted sum of three neighbours to each entry of an image. At a `flaw` of 1 it forgets the last of them.
#ifndef kernel_tuner
#define block_size_x 1
#endif

__constant__ float weights[3];

__global__ void blend_kernel(float *image, const float *input, const float *unused, float gain, int height) {
    const int y = blockIdx.y * block_size_y + threadIdx.y;
    for (int turn = 0; turn < tile; turn++) {
        const int x = (blockIdx.x * tile + turn) * block_size_x + threadIdx.x;
        if (x >= WIDTH || y >= height)
            return;
        SUM sum = 0;
#pragma unroll loop_unroll_factor_k
        for (int k = 0; k < 3 - flaw; k++)
            sum += weights[k] * input[y * (WIDTH + 2) + x + k];
        image[y * WIDTH + x] += gain * sum;
    }
}
