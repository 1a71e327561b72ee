/* Writes records into the ring. */
#ifndef _GPUC_DETAIL_POST_H
#define _GPUC_DETAIL_POST_H

#include <gpuc/detail/item.h>

/* A debugger shows this name for the trap. */
[[noreturn]] __GPUC_OUT_OF_LINE void __gpuc_no_server_is_attached() { __gpuc::trap(); }

namespace __gpuc {

__GPUC_INLINE word *channel_address(unsigned offset) { return reinterpret_cast<word *>(channel[offset / 8]); }
__GPUC_INLINE unsigned channel_number(unsigned offset) { return reinterpret_cast<unsigned *>(channel)[offset / 4]; }
__GPUC_INLINE word *counter(unsigned offset) { return channel_address(__GPUC_CHANNEL_COUNTERS) + offset / 8; }

__GPUC_INLINE void require_server() {
    if (!channel_address(__GPUC_CHANNEL_SLOTS))
        __gpuc_no_server_is_attached();
}

/* One lane's view of a record that is being sent.
 *
 * ptxas adds a callee's registers to those that are live in its callers. So this stays on the stack, and each step
 * below is a call that loads only what it needs.
 */
struct record {
    /* Publishes the current run. */
    word stamp;
    /* The lane's next item, and the words of its message that are left. */
    on_stack<item> next;
    unsigned words;
    unsigned opcode_and_detail;
    group lanes;
    /* The bytes, with the NUL, of a text that is the same in every lane. It is the item before the message's. */
    unsigned shared_bytes;
    unsigned rows;
    unsigned runs_left;

