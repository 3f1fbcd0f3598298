/* What yonder-cc includes ahead of every file: the keywords, and the function that the plugin puts
 * in place of a remote index. Without the plugin none of this exists, so the keywords are errors.
 */
#ifndef YONDER_LANGUAGE_H
#define YONDER_LANGUAGE_H
#ifndef __ASSEMBLER__

#define __symmetric_host __attribute__((yonder_symmetric_host))
#define __symmetric_device __attribute__((yonder_symmetric_device))
#define __symmetric __attribute__((yonder_symmetric))

/* x[[pe]] is parsed as the address of x, subscripted by __yonder_index(pe, "file:line", column): an
 * lvalue of x's type in C and C++ alike. The function is never defined: a pass replaces the
 * subscript. */
#ifdef __CUDA__
__attribute__((host, device))
#endif
__attribute__((const, nothrow)) extern long __yonder_index(long pe, const char *site,
                                                           int column) __asm__("__yonder_index");

#endif
#endif
