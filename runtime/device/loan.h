/* Shared memory that a block has lent, and the transfers that the bulk copy engine makes of it.
 * Unless a file lends, and is for sm_90 or later, the plugin empties each loan_ function. */
#ifndef DEVICE_LOAN_H
#define DEVICE_LOAN_H

#include "common/primitives.h"

/* One thread of the block calls these two. */
void loan_open(void *buffer, size_t bytes);
void loan_close(void);

/* False, in the whole group, if its threads must copy. One side is a mapped PE's memory. */
bool loan_copy(void *dst, const void *src, size_t bytes, yonder_blocking blocking,
               yonder_group group);

#endif
