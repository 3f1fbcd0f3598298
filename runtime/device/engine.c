#include "device/engine.h"

bool engine_put(void *dst, const void *src, size_t bytes, yonder_group group) {
    if (group > YONDER_WARP || !is_shared(src) || !engine_can_copy(dst, src, bytes) ||
        bytes < (size_t)group_size(group) * ENGINE_THREAD_BYTES)
        return false;
    if (group_rank(group) == 0) {
        const struct body body = engine_begin(dst, src, bytes);
        engine_store(body.dst, shared_offset(body.src), (uint32_t)body.bytes);
        engine_await_stores();
    }
    return true;
}
