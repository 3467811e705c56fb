/* Invariants. ASSERT states what Carom's own code guarantees, never what a caller might get wrong.
 * It is checked in builds with CAROM_ASSERTIONS, as the sanitized ones are, and is otherwise
 * compiled but never run. */
#pragma once

#ifdef CAROM_ASSERTIONS
#undef NDEBUG
#include <assert.h>
#define ASSERT(condition) assert(condition)
#else
#define ASSERT(condition) ((void)sizeof(!(condition)))
#endif