    __device__ __forceinline__ word ticket() const { return stamp >> __GPUC_STAMP_TICKET; }
    __device__ __forceinline__ bool is_first() const { return stamp & __GPUC_STAMP_FIRST; }
    __device__ __forceinline__ unsigned slot() const { return unsigned(stamp) >> __GPUC_STAMP_TICKET & (channel_number(__GPUC_CHANNEL_SLOT_COUNT) - 1); }
    __device__ __forceinline__ word *cell(unsigned index) const { return channel_address(__GPUC_CHANNEL_SLOTS) + (slot() * __GPUC_SLOT_WORDS + index); }
    __device__ __forceinline__ unsigned body() const { return __GPUC_HEADER_WORDS + (shared_bytes + 7) / 8; }
    __device__ __forceinline__ unsigned slots() const { return (body() + rows * lanes.size() + __GPUC_SLOT_WORDS - 1) / __GPUC_SLOT_WORDS; }
};

__GPUC_INLINE word stamp_for(word ticket) { return ticket << __GPUC_STAMP_TICKET | __GPUC_STAMP_PUBLISHED; }

__GPUC_STEP void take_tickets(on_stack<record> it) {
    it->stamp = stamp_for(add(counter(__GPUC_COUNTERS_NEXT_TICKET), word(it->slots()) * (it->runs_left + 1))) | __GPUC_STAMP_FIRST;
}

enum wait_until { run_is_free, run_is_read };

/* Thousands of warps can wait for room at once, so after a first look only those near the front read across the bus. */
__GPUC_STEP void wait_for_host(on_stack<record> it, wait_until event) {
    const unsigned nanoseconds_per_slot = 128, most_slots_slept = 4096;
    long long end = it->ticket() + it->slots() - (event == run_is_free ? channel_number(__GPUC_CHANNEL_SLOT_COUNT) : 0);
#pragma unroll 1
    for (;; it->stamp |= __GPUC_STAMP_WAITED) {
        /* Acquires from the fence below, in whichever thread refreshed the copy. */
        long long ahead = end - acquire(counter(__GPUC_COUNTERS_KNOWN_READ_POSITION));
        if (ahead <= 0)
            return;
        if (ahead <= __GPUC_LONGEST_RUN || !(it->stamp & __GPUC_STAMP_WAITED) || event == run_is_read) {
            /* Acquires from the host's release of the slots that it has read. */
            word position = acquire_from_host(channel_address(__GPUC_CHANNEL_READ_POSITION));
            fence_device();
            raise(counter(__GPUC_COUNTERS_KNOWN_READ_POSITION), position);
            ahead = end - position;
            if (ahead <= 0)
                return;
        }
        sleep((ahead < most_slots_slept ? unsigned(ahead) : most_slots_slept) * nanoseconds_per_slot);
    }
}

__GPUC_STEP void write_header(on_stack<record> it) {
    word words[__GPUC_HEADER_WORDS] = {};
    auto set = [&](unsigned bit, word value) { words[bit / 64] |= value << bit % 64; };
    set(__GPUC_HEADER_LANES, it->lanes.lanes);
    set(__GPUC_HEADER_BLOCK_X, blockIdx.x);
    set(__GPUC_HEADER_BLOCK_Y, blockIdx.y);
    set(__GPUC_HEADER_BLOCK_Z, blockIdx.z);
    set(__GPUC_HEADER_FIRST_THREAD, (threadIdx.z * blockDim.y + threadIdx.y) * blockDim.x + threadIdx.x - lane());
    set(__GPUC_HEADER_THREADS_X, blockDim.x);
    set(__GPUC_HEADER_THREADS_Y, blockDim.y);
    set(__GPUC_HEADER_SHARED_BYTES, it->shared_bytes);
    set(__GPUC_HEADER_ROWS, it->rows);
    set(__GPUC_HEADER_RUNS_LEFT, it->runs_left);
    word *run = it->cell(0);
#pragma unroll
    for (unsigned index = 0; index < __GPUC_HEADER_WORDS; ++index)
        run[index] = words[index];
}

/* Each lane writes every so-many-th word. */
__GPUC_STEP void write_shared_text(on_stack<record> it) {
#pragma unroll 1
    for (unsigned byte = 8 * it->lanes.rank(); byte < it->shared_bytes; byte += 8 * it->lanes.size()) {
        word packed = pack(it->next[-1].value + byte, min(it->shared_bytes - 1 - byte, 8u));
        *it->cell(__GPUC_HEADER_WORDS + byte / 8) = packed;
    }
}

/* Writes this lane's column of the current run. */
__GPUC_STEP void write_rows(on_stack<record> it) {
    word *cell = it->cell(it->body() + it->lanes.rank());
    unsigned words = min(it->words, it->rows - it->is_first());
    if (it->is_first()) {
        *cell = word(it->words) << __GPUC_HEAD_WORDS | it->opcode_and_detail;
        cell += it->lanes.size();
    }
    it->words -= words;
#pragma unroll 1
    for (; words > 0; --words, cell += it->lanes.size())
        *cell = take_word(it->next);
}

__GPUC_STEP void publish(on_stack<record> it) {
    /* Releases this lane's stores, and those that a sync has put before it. The host acquires the stamp. */
    fence_system();
    store_for_host(channel_address(__GPUC_CHANNEL_STAMPS) + it->slot(), it->stamp);
}

__GPUC_INLINE void open_record(on_stack<record> it) {
    take_tickets(it);
    wait_for_host(it, run_is_free);
    write_header(it);
}

/* Collective: sends the lanes' messages in one run, whose rows hold the longest with its head. */
__GPUC_INLINE void post_together(on_stack<record> it) {
    it->stamp = 0, it->runs_left = 0;
    if (it->lanes.is_leader())
        open_record(it);
    /* Passes on the leader's acquire: nobody may write before the host has finished reading. */
    sync(it->lanes.lanes);
    /* The others' stamps are zero. The low half has the flags and the slot, which is all that they need. */
    it->stamp |= it->lanes.largest(unsigned(it->stamp));
    write_shared_text(it);
    write_rows(it);
    sync(it->lanes.lanes);
    if (it->lanes.is_leader())
        publish(it);
}

/* Sends one lane's message as a record of as many runs as it needs.
 *
 * It sleeps between runs, so it has no collective. One lane of a warp may call it at a time: on AMD a lane that has
 * room cannot go on while another waits for room behind it.
 */
__GPUC_INLINE void post_alone(on_stack<record> it) {
    /* A run takes a quarter of the smallest ring. */
    const unsigned rows = 8 * __GPUC_SLOT_WORDS - __GPUC_HEADER_WORDS;
    it->lanes = {this_lane()}, it->shared_bytes = 0, it->rows = rows, it->runs_left = it->words / rows;
    open_record(it);
#pragma unroll 1
    for (;;) {
        write_rows(it);
        publish(it);
        if (it->words == 0)
            return;
        it->stamp = stamp_for(it->ticket() + it->slots());
        wait_for_host(it, run_is_free);
    }
}

} // namespace __gpuc

#endif
