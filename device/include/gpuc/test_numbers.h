/* Generated from rpc-proto/test_abi, which describes each item. */
#ifndef _GPUC_TEST_NUMBERS_H
#define _GPUC_TEST_NUMBERS_H

#define __GPUC_AND "\037"

enum __gpuc_test_field {
  __GPUC_OPEN = 0,
  __GPUC_CLOSE = 1,
  __GPUC_HEADING = 2,
  __GPUC_OPERAND = 3,
  __GPUC_MORE = 4,
  __GPUC_NOTE = 5,
  __GPUC_TRACE = 6,
  __GPUC_TRACE_NOTE = 7,
  __GPUC_NUMBER = 8
};

enum __gpuc_test_kind {
  __GPUC_FAILURE = 0,
  __GPUC_FATAL_FAILURE = 1,
  __GPUC_SKIP = 2,
  __GPUC_PROPERTY = 3,
  __GPUC_TEST = 4,
  __GPUC_PATTERN = 5,
  __GPUC_GENERATOR = 6,
  __GPUC_PARAMETER = 7,
  __GPUC_GRID = 8,
  __GPUC_AFTER = 9,
  __GPUC_ENVIRONMENT = 10,
  __GPUC_MAY_BE_EMPTY = 11,
  __GPUC_RUN_ALL = 12,
  __GPUC_CLEAN_UP = 13,
  __GPUC_SHARED_BYTES = 14
};

enum __gpuc_test_format {
  __GPUC_TEXT = 0,
  __GPUC_QUOTED = 1,
  __GPUC_OBJECT = 2,
  __GPUC_SIGNED = 3,
  __GPUC_UNSIGNED = 4,
  __GPUC_ADDRESS = 5,
  __GPUC_CHARACTER = 6,
  __GPUC_FLOAT = 7,
  __GPUC_DOUBLE = 8,
  __GPUC_PRECISE = 9,
  __GPUC_BRIEF = 10
};

#define __GPUC_TEST_LAYOUTS_MATCH \
  sizeof(struct __gpuc_test_text) == 24 && \
  __GPUC_TEST_HAS_FIELD(struct __gpuc_test_text, data, 0, 8) && \
  __GPUC_TEST_HAS_FIELD(struct __gpuc_test_text, size, 8, 8) && \
  __GPUC_TEST_HAS_FIELD(struct __gpuc_test_text, capacity, 16, 8) && \
  sizeof(struct __gpuc_test_trace) == 48 && \
  __GPUC_TEST_HAS_FIELD(struct __gpuc_test_trace, outer, 0, 8) && \
  __GPUC_TEST_HAS_FIELD(struct __gpuc_test_trace, file, 8, 8) && \
  __GPUC_TEST_HAS_FIELD(struct __gpuc_test_trace, line, 16, 4) && \
  __GPUC_TEST_HAS_FIELD(struct __gpuc_test_trace, note, 24, 24)

#endif
