/* Generated from rpc-proto/test_abi, which describes each item. */
#ifndef _GPUC_TEST_NUMBERS_H
#define _GPUC_TEST_NUMBERS_H

#define __GPUC_AND "\037"

#define __GPUC_ANSWER_CALL 0xffff7e57u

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
  __GPUC_SHARED_BYTES = 14,
  __GPUC_TYPED_PATTERN = 15,
  __GPUC_TYPED_SUITE = 16,
  __GPUC_SUCCESS = 17,
  __GPUC_QUESTION = 18,
  __GPUC_INTERCEPT = 19,
  __GPUC_SURVIVAL = 20,
  __GPUC_OBSERVER = 21,
  __GPUC_MORE_LISTENERS = 22,
  __GPUC_RESULTS_READ = 23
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

enum __gpuc_test_question {
  __GPUC_READ_FLAG = 0,
  __GPUC_SET_FLAG = 1,
  __GPUC_MATCH = 2,
  __GPUC_CAPTURE = 3,
  __GPUC_CAPTURED = 4,
  __GPUC_INTERCEPTED = 5,
  __GPUC_DEATH = 6,
  __GPUC_NEXT_EVENT = 7,
  __GPUC_PRINT_EVENT = 8
};

enum __gpuc_test_fate {
  __GPUC_EXECUTE = 0,
  __GPUC_PASS_OVER = 1,
  __GPUC_DIED = 2,
  __GPUC_LIVED = 3,
  __GPUC_RETURNED = 4,
  __GPUC_UNKNOWN = 5
};

enum __gpuc_test_update {
  __GPUC_LIST_TESTS = 0,
  __GPUC_ORDER_TESTS = 1,
  __GPUC_ENTER = 2,
  __GPUC_ADD_PART = 3,
  __GPUC_SUMMARISE = 4,
  __GPUC_FINISH = 5,
  __GPUC_ANNOUNCE = 6,
  __GPUC_UP_TO_DATE = 7
};

enum __gpuc_test_event {
  __GPUC_PROGRAM_START = 0,
  __GPUC_ITERATION_START = 1,
  __GPUC_SET_UP_START = 2,
  __GPUC_SUITE_START = 3,
  __GPUC_CASE_START = 4,
  __GPUC_TEST_START = 5,
  __GPUC_TEST_DISABLED = 6,
  __GPUC_PART_RESULT = 7,
  __GPUC_TEAR_DOWN_START = 8,
  __GPUC_SET_UP_END = 9,
  __GPUC_TEST_END = 10,
  __GPUC_SUITE_END = 11,
  __GPUC_CASE_END = 12,
  __GPUC_TEAR_DOWN_END = 13,
  __GPUC_ITERATION_END = 14,
  __GPUC_PROGRAM_END = 15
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
