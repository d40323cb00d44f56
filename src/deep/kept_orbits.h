/* The last deep orbits that were traced in full, from which those of views nearby follow cheaply
 * (reuse.h). They take at most 200 MB, or twice that for a Julia set. */
#ifndef DEEP_KEPT_ORBITS_H
#define DEEP_KEPT_ORBITS_H

/* One trace at a time may use them. */
typedef struct KeptOrbits KeptOrbits;

KeptOrbits *kept_orbits_open(void);
void kept_orbits_close(KeptOrbits *kept);

#endif
