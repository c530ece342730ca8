//! What sessions would save on a recorded log.
