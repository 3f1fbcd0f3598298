// NVSHMEM's constants and queries, and its start in two stages, nested and repeated.
// REQUIRES: gpu
// LEVELS: O2
// RUN: %run -n 1 %program | grep -x 'all 1 PEs passed'
// RUN: %run -n 3 %program | grep -x 'all 3 PEs passed'
#include "Inputs/nvshmem-expect.h"

// Bindings pass these as bare integers, and lay out the structs themselves.
static_assert(NVSHMEM_MAJOR_VERSION == 1 && NVSHMEM_MINOR_VERSION == 3);
static_assert(NVSHMEM_VENDOR_MAJOR_VERSION == 3 && (HAS_NEWER_CALLS || !is_yonder));
static_assert(NVSHMEM_VENDOR_VERSION ==
              30000 + (NVSHMEM_VENDOR_MINOR_VERSION * 100) + NVSHMEM_VENDOR_PATCH_VERSION);
static_assert(NVSHMEM_MAX_NAME_LEN == 256);
static_assert(NVSHMEM_CMP_EQ == 0 && NVSHMEM_CMP_NE == 1 && NVSHMEM_CMP_GT == 2 &&
              NVSHMEM_CMP_LE == 3 && NVSHMEM_CMP_LT == 4 && NVSHMEM_CMP_GE == 5);
static_assert(NVSHMEM_SIGNAL_SET == 9 && NVSHMEM_SIGNAL_ADD == 10);
static_assert(NVSHMEM_THREAD_SINGLE == 0 && NVSHMEM_THREAD_FUNNELED == 1 &&
              NVSHMEM_THREAD_SERIALIZED == 2 && NVSHMEM_THREAD_MULTIPLE == 3);
static_assert(NVSHMEM_STATUS_NOT_INITIALIZED == 0 && NVSHMEM_STATUS_IS_BOOTSTRAPPED == 1 &&
              NVSHMEM_STATUS_IS_INITIALIZED == 2 && NVSHMEM_STATUS_LIMITED_MPG == 3 &&
              NVSHMEM_STATUS_FULL_MPG == 4);
static_assert(NVSHMEMX_INIT_THREAD_PES == 1 && NVSHMEMX_INIT_WITH_MPI_COMM == 2 &&
              NVSHMEMX_INIT_WITH_SHMEM == 4 && NVSHMEMX_INIT_WITH_UNIQUEID == 8);
static_assert(NVSHMEMX_SUCCESS == 0 && NVSHMEMX_ERROR_INVALID_VALUE == 1 &&
              NVSHMEMX_ERROR_OUT_OF_MEMORY == 2 && NVSHMEMX_ERROR_NOT_SUPPORTED == 3 &&
              NVSHMEMX_ERROR_SYMMETRY == 4 && NVSHMEMX_ERROR_GPU_NOT_SELECTED == 5 &&
              NVSHMEMX_ERROR_COLLECTIVE_LAUNCH_FAILED == 6 && NVSHMEMX_ERROR_INTERNAL == 7);
static_assert(NVSHMEM_TEAM_INVALID == -1 && NVSHMEM_TEAM_WORLD == 0 && NVSHMEM_TEAM_SHARED == 1 &&
              NVSHMEMX_TEAM_NODE == 2 && NVSHMEMX_TEAM_SAME_MYPE_NODE == 3);
static_assert(NVSHMEM_TEAM_CONFIG_MASK_NUM_CONTEXTS == 1 && NVSHMEM_TEAM_CONFIG_MASK_UNIQUEID == 2);
#if HAS_NEWER_CALLS
static_assert(NVSHMEM_TEAM_MC_SHARED == 6);
static_assert(NVSHMEMX_QP_HOST == 0 && NVSHMEMX_QP_DEFAULT == 1 && NVSHMEMX_QP_ANY == INT32_MAX &&
              NVSHMEMX_QP_ALL == INT32_MAX);
static_assert(NVSHMEM_PE_INVALID == -1 && NVSHMEMX_PE_ANY == 32768 && NVSHMEMX_PE_ALL == 32768);
static_assert(NVSHMEMX_SMEM_RECOMMENDED == 0 && NVSHMEMX_SMEM_MINIMUM == 1 &&
              NVSHMEMX_SMEM_BARRIERS_ONLY == 2);
static_assert(offsetof(nvshmemx_init_attr_t, args.cuda_device_id) == 48);
#endif

static_assert(sizeof(nvshmem_team_t) == 4 && sizeof(nvshmemx_qp_handle_t) == 4);
static_assert(sizeof(nvshmemx_team_uniqueid_t) == 8 && sizeof(nvshmemx_uniqueid_t) == 128);
static_assert(sizeof(nvshmem_team_config_t) == 64 &&
              offsetof(nvshmem_team_config_t, num_contexts) == 4 &&
              offsetof(nvshmem_team_config_t, uniqueid) == 8);
static_assert(sizeof(nvshmemx_init_attr_t) == 144 &&
              offsetof(nvshmemx_init_attr_t, mpi_comm) == 8 &&
              offsetof(nvshmemx_init_attr_t, args.uid_args.id) == 32 &&
              offsetof(nvshmemx_init_attr_t, args.uid_args.myrank) == 40 &&
              offsetof(nvshmemx_init_attr_t, args.uid_args.nranks) == 44);

