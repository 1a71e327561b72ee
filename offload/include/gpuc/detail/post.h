/* Sends a printf: from all the lanes of a call together, or from each lane alone. */
#ifndef _GPUC_DETAIL_POST_H
#define _GPUC_DETAIL_POST_H

#include <gpuc/detail/message.h>

namespace __gpuc {

/* Collective: sends each lane's message. The format is sent once if all lanes have the same. */
__GPUC_INLINE void post(on_stack<print_message> it) {
    group lanes = it->callers;
    word format = it->arguments.format;
    unsigned length = it->format_length;
    /* One address on the stack means different bytes in each lane. Elsewhere the lengths differ only in a race. */
    bool is_shared = lanes.agrees_on(format) && lanes.agrees_on(length);
    is_shared = is_shared && length < __GPUC_MAX_SHARED_BYTES && !is_private(reinterpret_cast<const void *>(format));
    unsigned own_words = it->words - (is_shared ? length / 8 + 1 : 0);
    /* A lane with a %n needs a turn of its own, as one with a message that is too long does. */
    unsigned rows = lanes.largest(it->counts != 0 ? ~0u : own_words + 1);
    bool fit_one_run = word(rows) * lanes.size() <= mailbox_number(__GPUC_MAILBOX_BODY_WORDS);

    it->is_alone = !fit_one_run;
    if (fit_one_run) {
        if (is_shared)
            it->arguments.current.kind = item::spent;
        it->words = own_words, it->ticket = 0, it->shared_text = format;
        it->lanes = lanes, it->shared_bytes = is_shared ? length + 1 : 0, it->rows = rows, it->runs_left = 0;
        it->slots = (it->body() + rows * lanes.size() + __GPUC_SLOT_WORDS - 1) / __GPUC_SLOT_WORDS;
        if (lanes.is_leader())
            take_tickets(it);
        it->ticket = lanes.broadcast(it->ticket);
    }

    /* Lanes that share a run all go in the first turn. */
#pragma unroll 1
    for (it->turns = fit_one_run ? this_lane() : lanes.lanes; it->turns != 0; it->turns &= it->turns - 1) {
        if (lowest(it->turns) != lane())
            continue;
#pragma unroll 1
        do
            write_record(it);
        while (needs_another_count(it));
    }

    sync(it->callers.lanes);
    if (!it->is_alone && it->callers.is_leader())
        publish(it);
    /* A lane that went on before the leader's store could trap, and so lose its own line. */
    sync(it->callers.lanes);
}

/* Returns what CUDA's printf does: the number of arguments that the format uses, or -1 for a null format. Lanes that
 * meet here may come from different calls.
 */
__GPUC_OUT_OF_LINE_IF_SAFE int send_printf(const char *format, const void *list) {
    if (!format)
        return -1;
    print_message message;
    on_stack<print_message> it = &message;
    start_message(it, __GPUC_HEAD_PRINTF_TO_STDOUT);
    it->arguments.format = word(format), it->arguments.list = static_cast<const char *>(list);
    /* Taken first, since the lanes may part while they parse. */
    it->callers = {active()};
    measure(it);
    it->rewind();
    post(it);
    return int(it->uses);
}

} // namespace __gpuc

#endif
