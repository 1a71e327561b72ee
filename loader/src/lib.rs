//! Runs device programs and tests.