static void check_initializers() {
    step("the initializers");
    const nvshmemx_init_attr_t attributes = NVSHMEMX_INIT_ATTR_INITIALIZER;
    EXPECT(!attributes.mpi_comm && !attributes.args.uid_args.id);
#if HAS_NEWER_CALLS
    EXPECT_EQ(attributes.version, 0x20000 + sizeof attributes);
    EXPECT_EQ(attributes.args.cuda_device_id, -1);
#endif
    const nvshmemx_uniqueid_t id = NVSHMEMX_UNIQUEID_INITIALIZER;
    EXPECT_EQ(id.version, 0x10000 + sizeof id);
    const nvshmem_team_config_t config = NVSHMEM_TEAM_CONFIG_INITIALIZER;
    EXPECT_EQ(config.version, 0x20000 + sizeof config);
    EXPECT_EQ(config.num_contexts, -1);
    EXPECT_EQ(config.uniqueid, UINT64_MAX);
}

static __host__ __device__ void check_queries(int pe, int pes) {
    EXPECT_EQ(nvshmem_my_pe(), pe);
    EXPECT_EQ(nvshmem_n_pes(), pes);
    int major = -1, minor = -1, patch = -1;
    nvshmem_info_get_version(&major, &minor);
    EXPECT(major == NVSHMEM_MAJOR_VERSION && minor == NVSHMEM_MINOR_VERSION);
    nvshmemx_vendor_get_version_info(&major, &minor, &patch);
    EXPECT_EQ((major * 10000) + (minor * 100) + patch, NVSHMEM_VENDOR_VERSION);
    char name[NVSHMEM_MAX_NAME_LEN];
    nvshmem_info_get_name(name);
    for (size_t i = 0; i < sizeof NVSHMEM_VENDOR_STRING; i++)
        EXPECT_EQ(name[i], NVSHMEM_VENDOR_STRING[i]);
}

__global__ void greet(int *cell, int pe, int pes) {
    check_queries(pe, pes);
    nvshmem_int_p(cell, pe + 1, pe_after(1));
}

// The allocation completes a start that had no GPU.
static void check_works(const char *when, int pe, int pes) {
    step("%s", when);
    int *const cell = symmetric<int>(1);
    const int status = nvshmemx_init_status();
    EXPECT(status == NVSHMEM_STATUS_IS_INITIALIZED || status == NVSHMEM_STATUS_FULL_MPG);
    check_queries(pe, pes);
    greet<<<1, 1, 0, stream>>>(cell, pe, pes);
    nvshmemx_barrier_all_on_stream(stream);
    finish();
    EXPECT_EQ(load(cell), pe_after(-1) + 1);
    nvshmem_free(cell);
}

int main() {
    const int first_status = nvshmemx_init_status();
    nvshmem_init();
    step("nvshmem_init with no GPU selected");
    EXPECT_EQ(first_status, NVSHMEM_STATUS_NOT_INITIALIZED);
    EXPECT_EQ(nvshmemx_init_status(), NVSHMEM_STATUS_IS_BOOTSTRAPPED);
    const int pe = nvshmem_my_pe();
    const int pes = nvshmem_n_pes();
    EXPECT(pe >= 0 && pe < pes);
    EXPECT_EQ(nvshmem_team_my_pe(NVSHMEM_TEAM_WORLD), pe);
    EXPECT(nvshmem_team_my_pe(NVSHMEMX_TEAM_NODE) < nvshmem_team_n_pes(NVSHMEMX_TEAM_NODE));
    check_queries(pe, pes);
    check_initializers();
    select_gpu();
    check_works("the second stage", pe, pes);

    int *const kept = symmetric<int>(1);
    store(kept, 7);
    nvshmem_init();
    EXPECT_EQ(nvshmemx_init_attr(0, nullptr), NVSHMEMX_SUCCESS);
    EXPECT_EQ(nvshmemx_hostlib_init_attr(0, nullptr), NVSHMEMX_SUCCESS);
    nvshmemx_hostlib_finalize();
    nvshmem_finalize();
    nvshmem_finalize();
    check_works("three nested starts and ends", pe, pes);
    EXPECT_EQ(load(kept), 7);
    nvshmem_free(kept);

    step("the last nvshmem_finalize");
    nvshmem_finalize();
    EXPECT_EQ(nvshmemx_init_status(), NVSHMEM_STATUS_IS_BOOTSTRAPPED);

    step("nvshmem_init_thread with a GPU selected");
    int provided = -1, queried = -1;
    EXPECT_EQ(nvshmem_init_thread(NVSHMEM_THREAD_MULTIPLE, &provided), NVSHMEMX_SUCCESS);
    EXPECT(nvshmemx_init_status() >= NVSHMEM_STATUS_IS_INITIALIZED);
    nvshmem_query_thread(&queried);
    EXPECT(provided >= NVSHMEM_THREAD_SERIALIZED && queried == provided);
    check_works("a second start", pe, pes);
    return pass();
}
