/* Remarks about input that was still read, such as a title that was skipped. */
#ifndef BW_TEXT_NOTE_H
#define BW_TEXT_NOTE_H

/* `text` is one line without its end, safe for a terminal. */
typedef void (*bwi_note_fn)(void *data, const char *text);

/* All zeros drops the notes. */
typedef struct {
    bwi_note_fn take;
    void *data;
} bwi_notes;

#endif
