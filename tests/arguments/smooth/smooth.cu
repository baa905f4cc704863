// y[i] = alpha * (w[0] x[i] + ... + w[taps - 1] x[i + taps - 1]) + bias[i] + shift
struct Window {
    short taps;
    const float *x;
    struct {
        char step;
        double shift;
    } more;
    bool is_scaled;
};

__constant__ float d_weights[8];

__global__ void smooth(unsigned n, Window window, float alpha, const float *bias, size_t last, float *y) {
    const unsigned i = blockIdx.x * THREADS + threadIdx.x;
    if (i >= n || i + window.taps - 1 > last)
        return;
    float sum = 0;
    for (int tap = 0; tap < window.taps; tap += window.more.step)
        sum += d_weights[tap] * window.x[i + tap];
    y[i] = (window.is_scaled ? alpha * sum : sum) + (bias ? bias[i] : 0) + (float)window.more.shift;
}
