#error "gpuc does not support signals: nothing can interrupt a GPU thread"
