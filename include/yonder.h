/* Yonder's library. docs/library.md is the reference. */
#ifndef YONDER_H
#define YONDER_H

#include <yonder/core.h>
#include <yonder/start.h>
#include <yonder/types.h>

#ifdef __cplusplus
#include <yonder/overloads.h>
#if defined(__CUDA__) || defined(__CUDACC__)
#include <yonder/launch.h>
#endif
#else
#include <yonder/generic.h>
#endif

/* Tells the plugin that a function here may wait for other PEs, if only by way of another file. */
#if defined(__YONDER__) && !defined(__CUDA_ARCH__)
__asm__("/* yonder.h */");
#endif

/* These macros add the caller's line. Each hides a function of the same name, whose address can be
 * taken. */
#define yonder_abort(status) yonder_core_abort(status, YONDER_SITE)
#define yonder_alloc_host(bytes) yonder_core_alloc(bytes, YONDER_MEMORY_HOST, YONDER_SITE)
#define yonder_alloc_device(bytes) yonder_core_alloc(bytes, YONDER_MEMORY_DEVICE, YONDER_SITE)
#define yonder_free(block) yonder_core_free(block, YONDER_SITE)
#define yonder_team_split(parent, colour, key)                                                     \
    yonder_core_team_split(parent, colour, key, YONDER_SITE)
#define yonder_team_destroy(team) yonder_core_team_destroy(team, YONDER_SITE)
#define yonder_team_pe(team) yonder_core_team_pe(team, YONDER_SITE)
#define yonder_team_n_pes(team) yonder_core_team_n_pes(team, YONDER_SITE)
#define yonder_team_translate(from, rank, to)                                                      \
    yonder_core_team_translate(from, rank, to, YONDER_SITE)
#define yonder_lend_shared(buffer, bytes) yonder_core_lend(buffer, bytes, YONDER_BLOCK, YONDER_SITE)
#define yonder_reclaim_shared() yonder_core_reclaim(YONDER_BLOCK, YONDER_SITE)
#define yonder_trim() yonder_core_trim(YONDER_SITE)
#define yonder_register(buffer, bytes) yonder_core_register(buffer, bytes, YONDER_SITE)

/* Allocates in the file's default memory: the GPU's in a CUDA file, the host's otherwise. */
#if defined(__CUDA__) || defined(__CUDACC__)
#define yonder_alloc(bytes) yonder_alloc_device(bytes)
#else
#define yonder_alloc(bytes) yonder_core_alloc_plain(bytes, YONDER_SITE)
#endif

#endif
