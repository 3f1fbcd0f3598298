// A mixture-of-experts layer. Each token goes to the PEs of its chosen experts, and their answers
// come back to be combined. The reference applies the experts at home, with no communication.
#include "application.h"

#include <cuda_bf16.h>

using number = __nv_bfloat16;
constexpr int block_threads = 256, block_warps = block_threads / 32;

// Rows are padded to whole chunks, each of which is one load or store.
constexpr int chunk_features = 8;
struct alignas(16) chunk {
    number at[chunk_features];
};

struct label {
    int expert, choice; // A token's choices are numbered token * top_k onwards.
};

struct layer {
    int tokens, hidden, experts, top_k;
    int pitch;   // chunks in a row
    size_t lane; // Each sender has this many slots on each PE.
    const chunk *input;
    chunk *output;
    float *history; // for each token, the sum over all steps of one feature of its output
    int *slots, *sending, *receiving; // each choice's slot, and a count for each PE
    label *labels;                    // These three have an element, or a row, for each slot,
    chunk *inbox;
    uint64_t *arrived;
    chunk *answers; // and these for each choice.
    uint64_t *answered;
};

// The model. The first experts are the most popular, and the choice differs in every step.
static __host__ __device__ int chosen(const layer &m, int pe, int choice, int step) {
    const uint64_t draw = (choice / m.top_k * 40503U + pe * 9973U + step * 30011U) % 65536;
    return (int)(((draw * draw * m.experts >> 32) + choice % m.top_k) % m.experts);
}

static __host__ __device__ number apply(int expert, int feature, number x) {
    return number(fmaf((float)x, 1 + (float)((expert + feature) % 7) / 8, (float)expert / 16));
}

static __host__ __device__ float gate(int rank) { return 0.5F - (float)(rank % 8) / 16; }

static __device__ int first_warp() { return blockIdx.x * block_warps + threadIdx.x / 32; }
static __device__ int warps() { return gridDim.x * block_warps; }

__global__ void route(layer m, int step) {
    const int choice = blockIdx.x * block_threads + threadIdx.x;
    if (choice >= m.tokens * m.top_k) return;
    const int expert = chosen(m, yonder_pe(), choice, step);
    m.slots[choice] = atomicAdd(&m.sending[yonder_owner(m.experts, expert, yonder_n_pes())], 1);
}

// A warp sends each row. Its signal is the step's number, so none needs clearing.
__global__ void dispatch(layer m, int step) {
    for (int choice = first_warp(); choice < m.tokens * m.top_k; choice += warps()) {
        const int expert = chosen(m, yonder_pe(), choice, step);
        const int owner = yonder_owner(m.experts, expert, yonder_n_pes());
        const size_t slot = yonder_pe() * m.lane + m.slots[choice], token = choice / m.top_k;
        if (threadIdx.x % 32 == 0) m.labels[slot][[owner]] = {expert, choice};
        yonder_put_signal(m.inbox + slot * m.pitch, m.input + token * m.pitch, m.pitch,
                          m.arrived + slot, step, YONDER_SET, owner, YONDER_WARP);
    }
}

// Each row is worked on as soon as it has come. The warps take the rows of all senders in turn.
__global__ void run_experts(layer m, int step) {
    for (int sender = 0, i = first_warp(); sender < yonder_n_pes(); i -= m.receiving[sender++]) {
        for (; i < m.receiving[sender]; i += warps()) {
            const size_t slot = sender * m.lane + i;
            yonder_wait(m.arrived + slot, YONDER_EQ, step, YONDER_WARP);
            const label from = m.labels[slot];
            chunk *const row = m.inbox + slot * m.pitch;
            for (int c = threadIdx.x % 32; c < m.pitch; c += 32) {
                chunk x = row[c];
                for (int f = 0; f < chunk_features; f++)
                    x.at[f] = apply(from.expert, c * chunk_features + f, x.at[f]);
                row[c] = x;
            }
            yonder_put_signal(m.answers + (size_t)from.choice * m.pitch, row, m.pitch,
                              m.answered + from.choice, step, YONDER_SET, sender, YONDER_WARP);
        }
    }
}

// A block takes each token.
__global__ void combine(layer m, int step) {
    for (size_t token = blockIdx.x; token < (size_t)m.tokens; token += gridDim.x) {
        const size_t first = token * m.top_k;
        yonder_wait_all(m.answered + first, m.top_k, nullptr, YONDER_EQ, step, YONDER_BLOCK);
        for (int c = threadIdx.x; c < m.pitch; c += block_threads) {
            float sums[chunk_features] = {};
            for (int k = 0; k < m.top_k; k++) {
                const chunk answer = m.answers[(first + k) * m.pitch + c];
                for (int f = 0; f < chunk_features; f++)
                    sums[f] = fmaf(gate(k), (float)answer.at[f], sums[f]);
            }
            chunk result;
            for (int f = 0; f < chunk_features; f++)
                result.at[f] = number(sums[f]);
            m.output[token * m.pitch + c] = result;
            if (c == m.pitch - 1) m.history[token] += sums[0];
        }
    }
}

