/* Limits and thresholds of a board's graph. */
#ifndef BW_BOARD_GRAPH_TUNING_H
#define BW_BOARD_GRAPH_TUNING_H

#define BWI_MAX_SQUARES 0x1p26

/* A board this small gets one graph for every length. */
#define BWI_SMALL_BOARD_SQUARES 1024.0
/* Blocked squares can make a graph far smaller than predicted. So a large search is preceded by a
 * probe from each side, and one predicted to be past a limit gets a trial before it is refused. */
#define BWI_PROBE_SQUARES 0x1p12
#define BWI_PROBE_FROM_SQUARES 0x1p18
#define BWI_TRIAL_SQUARES 0x1p17
#define BWI_TRIAL_EDGES_PER_SQUARE 32.0

#endif
