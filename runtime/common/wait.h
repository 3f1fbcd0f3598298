/* The one way to wait. It owns serving others, yielding, the timeout, testifying for a hang report,
 * and noticing that a peer has left:
 *
 *     struct wait wait = wait_begin(WAIT_BARRIER, peer, site);
 *     while (!condition)
 *         wait_pause(&wait);
 */
#ifndef COMMON_WAIT_H
#define COMMON_WAIT_H

#include "common/primitives.h"

#define WAIT_FOR_ANYONE (-1)

/* A wait this young never looks at the job board, which is a PCIe read away from a GPU. */
#define WAIT_SLOW_NS 1000000U

/* How long past the timeout a wait leaves for the hang report, before it ends the job itself. */
#define WAIT_REPORT_NS 8000000000U

/* In the lowest bits of `since_ns`. */
#define WAIT_PEER_HAS_LEFT 1U
#define WAIT_IS_LATE 2U
#define WAIT_FLAGS ((uint64_t)3)

#define LEAN_SHORTEST (1U << 18)
#define LEAN_LONGEST (1U << 23)
#define LEAN_BOARD_EVERY 256U

enum wait_style {
    WAIT_SPINNING,
    WAIT_POLLING, /* for a word that is slow to read, so that spinning first gains nothing */
    /* For what the proxy will bring about unaided, or else report. It neither serves nor keeps
     * time, and so needs few registers and no stack. */
    WAIT_LEAN,
};

struct wait {
    yonder_site site;
    uint64_t since_ns; /* when spinning ended, or 0 */
    uint32_t polls;
    int32_t peer; /* the PE that must act, or WAIT_FOR_ANYONE */
    enum wait_reason reason;
    enum wait_style style;
};

INLINE struct wait wait_begin(enum wait_reason reason, int peer, yonder_site site) {
    return (struct wait){.site = site, .peer = peer, .reason = reason};
}

/* `purpose` holds the bits of a struct purpose. */
void wait_record(yonder_site site, uint64_t since_ns, uint64_t purpose, uint64_t first,
                 uint64_t second);

INLINE void wait_testify(const struct wait *wait, struct purpose purpose, uint64_t first,
                         uint64_t second) {
    uint64_t bits = 0;
    purpose.reason = wait->reason;
    __builtin_memcpy(&bits, &purpose, sizeof bits);
    wait_record(wait->site, wait->since_ns, bits, first, second);
}

/* Returns whether a testimony is wanted. */
INLINE bool wait_check(struct wait *wait, uint64_t waited_ns) {
    const struct pe_state state = state_get();
    const uint64_t notices = load_relaxed(&state.board->notices);
    /* A PE may finish long before the others, so finalising has no time limit. */
    const bool is_timed = wait->reason != WAIT_FINALIZE;
    enum fault_kind fault = FAULT_NONE;
    if (is_timed && state.timeout_ns && waited_ns > state.timeout_ns) {
        store_relaxed(&state.board->alarms[ALARM_OVERDUE], 1);
        if (!(notices & NOTICE_WATCHED) || waited_ns - state.timeout_ns > WAIT_REPORT_NS)
            fault = FAULT_TIMEOUT;
    }
    /* A departure counts only after the condition has been tested once more: the peer may have done
     * its part just before it left. */
    if (wait->peer != WAIT_FOR_ANYONE && (wait->since_ns & WAIT_PEER_HAS_LEFT))
        fault = FAULT_DEPARTED;
    if (fault != FAULT_NONE || (notices & NOTICE_ENDING))
        fault_raise(fault, wait->peer, wait->reason, wait->site);
    if (is_timed && state.report_after_ns && waited_ns > state.report_after_ns &&
        !(wait->since_ns & WAIT_IS_LATE)) {
        store_relaxed(&state.board->alarms[ALARM_LATE], 1);
        wait->since_ns |= WAIT_IS_LATE;
    }
    if (wait->peer != WAIT_FOR_ANYONE) {
        /* A PE that is not mapped tells of its departure only if the proxy asks. */
        store_relaxed(board_wanted(state.board, state.n_pes, wait->peer), 1);
        /* Acquire: pairs with the release in departure_announce or liveness_hear, or for a kernel
         * in watcher_check. */
        wait->since_ns |= load_acquire(&state.board->departed[wait->peer]) ? WAIT_PEER_HAS_LEFT : 0;
    }
    return is_timed && (notices & NOTICE_INQUIRY);
}

/* The quick part of a pause, which is all of it if this is true. A wait whose latency matters polls
 * in a small loop of its own around it. */
INLINE bool wait_spins(struct wait *wait) {
    if (UNLIKELY(wait->style != WAIT_SPINNING || wait->polls >= state_get().spin_polls))
        return false;
    wait->polls++;
    relax();
    return true;
}

/* As wait_pause, for a caller that has more to say. If this is true, it calls wait_testify. */
INLINE bool wait_rest(struct wait *wait) {
    if (wait->style == WAIT_LEAN) {
        /* `polls` stands in for the time, and soon makes the naps long: every warp of the GPU may
         * be waiting, and their polls would crowd out the traffic that they wait for. */
        wait->polls += wait->polls < LEAN_LONGEST ? wait->polls + LEAN_SHORTEST : 1;
        if (wait->polls % LEAN_BOARD_EVERY == LEAN_BOARD_EVERY - 1 &&
            (load_relaxed(&state_get().board->notices) & NOTICE_ENDING))
            fault_raise(FAULT_NONE, 0, 0, NULL);
        give_way(wait->polls);
        return false;
    }
    if (wait_spins(wait))
        return false;
    const uint64_t now_ns = wait_clock_ns() & ~WAIT_FLAGS;
    if (!wait->since_ns)
        wait->since_ns = now_ns;
    const uint64_t waited_ns = now_ns - (wait->since_ns & ~WAIT_FLAGS);
    const bool is_asked =
        waited_ns > WAIT_SLOW_NS && board_is_due(now_ns) && wait_check(wait, waited_ns);
    const uint32_t patience_ns = waited_ns < UINT32_MAX ? (uint32_t)waited_ns : UINT32_MAX;
    give_way(serve_others() ? 0 : patience_ns);
    return UNLIKELY(is_asked);
}

INLINE void wait_pause(struct wait *wait) {
    if (wait_rest(wait))
        wait_testify(wait, (struct purpose){.subject = wait->peer}, 0, 0);
}

#endif
