/* Sends a record: from all the lanes of a call together, or from one lane alone. */
#ifndef _GPUC_DETAIL_POST_H
#define _GPUC_DETAIL_POST_H

#include <gpuc/detail/record.h>

namespace __gpuc {

/* Writes this lane's part of a group's one run. Or sends its message alone, in as many runs as that needs.
 *
 * It sleeps between runs, so it has no collective. Only one lane of a warp may be alone in it at a time: on AMD,
 * a lane that has room cannot go on while another waits for room behind it.
 */
__GPUC_INLINE void write_record(on_stack<record> it, bool is_alone) {
    if (is_alone) {
        /* A quarter of the smallest ring. */
        const unsigned slots = 8, rows = slots * __GPUC_SLOT_WORDS - __GPUC_HEADER_WORDS;
        it->lanes = {this_lane()}, it->shared_bytes = 0, it->rows = rows, it->runs_left = it->words / rows;
        it->slots = slots;
        take_tickets(it);
    }
#pragma unroll 1
    for (;; it->ticket += it->slots, it->flags = 0) {
        wait_until<run_is_free>(it);
        if (it->is_first_run() && it->lanes.is_leader())
            write_header(it);
        if (!is_alone)
            write_shared_text(it);
        write_rows(it);
        if (is_alone)
            publish(it);
        if (it->words == 0)
            return;
    }
}

/* Collective: sends each lane's message. Its first item is a text, which is sent once if all lanes have the same. */
__GPUC_INLINE void post(group lanes, on_stack<record> it) {
    item text = *it->next;
    /* One address on the stack means different bytes in each lane. Elsewhere the lengths differ only in a race. */
    bool is_shared = lanes.agrees_on(text.value) && lanes.agrees_on(text.length);
    is_shared = is_shared && text.length < __GPUC_MAX_SHARED_BYTES && !is_private(reinterpret_cast<const void *>(text.value));
    unsigned own_words = it->words - (is_shared ? text.length / 8 + 1 : 0);
    unsigned rows = lanes.largest(own_words) + 1;
    bool fit_one_run = word(rows) * lanes.size() <= mailbox_number(__GPUC_MAILBOX_BODY_WORDS);

    if (fit_one_run) {
        it->next += is_shared, it->words = own_words, it->ticket = 0;
        it->lanes = lanes, it->shared_bytes = is_shared ? text.length + 1 : 0, it->rows = rows, it->runs_left = 0;
        it->slots = (it->body() + rows * lanes.size() + __GPUC_SLOT_WORDS - 1) / __GPUC_SLOT_WORDS;
        if (lanes.is_leader())
            take_tickets(it);
        it->ticket = lanes.broadcast(it->ticket);
    }

    /* Lanes that share a run all go in the first turn. */
#pragma unroll 1
    for (mask turns = fit_one_run ? this_lane() : lanes.lanes; turns != 0; turns &= turns - 1)
        if (lowest(turns) == lane())
            write_record(it, !fit_one_run);

    sync(lanes.lanes);
    if (fit_one_run && lanes.is_leader())
        publish(it);
}

} // namespace __gpuc

#endif