static void forward(const layer &m, int step, int blocks, cudaStream_t stream) {
    check(cudaMemsetAsync(m.sending, 0, yonder_n_pes() * sizeof *m.sending, stream));
    route<<<m.lane / block_threads + 1, block_threads, 0, stream>>>(m, step);
    // This is also a barrier, after which the last step's buffers are free.
    yonder_alltoall(YONDER_WORLD, m.receiving, m.sending, 1, stream);
    dispatch<<<blocks, block_threads, 0, stream>>>(m, step);
    run_experts<<<blocks, block_threads, 0, stream>>>(m, step);
    combine<<<blocks, block_threads, 0, stream>>>(m, step);
}

static float reference(const layer &m, const std::vector<chunk> &input, size_t i, int f, int step) {
    const int token = (int)(i / m.pitch), feature = (int)(i % m.pitch) * chunk_features + f;
    float sum = 0;
    for (int k = 0; k < m.top_k; k++) {
        const int expert = chosen(m, yonder_pe(), token * m.top_k + k, step);
        sum = fmaf(gate(k), (float)apply(expert, feature, input[i].at[f]), sum);
    }
    return sum;
}

static double error_of(const layer &m, const std::vector<chunk> &input, int steps) {
    const std::vector<chunk> output = on_host(m.output, input.size());
    const std::vector<float> history = on_host(m.history, m.tokens);
    double error = 0;
    for (size_t i = 0; i < input.size(); i++)
        for (int f = 0; f < chunk_features; f++)
            error = worse(error, (float)output[i].at[f],
                          (float)number(reference(m, input, i, f, steps)));
    for (size_t token = 0; token < history.size(); token++) {
        float sum = 0;
        for (int step = 1; step <= steps; step++)
            sum += reference(m, input, (token + 1) * m.pitch - 1, 0, step);
        error = worse(error, history[token], sum);
    }
    return error;
}

int main(int, char **argv) {
    int most_tokens = 128, steps = 20;
    layer m = {};
    m.hidden = 7168, m.experts = 64, m.top_k = 8;
    parse_settings(argv, "Dispatches tokens to experts, and combines the answers.",
                   {{"--tokens", "on the PE that has most", &most_tokens, 1000000},
                    {"--hidden", "features of a token", &m.hidden, 1000000},
                    {"--experts", "on all PEs together", &m.experts, 1000000},
                    {"--top-k", "experts for each token", &m.top_k, 1000},
                    {"--steps", "batches", &steps, 1000000}});
    if (m.top_k > m.experts)
        refuse("--top-k, which is " + std::to_string(m.top_k) + ", must not exceed --experts");

    m.tokens = most_tokens * (3 - yonder_pe() % 4) / 3; // Every fourth PE has none.
    m.pitch = (m.hidden + chunk_features - 1) / chunk_features;
    m.lane = (size_t)most_tokens * m.top_k;
    const size_t slots = m.lane * yonder_n_pes();
    m.inbox = symmetric<chunk>(slots * m.pitch);
    m.labels = symmetric<label>(slots);
    m.arrived = symmetric<uint64_t>(slots);
    m.answers = symmetric<chunk>(m.lane * m.pitch);
    m.answered = symmetric<uint64_t>(m.lane);
    m.slots = symmetric<int>(m.lane);
    m.sending = symmetric<int>(yonder_n_pes());
    m.receiving = symmetric<int>(yonder_n_pes());
    std::vector<chunk> input((size_t)m.tokens * m.pitch);
    for (size_t i = 0; i < input.size() * chunk_features; i++)
        input[i / chunk_features].at[i % chunk_features] =
            number((float)sin((double)i + 0.3 * yonder_pe()));
    m.input = symmetric(input);
    m.output = symmetric<chunk>(input.size());
    m.history = symmetric<float>(m.tokens);

    cudaStream_t stream = nullptr;
    check(cudaStreamCreate(&stream));
    const int blocks = blocks_for(run_experts, block_threads, 32 * m.lane);
    const double seconds = seconds_for([&] {
        for (int step = 1; step <= steps; step++)
            forward(m, step, blocks, stream);
    });
    return verdict(steps, seconds, error_of(m, input, steps), 0);
}
